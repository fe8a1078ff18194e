import { z } from "zod";
import {
  Checkpoint,
  ExecutionDetail,
  ExecutionSummary,
  InstanceDetail,
  InstanceSummary,
  JobDetail,
  JobSummary,
  LaunchPreview,
  LogLevel,
  LogLine,
  Partition,
  RestartPreview,
  Skip,
  SkipSummary,
  Status,
} from "../../insight/views/batch.ts";
import { Count, JsonRecord, pageOf, Refusal } from "../../insight/views/common.ts";
import { AuditEntryView } from "../../insight/views/system.ts";
import {
  action,
  actionBody,
  byId,
  type Endpoints,
  fromSource,
  id,
  MAX_PAGE,
  name,
  paged,
  source,
  text,
  time,
} from "./endpoint.ts";

const byName = z.object({ name });

const filters = {
  q: text(1000)
    .optional()
    .describe(
      "Terms such as `job:copyWindow status:failed param.window:A node:x by:ada instance:17`, an id, or part of a job's name",
    ),
  job: name.optional(),
  from: time.optional().describe("Created at or after"),
  to: time.optional().describe("Created before"),
};

const launchParams = {
  params: JsonRecord.optional(),
  textParams: z.record(z.string(), z.string()).optional().describe("As typed in a form; given their JSON types here"),
  next: z.boolean().optional(),
  redo: text(2000).optional().describe("The reason for running a completed instance again"),
};

const Launched = z.object({ executionId: z.int(), instanceId: z.int(), status: Status });
const onExecution = { role: "operator", params: byId, query: source, body: actionBody, response: Launched } as const;
const ofExecution = { role: "viewer", params: byId, query: source } as const;

export const batchEndpoints = {
  "GET /jobs": {
    shared: true,
    summary: "List jobs with their latest runs",
    role: "viewer",
    query: source,
    response: z.object({ items: z.array(JobSummary) }),
  },
  "GET /jobs/{name}": {
    summary: "Show a job, with a grid of its steps and latest instances",
    role: "viewer",
    params: byName,
    query: source,
    response: JobDetail,
  },
  "POST /jobs/{name}/launch-preview": {
    summary: "Say what a launch would do",
    role: "operator",
    params: byName,
    body: z.strictObject(launchParams),
    response: LaunchPreview,
  },
  "POST /jobs/{name}/launch": {
    summary: "Launch a job",
    role: "operator",
    params: byName,
    body: z.strictObject({ ...action, ...launchParams }),
    response: Launched,
  },
  "GET /instances": {
    summary: "List instances, newest first",
    role: "viewer",
    query: z.strictObject({ ...paged, job: name.optional() }),
    response: pageOf(InstanceSummary),
  },
  "GET /instances/{id}": { ...ofExecution, summary: "Show an instance and its attempts", response: InstanceDetail },
  "GET /executions": {
    summary: "List executions",
    role: "viewer",
    query: z.strictObject({
      ...paged,
      ...filters,
      status: text(100).optional().describe("Statuses with commas between; `running` stands for the three live ones"),
      order: z.enum(["newest", "oldest"]).default("newest"),
    }),
    response: pageOf(ExecutionSummary),
  },
  "GET /executions/counts": {
    shared: true,
    summary: "Count executions by status, whatever status `q` names",
    role: "viewer",
    query: z.strictObject({ ...fromSource, ...filters }),
    response: z.object({ all: Count, byStatus: z.record(Status, Count) }),
  },
  "POST /executions/bulk": {
    summary: "Stop or restart several executions, with a result for each",
    role: "operator",
    query: source,
    body: z.strictObject({
      action: z.enum(["stop", "restart"]),
      items: z
        .array(z.strictObject({ id, expected: action.expected }))
        .min(1)
        .max(MAX_PAGE),
      reason: action.reason,
      idempotencyKey: action.idempotencyKey,
    }),
    response: z.object({
      items: z.array(z.object({ id: z.int(), result: Launched.nullable(), refusal: Refusal.nullable() })),
    }),
  },
  "GET /executions/{id}": {
    ...ofExecution,
    summary: "Show an execution, with its steps and diagnosis",
    response: ExecutionDetail,
  },
  "GET /executions/{id}/partitions": {
    ...ofExecution,
    summary: "List a step's partitions, slowest first",
    query: z.strictObject({ ...fromSource, step: name }),
    response: z.object({ items: z.array(Partition) }),
  },
  "GET /executions/{id}/skips": {
    ...ofExecution,
    summary: "List the items skipped by this attempt and earlier ones",
    query: z.strictObject({ ...paged, errorName: name.optional(), errorCode: name.optional() }),
    response: pageOf(Skip).extend(SkipSummary.shape),
  },
  "GET /executions/{id}/skips.csv": {
    ...ofExecution,
    summary: "Export the skipped items",
    role: "operator",
    response: "csv",
  },
  "GET /executions/{id}/checkpoints": {
    ...ofExecution,
    summary: "Show each step's checkpoint and stored context",
    response: z.object({ items: z.array(Checkpoint) }),
  },
  "GET /executions/{id}/logs": {
    ...ofExecution,
    summary: "List log lines, newest first",
    query: z.strictObject({ ...paged, level: LogLevel.optional().describe("This level and above") }),
    response: pageOf(LogLine),
  },
  "GET /executions/{id}/events": {
    ...ofExecution,
    summary: "List actions, refusals and recoveries, newest first",
    query: z.strictObject(paged),
    response: pageOf(AuditEntryView),
  },
  "GET /executions/{id}/restart-preview": {
    ...ofExecution,
    summary: "Say what a restart would do",
    response: RestartPreview,
  },
  "POST /executions/{id}/stop": { ...onExecution, summary: "Ask an execution to stop after its current chunk" },
  "POST /executions/{id}/restart": { ...onExecution, summary: "Restart from the checkpoint" },
  "POST /executions/{id}/recover": {
    ...onExecution,
    summary: "Mark a stuck execution FAILED, so that it can restart",
    body: z.strictObject({ ...action, force: z.boolean().optional().describe("Admins: although its node is alive") }),
  },
  "POST /executions/{id}/abandon": { ...onExecution, summary: "Give an instance up for good" },
} as const satisfies Endpoints;
