// Spring Batch 6's tables. Columns and keys are the official ones, and only the indexes are ours. Times are UTC.
import { sql } from "drizzle-orm";
import { bigint, char, foreignKey, index, text, timestamp, unique, uniqueIndex, varchar } from "drizzle-orm/pg-core";
import { own } from "./namespace.ts";

export type BatchStatus =
  "COMPLETED" | "STARTING" | "STARTED" | "STOPPING" | "STOPPED" | "FAILED" | "ABANDONED" | "UNKNOWN";

const long = { mode: "number" } as const;
const isRunning = sql`status in ('STARTING', 'STARTED', 'STOPPING')`;

export const jobInstanceSeq = own.sequence("batch_job_instance_seq");
export const jobExecutionSeq = own.sequence("batch_job_execution_seq");
export const stepExecutionSeq = own.sequence("batch_step_execution_seq");

export const jobInstance = own.table(
  "batch_job_instance",
  {
    id: bigint("job_instance_id", long).primaryKey(),
    version: bigint("version", long),
    jobName: varchar("job_name", { length: 100 }).notNull(),
    jobKey: varchar("job_key", { length: 32 }).notNull(),
  },
  (t) => [unique("job_inst_un").on(t.jobName, t.jobKey), index("batch_job_instance_by_job").on(t.jobName, t.id)],
);

export const jobExecution = own.table(
  "batch_job_execution",
  {
    id: bigint("job_execution_id", long).primaryKey(),
    version: bigint("version", long),
    instanceId: bigint("job_instance_id", long).notNull(),
    createTime: timestamp("create_time").notNull(),
    startTime: timestamp("start_time"),
    endTime: timestamp("end_time"),
    status: varchar("status", { length: 10 }).$type<BatchStatus>(),
    exitCode: varchar("exit_code", { length: 2500 }),
    exitMessage: varchar("exit_message", { length: 2500 }),
    lastUpdated: timestamp("last_updated"),
  },
  (t) => [
    foreignKey({ name: "job_inst_exec_fk", columns: [t.instanceId], foreignColumns: [jobInstance.id] }),
    index("batch_job_execution_by_instance").on(t.instanceId, t.id),
    index("batch_job_execution_by_status").on(t.status, t.id),
    // The launch checks see to this. Should they ever miss a case, it is an error and not a second run.
    uniqueIndex("batch_job_execution_one_running").on(t.instanceId).where(isRunning),
    index("batch_job_execution_by_time").on(t.createTime),
  ],
);

export const jobExecutionParams = own.table(
  "batch_job_execution_params",
  {
    executionId: bigint("job_execution_id", long).notNull(),
    name: varchar("parameter_name", { length: 100 }).notNull(),
    type: varchar("parameter_type", { length: 100 }).notNull(),
    value: varchar("parameter_value", { length: 2500 }),
    identifying: char("identifying", { length: 1 }).$type<"Y" | "N">().notNull(),
  },
  (t) => [
    foreignKey({ name: "job_exec_params_fk", columns: [t.executionId], foreignColumns: [jobExecution.id] }),
    index("batch_job_execution_params_by_execution").on(t.executionId),
    index("batch_job_execution_params_by_value").on(t.name, sql`left(parameter_value, 100)`, t.executionId),
  ],
);

export const jobExecutionContext = own.table(
  "batch_job_execution_context",
  {
    executionId: bigint("job_execution_id", long).primaryKey(),
    shortContext: varchar("short_context", { length: 2500 }).notNull(),
    serializedContext: text("serialized_context"),
  },
  (t) => [foreignKey({ name: "job_exec_ctx_fk", columns: [t.executionId], foreignColumns: [jobExecution.id] })],
);

// No index holds a column that a chunk's commit changes, so those updates stay heap-only.
export const stepExecution = own.table(
  "batch_step_execution",
  {
    id: bigint("step_execution_id", long).primaryKey(),
    version: bigint("version", long).notNull(),
    name: varchar("step_name", { length: 100 }).notNull(),
    executionId: bigint("job_execution_id", long).notNull(),
    createTime: timestamp("create_time").notNull(),
    startTime: timestamp("start_time"),
    endTime: timestamp("end_time"),
    status: varchar("status", { length: 10 }).$type<BatchStatus>(),
    commitCount: bigint("commit_count", long),
    readCount: bigint("read_count", long),
    filterCount: bigint("filter_count", long),
    writeCount: bigint("write_count", long),
    readSkipCount: bigint("read_skip_count", long),
    writeSkipCount: bigint("write_skip_count", long),
    processSkipCount: bigint("process_skip_count", long),
    rollbackCount: bigint("rollback_count", long),
    exitCode: varchar("exit_code", { length: 2500 }),
    exitMessage: varchar("exit_message", { length: 2500 }),
    lastUpdated: timestamp("last_updated"),
  },
  (t) => [
    foreignKey({ name: "job_exec_step_fk", columns: [t.executionId], foreignColumns: [jobExecution.id] }),
    index("batch_step_execution_by_execution").on(t.executionId, t.name),
    index("batch_step_execution_running").on(t.id).where(isRunning),
  ],
);

export const stepExecutionContext = own.table(
  "batch_step_execution_context",
  {
    stepId: bigint("step_execution_id", long).primaryKey(),
    shortContext: varchar("short_context", { length: 2500 }).notNull(),
    serializedContext: text("serialized_context"),
  },
  (t) => [foreignKey({ name: "step_exec_ctx_fk", columns: [t.stepId], foreignColumns: [stepExecution.id] })],
);
