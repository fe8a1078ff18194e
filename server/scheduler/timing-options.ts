// The options that say when a trigger fires, and the schedule that they stand for.
import { z } from "zod";
import { isTidemarkError } from "../../lib/errors.ts";
import { parseCron, WEEKDAYS } from "./time/cron.ts";
import { CLOCK_UNITS, type ClockUnit, FOREVER, type Schedule, UNITS, type Unit } from "./time/schedule.ts";
import { DAY, END_OF_TIME, LAST_YEAR, zoneNamed } from "./time/zone.ts";

export type Weekday = (typeof WEEKDAYS)[number];

/** Give exactly one of `cron`, `everyMs`, `at`, `interval` and `daily`. */
export interface TimingOptions {
  /** Six or seven fields are Quartz cron, and five are Unix cron. */
  cron?: string | undefined;
  /** Elapsed time between fires, from `start`. */
  everyMs?: number | undefined;
  /** With `everyMs` or `daily`: how many fires follow the first. Default: no limit. */
  repeat?: number | undefined;
  /** One fire. Text without an offset is read in `zone`, here and in `start` and `end`. */
  at?: Date | string | undefined;
  /** Calendar units from `start`. Days and longer units keep the time of day in `zone`. */
  interval?: { every: number; unit: Unit } | undefined;
  /** Steps through a window on chosen days. The default is all day, every day. */
  daily?: { every: number; unit: ClockUnit; from?: string; to?: string; days?: readonly Weekday[] } | undefined;
  /** An IANA name. Default UTC, never the machine's. */
  zone?: string | undefined;
  /** Default: when the trigger is first stored. */
  start?: Date | string | undefined;
  end?: Date | string | undefined;
}

/** Reports what `check` refuses as a problem with the option. */
function reportRefusal(context: z.RefinementCtx, check: () => unknown): void {
  try {
    check();
  } catch (error) {
    if (!isTidemarkError(error)) throw error;
    context.addIssue({ code: "custom", message: error.message, continue: false });
  }
}

export const zoneOption = z
  .string()
  .max(80)
  .superRefine((name, context) => reportRefusal(context, () => zoneNamed(name)));
export const cronOption = z.string().superRefine((text, context) => reportRefusal(context, () => parseCron(text)));
export const timeOfDayOption = z.iso.time({
  error: 'expected a time of day such as "09:00" or "17:30:00"',
  abort: true,
});
export const weekdaysOption = z.array(z.enum(WEEKDAYS)).min(1);

export const instantOption = z
  .union(
    [z.date().transform((date) => date.toISOString()), z.iso.datetime({ offset: true, local: true }), z.iso.date()],
    {
      error: 'expected a Date, or text such as "2030-01-31T02:00:00Z" or "2030-01-31"',
    },
  )
  .refine(
    (text) => {
      const time = instantOf(text, "UTC");
      return time >= 0 && time < END_OF_TIME - DAY;
    },
    { error: `expected a time in the years 1970 to ${LAST_YEAR}`, abort: true },
  );

/** A date alone stands for its first instant or, at the `end` of a range, for its last. */
export function instantOf(text: string, zone: string, side: "start" | "end" = "start"): number {
  if (/T.*[Z+-]/.test(text)) return Date.parse(text);
  if (text.includes("T")) return zoneNamed(zone).firstReaches(Date.parse(`${text}Z`));
  const midnight = Date.parse(text);
  return side === "end" ? zoneNamed(zone).firstReaches(midnight + DAY) - 1 : zoneNamed(zone).firstReaches(midnight);
}

export function timeOfDayMs(text: string): number {
  return Date.parse(`1970-01-01T${text}Z`);
}

export function weekdayNumbers(names: readonly Weekday[]): number[] {
  return WEEKDAYS.flatMap((name, index) => (names.includes(name) ? [index + 1] : []));
}

/** Quartz's columns for these are 32-bit. */
const positive = z.int32().min(1);
const wholeSeconds = timeOfDayOption.refine((text) => !text.includes("."), "expected whole seconds");

export const timingShape = {
  cron: cronOption.optional(),
  everyMs: z.int().min(1).max(END_OF_TIME).optional(),
  repeat: z.int32().min(0).optional(),
  at: instantOption.optional(),
  interval: z.strictObject({ every: positive, unit: z.enum(UNITS) }).optional(),
  daily: z
    .strictObject({
      every: positive,
      unit: z.enum(CLOCK_UNITS),
      from: wholeSeconds.default("00:00"),
      to: wholeSeconds.default("23:59:59"),
      days: weekdaysOption.default([...WEEKDAYS]),
    })
    .refine(({ from, to }) => timeOfDayMs(from) <= timeOfDayMs(to), {
      error: "the window ends before it begins. For one that spans midnight, use cron or two triggers",
    })
    .optional(),
  zone: zoneOption.default("UTC"),
  start: instantOption.optional(),
  end: instantOption.optional(),
};

export type TimingSettings = z.output<z.ZodObject<typeof timingShape>>;

const KINDS = ["cron", "everyMs", "at", "interval", "daily"] as const;

/** What is wrong with a combination of options that are each valid. */
function timingProblem(timing: TimingSettings): string | undefined {
  const { repeat, start, end, zone } = timing;
  const [kind, second] = KINDS.filter((each) => timing[each] !== undefined);
  if (!kind || second) return `give exactly one of ${KINDS.join(", ")}`;
  if (repeat !== undefined && kind !== "everyMs" && kind !== "daily") return "repeat goes only with everyMs or daily";
  if (kind === "at" && (start ?? end) !== undefined) return "at fires once, so it takes no start or end";
  if (start && end && instantOf(end, zone, "end") < instantOf(start, zone)) return "end is before start";
  return undefined;
}

/** For the `superRefine` of an object that has `timingShape`. */
export function checkTiming(timing: TimingSettings, context: z.RefinementCtx): void {
  const problem = context.issues.length === 0 && timingProblem(timing);
  if (problem) context.addIssue(problem);
}

/** `defaultStart` applies where the options name none. */
export function scheduleOf(timing: TimingSettings, defaultStart: number): Schedule {
  const { cron, everyMs, at, interval, daily, zone, repeat: repeatCount = FOREVER } = timing;
  const start = timing.start === undefined ? defaultStart : instantOf(timing.start, zone);
  const end = timing.end === undefined ? null : instantOf(timing.end, zone, "end");
  if (cron !== undefined) return { kind: "cron", start, end, expression: parseCron(cron).expression, zone };
  if (at !== undefined) return { kind: "simple", start: instantOf(at, zone), end, intervalMs: 0, repeatCount: 0 };
  if (interval) return { kind: "interval", start, end, ...interval, zone };
  if (!daily) return { kind: "simple", start, end, intervalMs: everyMs as number, repeatCount };
  const { every, unit, from, to, days } = daily;
  const window = { fromMs: timeOfDayMs(from), toMs: timeOfDayMs(to), weekdays: weekdayNumbers(days) };
  return { kind: "daily", start, end, every, unit, ...window, repeatCount, zone };
}
