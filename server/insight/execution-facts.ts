import type { JobPolicy, WaitReason } from "../../db/schema/batch.ts";
import type { StoredError } from "../../lib/stored-error.ts";
import { groupBy } from "./lists.ts";
import { loadNodes, type NodeFacts } from "./node-facts.ts";
import { historiesOf, isStalled, type StepHistory } from "./progress.ts";
import { narrowedTo } from "./scans.ts";
import { loadMasks, type Mask, maskError, maskJavaParams } from "./secrets.ts";
import { notFound, type Reader, type Source } from "./source.ts";
import { type Blocker, isRunning, loadBlockers, loadSteps, type StepRow } from "./step-facts.ts";
import type { Parameter, Status } from "./views/batch.ts";

export interface ExecutionRow {
  id: number;
  instanceId: number;
  job: string;
  jobKey: string;
  params: Parameter[];
  status: Status;
  exitCode: string | null;
  exitMessage: string | null;
  createdAt: string | null;
  startedAt: string | null;
  endedAt: string | null;
  attempt: number;
  attempts: number;
  latestId: number;
  latestStatus: Status;
  jobVersion: string | null;
  policy: JobPolicy | null;
  startedBy: string | null;
  nodeId: string | null;
  owned: boolean | null;
  queued: boolean | null;
  stopRequestedAt: string | null;
  waitReason: WaitReason | null;
  error: StoredError | null;
  now: string;
  /** Parameters, errors and the steps' contexts have been through it. Anything else that the job stored must be too. */
  mask: Mask;
}

/** All that is known of an execution. Its summary, diagnosis and allowed actions are pure functions of this. */
export interface ExecutionFacts extends ExecutionRow {
  /** With those that finished in earlier attempts. */
  steps: StepHistory[];
  /** How many steps the job's last complete run had. */
  usualSteps: number | null;
  /** The cluster, while it runs. */
  nodes: NodeFacts[];
  blockers: Blocker[];
}

export function labelOf(params: readonly Parameter[]): string {
  return params.flatMap(({ name, value, identifying }) => (identifying ? `${name}=${value ?? ""}` : [])).join(" ");
}

/** In the order of `ids`, less those that do not exist. */
export async function loadExecutionRows(source: Source, ids: number[]): Promise<ExecutionRow[]> {
  if (ids.length === 0) return [];
  const narrowed = await narrowedTo(source, ids, { steps: false });
  const t = narrowed.tables;
  const rows = await source.read<Omit<ExecutionRow, "mask">>`
    select e.job_execution_id as id, e.job_instance_id as instance_id, i.job_name as job, i.job_key,
      coalesce(e.status, 'UNKNOWN') as status, e.exit_code, nullif(e.exit_message, '') as exit_message,
      e.create_time as created_at, e.start_time as started_at, e.end_time as ended_at, a.attempt, a.attempts, a.latest_id,
      (select coalesce(l.status, 'UNKNOWN') from ${t.executions} l where l.job_execution_id = a.latest_id) as latest_status,
      d.job_version, d.policy, d.started_by, d.node_id, d.owned, d.queued, d.stop_requested_at, d.wait_reason, d.error, now(),
      (select coalesce(json_agg(json_build_object('name', p.parameter_name, 'type', p.parameter_type,
          'value', p.parameter_value, 'identifying', p.identifying = 'Y') order by p.parameter_name), '[]')
        from ${t.params} p where p.job_execution_id = e.job_execution_id) as params
    from ${t.executions} e join ${t.instances} i using (job_instance_id)
      left join ${t.executionDetails} d using (job_execution_id),
      lateral (
        select count(*) as attempts, count(*) filter (where o.job_execution_id <= e.job_execution_id) as attempt,
          max(o.job_execution_id) as latest_id
        from ${t.executions} o where o.job_instance_id = e.job_instance_id) a
    where e.job_execution_id = any(${ids}::bigint[])
    order by array_position(${ids}::bigint[], e.job_execution_id)`;
  const withSecrets = rows.flatMap((row) => (source.attached || row.policy?.secret?.length ? row.instanceId : []));
  const maskFor = await loadMasks(narrowed, withSecrets);
  return rows.map((row) => {
    const mask = maskFor(row.instanceId);
    const params = source.attached ? maskJavaParams(row.params, mask) : row.params;
    return { ...row, params, exitMessage: mask(row.exitMessage), error: row.error && maskError(row.error, mask), mask };
  });
}

