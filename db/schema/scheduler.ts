// What the scheduler records beside Quartz's tables. There are no foreign keys to those: each would add a check to
// every delayed event, and history outlives its trigger.
import { sql } from "drizzle-orm";
import { bigint, boolean, index, integer, json, jsonb, primaryKey, text, timestamp } from "drizzle-orm/pg-core";
import type { Json, JsonObject } from "../../lib/json.ts";
import type { StoredError } from "../../lib/stored-error.ts";
import { own } from "./namespace.ts";
import type { TargetKind } from "./scheduler-names.ts";

const long = { mode: "number" } as const;
const instant = { withTimezone: true } as const;
const triggerKey = { group: text("trigger_group").notNull(), name: text("trigger_name").notNull() };

/** `code`: declared in a config. `runtime`: made by an operator. `backfill`: a copy that goes when it has finished. */
export type TriggerOrigin = "code" | "runtime" | "backfill";
export type Overlap = "wait" | "skip" | "allow";

/**
 * One row for each trigger that has a schedule. List triggers from here: `qrtz_triggers` also holds delayed events,
 * retries and manual fires, which can number millions, have no row here and are deleted when they are claimed.
 * State, times, priority and calendar are in `qrtz_triggers`.
 */
export const triggerDetail = own.table(
  "tidemark_trigger",
  {
    ...triggerKey,
    origin: text("origin").$type<TriggerOrigin>().notNull(),
    /** Repeated from `qrtz_triggers`, so that a job's or a task's triggers can be found from an index. */
    jobName: text("job_name").notNull(),
    /** The options as written, with defaults. `params` and `data` are in `qrtz_triggers.job_data`, as JSON. */
    definition: jsonb("definition").$type<JsonObject>().notNull(),
    zone: text("zone").notNull(),
    overlap: text("overlap").$type<Overlap>().notNull(),
    maxLatenessMs: bigint("max_lateness_ms", long),
    pauseAfterFailures: integer("pause_after_failures"),
    /** Its `params` are in a config, so only a node that declares it can fire it. */
    paramsInCode: boolean("params_in_code").notNull().default(false),
    /** The instance that it last launched, which it waits for while BLOCKED. A task's run is in `qrtz_fired_triggers`. */
    instanceId: bigint("job_instance_id", long),
    /** When its last run ended, in epoch milliseconds. Under `overlap: "skip"`, slots before that are missed. */
    freedTime: bigint("freed_time", long),
    /** Its own pause. It is also PAUSED while its group, or everything, is in `tidemark_group_pause`. */
    pausedAt: timestamp("paused_at", instant),
    pausedBy: text("paused_by"),
    pauseReason: text("pause_reason"),
    /** Failures before this do not count towards `pauseAfterFailures`. */
    resumedAt: timestamp("resumed_at", instant),
    /** Why it is in ERROR. */
    error: jsonb("error").$type<StoredError>(),
    /** No worker declares it any more. It is COMPLETE, and comes back if one does. */
    retiredAt: timestamp("retired_at", instant),
    changedAt: timestamp("changed_at", instant).notNull().defaultNow(),
  },
  (t) => [
    primaryKey({ name: "tidemark_trigger_pkey", columns: [t.group, t.name] }),
    index("tidemark_trigger_by_job").on(t.jobName),
    index("tidemark_trigger_in_code").on(t.paramsInCode).where(sql`origin = 'code'`),
    index("tidemark_trigger_self_pausing").on(t.jobName).where(sql`pause_after_failures is not null`),
  ],
);

/** Who paused each row of `qrtz_paused_trigger_grps`, and why. The group `ALL_GROUPS` stands for everything. */
export const groupPause = own.table("tidemark_group_pause", {
  group: text("trigger_group").primaryKey(),
  pausedAt: timestamp("paused_at", instant).notNull().defaultNow(),
  pausedBy: text("paused_by").notNull(),
  reason: text("reason"),
});

/**
 * A running task is a row of `qrtz_fired_triggers`, and enters the history when it ends. This holds what another
 * node would need to run it again, for the fires that have anything to hold.
 */
