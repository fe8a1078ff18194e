// Quartz's tables. Columns and keys are the official ones, and only the indexes are ours. Times are epoch milliseconds.
import { sql } from "drizzle-orm";
import {
  type AnyPgColumn,
  bigint,
  boolean,
  type ForeignKeyBuilder,
  foreignKey,
  index,
  integer,
  numeric,
  type PrimaryKeyBuilder,
  primaryKey,
  smallint,
  uniqueIndex,
  varchar,
} from "drizzle-orm/pg-core";
import { bytea, own } from "./namespace.ts";

export type TriggerState = "WAITING" | "ACQUIRED" | "BLOCKED" | "PAUSED" | "PAUSED_BLOCKED" | "COMPLETE" | "ERROR";

const long = { mode: "number" } as const;
const scheduler = { schedName: varchar("sched_name", { length: 120 }).notNull() };
const triggerKey = {
  name: varchar("trigger_name", { length: 200 }).notNull(),
  group: varchar("trigger_group", { length: 200 }).notNull(),
};
const jobKey = {
  jobName: varchar("job_name", { length: 200 }).notNull(),
  jobGroup: varchar("job_group", { length: 200 }).notNull(),
};

export const jobDetails = own.table(
  "qrtz_job_details",
  {
    ...scheduler,
    ...jobKey,
    description: varchar("description", { length: 250 }),
    jobClassName: varchar("job_class_name", { length: 250 }).notNull(),
    isDurable: boolean("is_durable").notNull(),
    isNonconcurrent: boolean("is_nonconcurrent").notNull(),
    isUpdateData: boolean("is_update_data").notNull(),
    requestsRecovery: boolean("requests_recovery").notNull(),
    jobData: bytea("job_data"),
  },
  (t) => [primaryKey({ name: "qrtz_job_details_pkey", columns: [t.schedName, t.jobName, t.jobGroup] })],
);

export const triggers = own.table(
  "qrtz_triggers",
  {
    ...scheduler,
    ...triggerKey,
    ...jobKey,
    description: varchar("description", { length: 250 }),
    nextFireTime: bigint("next_fire_time", long),
    prevFireTime: bigint("prev_fire_time", long),
    priority: integer("priority"),
    state: varchar("trigger_state", { length: 16 }).$type<TriggerState>().notNull(),
    type: varchar("trigger_type", { length: 8 }).notNull(),
    startTime: bigint("start_time", long).notNull(),
    endTime: bigint("end_time", long),
    calendarName: varchar("calendar_name", { length: 200 }),
    misfireInstr: smallint("misfire_instr"),
    jobData: bytea("job_data"),
  },
  (t) => [
    primaryKey({ name: "qrtz_triggers_pkey", columns: [t.schedName, t.name, t.group] }),
    foreignKey({
      name: "qrtz_triggers_sched_name_job_name_job_group_fkey",
      columns: [t.schedName, t.jobName, t.jobGroup],
      foreignColumns: [jobDetails.schedName, jobDetails.jobName, jobDetails.jobGroup],
    }),
    // Each job and task has its own queue, so a backlog that a node cannot take costs it nothing.
    index("qrtz_triggers_due")
      .on(t.schedName, t.jobGroup, t.jobName, t.nextFireTime, t.priority.desc().nullsFirst())
      .where(sql`trigger_state = 'WAITING'`),
    index("qrtz_triggers_not_waiting").on(t.state, t.jobName).where(sql`trigger_state <> 'WAITING'`),
    index("qrtz_triggers_retries").on(t.description).where(sql`trigger_group = 'RETRY' and description is not null`),
  ],
);

/** The keys of a table that holds one kind of trigger's own columns. */
function triggerChildKeys(
  t: Record<"schedName" | "name" | "group", AnyPgColumn>,
  table: string,
  foreignKeyName: string = `${table}_sched_name_trigger_name_trigger_group_fkey`,
): [PrimaryKeyBuilder, ForeignKeyBuilder] {
  return [
    primaryKey({ name: `${table}_pkey`, columns: [t.schedName, t.name, t.group] }),
    foreignKey({
      name: foreignKeyName,
      columns: [t.schedName, t.name, t.group],
      foreignColumns: [triggers.schedName, triggers.name, triggers.group],
    }),
  ];
}

