// Times are epoch milliseconds. A "wall" time is a zone's clock reading, counted as if that clock were UTC.
import { TidemarkError } from "../../../lib/errors.ts";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** No schedule has a time after this year, which bounds every search. */
export const LAST_YEAR = 2199;
export const END_OF_TIME = Date.UTC(LAST_YEAR + 1, 0, 1);

export function floorTo(time: number, unit: number): number {
  return Math.floor(time / unit) * unit;
}

/** 1 is Sunday, as in Quartz. */
export function weekdayOf(wall: number): number {
  return new Date(wall).getUTCDay() + 1;
}

/** `month` counts from 0, and may run past the year's end. */
export function daysInMonth(year: number, month: number): number {
  return new Date(Date.UTC(year, month + 1, 0)).getUTCDate();
}

/** The offsets of one UTC day. No zone changes its clocks twice in a day. */
interface DayOffsets {
  before: number;
  after: number;
  /** In (midnight, next midnight], or Infinity. */
  change: number;
}

const MAX_CACHED_DAYS = 100_000;

export class Zone {
  readonly #format: Intl.DateTimeFormat;
  readonly #days = new Map<number, DayOffsets>();

  constructor(name: string) {
    this.#format = new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset" });
  }

  #ask(instant: number): number {
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(this.#format.format(instant)) ?? [];
    return (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND);
  }

  #day(instant: number): DayOffsets {
    const day = Math.floor(instant / DAY);
    const known = this.#days.get(day);
    if (known) return known;
    let low = day * DAY;
    let high = low + DAY;
    const offsets = { before: this.#ask(low), after: this.#ask(high), change: Infinity };
    if (offsets.before !== offsets.after) {
      while (high - low > SECOND) {
        const middle = floorTo((low + high) / 2, SECOND);
        if (this.#ask(middle) === offsets.before) low = middle;
        else high = middle;
      }
      offsets.change = high;
    }
    if (this.#days.size >= MAX_CACHED_DAYS) this.#days.clear();
    this.#days.set(day, offsets);
    return offsets;
  }

  offset(instant: number): number {
    const { before, after, change } = this.#day(instant);
    return instant < change ? before : after;
  }

  wall(instant: number): number {
    return instant + this.offset(instant);
  }

  /** The first instant in (after, until] at which the clocks change. */
  nextChange(after: number, until: number): number | undefined {
    for (let midnight = floorTo(after, DAY); midnight < until; midnight += DAY) {
      const { change } = this.#day(midnight);
      if (change > after && change <= until) return change;
    }
    return undefined;
  }

  /** When the clock reads `wall`, in order: never in a gap, and twice in a repeated hour. */
  instants(wall: number): number[] {
    const [early, late] = [wall - this.offset(wall - DAY), wall - this.offset(wall + DAY)];
    return (early === late ? [early] : [early, late]).filter((instant) => this.wall(instant) === wall);
  }

  /** When the clock first reads `wall` or later: the first pass of a repeated hour, or the end of a gap. */
  firstReaches(wall: number): number {
    return this.instants(wall)[0] ?? (this.nextChange(wall - DAY, wall + DAY) as number);
  }

  /** The latest wall time that the clock has shown by `instant`. It stands still through a repeated hour. */
  highestWall(instant: number): number {
    const change = this.nextChange(instant - DAY, instant);
    return Math.max(this.wall(instant), change === undefined ? -Infinity : this.wall(change - 1));
  }

  /** The date at `instant`, as YYYY-MM-DD. */
  date(instant: number): string {
    return new Date(this.wall(instant)).toISOString().slice(0, 10);
  }
}

const zones = new Map<string, Zone>();

export function zoneNamed(name: string): Zone {
  // Intl ignores case, so this keeps the cache to the zones that exist.
  const key = name.toLowerCase();
  try {
    const zone = zones.get(key) ?? new Zone(name);
    zones.set(key, zone);
    return zone;
  } catch (cause) {
    const message = `"${name}" is not a time zone. Use an IANA name such as "Europe/Berlin", or "UTC".`;
    throw new TidemarkError("invalid", "INVALID_ZONE", message, { cause });
  }
}
