import { z } from "zod";
import { Status } from "./batch.ts";
import { Availability, Diagnosis, ErrorView, JsonRecord, Time, TriggerKey } from "./common.ts";

export const TriggerState = z.enum(["WAITING", "ACQUIRED", "BLOCKED", "PAUSED", "PAUSED_BLOCKED", "COMPLETE", "ERROR"]);
export type TriggerState = z.infer<typeof TriggerState>;

export const FireOutcome = z.enum(["succeeded", "failed", "refused", "missed", "lost", "retried"]);
export type FireOutcome = z.infer<typeof FireOutcome>;

export const Target = z.object({ kind: z.enum(["job", "task"]), name: z.string() });

/** A fire and its job's outcome are apart: a fire that launched a job succeeded, whatever the job then did. */
export const Fire = z
  .object({
    id: z.int(),
    trigger: TriggerKey,
    target: Target,
    scheduledAt: Time,
    firedAt: Time.nullable(),
    lagMs: z.number().nullable(),
    durationMs: z.number().nullable(),
    nodeId: z.string().nullable(),
    outcome: FireOutcome,
    cause: z.enum(["schedule", "event", "manual", "backfill", "rerun"]),
    attempt: z.int(),
    missed: z.object({ count: z.int(), lastAt: Time.nullable() }).nullable(),
    message: z.string().nullable().describe("Why it was missed or refused, with the policy applied"),
    error: ErrorView.nullable(),
    execution: z.object({ id: z.int(), status: Status.nullable() }).nullable(),
    actions: z.object({ rerun: Availability }),
  })
  .meta({ id: "Fire" });
export type Fire = z.infer<typeof Fire>;

export const TriggerSummary = z
  .object({
    ...TriggerKey.shape,
    state: TriggerState,
    target: Target,
    description: z.string().nullable(),
    origin: z.enum(["code", "runtime", "backfill"]).nullable(),
    schedule: z.object({
      kind: z.enum(["cron", "every", "at", "interval", "daily", "other"]),
      words: z.string(),
      expression: z.string().nullable(),
      zone: z.string().nullable(),
    }),
    misfire: z.object({ policy: z.string(), words: z.string() }),
    calendar: z.string().nullable(),
    priority: z.int().nullable(),
    nextFireAt: Time.nullable(),
    previousFireAt: Time.nullable(),
    pause: z.object({ by: z.string().nullable(), at: Time.nullable(), reason: z.string().nullable() }).nullable(),
    runningExecutionId: z.int().nullable().describe("Its own run in progress"),
    fires: z
      .array(Fire.pick({ id: true, scheduledAt: true, outcome: true, execution: true }))
      .describe("The last 20, newest first"),
    diagnosis: Diagnosis.nullable(),
    actions: z.object({
      fire: Availability,
      pause: Availability,
      resume: Availability,
      reset: Availability,
      backfill: Availability,
      edit: Availability,
      delete: Availability,
    }),
  })
  .meta({ id: "TriggerSummary" });
export type TriggerSummary = z.infer<typeof TriggerSummary>;

export const UpcomingFire = z
  .object({
    at: Time,
    note: z
      .enum(["gap", "repeated-hour", "excluded"])
      .nullable()
      .describe("`gap`: moved by daylight saving. `excluded`: the calendar leaves it out, so it will not fire"),
  })
  .meta({ id: "UpcomingFire" });
export type UpcomingFire = z.infer<typeof UpcomingFire>;

/** A trigger's options as in the config, with a job's or task's name and with plain `params` or `data`. */
export const TriggerDefinition = z
  .looseObject({
    name: z.string(),
    group: z.string().optional(),
    job: z.string().optional(),
    task: z.string().optional(),
    cron: z.string().optional(),
    everyMs: z.number().optional(),
    repeat: z.int().optional(),
    at: z.string().optional(),
    interval: JsonRecord.optional(),
    daily: JsonRecord.optional(),
    zone: z.string().optional(),
    misfire: z.string().optional(),
    maxLatenessMs: z.number().optional(),
    overlap: z.enum(["wait", "skip", "allow"]).optional(),
    calendar: z.string().optional(),
    priority: z.int().optional(),
    description: z.string().optional(),
    pauseAfterFailures: z.int().optional(),
    start: z.string().optional(),
    end: z.string().optional(),
    params: JsonRecord.optional(),
    data: z.unknown().optional(),
  })
  .meta({ id: "TriggerDefinition" });
export type TriggerDefinition = z.infer<typeof TriggerDefinition>;

export const TriggerDetail = TriggerSummary.extend({
  definition: TriggerDefinition.nullable().describe("Viewers get no `data`. Send a secret's `***` back to keep it"),
  upcoming: z.array(UpcomingFire),
  onResume: z.object({ missed: z.int(), fires: z.int(), words: z.string() }).nullable().describe("While paused"),
}).meta({ id: "TriggerDetail" });
export type TriggerDetail = z.infer<typeof TriggerDetail>;

export const TriggerPreview = z.object({
  errors: z.array(z.object({ field: z.string().nullable(), message: z.string() })),
  words: z.string().nullable(),
  misfireWords: z.string().nullable(),
  upcoming: z.array(UpcomingFire),
});
export type TriggerPreview = z.infer<typeof TriggerPreview>;

/** What a slot would do if it fired now. */
export const SlotPreview = z
  .object({
    scheduledAt: Time,
    params: JsonRecord.nullable().describe("With secrets masked"),
    outcome: z.enum(["new", "restart", "refused", "invalid"]),
    message: z.string(),
    instanceId: z.int().nullable(),
  })
  .meta({ id: "SlotPreview" });
export type SlotPreview = z.infer<typeof SlotPreview>;

export const TimelineLane = z.object({
  target: Target,
  fires: z.array(z.object({ trigger: TriggerKey, at: Time })),
  capped: z.boolean().describe("Whether there are more in the range than are listed"),
  medianDurationMs: z.number().nullable(),
});
export type TimelineLane = z.infer<typeof TimelineLane>;

export const CalendarView = z
  .object({
    name: z.string(),
    words: z.string(),
    excludedDays: z.array(z.iso.date()).describe("Days of the year asked for that are wholly excluded"),
    triggers: z.array(TriggerKey),
  })
  .meta({ id: "Calendar" });
export type CalendarView = z.infer<typeof CalendarView>;

export const SchedulerState = z.object({
  pausedAll: z.boolean(),
  pausedGroups: z.array(z.string()),
  locks: z.array(z.string()),
  checkIns: z.array(z.object({ nodeId: z.string(), at: Time, intervalMs: z.int(), stale: z.boolean() })),
  firedTriggers: z.array(
    z.object({
      entryId: z.string(),
      trigger: TriggerKey,
      state: z.string(),
      nodeId: z.string(),
      scheduledAt: Time,
      firedAt: Time,
      leftover: z.boolean().describe("Its node is not alive"),
    }),
  ),
  diagnoses: z.array(Diagnosis),
  tasks: z.array(z.object({ name: z.string(), dataSchema: JsonRecord.nullable() })).describe("Those in the config"),
  actions: z.object({ pauseAll: Availability, resumeAll: Availability, create: Availability }),
});
export type SchedulerState = z.infer<typeof SchedulerState>;
