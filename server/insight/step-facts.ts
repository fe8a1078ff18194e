import type { Fragment } from "postgres";
import type { StepContext, StepKind, StepPhase, StepPolicy } from "../../db/schema/batch.ts";
import type { StoredError } from "../../lib/stored-error.ts";
import { isRunning as isRunningStatus } from "../batch/rules.ts";
import { isoText, type Source } from "./source.ts";
import type { Counters, Status } from "./views/batch.ts";

/** The partitions that one row of a `partition` step made. Each counts once, by its latest row. */
export interface PartitionTotals extends Counters {
  count: number;
  completed: number;
  running: number;
  failed: number;
  /** Items in the completed ones. Null where a total cannot be known. */
  completedItems: number | null;
  /** Of the others: how many have reported a total, and the sum of those totals. */
  measured: number;
  measuredItems: number;
  estimated: boolean;
  lastCommitAt: string | null;
}

/** One row of `batch_step_execution`, and what is recorded beside it. */
export interface StepRow extends Counters {
  id: number;
  instanceId: number;
  executionId: number;
  name: string;
  status: Status;
  /** Which start of the step in its instance this is, from 1. */
  starts: number;
  exitCode: string | null;
  exitMessage: string | null;
  startedAt: string | null;
  endedAt: string | null;
  lastCommitAt: string | null;
  kind: StepKind | null;
  nodeId: string | null;
  parentId: number | null;
  repeatable: boolean | null;
  rerun: boolean | null;
  policy: StepPolicy | null;
  resumedAt: number | null;
  total: number | null;
  totalEstimated: boolean | null;
  backlog: number | null;
  phase: StepPhase | null;
  phaseSince: string | null;
  samples: [ms: number, committed: number, commits: number][] | null;
  error: StoredError | null;
  /** Empty for a step that has no items, or whose context is very long. */
  context: Partial<StepContext>;
  partitions: PartitionTotals | null;
}

/** Longer contexts are read only by the checkpoint view. */
const MAX_INLINE_CONTEXT = 20_000;

export function isRunning({ status }: { status: Status }): boolean {
  return isRunningStatus(status);
}

export function hasItems({ kind }: StepRow): boolean {
  return kind !== "run" && kind !== "transaction";
}

/** Of a step row `s` and its detail `d`. Ending a step moves LAST_UPDATED, so the detail keeps the last commit. */
function lastCommit({ sql }: Source): Fragment {
  return sql`case when s.commit_count > 0 then coalesce(
    case when s.end_time is not null then d.last_commit_at at time zone 'utc' end, s.last_updated) end`;
}

/** Summed in the database, since a step may have thousands of partitions. */
function partitionTotals(source: Source, parentId: Fragment): Fragment {
  const { sql, tables: t } = source;
  return sql`
    select json_build_object(
      'read', sum(read_count), 'written', sum(write_count), 'filtered', sum(filter_count),
      'readSkips', sum(read_skip_count), 'processSkips', sum(process_skip_count), 'writeSkips', sum(write_skip_count),
      'commits', sum(commit_count), 'rollbacks', sum(rollback_count), 'retries', sum(retries),
      'count', count(*) filter (where last),
      'completed', count(*) filter (where status = 'COMPLETED'),
      'running', count(*) filter (where status in ('STARTED', 'STOPPING')),
      'failed', count(*) filter (where last and status = 'FAILED'),
      'completedItems', coalesce(sum(resumed_at + write_count + filter_count + read_skip_count + process_skip_count
        + write_skip_count) filter (where status = 'COMPLETED'), 0),
      'measured', count(total) filter (where last and status <> 'COMPLETED'),
      'measuredItems', coalesce(sum(total) filter (where last and status <> 'COMPLETED'), 0),
      'estimated', coalesce(bool_or(total_estimated) filter (where last and status <> 'COMPLETED'), false),
      'lastCommitAt', ${isoText(source, sql`(max(last_commit) at time zone 'utc')`)})
    from (
      select s.*, d.retries, d.resumed_at, d.total, d.total_estimated, ${lastCommit(source)} as last_commit,
        s.step_execution_id = max(s.step_execution_id) over (partition by s.step_name) as last
      from ${t.stepDetails} d join ${t.steps} s using (step_execution_id) where d.parent_id = ${parentId}
    ) p having count(*) > 0`;
}

