import { summarizeError } from "../../../lib/stored-error.ts";
import type { ExecutionDetail, ExecutionSummary, Step } from "../../insight/views/batch.ts";
import { describeDiagnosis } from "./diagnosis.ts";
import { ago, amount, count, duration, time } from "./format.ts";
import { inert } from "./output.ts";
import { type Columns, facts, table } from "./table.ts";

export const EXECUTION_COLUMNS: Columns<ExecutionSummary> = {
  ID: (row) => row.id,
  JOB: (row) => row.job,
  INSTANCE: (row) => row.label || `#${row.instanceId}`,
  STATUS: (row) => row.status,
  PROGRESS: (row) => amount(row.progress),
  SKIPPED: (row) => (row.skipped > 0 ? count(row.skipped) : null),
  STARTED: (row) => time(row.startedAt),
  TOOK: (row) => duration(row.durationMs),
  DIAGNOSIS: (row) => row.diagnosis?.code,
};

const STEP_COLUMNS: Columns<Step> = {
  STEP: (step) => step.name,
  STATUS: (step) => step.status,
  PROGRESS: (step) => amount(step.progress),
  READ: ({ counters }) => counters.read,
  WRITTEN: ({ counters }) => counters.written,
  FILTERED: ({ counters }) => counters.filtered,
  SKIPPED: ({ counters }) => counters.readSkips + counters.processSkips + counters.writeSkips,
  COMMITS: ({ counters }) => counters.commits,
  ROLLBACKS: ({ counters }) => counters.rollbacks,
  TOOK: (step) => duration(step.durationMs),
  CHECKPOINT: (step) => step.progress?.position,
};

export function describeExecution(execution: ExecutionDetail, now: string, source?: string): string {
  const { id, job, label, status, diagnosis, error, steps } = execution;
  const summary = facts({
    Instance: `${execution.instanceId}, attempt ${execution.attempt} of ${execution.attempts}`,
    Parameters: execution.params.map(({ name, value }) => `${name}=${value}`).join(" "),
    Started: `${time(execution.startedAt)}${execution.startedBy ? ` by ${execution.startedBy}` : ""}`,
    Ended: execution.endedAt && `${time(execution.endedAt)} after ${duration(execution.durationMs)}`,
    Node: execution.nodeId,
    Heartbeat: ago(execution.heartbeatAt, now),
    "Last commit": ago(execution.lastCommitAt, now),
    Error: error ? summarizeError(error) : execution.exitMessage,
  });
  const sections = [
    inert(`Execution ${id}: ${[job, label].filter(Boolean).join(" ")} is ${status}`),
    summary,
    steps.length > 0 && table(steps, STEP_COLUMNS),
    diagnosis && describeDiagnosis(diagnosis, { kind: "execution", id }, source),
  ];
  return sections.filter(Boolean).join("\n\n");
}

export const NO_WORKER = "No worker is running, so it waits for `tidemark start`.";

export function describeQueued(executionId: number, hasWorker: boolean): string {
  const next = hasWorker ? `Follow it with: tidemark executions show ${executionId}` : NO_WORKER;
  return `Execution ${executionId} is queued. ${next}`;
}
