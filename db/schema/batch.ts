// What the engine records beside Spring Batch's tables. Each row goes when the official row that it extends does.
import { sql } from "drizzle-orm";
import { bigint, boolean, index, integer, json, jsonb, primaryKey, text, timestamp } from "drizzle-orm/pg-core";
import type { Json, JsonObject } from "../../lib/json.ts";
import type { StoredError } from "../../lib/stored-error.ts";
import type { LogLevel } from "../../lib/user-log.ts";
import { own } from "./namespace.ts";
import { jobExecution, jobInstance, stepExecution } from "./spring-batch.ts";

const long = { mode: "number" } as const;
const instant = { withTimezone: true } as const;
const cascade = { onDelete: "cascade" } as const;

/** Items in committed chunks, over all of an instance's executions. `read` leaves out unreadable records. */
export interface ItemCounts {
  read: number;
  written: number;
  filtered: number;
  skipped: number;
}

export type StepKind = "chunk" | "transaction" | "run" | "partition";

/** The JSON in `batch_step_execution_context`. A restarted step begins with a copy of its predecessor's. */
export interface StepContext {
  kind: StepKind;
  /** Chunk steps: the reader's kind, its checkpoint, and that checkpoint in words. */
  reader?: string;
  checkpoint?: Json;
  position?: string;
  /** Progress is written + filtered + skipped. A `partition` step has none: its partitions do. */
  counts?: ItemCounts;
  /** A staged writer's kind and state. */
  writer?: string;
  output?: Json;
  /** A partition's own value, and all the values on the `partition` step. */
  value?: Json;
  values?: Json[];
  /** The `partition` step's row that stored the values. Partition rows before it belong to an earlier `rerun`. */
  plannedBy?: number;
  /** What a completed step returned. */
  result?: Json;
}

/** A chunk step's settings, for display. */
export interface StepPolicy {
  size?: number;
  skipLimit?: number;
  retryLimit?: number;
  writer?: string;
}

export type StepPhase = "read" | "process" | "send" | "write" | "backoff" | "publish" | "run" | "partitions";

/** Why nothing will resume an interrupted execution until an operator restarts it. */
export type WaitReason = "effect-interrupted" | "no-progress" | "not-restartable";

/** The job's options that any node needs in order to claim, restart or take over an execution. */
export interface JobPolicy {
  restartable: boolean;
  recovery: "automatic" | "manual";
  /** The names of its secret parameters. */
  secret?: string[];
}

/** Exists for an instance that has completed or is a redo. */
export const instanceDetail = own.table(
  "tidemark_instance",
  {
    id: bigint("job_instance_id", long)
      .primaryKey()
      .references(() => jobInstance.id, cascade),
    /** The first instance with these parameters, and which redo of it this is, from 1. */
    redoOf: bigint("redo_of", long),
    redoNumber: integer("redo_number"),
    redoReason: text("redo_reason"),
    result: json("result").$type<Json>(),
  },
  (t) => [index("tidemark_instance_redos").on(t.redoOf).where(sql`redo_of is not null`)],
);

export const executionDetail = own.table(
  "tidemark_execution",
  {
    id: bigint("job_execution_id", long)
      .primaryKey()
      .references(() => jobExecution.id, cascade),
    /** The instance's job, repeated so that a job's executions can be found from an index. */
    jobName: text("job_name").notNull(),
    jobVersion: text("job_version").notNull(),
    policy: jsonb("policy").$type<JobPolicy>().notNull(),
    /** The schema's input, secrets included. Only the engine reads it; the official table has them masked. */
    input: json("input").$type<JsonObject>().notNull(),
    /** A user's name, `cli`, `client`, `trigger:<group>/<name>`, `takeover` or `handover`. */
    startedBy: text("started_by").notNull(),
    /** What effect keys derive from. A redo has the same as the instance that it redoes. */
    effectScope: text("effect_scope").notNull(),
    /** Whether it waits for a node to claim it. */
    queued: boolean("queued").notNull().default(true),
    /** The node that runs or ran it. While queued: null, or the `tidemark run` that it is reserved for. */
    nodeId: text("node_id"),
    /** Whether that node still holds it. */
    owned: boolean("owned").notNull().default(false),
    /** Automatic resumes in a row that led here without a commit between them. */
    resumes: integer("resumes").notNull().default(0),
    stopRequestedAt: timestamp("stop_requested_at", instant),
    waitReason: text("wait_reason").$type<WaitReason>(),
    error: jsonb("error").$type<StoredError>(),
  },
  (t) => [
    index("tidemark_execution_by_job").on(t.jobName, t.id),
    index("tidemark_execution_by_node").on(t.nodeId, t.id),
    index("tidemark_execution_by_starter").on(t.startedBy, t.id),
    index("tidemark_execution_waiting").on(t.id).where(sql`wait_reason is not null`),
    index("tidemark_execution_queued").on(t.jobName, t.id).where(sql`queued`),
    index("tidemark_execution_owned").on(t.nodeId).where(sql`owned`),
  ],
);