/** A job's steps are whatever its code calls, so their number is known only from a run that finished. */
async function loadUsualSteps(source: Source, jobs: string[]): Promise<Map<string, number>> {
  // A Java job's rows do not tell its steps from its partitions.
  if (jobs.length === 0 || source.attached) return new Map();
  const t = source.tables;
  const rows = await source.read<{ job: string; steps: number }>`
    select job, (
      select count(distinct s.step_name) from ${t.executions} e join ${t.steps} s using (job_execution_id)
        left join ${t.stepDetails} d using (step_execution_id)
      where e.job_instance_id = done.job_instance_id and d.parent_id is null) as steps
    from unnest(${[...new Set(jobs)]}::text[]) job, lateral (
      select e.job_instance_id
      from (select job_execution_id from ${t.jobExecutions} j where job_name = job order by 1 desc limit 20) recent
        join ${t.executions} e using (job_execution_id)
      where e.status = 'COMPLETED' order by job_execution_id desc limit 1) done`;
  return new Map(rows.map(({ job, steps }) => [job, steps]));
}

/** Of its context, only the parts that summaries show are kept. */
export function maskStep(row: StepRow, mask: Mask): StepRow {
  const { writer, position, value } = row.context;
  return {
    ...row,
    exitMessage: mask(row.exitMessage),
    error: row.error && maskError(row.error, mask),
    context: { writer, position: mask(position), value: mask(value) },
  };
}

/** A fixed number of queries, however many `ids` there are. */
export async function loadExecutions(
  { source: whole, config }: Pick<Reader, "source" | "config">,
  ids: number[],
  { samples = false } = {},
): Promise<ExecutionFacts[]> {
  const source = await narrowedTo(whole, ids);
  const { sql } = source;
  const rows = await loadExecutionRows(source, ids);
  const now = rows[0]?.now;
  if (now === undefined) return [];
  const owners = rows.filter(isRunning).map((row) => row.nodeId);
  const unfinishedJobs = rows.flatMap((row) => (row.status === "COMPLETED" ? [] : row.job));
  const [steps, usualSteps, nodes] = await Promise.all([
    loadSteps(source, [...new Set(rows.map((row) => row.instanceId))], {
      samples,
      // Other attempts that failed without a commit add nothing, and a trigger can make thousands of them.
      where: sql`case when d.kind is null then true when d.parent_id is not null then s.status in ('STARTED', 'STOPPING')
        else s.job_execution_id = any(${ids}::bigint[]) or s.status <> 'FAILED' or s.commit_count > 0 or d.kind = 'partition' end`,
    }),
    loadUsualSteps(source, unfinishedJobs),
    owners.length > 0 ? loadNodes(source, sql`n.id = any(${owners}::text[])`) : [],
  ]);
  const stalled = steps.filter((step) => isRunning(step) && isStalled(step, now, config.monitoring.stallAfterMs));
  const blockers = await loadBlockers(source, stalled);
  const byInstance = groupBy(steps, (step) => step.instanceId);
  return rows.map((row) => {
    const soFar = (byInstance.get(row.instanceId) ?? [])
      .filter((step) => step.executionId <= row.id)
      .map((step) => maskStep(step, row.mask));
    return {
      ...row,
      steps: historiesOf(
        soFar.filter((step) => step.parentId === null),
        soFar.filter((step) => step.parentId !== null && isRunning(step)),
      ),
      usualSteps: usualSteps.get(row.job) ?? null,
      nodes,
      blockers,
    };
  });
}

export async function loadExecution(reader: Reader, id: number): Promise<ExecutionFacts> {
  const [facts] = await loadExecutions(reader, [id], { samples: true });
  if (!facts) throw notFound("execution", id);
  return facts;
}
