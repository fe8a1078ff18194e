// What a claim does with one due trigger. Nothing here touches the database.
import type { TriggerState } from "../../db/schema/quartz.ts";
import type { Move } from "./store/moves.ts";
import { decodeTrigger, NO_TIME, type TriggerParts, type TriggerRow } from "./store/stored-trigger.ts";
import type { Calendar } from "./time/calendar.ts";
import { type MisfirePolicy, type Missed, settleLateness } from "./time/misfire.ts";
import { afterFire } from "./time/timeline.ts";

export interface Advance {
  /** The slot that fires. */
  slot: number | undefined;
  missed: Missed | undefined;
  policy: MisfirePolicy;
  /** The trigger afterwards, unless the fire then blocks it. */
  move: Move;
}

export interface ClaimFacts {
  now: number;
  thresholdMs: number;
  calendars: ReadonlyMap<string, Calendar>;
}

/** Throws if the trigger is damaged. */
export function advance(row: TriggerRow, parts: TriggerParts, { now, thresholdMs, calendars }: ClaimFacts): Advance {
  const { position: before, policy } = decodeTrigger(row, parts, calendars);
  const busyUntil = parts.overlap === "skip" && parts.origin !== "backfill" ? parts.freedTime : null;
  const rules = { policy, thresholdMs, maxLatenessMs: parts.maxLatenessMs, busyUntil };
  const { position, missed, settled } = settleLateness(before, rules, now);
  const slot = settled && position.next !== undefined && position.next <= now ? position.next : undefined;
  const { next, schedule, timesTriggered } = slot === undefined ? position : afterFire(position, slot);
  const state: TriggerState = next === undefined ? "COMPLETE" : "WAITING";
  const move: Move = { tid: row.tid, state, next: next ?? NO_TIME, previous: slot };
  if (schedule.kind !== "cron") {
    move[schedule.kind === "simple" ? "simpleTid" : "simpropTid"] = parts.childTid ?? undefined;
    move.timesTriggered = timesTriggered;
  }
  if (schedule.kind === "simple" && schedule !== before.schedule) {
    move.start = schedule.start;
    move.repeatCount = schedule.repeatCount;
  }
  // `skip` is stored as this instruction on a simple trigger, and is the word that most users wrote.
  if (missed?.reason === "next-with-remaining-count") missed.reason = "skip";
  return { slot, missed, policy, move };
}