export const firedDetail = own.table("tidemark_fired", {
  entryId: text("entry_id").primaryKey(),
  /** JSON text. It includes the task's data, which is not for viewers. */
  payload: text("payload").notNull(),
});

/**
 * For a job, `succeeded` means that it was launched: the execution has the job's own outcome. `refused`: the launch
 * was refused. `lost`: the node died during a task that cannot safely be repeated. `retried` is the only outcome
 * that is not a slot's last: the attempt failed or was interrupted, and another follows.
 */
export type FireOutcome = "succeeded" | "failed" | "refused" | "missed" | "lost" | "retried";

/** `manual`: fire now. `rerun`: an operator ran a failed, refused or lost fire again. */
export type FireCause = "schedule" | "event" | "manual" | "backfill" | "rerun";

/**
 * The history: a row for each attempt that has ended, and one for each run of missed slots. Backfills, retries and
 * manual fires are filed under the trigger that they belong to, and a delayed event under `EVENT:<task>` and its id.
 */
export const fire = own.table(
  "tidemark_fire",
  {
    /** Rises in the order of recording, so the newest rows are found without an index on time. */
    id: bigint("id", long).primaryKey().generatedAlwaysAsIdentity(),
    ...triggerKey,
    jobGroup: text("job_group").$type<TargetKind>().notNull(),
    jobName: text("job_name").notNull(),
    cause: text("cause").$type<FireCause>().notNull(),
    outcome: text("outcome").$type<FireOutcome>().notNull(),
    /** The slot, or the first of the missed ones. */
    scheduledAt: timestamp("scheduled_at", instant).notNull(),
    /** When a node claimed it, or found it missed. */
    firedAt: timestamp("fired_at", instant).notNull(),
    /** How long after it was due it was claimed. A retry is due after its back-off. Null when missed. */
    lagMs: bigint("lag_ms", long),
    /** Tasks only, and null if the node died. */
    durationMs: integer("duration_ms"),
    /** Null for slots that an operator's edit dropped. */
    nodeId: text("node_id"),
    /** From 1. */
    attempt: integer("attempt").notNull().default(1),
    /** The execution that it launched, which retention may have removed since. */
    executionId: bigint("job_execution_id", long),
    /** How many slots were missed, the last of them, and why: a misfire policy, `max-lateness`, `overlap` or `changed`. */
    missedCount: bigint("missed_count", long),
    missedUntil: timestamp("missed_until", instant),
    missedReason: text("missed_reason"),
    error: jsonb("error").$type<StoredError>(),
    /** Kept only where the fire can be run again: a task's data, or stored parameters. Not for viewers. */
    input: json("input").$type<Json>(),
    /** When an operator ran it again. The dead letters are the failed and lost rows without it. */
    rerunAt: timestamp("rerun_at", instant),
  },
  (t) => [
    index("tidemark_fire_by_trigger").on(t.group, t.name, t.scheduledAt, t.id),
    index("tidemark_fire_by_job").on(t.jobName, t.id),
    // A query must repeat these conditions to use them. Succeeded fires are the bulk, and are found by id.
    index("tidemark_fire_by_outcome").on(t.outcome, t.id).where(sql`outcome <> 'succeeded'`),
    index("tidemark_fire_trouble_by_trigger")
      .on(t.group, t.name, t.outcome, t.scheduledAt, t.id)
      .where(sql`outcome <> 'succeeded'`),
    index("tidemark_fire_trouble_by_job").on(t.jobName, t.outcome, t.id).where(sql`outcome <> 'succeeded'`),
    index("tidemark_fire_by_execution").on(t.executionId).where(sql`job_execution_id is not null`),
  ],
);

/** The span of a task trigger's succeeded slots that retention has removed. Its history no longer says which ran. */
export const purgedSlots = own.table(
  "tidemark_purged_slots",
  {
    ...triggerKey,
    firstSlot: timestamp("first_slot", instant).notNull(),
    lastSlot: timestamp("last_slot", instant).notNull(),
  },
  (t) => [primaryKey({ name: "tidemark_purged_slots_pkey", columns: [t.group, t.name] })],
);