/**
 * The step rows of these instances that `where` matches, oldest first. It sees the step as `s` and its
 * detail as `d`, and must let through the rows that have no detail. Samples come for running steps, and for all if asked.
 */
export async function loadSteps(
  source: Source,
  instanceIds: number[],
  { where, samples = false }: { where: Fragment; samples?: boolean },
): Promise<StepRow[]> {
  const { sql, tables: t } = source;
  const rows = await source.read<Omit<StepRow, "context"> & { context: string | null }>`
    select s.step_execution_id as id, s.job_instance_id as instance_id, s.job_execution_id as execution_id,
      s.starts, s.step_name as name, coalesce(s.status, 'UNKNOWN') as status, s.exit_code, nullif(s.exit_message, '') as exit_message,
      s.start_time as started_at, s.end_time as ended_at, ${lastCommit(source)} as last_commit_at,
      s.read_count as read, s.write_count as written, s.filter_count as filtered, s.read_skip_count as read_skips,
      s.process_skip_count as process_skips, s.write_skip_count as write_skips, s.commit_count as commits,
      s.rollback_count as rollbacks, d.retries, d.kind, d.node_id, d.parent_id, d.repeatable, d.rerun, d.policy,
      d.resumed_at, d.total, d.total_estimated, d.backlog, d.phase, d.phase_since, d.error,
      case when ${samples}::bool or s.end_time is null then d.samples end as samples,
      case when coalesce(d.kind, 'chunk') = 'chunk' then (
        select coalesce(c.serialized_context, c.short_context) from ${t.stepContexts} c
        where c.step_execution_id = s.step_execution_id
          and coalesce(octet_length(c.serialized_context), 0) <= ${MAX_INLINE_CONTEXT}) end as context,
      case when d.kind = 'partition' then (${partitionTotals(source, sql`own.id`)}) end as partitions
    from (
      select s.*, e.job_instance_id,
        row_number() over (partition by e.job_instance_id, s.step_name order by s.step_execution_id) as starts
      from ${t.executions} e join ${t.steps} s using (job_execution_id)
      where e.job_instance_id = any(${instanceIds}::bigint[])
    ) s left join ${t.stepDetails} d using (step_execution_id), lateral (select s.step_execution_id as id) own
    where ${where}
    order by s.step_execution_id`;
  const steps = rows.map((row) => {
    const decoded = row.context === null ? undefined : source.decodeContext(row.context);
    return { ...row, context: ((decoded?.ok && decoded.value) || {}) as StepRow["context"] };
  });
  return source.describeSteps(steps);
}

/** A backend that holds a lock which a step's transaction waits for. */
export interface Blocker {
  stepId: number;
  pid: number;
  application: string | null;
  user: string | null;
  state: string | null;
  transactionSince: string | null;
  /** It can hold row data. */
  query: string | null;
}

export async function loadBlockers(source: Source, steps: StepRow[]): Promise<Blocker[]> {
  if (steps.length === 0) return [];
  const { sql } = source;
  return source.read<Blocker>`
    select step.id as step_id, blocker.pid, nullif(a.application_name, '') as application, a.usename as user, a.state,
      a.xact_start as transaction_since, a.query
    from unnest(${steps.map((step) => step.id)}::bigint[], ${steps.map((step) => step.nodeId)}::text[]) step (id, node_id)
      cross join ${source.backendsOf(sql`step.node_id`, sql`step.id`)} waiter (pid)
      cross join unnest(pg_blocking_pids(waiter.pid)) blocker (pid)
      left join pg_stat_activity a on a.pid = blocker.pid
    order by a.xact_start`;
}
