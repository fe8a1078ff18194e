import { z } from "zod";
import { ExecutionSummary } from "./batch.ts";
import { Availability, Diagnosis, JsonValue, Ref, Time, TriggerKey } from "./common.ts";
import { Target } from "./scheduler.ts";

export const RoleName = z.enum(["viewer", "operator", "admin"]);

const slotUse = z.object({ used: z.int(), total: z.int() });

export const NodeView = z
  .object({
    id: z.string(),
    host: z.string().nullable(),
    pid: z.int().nullable(),
    role: z.enum(["worker", "console", "command"]).nullable(),
    state: z.enum(["alive", "draining", "silent", "dead", "left"]),
    version: z.string().nullable(),
    startedAt: Time.nullable(),
    heartbeatAt: Time,
    heartbeatIntervalMs: z.int(),
    clockSkewMs: z.int().nullable(),
    endedAt: Time.nullable(),
    slots: z.object({ jobs: slotUse, partitions: slotUse, tasks: slotUse }).nullable(),
    jobs: z.array(z.string()),
    executions: z.array(z.object({ id: z.int(), job: z.string() })).describe("Those it holds, or holds a partition of"),
    diagnosis: Diagnosis.nullable(),
    actions: z.object({ drain: Availability }),
  })
  .meta({ id: "Node" });
export type NodeView = z.infer<typeof NodeView>;

export const Takeover = z
  .object({
    nodeId: z.string(),
    cause: z.enum(["killed", "silent"]),
    lastHeartbeatAt: Time,
    declaredDeadAt: Time,
    settledAt: Time.nullable(),
    tookMs: z.number().nullable().describe("From the last heartbeat until its work was taken over"),
    problem: z.string().nullable(),
  })
  .meta({ id: "Takeover" });
export type Takeover = z.infer<typeof Takeover>;

export const AuditEntryView = z
  .object({
    id: z.int(),
    at: Time,
    actor: z.string(),
    action: z.string(),
    target: z.string(),
    ref: Ref.nullable(),
    outcome: z.enum(["done", "refused", "unconfirmed"]).describe("`unconfirmed`: begun, and not known to have ended"),
    reason: z.string().nullable(),
    stateBefore: z.string().nullable(),
    stateAfter: z.string().nullable(),
    result: JsonValue,
  })
  .meta({ id: "AuditEntry" });
export type AuditEntryView = z.infer<typeof AuditEntryView>;

export const Problem = z
  .object({
    key: z.string().describe("The same for as long as the problem lasts"),
    title: z.string(),
    subject: Ref,
    status: z.string().nullable().describe("The subject's status or state, to send as `expected`"),
    diagnosis: Diagnosis,
    availability: Availability.nullable().describe("Of `diagnosis.next.action`"),
  })
  .meta({ id: "Problem" });
export type Problem = z.infer<typeof Problem>;

export const Overview = z.object({
  problems: z.array(Problem),
  running: z.array(ExecutionSummary),
  upcoming: z.array(z.object({ trigger: TriggerKey, target: Target, at: Time })),
  health: z.object({
    databaseMs: z.number(),
    nodesAlive: z.int(),
    nodesSilent: z.int(),
    workers: z.int(),
    fireLagMs: z.number().nullable().describe("The worst among the latest fires and the triggers that are due"),
    schedulingPaused: z.boolean(),
  }),
  hours: z
    .array(z.object({ from: Time, completed: z.int(), failed: z.int(), stopped: z.int(), running: z.int() }))
    .describe("24 hours, oldest first, by when the execution was created"),
  hasExecutions: z.boolean(),
});
export type Overview = z.infer<typeof Overview>;

export const User = z
  .object({ name: z.string(), role: RoleName, createdAt: Time, lastLoginAt: Time.nullable() })
  .meta({ id: "User" });
export type User = z.infer<typeof User>;

export const Token = z
  .object({
    name: z.string(),
    role: RoleName,
    createdBy: z.string(),
    createdAt: Time,
    expiresAt: Time.nullable(),
    lastUsedAt: Time.nullable(),
  })
  .meta({ id: "Token" });
export type Token = z.infer<typeof Token>;

export const LoginSession = z
  .object({
    id: z.int(),
    user: z.string(),
    createdAt: Time,
    lastSeenAt: Time,
    expiresAt: Time,
    userAgent: z.string().nullable(),
    current: z.boolean(),
  })
  .meta({ id: "Session" });
export type LoginSession = z.infer<typeof LoginSession>;

export const Me = z
  .object({
    name: z.string(),
    role: RoleName,
    via: z.enum(["password", "link", "token"]),
    environment: z.string().nullable(),
    version: z.string(),
  })
  .meta({ id: "Me" });
export type Me = z.infer<typeof Me>;

export const SourceView = z
  .object({
    name: z.string(),
    attached: z.boolean().describe("A Java system's database, as against Tidemark's own"),
    readOnly: z.boolean(),
    zone: z.string().nullable().describe("Of its Spring Batch times. Without one they come as stored, with no `Z`"),
    batch: z.boolean().describe("Whether it has jobs and executions"),
    scheduler: z.boolean().describe("Whether it has triggers"),
    description: z.string().describe("Such as `Spring Batch 5, Quartz scheduler orders`"),
    problem: z.string().nullable().describe("Why it cannot be opened"),
  })
  .meta({ id: "Source" });
export type SourceView = z.infer<typeof SourceView>;

export const Settings = z.object({
  database: z.object({
    serverVersion: z.string(),
    schema: z.string(),
    schemaVersion: z.int(),
    missingIndexes: z.array(z.string()),
  }),
  options: z.array(z.object({ name: z.string(), value: z.string() })).describe("Worker, scheduler, retention, console"),
  alertChannels: z.array(z.object({ name: z.string(), kind: z.string(), on: z.array(z.string()) })),
  alerts: z
    .array(
      z.object({
        id: z.int(),
        at: Time,
        kind: z.string(),
        title: z.string(),
        channel: z.string(),
        deliveredAt: Time.nullable(),
        attempts: z.int(),
        lastError: z.string().nullable(),
      }),
    )
    .describe("The latest deliveries"),
});
export type Settings = z.infer<typeof Settings>;
