// What a trigger does about slots that it is too late for.
import { FOREVER, type Schedule, type SimpleSchedule, seriesOf } from "./schedule.ts";
import { allSlotsFrom, lastSlotIn, type Position, type SlotRun, slotAfter, slotsFrom } from "./timeline.ts";

export const SIMPLE_POLICIES = [
  "now-with-existing-count",
  "now-with-remaining-count",
  "next-with-remaining-count",
  "next-with-existing-count",
] as const;
export const MISFIRE_POLICIES = ["once", "skip", "catch-up", "smart", ...SIMPLE_POLICIES] as const;
export type MisfirePolicy = (typeof MISFIRE_POLICIES)[number];

/** Quartz's `misfire_instr` codes, from -1. */
const CODES: readonly MisfirePolicy[] = ["catch-up", "smart", "once", "skip"];
const SIMPLE_CODES: readonly MisfirePolicy[] = ["catch-up", "smart", "once", ...SIMPLE_POLICIES];

export function misfireCode(policy: MisfirePolicy, kind: Schedule["kind"]): number {
  if (kind !== "simple") return CODES.indexOf(policy) - 1;
  return SIMPLE_CODES.indexOf(policy === "skip" ? "next-with-remaining-count" : policy) - 1;
}

export function misfirePolicy(code: number, kind: Schedule["kind"]): MisfirePolicy | undefined {
  return (kind === "simple" ? SIMPLE_CODES : CODES)[code + 1];
}

interface LatenessRules {
  policy: MisfirePolicy;
  thresholdMs: number;
  maxLatenessMs?: number | null;
  /** Under `overlap: "skip"`, when the trigger's last run ended. */
  busyUntil?: number | null;
}

export interface Missed extends SlotRun {
  reason: string;
}

interface Settlement {
  position: Position;
  missed?: Missed;
  /** False if slots are left that are also too late: settle again before firing. */
  settled: boolean;
}

/** Every fire is a little late, so a smaller limit would drop them all. */
const MIN_MAX_LATENESS_MS = 1000;

/** Drops the slots from `first` to `until`. On a simple trigger they use up repeats, as do excluded ones. */
function missUntil(position: Position, first: number, until: number, reason: string): Settlement {
  if (until < first) return { position, settled: true };
  const { schedule } = position;
  const run = slotsFrom(position, first, until);
  const next = slotAfter(position, run.last);
  const used = schedule.kind === "simple" && next !== undefined ? 1 + seriesOf(schedule).count(first, next - 1) : 0;
  return {
    position: { ...position, next, timesTriggered: position.timesTriggered + used },
    missed: { ...run, reason },
    settled: next === undefined || next > until,
  };
}

function smartPolicy(schedule: Schedule): MisfirePolicy {
  if (schedule.kind !== "simple" || schedule.repeatCount === 0) return "once";
  return schedule.repeatCount === FOREVER ? "next-with-remaining-count" : "now-with-existing-count";
}

/** Begins a simple trigger anew at `now`, with the repeats that are left after `dropped` more. */
function restart(position: Position, schedule: SimpleSchedule, now: number, dropped: number): Position {
  const limited = schedule.repeatCount > 0;
  const repeatCount = limited
    ? Math.max(0, schedule.repeatCount - position.timesTriggered - dropped)
    : schedule.repeatCount;
  const restarted = { ...position, schedule: { ...schedule, start: now, repeatCount } };
  return { ...restarted, timesTriggered: limited ? 0 : position.timesTriggered, next: slotAfter(restarted, now - 1) };
}

function applyPolicy(position: Position, first: number, written: MisfirePolicy, now: number): Settlement {
  const { schedule } = position;
  const policy = written === "smart" ? smartPolicy(schedule) : written;
  if (policy === "once") {
    const latest = lastSlotIn(position, first, now) ?? first;
    return missUntil(position, first, latest - 1, written);
  }
  const dropped = missUntil(position, first, now, written);
  if (policy === "next-with-existing-count") {
    return { ...dropped, position: { ...dropped.position, timesTriggered: position.timesTriggered } };
  }
  if (schedule.kind !== "simple" || !policy.startsWith("now-") || !dropped.settled) return dropped;
  const lost = policy === "now-with-remaining-count" ? Math.floor((now - first) / Math.max(1, schedule.intervalMs)) : 0;
  return { ...dropped, position: restart(position, schedule, now, lost) };
}

/** Moves a trigger past the slots that will not fire. What is then due at `now` fires. */
export function settleLateness(position: Position, rules: LatenessRules, now: number): Settlement {
  const { next: first } = position;
  const { policy, thresholdMs, maxLatenessMs, busyUntil } = rules;
  if (first === undefined || first > now) return { position, settled: true };
  if (busyUntil != null && first < busyUntil) {
    return { ...missUntil(position, first, Math.min(now, busyUntil - 1), "overlap"), settled: false };
  }
  const oldest = now - Math.max(maxLatenessMs ?? Infinity, MIN_MAX_LATENESS_MS);
  if (first < oldest) return missUntil(position, first, policy === "catch-up" ? oldest - 1 : now, "max-lateness");
  if (policy === "catch-up" || first >= now - thresholdMs) return { position, settled: true };
  return applyPolicy(position, first, policy, now);
}

/** What would come of the slots up to `now` if the trigger were claimed then, and its first slot after those. */
export function forecastLateness(
  start: Position,
  rules: LatenessRules,
  now: number,
): { missed: number; fires: number; next: number | undefined } {
  let missed = 0;
  let settlement: Settlement = { position: start, settled: false };
  while (!settlement.settled) {
    settlement = settleLateness(settlement.position, rules, now);
    missed += settlement.missed?.count ?? 0;
  }
  const { position } = settlement;
  const due = allSlotsFrom(position, position.next, now);
  return { missed, fires: due?.count ?? 0, next: due ? slotAfter(position, due.last) : position.next };
}
