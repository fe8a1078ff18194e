import { TidemarkError } from "../../../lib/errors.ts";
import { type Calendar, stretchAt } from "./calendar.ts";
import { FOREVER, type Schedule, seriesOf } from "./schedule.ts";
import { lastOf, type Series } from "./series.ts";

/** Everything that decides when a trigger fires. */
interface Timing {
  schedule: Schedule;
  calendar: Calendar;
  /** For `day`, and for calendars that name no zone. */
  zone: string;
}

/** A trigger's timing, and how far it has come. */
export interface Position extends Timing {
  /** Undefined once it has no slot left. */
  next: number | undefined;
  timesTriggered: number;
}

/** Consecutive slots. */
export interface SlotRun {
  first: number;
  last: number;
  count: number;
}

/** Bounds on the work of one call, which a calendar that changes every few seconds would otherwise make endless. */
const MAX_EXCLUDED_STRETCHES = 200_000;
const MAX_COUNTED_STRETCHES = 20_000;

function firstIncluded({ calendar, zone }: Timing, series: Series, after: number, until: number): number | undefined {
  let slot = series.after(after);
  for (let passed = 0; slot !== undefined && slot <= until; passed++) {
    const stretch = stretchAt(calendar, zone, slot);
    if (!stretch.excluded) return slot;
    if (passed === MAX_EXCLUDED_STRETCHES) {
      const message = `The calendar excludes at least ${MAX_EXCLUDED_STRETCHES} of the trigger's times in a row. Change one of the two.`;
      throw new TidemarkError("invalid", "NEVER_FIRES", message);
    }
    slot = series.after(stretch.until - 1);
  }
  return undefined;
}

/** The first slot later than `instant` that the calendar allows. */
export function slotAfter(timing: Timing, instant: number): number | undefined {
  return firstIncluded(timing, seriesOf(timing.schedule), instant, Infinity);
}

export function lastSlotIn(timing: Timing, after: number, until: number): number | undefined {
  const series = seriesOf(timing.schedule);
  return lastOf({ after: (instant) => firstIncluded(timing, series, instant, until) }, after, until);
}

/**
 * The slot `first` and those that follow it up to `until`, counted without visiting each. Under a very busy calendar
 * the run may end early, and the caller asks again for the rest.
 */
export function slotsFrom(timing: Timing, first: number, until: number): SlotRun {
  const series = seriesOf(timing.schedule);
  let count = 1;
  let counted = first;
  for (let stretches = 0; stretches < MAX_COUNTED_STRETCHES; stretches++) {
    const slot = firstIncluded(timing, series, counted, until);
    if (slot === undefined) break;
    counted = Math.min(until, stretchAt(timing.calendar, timing.zone, slot).until - 1);
    count += series.count(slot - 1, counted);
  }
  return { first, last: lastSlotIn(timing, first, counted) ?? first, count };
}

/** Like `slotsFrom`, but however long it takes. */
export function allSlotsFrom(timing: Timing, first: number | undefined, until: number): SlotRun | undefined {
  let all: SlotRun | undefined;
  for (let slot = first; slot !== undefined && slot <= until; slot = slotAfter(timing, all.last)) {
    const run = slotsFrom(timing, slot, until);
    all = { first: all?.first ?? slot, last: run.last, count: (all?.count ?? 0) + run.count };
  }
  return all;
}

/** The position at the first slot later than `instant`, if the trigger has repeats left. */
export function movedPast(position: Position, instant: number): Position {
  const { schedule, timesTriggered } = position;
  const limit = "repeatCount" in schedule ? schedule.repeatCount : FOREVER;
  const spent = limit !== FOREVER && timesTriggered > limit;
  return { ...position, next: spent ? undefined : slotAfter(position, instant) };
}

/** The position once `slot` has fired. It advances from the slot, never from the clock. */
export function afterFire(position: Position, slot: number): Position {
  return movedPast({ ...position, timesTriggered: position.timesTriggered + 1 }, slot);
}

/** Up to `count` slots from the position on, and none later than `until`. */
export function upcoming(position: Position, count: number, until: number = Infinity): number[] {
  const slots: number[] = [];
  for (let at = position; at.next !== undefined && at.next <= until && slots.length < count; ) {
    slots.push(at.next);
    at = afterFire(at, at.next);
  }
  return slots;
}
