/** The latest instant that a Date holds. It stands for PostgreSQL's `infinity`, so that comparisons work. */
const MAX_TIME = 8.64e15;

const DAY_MS = 86_400_000;

/** Unlike `Date.UTC`, this takes the years 0 to 99 as they are, and makes no call into the runtime. Month 13 is January. */
export function utcMidnight(year: number, month: number, day: number): number {
  // In years that begin in March, the leap day comes last.
  const years = month > 2 ? year : year - 1;
  const months = month > 2 ? month - 3 : month + 9;
  const leapDays = Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
  return (years * 365 + leapDays + Math.floor((months * 153 + 2) / 5) + day - 719_469) * DAY_MS;
}

const ZERO = 48;

/** The number that the digits of `text` spell from `start` up to `end`. A digit that is not there counts as 0. */
function digits(text: string, start: number, end: number, stop = end): number {
  let value = 0;
  for (let at = start; at < end; at++) value = value * 10 + (at < stop ? text.charCodeAt(at) - ZERO : 0);
  return value;
}

/** The digits after the point of a second, as microseconds. */
export function microsOf(fraction: string | undefined): number {
  return fraction === undefined ? 0 : Math.round(digits(fraction, 0, 9, fraction.length) / 1000);
}

/** Of `HH[:MM[:SS]]`, which begins at `from` in text that stops at `end`. */
function seconds(text: string, from: number, end: number): number {
  return (
    digits(text, from, from + 2, end) * 3600 +
    digits(text, from + 3, from + 5, end) * 60 +
    digits(text, from + 6, from + 8, end)
  );
}

/**
 * Reads `YYYY-MM-DD[ HH:MM:SS[.ffffff][+HH[:MM[:SS]]]][ BC]`, which must be valid. This runs for every timestamp that
 * is read, and a regular expression would take longer than all the rest of the row.
 */
function parseIso(text: string): ExactDate {
  const isBc = text.endsWith(" BC");
  const end = isBc ? text.length - 3 : text.length;
  const at = text.indexOf("-");
  const year = digits(text, 0, at);
  const midnight = utcMidnight(isBc ? 1 - year : year, digits(text, at + 1, at + 3), digits(text, at + 4, at + 6));
  let zone = at + 15;
  while (zone < end && text[zone] !== "+" && text[zone] !== "-") zone++;
  const offset = text[zone] === "-" ? -seconds(text, zone + 1, end) : seconds(text, zone + 1, end);
  return ExactDate.at(midnight + (seconds(text, at + 7, end) - offset) * 1000, digits(text, at + 16, at + 22, zone));
}

const THREE_DIGITS = Array.from({ length: 1000 }, (_, number) => String(number).padStart(3, "0"));
const TWO_DIGITS = THREE_DIGITS.slice(0, 60).map((text) => text.slice(1));
let lastDay = { number: Number.NaN, text: "" };

/** `toISOString` without its `Z`, several times as fast while the day stays the same. */
function isoText(time: number): string {
  const number = Math.floor(time / DAY_MS);
  if (number !== lastDay.number) lastDay = { number, text: new Date(time).toISOString().slice(0, -13) };
  const ms = time - number * DAY_MS;
  const [hour, minute, second] = [Math.floor(ms / 3_600_000), Math.floor(ms / 60_000) % 60, Math.floor(ms / 1000) % 60];
  return `${lastDay.text}${TWO_DIGITS[hour]}:${TWO_DIGITS[minute]}:${TWO_DIGITS[second]}.${THREE_DIGITS[ms % 1000]}`;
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

  /** From text in PostgreSQL's ISO style, for a value of `type`. A value without an offset is taken as UTC, as the driver takes it. */
  static fromServer(text: string, type: string): ExactDate {
    const parsed = text.endsWith("infinity") ? undefined : parseIso(text);
    const finite = parsed !== undefined && !Number.isNaN(parsed.#time);
    const date = finite ? parsed : ExactDate.at(text[0] === "-" ? -MAX_TIME : MAX_TIME, 0);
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
    return `${isoText(this.#time)}${this.#micros === 0 ? "" : THREE_DIGITS[this.#micros]}Z`;
  }
}
