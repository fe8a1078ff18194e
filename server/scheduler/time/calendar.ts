import { cronClock } from "./cron-clock.ts";
import { DAY, floorTo, SECOND, weekdayOf, zoneNamed } from "./zone.ts";

/** One of Quartz's six calendars. Without a zone, it is read in the zone of the trigger that uses it. */
export type CalendarRule = { zone?: string | undefined } & (
  | { kind: "holiday"; dates: string[] }
  /** MM-DD. */
  | { kind: "annual"; days: string[] }
  | { kind: "monthly"; days: number[] }
  /** 1 is Sunday. */
  | { kind: "weekly"; days: number[] }
  /** Milliseconds after midnight, both included. */
  | { kind: "daily"; fromMs: number; toMs: number; invert: boolean }
  | { kind: "cron"; expression: string }
);

/** A calendar and its bases. A time is excluded if any of them excludes it. */
export type Calendar = readonly CalendarRule[];

/** Whether a time is excluded. The answer holds at least up to `until`, which is later than that time. */
interface Stretch {
  excluded: boolean;
  until: number;
}

function wallStretch(rule: CalendarRule, wall: number): Stretch {
  const midnight = floorTo(wall, DAY);
  const until = midnight + DAY;
  const date = (): string => new Date(wall).toISOString();
  switch (rule.kind) {
    case "holiday":
      return { excluded: rule.dates.includes(date().slice(0, 10)), until };
    case "annual":
      return { excluded: rule.days.includes(date().slice(5, 10)), until };
    case "monthly":
      return { excluded: rule.days.includes(new Date(wall).getUTCDate()), until };
    case "weekly":
      return { excluded: rule.days.includes(weekdayOf(wall)), until };
    case "daily": {
      const [from, to] = [midnight + rule.fromMs, midnight + rule.toMs];
      const inside = wall >= from && wall <= to;
      return { excluded: inside !== rule.invert, until: inside ? to + 1 : wall < from ? from : until };
    }
    case "cron": {
      const clock = cronClock(rule.expression);
      const match = clock.after(floorTo(wall, SECOND) - 1) ?? Infinity;
      if (match > wall) return { excluded: false, until: Math.min(match, until) };
      return { excluded: true, until: floorTo(wall, clock.wholeUnit) + clock.wholeUnit };
    }
  }
}

export function stretchAt(calendar: Calendar, triggerZone: string, instant: number): Stretch {
  let until = Infinity;
  for (const rule of calendar) {
    const zone = zoneNamed(rule.zone ?? triggerZone);
    const offset = zone.offset(instant);
    const stretch = wallStretch(rule, instant + offset);
    const end = zone.nextChange(instant, stretch.until - offset) ?? stretch.until - offset;
    if (stretch.excluded) return { excluded: true, until: end };
    until = Math.min(until, end);
  }
  return { excluded: false, until };
}
