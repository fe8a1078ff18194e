import { z } from "zod";
import { TidemarkError } from "../../lib/errors.ts";
import { suggestion } from "../../lib/options.ts";
import type { Calendar, CalendarRule } from "./time/calendar.ts";
import { parseCron } from "./time/cron.ts";
import {
  cronOption,
  timeOfDayMs,
  timeOfDayOption,
  type Weekday,
  weekdayNumbers,
  weekdaysOption,
  zoneOption,
} from "./timing-options.ts";

/** Times at which a trigger does not fire. Every option that is given excludes its own. */
export interface CalendarOptions {
  /** Dates, as YYYY-MM-DD. */
  holiday?: readonly string[];
  /** Days of every year, as MM-DD. */
  annual?: readonly string[];
  /** Days of every month. */
  monthly?: readonly number[];
  weekly?: readonly Weekday[];
  /** A part of every day, both ends included. With `invert`, everything else. */
  daily?: { from: string; to: string; invert?: boolean };
  /** Every second that the expression matches. */
  cron?: string;
  /** Default: the zone of the trigger that uses it. */
  zone?: string;
  /** Another calendar, whose exclusions apply as well. */
  base?: string;
}

const MAX_HOLIDAYS = 10_000;
const dayOfYear = z.string().refine((day) => z.iso.date().safeParse(`2000-${day}`).success, "expected MM-DD");

export const calendarOptions = z.strictObject({
  holiday: z.array(z.iso.date()).max(MAX_HOLIDAYS).optional(),
  annual: z.array(dayOfYear).max(366).optional(),
  monthly: z.array(z.int().min(1).max(31)).max(31).optional(),
  weekly: weekdaysOption.optional(),
  daily: z
    .strictObject({ from: timeOfDayOption, to: timeOfDayOption, invert: z.boolean().default(false) })
    .refine(({ from, to }) => timeOfDayMs(from) <= timeOfDayMs(to), {
      error: "to is before from. To exclude a range that spans midnight, give the rest of the day with invert: true",
    })
    .optional(),
  cron: cronOption.optional(),
  zone: zoneOption.optional(),
  base: z.string().optional(),
});

type CalendarSettings = z.output<typeof calendarOptions>;

export function rulesOf({ holiday, annual, monthly, weekly, daily, cron, zone }: CalendarSettings): CalendarRule[] {
  const rules: CalendarRule[] = [];
  if (holiday) rules.push({ kind: "holiday", dates: holiday, zone });
  if (annual) rules.push({ kind: "annual", days: annual, zone });
  if (monthly) rules.push({ kind: "monthly", days: monthly, zone });
  if (weekly) rules.push({ kind: "weekly", days: weekdayNumbers(weekly), zone });
  if (daily) {
    const { from, to, invert } = daily;
    rules.push({ kind: "daily", fromMs: timeOfDayMs(from), toMs: timeOfDayMs(to), invert, zone });
  }
  if (cron) rules.push({ kind: "cron", expression: parseCron(cron).expression, zone });
  return rules;
}

/** A config's calendar with its bases, as it is stored. `subject` begins the message if there is none. */
export function findCalendar(calendars: Record<string, CalendarSettings>, name: string, subject: string): Calendar {
  const stack = new Map<string, CalendarSettings>();
  for (let next: string | undefined = name; next !== undefined; ) {
    const settings: CalendarSettings | undefined = Object.hasOwn(calendars, next) ? calendars[next] : undefined;
    if (!settings) {
      const hint = suggestion(next, Object.keys(calendars)) || " Add it to calendars in the config.";
      throw new TidemarkError("invalid", "UNKNOWN_CALENDAR", `${subject}: there is no calendar "${next}".${hint}`);
    }
    if (stack.has(next)) {
      throw new TidemarkError("invalid", "INVALID_OPTION", `${subject}: calendar "${next}" is its own base.`);
    }
    stack.set(next, settings);
    next = settings.base;
  }
  return [...stack.values()].flatMap(rulesOf);
}