export const stepDetail = own.table(
  "tidemark_step",
  {
    id: bigint("step_execution_id", long)
      .primaryKey()
      .references(() => stepExecution.id, cascade),
    kind: text("kind").$type<StepKind>().notNull(),
    /** Null for a partition that waits for a node. */
    nodeId: text("node_id"),
    /** For a partition: its `partition` step, whose own counters stay at zero. */
    parentId: bigint("parent_id", long),
    /** As on the execution, for a partition that moved to another node by itself. */
    resumes: integer("resumes").notNull().default(0),
    /** False for a `step.run` that is not idempotent: an interruption then waits for an operator. */
    repeatable: boolean("repeatable").notNull().default(true),
    rerun: boolean("rerun").notNull().default(false),
    /** A digest of the `run` function that called it. Null for a partition. */
    runDigest: text("run_digest"),
    policy: jsonb("policy").$type<StepPolicy>(),
    /** Items that earlier rows of this step had committed when this one began. */
    resumedAt: bigint("resumed_at", long).notNull().default(0),
    // The rest is reported about once a second and at the step's end, outside the chunks' transactions.
    total: bigint("total", long),
    totalEstimated: boolean("total_estimated").notNull().default(false),
    backlog: bigint("backlog", long),
    retries: integer("retries").notNull().default(0),
    phase: text("phase").$type<StepPhase>(),
    phaseSince: timestamp("phase_since", instant),
    /** While the step runs, the official row's LAST_UPDATED is its last commit. This keeps it afterwards. */
    lastCommitAt: timestamp("last_commit_at", instant),
    /** [ms since the step's start, items committed over the instance, commits by this row]; thinned to stay bounded. */
    samples: jsonb("samples").$type<[number, number, number][]>(),
    error: jsonb("error").$type<StoredError>(),
  },
  (t) => [index("tidemark_step_partitions").on(t.parentId).where(sql`parent_id is not null`)],
);

export type SkipPhase = "read" | "process" | "send" | "write";

/** Written in the transaction of the chunk that skipped the item. */
export const skip = own.table(
  "tidemark_skip",
  {
    stepId: bigint("step_execution_id", long)
      .notNull()
      .references(() => stepExecution.id, cascade),
    /** The record's number in the step's input, from 1. */
    position: bigint("position", long).notNull(),
    line: bigint("line", long),
    /** The step row's commit that stored it, from 1. */
    chunk: bigint("chunk", long).notNull(),
    phase: text("phase").$type<SkipPhase>().notNull(),
    errorName: text("error_name").notNull(),
    errorCode: text("error_code"),
    errorMessage: text("error_message").notNull(),
    /** Row data, as JSON text: cut short if very long, so not always parseable. Not for viewers. */
    item: text("item"),
    at: timestamp("at", instant).notNull().defaultNow(),
  },
  (t) => [primaryKey({ name: "tidemark_skip_pkey", columns: [t.stepId, t.position] })],
);

/** The sends of a step that has not completed. One that is not `done` was in flight, and is not idempotent. */
export const send = own.table(
  "tidemark_send",
  {
    instanceId: bigint("job_instance_id", long)
      .notNull()
      .references(() => jobInstance.id, cascade),
    stepName: text("step_name").notNull(),
    key: text("key").notNull(),
    done: boolean("done").notNull(),
    result: text("result"),
  },
  (t) => [primaryKey({ name: "tidemark_send_pkey", columns: [t.instanceId, t.stepName, t.key] })],
);

export const log = own.table(
  "tidemark_log",
  {
    executionId: bigint("job_execution_id", long)
      .notNull()
      .references(() => jobExecution.id, cascade),
    id: bigint("id", long).generatedAlwaysAsIdentity(),
    at: timestamp("at", instant).notNull(),
    level: text("level").$type<LogLevel>().notNull(),
    stepName: text("step_name"),
    message: text("message").notNull(),
    fields: json("fields").$type<JsonObject>(),
  },
  (t) => [primaryKey({ name: "tidemark_log_pkey", columns: [t.executionId, t.id] })],
);
