// Finds executions by walking one index and probing the others. The planner is given no join to order: a prepared
// plan cannot know whether a job, a status or a parameter's value is common, and a wrong guess reads the whole history.
import type { Fragment } from "postgres";
import { type ExecutionSearch, parseSearch } from "./execution-search.ts";
import { storedJobNames } from "./job-names.ts";
import { allOf } from "./paging.ts";
import type { Source } from "./source.ts";

export interface ExecutionFilter {
  q?: string | undefined;
  job?: string | undefined;
  from?: string | undefined;
  to?: string | undefined;
}

export interface Selection extends ExecutionFilter, Omit<ExecutionSearch, "jobs"> {
  /** Undefined for any job. */
  jobs: string[] | undefined;
  /** Exclusive bounds. */
  afterId?: number | undefined;
  beforeId?: number | undefined;
  oldestFirst?: boolean;
}

/** The ids in `table` that meet any of the conditions, each of which leads an index that ends in the id. */
interface IdList {
  table: Fragment;
  anyOf: Fragment[];
}

/** A list with more alternatives is only probed. */
const MAX_BRANCHES = 32;
/** How many of a list's ids are read to tell how sparse it is. */
const SAMPLE = 200;

/**
 * Ids rise with creation times, give or take the length of a launch's transaction. So a range of times lies inside
 * a range of ids, and the walk can start there instead of at the newest execution.
 */
async function idRange(
  source: Source,
  { from, to }: ExecutionFilter,
): Promise<Pick<Selection, "afterId" | "beforeId">> {
  if ((from === undefined && to === undefined) || !source.indexed) return {};
  const { executions } = source.tables;
  const [range] = await source.read<{ afterId: number | null; beforeId: number | null }>`
    select
      (select job_execution_id from ${executions} e
        where create_time < (${from ?? null}::timestamptz at time zone 'utc') - interval '10 minutes'
        order by create_time desc limit 1) as after_id,
      (select job_execution_id from ${executions} e
        where create_time > (${to ?? null}::timestamptz at time zone 'utc') + interval '10 minutes'
        order by create_time limit 1) as before_id`;
  return { afterId: range?.afterId ?? undefined, beforeId: range?.beforeId ?? undefined };
}

export async function select(source: Source, filter: ExecutionFilter): Promise<Selection> {
  const search = parseSearch(filter.q ?? "");
  let jobs = search.jobs.length > 0 ? [...new Set(search.jobs)] : undefined;
  if (filter.job !== undefined) jobs = (jobs ?? [filter.job]).filter((job) => job === filter.job);
  if (search.words.length > 0) {
    const names = jobs ?? (await storedJobNames(source));
    jobs = names.filter((name) => search.words.every((word) => name.toLowerCase().includes(word)));
  }
  return { ...search, from: filter.from, to: filter.to, jobs, ...(await idRange(source, filter)) };
}

function listsOf(source: Source, { statuses, jobs, params, id, instanceId, nodeId, startedBy }: Selection): IdList[] {
  const { sql, tables: t } = source;
  const list = (table: Fragment, ...anyOf: Fragment[]): IdList => ({ table, anyOf });
  return [
    statuses.length > 0 && list(t.executions, ...[...new Set(statuses)].map((status) => sql`status = ${status}`)),
    id !== undefined && list(t.executions, sql`job_execution_id = ${id}`),
    instanceId !== undefined && list(t.executions, sql`job_instance_id = ${instanceId}`),
    jobs !== undefined &&
      list(t.jobExecutions, ...(jobs.length > 0 ? jobs.map((job) => sql`job_name = ${job}`) : [sql`false`])),
    nodeId !== undefined && list(t.executionDetails, sql`node_id = ${nodeId}`),
    startedBy !== undefined && list(t.executionDetails, sql`started_by = ${startedBy}`),
    // The index holds a value's first 100 characters.
    ...params.map(([name, value]) =>
      list(
        t.params,
        sql`parameter_name = ${name} and left(parameter_value, 100) = left(${value}, 100) and parameter_value = ${value}`,
      ),
    ),
  ].filter((each) => each !== false);
}

