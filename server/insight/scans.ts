// Queries for a source that may have only Spring Batch's official indexes: the primary keys and an instance's name.
// There any other lookup reads a whole table, so each is made once for all rows, and recent history is tried first.
// The planner sees the values, and uses whatever further indexes exist.
import type { Fragment } from "postgres";
import type { Selection } from "./execution-walk.ts";
import { allOf, among } from "./paging.ts";
import { hasSecretName } from "./secrets.ts";
import { type Source, wallTime } from "./source.ts";

/** How many of the newest ids count as recent. */
const RECENT = 10_000;

/**
 * A source that holds just these executions' instances, on which lookups by instance and execution are cheap.
 * It costs one scan of the executions, one of the parameters and, with `steps`, one of the steps.
 */
export async function narrowedTo(source: Source, ids: number[], { steps = true } = {}): Promise<Source> {
  if (source.indexed || ids.length === 0) return source;
  const { sql, tables: t } = source;
  const idsOf = (rows: { id: number }[]): number[] => rows.map(({ id }) => id);
  const instances = await source.read<{ id: number }>`
    select job_instance_id as id from ${t.executions} e where job_execution_id = any(${ids}::bigint[])`;
  const attempts = idsOf(
    await source.read`select job_execution_id as id from ${t.executions} e where ${among(source, sql`job_instance_id`, idsOf(instances))}`,
  );
  const ofAttempts = (): Fragment => among(source, sql`job_execution_id`, attempts);
  const [stepRows, [params]] = await Promise.all([
    steps ? source.read<{ id: number }>`select step_execution_id as id from ${t.steps} s where ${ofAttempts()}` : [],
    source.read<{ rows: string | null }>`select json_agg(p)::text as rows from ${t.params} p where ${ofAttempts()}`,
  ]);
  const tables = {
    ...t,
    executions: sql`(select * from ${t.executions} e where job_execution_id = any(${attempts}::bigint[]))`,
    steps: sql`(select * from ${t.steps} s where step_execution_id = any(${idsOf(stepRows)}::bigint[]))`,
    params: sql`(select * from json_to_recordset(${params?.rows ?? "[]"}::text::json)
      p (job_execution_id bigint, parameter_name text, parameter_type text, parameter_value text, identifying text))`,
  };
  return { ...source, indexed: true, tables };
}

/** The condition on an execution `e`. Nobody records a Java execution's node, or who started it. */
export function matches(source: Source, selection: Selection): Fragment {
  const { sql, tables: t } = source;
  const { statuses, jobs, params, id, instanceId, nodeId, startedBy, from, to, afterId, beforeId } = selection;
  return allOf(source, [
    (nodeId ?? startedBy) !== undefined && sql`false`,
    // A search for a masked value would confirm a guess at it.
    params.some(([name]) => hasSecretName(name)) && sql`false`,
    statuses.length > 0 && sql`status = any(${statuses}::text[])`,
    id !== undefined && sql`job_execution_id = ${id}`,
    instanceId !== undefined && sql`job_instance_id = ${instanceId}`,
    afterId !== undefined && sql`job_execution_id > ${afterId}`,
    beforeId !== undefined && sql`job_execution_id < ${beforeId}`,
    from && sql`create_time >= ${wallTime(source, sql`${from}::timestamptz`)}`,
    to && sql`create_time < ${wallTime(source, sql`${to}::timestamptz`)}`,
    jobs &&
      sql`job_instance_id in (select job_instance_id from ${t.instances} i where job_name = any(${jobs}::text[]))`,
    ...params.map(
      ([name, value]) => sql`job_execution_id in (
        select job_execution_id from ${t.params} p where parameter_value = ${value} and parameter_name = ${name})`,
    ),
  ]);
}

