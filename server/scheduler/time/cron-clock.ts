import { type Cron, type DayRule, parseCron } from "./cron.ts";
import { DAY, daysInMonth, END_OF_TIME, floorTo, HOUR, MINUTE, SECOND, weekdayOf } from "./zone.ts";

/** The days of a month that `rule` matches. */
function daysMatching(rule: DayRule, year: number, month: number): number[] {
  const length = daysInMonth(year, month);
  const firstWeekday = weekdayOf(Date.UTC(year, month, 1));
  const weekday = (day: number): number => ((firstWeekday + day - 2) % 7) + 1;
  const all = Array.from({ length }, (_, index) => index + 1);
  switch (rule.kind) {
    case "days":
      return rule.days.filter((day) => day <= length);
    case "weekdays":
      return all.filter((day) => rule.weekdays.includes(weekday(day)));
    case "nth-weekday": {
      const day = all.filter((each) => weekday(each) === rule.weekday).at(rule.nth === "last" ? -1 : rule.nth - 1);
      return day === undefined ? [] : [day];
    }
    case "day": {
      const day = rule.fromEnd ? length - rule.day : rule.day;
      if (day < 1 || day > length) return [];
      if (rule.nearestWeekday && weekday(day) === 7) return [day === 1 ? 3 : day - 1];
      if (rule.nearestWeekday && weekday(day) === 1) return [day === length ? day - 2 : day + 1];
      return [day];
    }
  }
}

function countBelow(sorted: number[], value: number): number {
  const index = sorted.findIndex((each) => each >= value);
  return index < 0 ? sorted.length : index;
}

/** The wall times that an expression matches. It knows no zone. */
export class CronClock {
  readonly cron: Cron;
  readonly #perDay: number;
  /** The month that was last looked at: its bounds, and the midnights of its matching days. */
  #month = { start: 0, end: 0, days: [] as number[] };

  constructor(cron: Cron) {
    this.cron = cron;
    this.#perDay = cron.hours.length * cron.minutes.length * cron.seconds.length;
  }

  /** The first matching day that begins at or after `midnight`. */
  #nextDay(midnight: number): number | undefined {
    for (let from = midnight; from < END_OF_TIME; from = this.#month.end) {
      if (from < this.#month.start || from >= this.#month.end) this.#enterMonth(new Date(from));
      const day = this.#month.days.find((each) => each >= from);
      if (day !== undefined) return day;
    }
    return undefined;
  }

  #enterMonth(date: Date): void {
    const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
    const { years, months, days } = this.cron;
    const start = Date.UTC(year, month, 1);
    const rules = months.includes(month + 1) && (years?.includes(year) ?? true) ? days : [];
    const midnights = rules.flatMap((rule) => daysMatching(rule, year, month)).map((day) => start + (day - 1) * DAY);
    this.#month = { start, end: Date.UTC(year, month + 1, 1), days: midnights.sort((a, b) => a - b) };
  }

  /** How many of a matching day's times are at or before `wall`. */
  #rank(wall: number): number {
    const { hours, minutes, seconds } = this.cron;
    const time = wall - floorTo(wall, DAY);
    const [hour, minute] = [Math.floor(time / HOUR), Math.floor((time % HOUR) / MINUTE)];
    const inMinute = minutes.includes(minute) ? countBelow(seconds, Math.floor((time % MINUTE) / SECOND) + 1) : 0;
    const inHour = hours.includes(hour) ? countBelow(minutes, minute) * seconds.length + inMinute : 0;
    return countBelow(hours, hour) * minutes.length * seconds.length + inHour;
  }

  /** The time of day of a matching day's time number `index`, from 0. */
  #timeOfDay(index: number): number {
    const { hours, minutes, seconds } = this.cron;
    const minute = Math.floor(index / seconds.length);
    const at = (list: number[], position: number): number => list[position % list.length] as number;
    return (
      at(hours, Math.floor(minute / minutes.length)) * HOUR + at(minutes, minute) * MINUTE + at(seconds, index) * SECOND
    );
  }

  /** The first match later than `wall`. */
  after(wall: number): number | undefined {
    const today = floorTo(wall, DAY);
    const passed = this.#rank(wall);
    const day = this.#nextDay(passed < this.#perDay ? today : today + DAY);
    return day === undefined ? undefined : day + this.#timeOfDay(day === today ? passed : 0);
  }

  /** The number of matches in (after, until]. */
  count(after: number, until: number): number {
    let count = 0;
    let day = until > after ? this.#nextDay(floorTo(after, DAY)) : undefined;
    for (; day !== undefined && day <= until; day = this.#nextDay(day + DAY)) {
      count += (until < day + DAY ? this.#rank(until) : this.#perDay) - (after >= day ? this.#rank(after) : 0);
    }
    return count;
  }

  /** The longest unit of the clock of which every second matches once its first does. */
  get wholeUnit(): number {
    const { hours, minutes, seconds } = this.cron;
    if (seconds.length < 60) return SECOND;
    if (minutes.length < 60) return MINUTE;
    return hours.length < 24 ? HOUR : DAY;
  }
}

const MAX_CACHED = 10_000;
const clocks = new Map<string, CronClock>();

/** Cached, because every fire of a trigger reads its expression anew. */
export function cronClock(expression: string): CronClock {
  const clock = clocks.get(expression) ?? new CronClock(parseCron(expression));
  if (clocks.size >= MAX_CACHED) clocks.clear();
  clocks.set(expression, clock);
  return clock;
}
