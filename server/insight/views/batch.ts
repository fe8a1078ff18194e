import { z } from "zod";
import { Availability, Diagnosis, ErrorView, JsonRecord, JsonValue, Ref, Refusal, Time, TriggerKey } from "./common.ts";

export const Status = z
  .enum(["STARTING", "STARTED", "STOPPING", "COMPLETED", "FAILED", "STOPPED", "ABANDONED", "UNKNOWN"])
  .meta({ id: "Status" });
export type Status = z.infer<typeof Status>;

export const Parameter = z
  .object({ name: z.string(), type: z.string(), value: z.string().nullable(), identifying: z.boolean() })
  .meta({ id: "Parameter", description: "A secret parameter's value is `***`" });
export type Parameter = z.infer<typeof Parameter>;

/** One step's progress over all of its instance's attempts. It never uses the read count, and never goes back. */
export const Progress = z
  .object({
    step: z.string(),
    committed: z.int().describe("Written, filtered or skipped in committed chunks"),
    written: z.int(),
    filtered: z.int(),
    skipped: z.int(),
    scanned: z.int().describe("Committed, plus what this attempt read and rolled back"),
    failed: z.int().describe("Read by this attempt and rolled back"),
    remaining: z.int().nullable(),
    total: z.int().nullable(),
    totalEstimated: z.boolean(),
    backlog: z.int().nullable().describe("For a growing input, which has no total"),
    percent: z.int().nullable().describe("Rounded down; null without a total or past it"),
    ratePerSecond: z.number().nullable(),
    etaMs: z.number().nullable().describe("Null before three commits and on a stall"),
    position: z.string().nullable().describe("The checkpoint in words"),
    resumedAt: z.int().describe("Committed before this attempt began"),
  })
  .meta({ id: "Progress" });
export type Progress = z.infer<typeof Progress>;

export const ExecutionActions = z
  .object({
    stop: Availability,
    restart: Availability,
    recover: Availability,
    forceRecover: Availability.describe("Recover with `force`: an admin, on a stalled run whose node is alive"),
    abandon: Availability,
  })
  .meta({ id: "ExecutionActions" });
export type ExecutionActions = z.infer<typeof ExecutionActions>;

export const ExecutionSummary = z
  .object({
    id: z.int(),
    instanceId: z.int(),
    job: z.string(),
    label: z.string().describe("The identifying parameters: `window=A`"),
    params: z.array(Parameter),
    status: Status,
    exitCode: z.string().nullable(),
    exitMessage: z.string().nullable(),
    attempt: z.int(),
    attempts: z.int(),
    instanceStatus: Status.describe("The status of the instance's latest attempt"),
    createdAt: Time.nullable(),
    startedAt: Time.nullable(),
    endedAt: Time.nullable(),
    durationMs: z.number().nullable(),
    startedBy: z.string().nullable(),
    trigger: TriggerKey.nullable(),
    nodeId: z.string().nullable(),
    heartbeatAt: Time.nullable().describe("Its node's, while it runs"),
    lastCommitAt: Time.nullable(),
    currentStep: z.object({ name: z.string(), number: z.int(), of: z.int().nullable() }).nullable(),
    progress: Progress.nullable().describe("Of the running or failed step; when complete, of the last chunk step"),
    skipped: z.int().describe("Over all steps and attempts so far"),
    diagnosis: Diagnosis.nullable(),
    actions: ExecutionActions,
  })
  .meta({ id: "ExecutionSummary" });
export type ExecutionSummary = z.infer<typeof ExecutionSummary>;

export const Counters = z
  .object({
    read: z.int(),
    written: z.int(),
    filtered: z.int(),
    readSkips: z.int(),
    processSkips: z.int(),
    writeSkips: z.int(),
    commits: z.int(),
    rollbacks: z.int(),
    retries: z.int().nullable(),
  })
  .meta({ id: "Counters", description: "Of one attempt" });
export type Counters = z.infer<typeof Counters>;

