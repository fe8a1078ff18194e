/** The latest instant that a Date holds. It stands for PostgreSQL's `infinity`, so that comparisons work. */
const MAX_TIME = 8.64e15;

const SERVER_TIMESTAMP =
  /^(\d+)-(\d\d)-(\d\d)(?: (\d\d):(\d\d):(\d\d)(?:\.(\d+))?)?(?:([+-])(\d\d)(?::(\d\d))?(?::(\d\d))?)?( BC)?$/;

/** Unlike `Date.UTC`, this takes the years 0 to 99 as they are. */
export function utcMidnight(year: number, month: number, day: number): number {
  return year >= 0 && year < 100 ? new Date(0).setUTCFullYear(year, month - 1, day) : Date.UTC(year, month - 1, day);
}

/** The digits after the point of a second, as microseconds. */
export function microsOf(fraction: string | undefined): number {
  return fraction === undefined ? 0 : Math.round(Number(`0.${fraction}`) * 1e6);
}

/** A Date that remembers the microseconds it was read with, for as long as nobody sets it to another time. */
export class ExactDate extends Date {
  #time = Number.NaN;
  #micros = 0;
  /** The server's own text, and the type that it is a value of. */
  #text: string | undefined;
  #type: string | undefined;

  /** `micros` after `time`. */
  static at(time: number, micros: number): ExactDate {
    const date = new ExactDate(time + Math.floor(micros / 1000));
    date.#time = date.getTime();
    date.#micros = micros % 1000;
    return date;
  }

  /** From PostgreSQL's ISO output for `type`. A value without an offset is taken as UTC, as the driver takes it. */
  static fromServer(text: string, type: string): ExactDate {
    const parts = SERVER_TIMESTAMP.exec(text);
    let time = Number.NaN;
    if (parts) {
      const part = (index: number): number => Number(parts[index] ?? 0);
      const offset = (parts[8] === "-" ? -1 : 1) * (part(9) * 3600 + part(10) * 60 + part(11));
      const seconds = part(4) * 3600 + part(5) * 60 + part(6) - offset;
      time = utcMidnight(parts[12] ? 1 - part(1) : part(1), part(2), part(3)) + seconds * 1000;
    }
    const finite = Math.abs(time) < MAX_TIME;
    const date = finite
      ? ExactDate.at(time, microsOf(parts?.[7]))
      : ExactDate.at(text[0] === "-" ? -MAX_TIME : MAX_TIME, 0);
    date.#text = text;
    date.#type = finite ? type : undefined;
    return date;
  }

  /** Text that PostgreSQL reads as this instant in a column of `type`. */
  static toServer(date: Date, type: string): string {
    if (#time in date && date.#text !== undefined && (date.#type ?? type) === type && date.#time === date.getTime()) {
      return date.#text;
    }
    const iso = date.toJSON();
    const year = date.getUTCFullYear();
    if (year > 0 && year < 10_000) return iso;
    const rest = iso.slice(iso.indexOf("-", 1));
    return year > 0 ? `${year}${rest}` : `${String(1 - year).padStart(4, "0")}${rest} BC`;
  }

  override toJSON(): string {
    if (this.#time !== this.getTime()) return super.toJSON();
    if (this.#text !== undefined && this.#type === undefined) return this.#text;
    const iso = this.toISOString();
    return this.#micros === 0 ? iso : `${iso.slice(0, -1)}${String(this.#micros).padStart(3, "0")}Z`;
  }
}
