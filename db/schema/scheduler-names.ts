// The names that Tidemark gives to rows of Quartz's tables. The heartbeat's thread loads this file, so it imports nothing.

/** Every row's `sched_name`. Separate installations use separate schemas. */
export const SCHEDULER_NAME = "tidemark";

/** `job_group`: whether a trigger launches a job or runs a task. */
export type TargetKind = "JOB" | "TASK";

export const DEFAULT_GROUP = "DEFAULT";

/** Quartz's row in `qrtz_paused_trigger_grps` for "everything is paused". */
export const ALL_GROUPS = "_$_ALL_GROUPS_PAUSED_$_";

/** A delayed event is a one-shot trigger named by its id, in the group `EVENT:<task>`. */
export const EVENT_GROUP_PREFIX = "EVENT:";
/** One-shot triggers for "fire now" and "run again". `description` is the key of the trigger that they fire. */
export const MANUAL_GROUP = "MANUAL";
/** One-shot triggers for a fire's next attempt. `description` is the key of the trigger that waits for it, if any. */
export const RETRY_GROUP = "RETRY";
/** Copies of a trigger that walk a past range. `description` is the key of the original. */
export const BACKFILL_GROUP = "BACKFILL";

export interface TriggerKey {
  group: string;
  name: string;
}

/** `<group>/<name>`. A trigger's group never holds a slash. */
export function keyText({ group, name }: TriggerKey): string {
  return `${group}/${name}`;
}