const StepPolicyView = z.object({
  size: z.int().optional(),
  skipLimit: z.number().optional(),
  retryLimit: z.number().optional(),
  writer: z.string().optional(),
});

const stepRun = {
  id: z.int(),
  name: z.string(),
  status: Status,
  nodeId: z.string().nullable(),
  executionId: z.int().describe("An earlier attempt's, if it finished there"),
  startedAt: Time.nullable(),
  endedAt: Time.nullable(),
  durationMs: z.number().nullable(),
  lastCommitAt: Time.nullable(),
  phase: z.string().nullable(),
  phaseSince: Time.nullable(),
  counters: Counters,
  progress: Progress.nullable(),
  error: ErrorView.nullable(),
};

export const Partition = z.object({ ...stepRun, index: z.int(), value: JsonValue }).meta({ id: "Partition" });
export type Partition = z.infer<typeof Partition>;

export const Step = z
  .object({
    ...stepRun,
    kind: z.enum(["chunk", "transaction", "run", "partition"]).nullable(),
    exitCode: z.string().nullable(),
    exitMessage: z.string().nullable(),
    policy: StepPolicyView.nullable(),
    partitions: z.object({ total: z.int(), completed: z.int(), running: z.int(), failed: z.int() }).nullable(),
    samples: z
      .array(z.object({ at: Time, committed: z.int(), chunkMs: z.number().nullable() }))
      .describe("Committed items over time, and the mean chunk duration since the sample before"),
  })
  .meta({ id: "Step" });
export type Step = z.infer<typeof Step>;

export const ExecutionDetail = ExecutionSummary.extend({
  jobVersion: z.string().nullable(),
  stopRequestedAt: Time.nullable(),
  error: ErrorView.nullable(),
  failedAt: z.object({ step: z.string(), chunk: z.int().nullable() }).nullable(),
  restartMarks: z.array(z.int()).describe("Where each attempt resumed on the scale of `progress`"),
  latestExecutionId: z.int(),
  steps: z.array(Step),
  sendsInDoubt: z.array(z.object({ step: z.string(), key: z.string().nullable() })).describe("Keys: not for viewers"),
}).meta({ id: "ExecutionDetail" });
export type ExecutionDetail = z.infer<typeof ExecutionDetail>;

export const InstanceSummary = z
  .object({ id: z.int(), job: z.string(), key: z.string(), label: z.string(), latest: ExecutionSummary })
  .meta({ id: "InstanceSummary" });
export type InstanceSummary = z.infer<typeof InstanceSummary>;

export const InstanceDetail = InstanceSummary.extend({
  executions: z.array(ExecutionSummary).describe("Oldest first. Each covers `progress.resumedAt` to `committed`"),
  restartMarks: z.array(z.int()),
  result: JsonValue,
  redo: z.object({ of: z.int(), number: z.int(), reason: z.string() }).nullable(),
  redoneAs: z.array(z.int()),
}).meta({ id: "InstanceDetail" });
export type InstanceDetail = z.infer<typeof InstanceDetail>;

export const Skip = z
  .object({
    executionId: z.int(),
    step: z.string(),
    position: z.int().describe("The record's number in the step's input, from 1"),
    line: z.int().nullable(),
    chunk: z.int(),
    phase: z.enum(["read", "process", "send", "write"]),
    errorName: z.string(),
    errorCode: z.string().nullable(),
    errorMessage: z.string().nullable().describe("Null for viewers, since it may quote the item"),
    item: z.string().nullable().describe("JSON text, cut short if very long. Null for viewers"),
    at: Time,
  })
  .meta({ id: "Skip" });
export type Skip = z.infer<typeof Skip>;

export const SkipSummary = z.object({
  itemsHidden: z.boolean(),
  steps: z.array(z.object({ step: z.string(), skipped: z.int(), limit: z.number().nullable() })),
  groups: z.array(z.object({ errorName: z.string(), errorCode: z.string().nullable(), count: z.int() })),
  groupsCapped: z.boolean().describe("Whether the groups cover only the first skips"),
});
export type SkipSummary = z.infer<typeof SkipSummary>;