export const simpleTriggers = own.table(
  "qrtz_simple_triggers",
  {
    ...scheduler,
    ...triggerKey,
    repeatCount: bigint("repeat_count", long).notNull(),
    repeatInterval: bigint("repeat_interval", long).notNull(),
    timesTriggered: bigint("times_triggered", long).notNull(),
  },
  (t) => triggerChildKeys(t, "qrtz_simple_triggers"),
);

export const cronTriggers = own.table(
  "qrtz_cron_triggers",
  {
    ...scheduler,
    ...triggerKey,
    expression: varchar("cron_expression", { length: 120 }).notNull(),
    zone: varchar("time_zone_id", { length: 80 }),
  },
  (t) => triggerChildKeys(t, "qrtz_cron_triggers"),
);

export const simpropTriggers = own.table(
  "qrtz_simprop_triggers",
  {
    ...scheduler,
    ...triggerKey,
    str1: varchar("str_prop_1", { length: 512 }),
    str2: varchar("str_prop_2", { length: 512 }),
    str3: varchar("str_prop_3", { length: 512 }),
    int1: integer("int_prop_1"),
    int2: integer("int_prop_2"),
    long1: bigint("long_prop_1", long),
    long2: bigint("long_prop_2", long),
    dec1: numeric("dec_prop_1", { precision: 13, scale: 4 }),
    dec2: numeric("dec_prop_2", { precision: 13, scale: 4 }),
    bool1: boolean("bool_prop_1"),
    bool2: boolean("bool_prop_2"),
  },
  (t) =>
    triggerChildKeys(t, "qrtz_simprop_triggers", "qrtz_simprop_triggers_sched_name_trigger_name_trigger_grou_fkey"),
);

export const blobTriggers = own.table(
  "qrtz_blob_triggers",
  { ...scheduler, ...triggerKey, data: bytea("blob_data") },
  (t) => triggerChildKeys(t, "qrtz_blob_triggers"),
);

export const calendars = own.table(
  "qrtz_calendars",
  { ...scheduler, name: varchar("calendar_name", { length: 200 }).notNull(), calendar: bytea("calendar").notNull() },
  (t) => [primaryKey({ name: "qrtz_calendars_pkey", columns: [t.schedName, t.name] })],
);

export const pausedTriggerGroups = own.table(
  "qrtz_paused_trigger_grps",
  { ...scheduler, group: triggerKey.group },
  (t) => [primaryKey({ name: "qrtz_paused_trigger_grps_pkey", columns: [t.schedName, t.group] })],
);

export const firedTriggers = own.table(
  "qrtz_fired_triggers",
  {
    ...scheduler,
    entryId: varchar("entry_id", { length: 95 }).notNull(),
    ...triggerKey,
    nodeId: varchar("instance_name", { length: 200 }).notNull(),
    firedTime: bigint("fired_time", long).notNull(),
    schedTime: bigint("sched_time", long).notNull(),
    priority: integer("priority").notNull(),
    state: varchar("state", { length: 16 }).notNull(),
    jobName: varchar("job_name", { length: 200 }),
    jobGroup: varchar("job_group", { length: 200 }),
    isNonconcurrent: boolean("is_nonconcurrent"),
    requestsRecovery: boolean("requests_recovery"),
  },
  (t) => [
    primaryKey({ name: "qrtz_fired_triggers_pkey", columns: [t.schedName, t.entryId] }),
    // What makes a task exclusive: two claims cannot both commit.
    uniqueIndex("qrtz_fired_triggers_exclusive").on(t.jobName).where(sql`is_nonconcurrent`),
  ],
);

export const schedulerState = own.table(
  "qrtz_scheduler_state",
  {
    ...scheduler,
    nodeId: varchar("instance_name", { length: 200 }).notNull(),
    lastCheckinTime: bigint("last_checkin_time", long).notNull(),
    checkinInterval: bigint("checkin_interval", long).notNull(),
  },
  (t) => [primaryKey({ name: "qrtz_scheduler_state_pkey", columns: [t.schedName, t.nodeId] })],
);

export const locks = own.table(
  "qrtz_locks",
  { ...scheduler, name: varchar("lock_name", { length: 40 }).notNull() },
  (t) => [primaryKey({ name: "qrtz_locks_pkey", columns: [t.schedName, t.name] })],
);
