// The four kinds of trigger, as Quartz's columns hold them, and the slots of each before any calendar.
import { cronClock } from "./cron-clock.ts";
import { cronSeries, type DaylightSaving } from "./cron-series.ts";
import { evenSeries, type Series, sparseSeries, within } from "./series.ts";
import { DAY, daysInMonth, END_OF_TIME, floorTo, HOUR, MINUTE, SECOND, weekdayOf, zoneNamed } from "./zone.ts";

export const CLOCK_UNITS = ["second", "minute", "hour"] as const;
export const UNITS = [...CLOCK_UNITS, "day", "week", "month", "year"] as const;
export type Unit = (typeof UNITS)[number];
export type ClockUnit = (typeof CLOCK_UNITS)[number];

/** A `repeatCount` without a limit. Any other value n allows n + 1 fires. */
export const FOREVER = -1;

interface Bounds {
  start: number;
  end: number | null;
}

export interface CronSchedule extends Bounds {
  kind: "cron";
  expression: string;
  zone: string;
  daylightSaving?: DaylightSaving;
}

export interface SimpleSchedule extends Bounds {
  kind: "simple";
  intervalMs: number;
  /** Counts slots, so one that a calendar excludes is used up. */
  repeatCount: number;
}

export interface IntervalSchedule extends Bounds {
  kind: "interval";
  every: number;
  unit: Unit;
  zone: string;
}

export interface DailySchedule extends Bounds {
  kind: "daily";
  every: number;
  unit: ClockUnit;
  /** The window, in milliseconds after midnight. Both ends are included. */
  fromMs: number;
  toMs: number;
  /** 1 is Sunday. */
  weekdays: number[];
  /** Counts fires, over all days. */
  repeatCount: number;
  zone: string;
}

export type Schedule = CronSchedule | SimpleSchedule | IntervalSchedule | DailySchedule;

/** A month and a year at their longest, so that dividing by them never overestimates. */
const UNIT_MS = {
  second: SECOND,
  minute: MINUTE,
  hour: HOUR,
  day: DAY,
  week: 7 * DAY,
  month: 31 * DAY,
  year: 366 * DAY,
};

function addMonths(wall: number, months: number): number {
  const date = new Date(wall);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + months];
  return date.setUTCFullYear(year, month, Math.min(date.getUTCDate(), daysInMonth(year, month)));
}

/** Every slot is counted from the start, so a gap or a short month moves that slot and no later one. */
function intervalSeries({ start, every, unit, zone: zoneName }: IntervalSchedule): Series {
  const stepMs = every * UNIT_MS[unit];
  if (UNIT_MS[unit] < DAY) return evenSeries(start, stepMs);
  const zone = zoneNamed(zoneName);
  const origin = zone.wall(start);
  const months = unit === "year" ? 12 * every : unit === "month" ? every : 0;
  return sparseSeries((instant) => {
    if (instant < start) return start;
    for (let index = Math.max(1, Math.floor((instant - start) / stepMs) - 1); ; index++) {
      const wall = months > 0 ? addMonths(origin, index * months) : origin + index * stepMs;
      if (!(wall < END_OF_TIME)) return undefined;
      const time = zone.firstReaches(wall);
      if (time > instant) return time;
    }
  });
}

/** The window opens and closes by the clock. Inside it, steps are elapsed time. */
function dailySeries({ every, unit, fromMs, toMs, weekdays, zone: zoneName }: DailySchedule): Series {
  const zone = zoneNamed(zoneName);
  const windowOf = (midnight: number): Series | undefined => {
    if (!weekdays.includes(weekdayOf(midnight))) return undefined;
    const opens = zone.firstReaches(midnight + fromMs);
    // A gap that reaches midnight leaves the rest of the day to the next day's window.
    if (zone.wall(opens) >= midnight + DAY) return undefined;
    const closes = Math.max(opens, zone.instants(midnight + toMs).at(-1) ?? zone.firstReaches(midnight + toMs) - 1);
    return within(evenSeries(opens, every * UNIT_MS[unit]), opens, closes);
  };
  return {
    after(instant: number): number | undefined {
      for (let midnight = floorTo(zone.wall(instant), DAY); midnight < END_OF_TIME; midnight += DAY) {
        const time = windowOf(midnight)?.after(instant);
        if (time !== undefined) return time;
      }
      return undefined;
    },
    count(after: number, until: number): number {
      let count = 0;
      for (let midnight = floorTo(zone.wall(after), DAY); midnight <= zone.highestWall(until); midnight += DAY) {
        count += windowOf(midnight)?.count(after, until) ?? 0;
      }
      return count;
    },
  };
}

/** As in Quartz, a cron or daily trigger may fire at its end time, and the other two may not. */
export function seriesOf(schedule: Schedule): Series {
  const { start } = schedule;
  const end = Math.min(schedule.end ?? END_OF_TIME, END_OF_TIME);
  switch (schedule.kind) {
    case "cron": {
      const series = cronSeries(cronClock(schedule.expression), zoneNamed(schedule.zone), schedule.daylightSaving);
      return within(series, floorTo(start, SECOND), end);
    }
    case "simple": {
      const { intervalMs, repeatCount } = schedule;
      const last = repeatCount === FOREVER ? Infinity : start + repeatCount * intervalMs;
      return within(evenSeries(start, Math.max(1, intervalMs)), start, Math.min(last, end - 1));
    }
    case "interval":
      return within(intervalSeries(schedule), start, end - 1);
    case "daily":
      return within(dailySeries(schedule), start, end);
  }
}