export const Checkpoint = z
  .object({
    stepId: z.int().describe("-1 for a Spring Batch job's own context"),
    step: z.string(),
    sentence: z.string(),
    context: JsonValue.describe("Null if it cannot be decoded"),
    format: z.string(),
    sizeBytes: z.int(),
  })
  .meta({ id: "Checkpoint" });
export type Checkpoint = z.infer<typeof Checkpoint>;

export const LogLevel = z.enum(["debug", "info", "warn", "error"]);
export const LogLine = z
  .object({
    id: z.int(),
    at: Time,
    level: LogLevel,
    step: z.string().nullable(),
    message: z.string(),
    fields: JsonRecord.nullable(),
  })
  .meta({ id: "LogLine" });
export type LogLine = z.infer<typeof LogLine>;

export const RestartPreview = z.object({
  refusal: Refusal.nullable(),
  passesOver: z.array(z.string()).describe("Completed steps that will not run again"),
  reruns: z.array(z.string()).describe("Completed steps that will"),
  resumes: z.array(
    z.object({ step: z.string(), sentence: z.string(), committed: z.int().nullable(), remaining: z.int().nullable() }),
  ),
  mayRepeat: z.array(z.string()).describe("Effects outside the database that may happen again, in words"),
});
export type RestartPreview = z.infer<typeof RestartPreview>;

export const LaunchPreview = z.object({
  outcome: z.enum(["new", "restart", "refused", "invalid"]),
  message: z.string(),
  code: z.string().nullable(),
  instanceId: z.int().nullable(),
});
export type LaunchPreview = z.infer<typeof LaunchPreview>;

export const Run = z
  .object({
    id: z.int(),
    instanceId: z.int(),
    status: Status,
    startedAt: Time.nullable(),
    durationMs: z.number().nullable(),
    items: z.int().describe("Committed by this attempt"),
    skipped: z.int(),
  })
  .meta({ id: "Run" });
export type Run = z.infer<typeof Run>;

export const JobSummary = z
  .object({
    name: z.string(),
    defined: z.boolean().describe("Whether this server's config has it"),
    runs: z.array(Run).describe("The last 20, newest first"),
    lastSuccessAt: Time.nullable(),
    medianDurationMs: z.number().nullable(),
    medianItems: z.number().nullable(),
    triggers: z.array(z.object({ ...TriggerKey.shape, words: z.string(), state: z.string() })),
    nextFireAt: Time.nullable(),
    actions: z.object({ launch: Availability, schedule: Availability }),
  })
  .meta({ id: "JobSummary" });
export type JobSummary = z.infer<typeof JobSummary>;

export const JobDetail = JobSummary.extend({
  definition: z
    .object({
      version: z.string(),
      paramsSchema: JsonRecord.nullable().describe("JSON Schema, for the launch form"),
      identity: z.array(z.string()),
      secret: z.array(z.string()),
      restartable: z.boolean(),
      concurrency: z.int().nullable(),
      hasNext: z.boolean(),
    })
    .nullable(),
  steps: z.array(z.object({ name: z.string(), kind: Step.shape.kind, policy: StepPolicyView.nullable() })),
  grid: z
    .array(
      z.object({
        instanceId: z.int(),
        label: z.string(),
        executionId: z.int(),
        status: Status,
        attempts: z.int(),
        startedAt: Time.nullable(),
        durationMs: z.number().nullable(),
        items: z.int(),
        cells: z.array(
          z
            .object({
              executionId: z.int(),
              status: Status,
              starts: z.int().describe("More than 1 means it was restarted"),
              durationMs: z.number().nullable(),
              skipped: z.int(),
            })
            .nullable(),
        ),
      }),
    )
    .describe("The last 25 instances, newest first. `cells` follows `steps`"),
}).meta({ id: "JobDetail" });
export type JobDetail = z.infer<typeof JobDetail>;

export const SearchHit = z.object({ ref: Ref, title: z.string(), detail: z.string() }).meta({ id: "SearchHit" });
export type SearchHit = z.infer<typeof SearchHit>;
