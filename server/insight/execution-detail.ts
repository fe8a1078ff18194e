import { hasRole } from "../roles.ts";
import {
  type ExecutionFacts,
  type ExecutionRow,
  loadExecution,
  loadExecutionRows,
  maskStep,
} from "./execution-facts.ts";
import { durationOf, summarize } from "./execution-summary.ts";
import { sum } from "./lists.ts";
import {
  countersOf,
  focusOf,
  historiesOf,
  lastCommitOf,
  progressOf,
  restartMarksOf,
  type StepHistory,
  samplesOf,
} from "./progress.ts";
import { narrowedTo } from "./scans.ts";
import { notFound, type Reader, type Source } from "./source.ts";
import { hasItems, isRunning, loadSteps } from "./step-facts.ts";
import type { ExecutionDetail, Partition, Step } from "./views/batch.ts";

function stepRun({ config }: Reader, history: StepHistory, now: string): Omit<Partition, "index" | "value"> {
  const { row } = history;
  return {
    id: row.id,
    name: row.name,
    status: row.status,
    nodeId: row.nodeId,
    executionId: row.executionId,
    startedAt: row.startedAt,
    endedAt: row.endedAt,
    durationMs: durationOf(row, now),
    lastCommitAt: lastCommitOf(row),
    phase: isRunning(row) ? row.phase : null,
    phaseSince: isRunning(row) ? row.phaseSince : null,
    counters: countersOf(row),
    progress: progressOf(history, now, config.monitoring.stallAfterMs),
    error: row.error,
  };
}

function stepView(reader: Reader, history: StepHistory, now: string): Step {
  const { row, chain } = history;
  const completed = sum(chain, ({ partitions }) => partitions?.completed ?? 0);
  return {
    ...stepRun(reader, history, now),
    kind: row.kind,
    exitCode: row.exitCode,
    exitMessage: row.exitMessage,
    policy: row.policy,
    partitions: row.partitions && {
      total: completed + row.partitions.count - row.partitions.completed,
      completed,
      running: row.partitions.running,
      failed: row.partitions.failed,
    },
    samples: samplesOf(row),
  };
}

async function previousOfJob(source: Source, { id, job, attempt }: ExecutionFacts): Promise<ExecutionRow | undefined> {
  if (attempt > 1 || !source.indexed) return undefined;
  const [before] = await source.read<{ id: number }>`
    select job_execution_id as id from ${source.tables.jobExecutions} j
    where job_name = ${job} and job_execution_id < ${id} order by 1 desc limit 1`;
  return before && (await loadExecutionRows(source, [before.id]))[0];
}

/** While it runs, a send that is not done is merely in flight. Keys are made from items, so viewers do not get them. */
export async function sendsInDoubt(
  { source, actor }: Reader,
  facts: ExecutionFacts,
): Promise<ExecutionDetail["sendsInDoubt"]> {
  if (facts.id !== facts.latestId || facts.status === "COMPLETED" || facts.owned) return [];
  const sends = await source.read<ExecutionDetail["sendsInDoubt"][number]>`
    select step_name as step, case when ${hasRole(actor, "operator")}::bool then key end as key
    from ${source.tables.sends} x where job_instance_id = ${facts.instanceId} and not done limit 1000`;
  return sends.map(({ step, key }) => ({ step, key: facts.mask(key) }));
}

export async function showExecution(reader: Reader, id: number): Promise<ExecutionDetail> {
  const facts = await loadExecution(reader, id);
  const [previous, sends] = await Promise.all([previousOfJob(reader.source, facts), sendsInDoubt(reader, facts)]);
  const focus = focusOf(facts.steps);
  const failed = facts.steps.find(({ row }) => row.status === "FAILED" && row.executionId === id)?.row;
  return {
    ...summarize(reader, facts, previous),
    jobVersion: facts.jobVersion,
    stopRequestedAt: facts.stopRequestedAt,
    error: facts.error ?? failed?.error ?? null,
    failedAt: failed
      ? { step: failed.name, chunk: hasItems(failed) && failed.kind !== "partition" ? failed.commits + 1 : null }
      : null,
    restartMarks: focus ? restartMarksOf(focus) : [],
    latestExecutionId: facts.latestId,
    steps: facts.steps.map((history) => stepView(reader, history, facts.now)),
    sendsInDoubt: sends,
  };
}

/** Those that will take longest to finish come first; then those that took longest. */
function slowestFirst(a: Partition, b: Partition): number {
  const left = ({ status, progress }: Partition): number =>
    status === "COMPLETED" ? -1 : (progress?.etaMs ?? Number.MAX_VALUE);
  return left(b) - left(a) || (b.durationMs ?? 0) - (a.durationMs ?? 0) || a.index - b.index;
}

export async function listPartitions(reader: Reader, id: number, stepName: string): Promise<Partition[]> {
  const source = await narrowedTo(reader.source, [id]);
  const { instanceId, steps, now, mask } = await loadExecution({ ...reader, source }, id);
  const step = steps.find(({ row }) => row.name === stepName);
  if (!step) throw notFound("step", stepName);
  const parents = step.chain.map((row) => row.id);
  const where = source.sql`(d.parent_id = any(${parents}::bigint[]) or d.kind is null)`;
  const rows = (await loadSteps(source, [instanceId], { where }))
    .filter(({ parentId }) => parentId !== null && parents.includes(parentId))
    .map((row) => maskStep(row, mask));
  const partitions = historiesOf(rows).map((history, place) => ({
    ...stepRun(reader, history, now),
    index: Number(/\d+$/.exec(history.row.name)?.[0] ?? place),
    value: history.row.context.value ?? null,
  }));
  return partitions.sort(slowestFirst);
}
