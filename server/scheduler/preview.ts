import { z } from "zod";
import { parseOptions } from "../../lib/options.ts";
import { type CalendarOptions, calendarOptions, rulesOf } from "./calendar-options.ts";
import { allSlotsFrom, movedPast, slotAfter, upcoming } from "./time/timeline.ts";
import {
  checkTiming,
  instantOf,
  instantOption,
  scheduleOf,
  type TimingOptions,
  type TimingSettings,
  timingShape,
} from "./timing-options.ts";

/** Not strict, so that a whole trigger can be passed. */
const timingOptions = z.object(timingShape).superRefine(checkTiming);

export function parseTiming(timing: TimingOptions): TimingSettings {
  return parseOptions(timingOptions, timing, "The schedule");
}

const MAX_PREVIEW = 100_000;

const previewOptions = z.strictObject({
  after: instantOption.prefault(() => new Date()),
  count: z.int().min(0).max(MAX_PREVIEW).default(10),
  calendar: calendarOptions.omit({ base: true }).default({}),
});

export interface PreviewOptions {
  /** Default: now. A schedule without `start` is taken to start here. */
  after?: Date | string | undefined;
  /** Default 10. */
  count?: number | undefined;
  /** Times to leave out. A trigger's own `calendar` is only a name, which means nothing outside a config. */
  calendar?: Omit<CalendarOptions, "base"> | undefined;
}

/** The times at which a trigger fires, strictly after `after`. Fewer than `count` means that it then ends. */
export function nextFireTimes(timing: TimingOptions, options: PreviewOptions = {}): Date[] {
  const settings = parseTiming(timing);
  const { zone } = settings;
  const { after: afterText, count, calendar } = parseOptions(previewOptions, options, "nextFireTimes");
  const after = instantOf(afterText, zone);
  const schedule = scheduleOf(settings, after);
  const plan = { schedule, calendar: rulesOf(calendar), zone };
  // Only a daily trigger's limit counts fires, so only there do the earlier ones matter.
  const counted = schedule.kind === "daily" && settings.repeat !== undefined;
  const timesTriggered = (counted && allSlotsFrom(plan, slotAfter(plan, -1), after)?.count) || 0;
  const position = movedPast({ ...plan, next: undefined, timesTriggered }, after);
  return upcoming(position, count).map((slot) => new Date(slot));
}