/** The first matching ids, in order. */
export async function scanIds(source: Source, selection: Selection, limit: number): Promise<number[]> {
  const { sql, tables: t } = source;
  const { oldestFirst, afterId, beforeId } = selection;
  const order = oldestFirst ? sql`order by job_execution_id` : sql`order by job_execution_id desc`;
  const near = sql`(
    select * from ${t.executions} e
    where job_execution_id > ${afterId ?? -1}::bigint and job_execution_id < ${beforeId ?? Number.MAX_SAFE_INTEGER}::bigint
    ${order} limit ${RECENT})`;
  // Parameters cost a scan however few executions are asked about. `offset 0` keeps the planner from betting on the limit.
  const tries = [
    ...(selection.params.length > 0 ? [] : [sql`${near} e where ${matches(source, selection)}`]),
    sql`(select job_execution_id from ${t.executions} e where ${matches(source, selection)} offset 0) e`,
  ];
  let rows: { id: number }[] = [];
  for (const from of tries) {
    if (rows.length < limit)
      rows = await source.read`select job_execution_id as id from ${from} ${order} limit ${limit}`;
  }
  return rows.map(({ id }) => id);
}

/**
 * A query for each job's latest executions that meet `where`, as `job`, `job_execution_id` and `end_time`.
 * Older history is read only for the jobs that have too few among the recent ones.
 */
export function scanLatestRuns(
  source: Source,
  jobs: string[],
  limit: number,
  where: Fragment = source.sql`true`,
): Fragment {
  const { sql, tables: t } = source;
  const firstOfEach = (rows: Fragment): Fragment => sql`
    select job, job_execution_id, end_time from (
      select *, row_number() over (partition by job order by job_execution_id desc) as place from (${rows}) r) r
    where place <= ${limit}`;
  return sql`
    with recent as materialized (${firstOfEach(sql`
      select (select job_name from ${t.instances} i where i.job_instance_id = e.job_instance_id) as job, job_execution_id, end_time
      from (select * from ${t.executions} e order by job_execution_id desc limit ${RECENT}) e where ${where}`)}),
    quiet as materialized (
      select job from unnest(${jobs}::text[]) job except select job from recent group by 1 having count(*) = ${limit})
    select * from recent where job = any(${jobs}::text[]) and job not in (select job from quiet)
    union all ${firstOfEach(sql`
      select job_name as job, job_execution_id, end_time from ${t.executions} e join ${t.instances} i using (job_instance_id)
      where exists (select from quiet) and job_name = any(array(select job from quiet)) and ${where}`)}`;
}

/** A query for the items and skips of each of these executions. A manager that has ended repeats its partitions' counts. */
export function scanCounts({ sql, tables: t }: Source, ids: number[]): Fragment {
  return sql`
    with step as materialized (
      select *, read_skip_count + process_skip_count + write_skip_count as skips from ${t.steps} s
      where job_execution_id = any(${ids}::bigint[]))
    select job_execution_id, sum(write_count + filter_count + skips) as items, sum(skips) as skipped from step s
    where not exists (
      select from step manager where manager.job_execution_id = s.job_execution_id and strpos(s.step_name, ':') > 0
        and strpos(manager.step_name, ':') = 0 and manager.step_execution_id < s.step_execution_id
        and manager.end_time >= s.end_time and manager.read_count >= s.read_count and manager.commit_count >= s.commit_count)
    group by 1`;
}

/** Those that run or are UNKNOWN, and the latest failures that no later attempt follows. */
export async function scanOpenIds(
  source: Source,
  limits: { running: number; open: number; failures: number },
): Promise<number[]> {
  const { executions } = source.tables;
  const rows = await source.read<{ id: number }>`
    with unsettled as materialized (
      select job_execution_id as id, job_instance_id, status from ${executions} e
      where status in ('STARTING', 'STARTED', 'STOPPING', 'UNKNOWN', 'FAILED')),
    failed as materialized (select * from unsettled where status = 'FAILED' order by id desc limit ${limits.failures}),
    latest as materialized (
      select max(job_execution_id) as id from ${executions} e
      where job_execution_id between (select min(id) from failed) and (select max(job_execution_id) from ${executions} e)
        and job_instance_id in (select job_instance_id from failed)
      group by job_instance_id)
    (select id from unsettled where status not in ('UNKNOWN', 'FAILED') order by 1 desc limit ${limits.running})
    union (select id from unsettled where status = 'UNKNOWN' order by 1 desc limit ${limits.open})
    union (select id from failed intersect select id from latest order by 1 desc limit ${limits.open})
    order by 1 desc`;
  return rows.map(({ id }) => id);
}