export function isFiltered(source: Source, selection: Selection): boolean {
  return listsOf(source, selection).length > 0 || (selection.from ?? selection.to) !== undefined;
}

export function unionAll({ sql }: Source, queries: Fragment[]): Fragment {
  return sql`${sql`union all`.join(queries)}`;
}

export function inWalkOrder({ sql }: Source, { oldestFirst }: Selection): Fragment {
  return oldestFirst ? sql`order by 1` : sql`order by 1 desc`;
}

/** The first `limit` ids of each branch of `leader` that pass the probes. */
function walk(source: Source, selection: Selection, leader: IdList, probes: Fragment[], limit: number): Fragment {
  const { sql } = source;
  const { afterId, beforeId } = selection;
  const bounds = [
    afterId !== undefined && sql`job_execution_id > ${afterId}`,
    beforeId !== undefined && sql`job_execution_id < ${beforeId}`,
  ];
  return unionAll(
    source,
    leader.anyOf.map(
      (condition) => sql`(
        select job_execution_id as id from ${leader.table} leader where ${allOf(source, [condition, ...bounds, ...probes])}
        ${inWalkOrder(source, selection)} limit ${limit})`,
    ),
  );
}

/** The list whose first ids reach furthest, or run out. */
async function sparsest(source: Source, selection: Selection, lists: IdList[]): Promise<IdList | undefined> {
  if (lists.length <= 1) return lists[0];
  const { sql } = source;
  const reaches = lists.map(
    (list, place) => sql`
      select (select id from (${walk(source, selection, list, [], SAMPLE)}) w ${inWalkOrder(source, selection)} offset ${SAMPLE - 1} limit 1),
        ${place}::int as place`,
  );
  const furthest = selection.oldestFirst ? sql`desc` : sql`asc`;
  const [first] = await source.read<{
    place: number;
  }>`${unionAll(source, reaches)} order by 1 ${furthest} nulls first limit 1`;
  return lists[first?.place ?? 0];
}

/** A query for matching ids, in no order. It holds the first `limit` of them, and may hold more. */
export async function matchingIds(source: Source, selection: Selection, limit: number): Promise<{ query: Fragment }> {
  const { sql, tables: t } = source;
  const { from, to } = selection;
  const lists = listsOf(source, selection);
  const candidates = lists.filter(({ anyOf }) => anyOf.length <= MAX_BRANCHES);
  const leader = (await sparsest(source, selection, candidates)) ?? { table: t.executions, anyOf: [sql`true`] };
  const inRange = allOf(source, [
    from && sql`create_time >= (${from}::timestamptz at time zone 'utc')`,
    to && sql`create_time < (${to}::timestamptz at time zone 'utc')`,
  ]);
  const isProbed = sql`job_execution_id = leader.job_execution_id`;
  // The conditions are in the select list, so that the only index that it can use is the one on the id.
  const probeById = ({ table, anyOf }: IdList): Fragment =>
    sql`(select bool_or(${sql`or`.join(anyOf)}) from ${table} probed where ${isProbed})`;
  // A single condition is answered by its own index alone, in half the time. OFFSET keeps this from becoming a join.
  const probe = (list: IdList): Fragment =>
    list.anyOf.length > 1
      ? probeById(list)
      : sql`exists (select from ${list.table} probed where ${allOf(source, [...list.anyOf, isProbed])} offset 0)`;
  const probes = [
    ...lists.filter((list) => list !== leader).map(probe),
    ...((from ?? to) ? [probeById({ table: t.executions, anyOf: [inRange] })] : []),
  ];
  // Boxed, since awaiting a fragment would run it.
  return { query: walk(source, selection, leader, probes, limit) };
}
