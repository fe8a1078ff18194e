import type { Fragment } from "postgres";
import { type ExecutionSearch, parseSearch, parseStatuses } from "./execution-search.ts";
import { summarizeExecutions } from "./execution-summary.ts";
import { storedJobNames } from "./job-names.ts";
import { sum } from "./lists.ts";
import { allOf, idCursor, type PageRequest, toPage } from "./paging.ts";
import type { Reader, Source } from "./source.ts";
import { type ExecutionSummary, Status } from "./views/batch.ts";
import type { Count, Page } from "./views/common.ts";

export interface ExecutionFilter {
  q?: string | undefined;
  job?: string | undefined;
  from?: string | undefined;
  to?: string | undefined;
}

export interface ExecutionListRequest extends ExecutionFilter, PageRequest {
  status?: string | undefined;
  order?: "newest" | "oldest";
}

/** A filter, made ready for walking the indexes that end in the execution's id. */
interface Selection extends ExecutionFilter, Omit<ExecutionSearch, "jobs"> {
  /** Undefined for any job. */
  jobs: string[] | undefined;
  /** Exclusive bounds. */
  afterId?: number | undefined;
  beforeId?: number | undefined;
}

export const COUNT_CAP = 10_000;

/**
 * Ids rise with creation times, give or take the length of a launch's transaction. So a range of times lies inside
 * a range of ids, and the walk by id can start there instead of at the newest execution.
 */
async function idRange(
  source: Source,
  { from, to }: ExecutionFilter,
): Promise<Pick<Selection, "afterId" | "beforeId">> {
  if (from === undefined && to === undefined) return {};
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

async function select(source: Source, filter: ExecutionFilter): Promise<Selection> {
  const search = parseSearch(filter.q ?? "");
  let jobs = search.jobs.length > 0 ? [...new Set(search.jobs)] : undefined;
  if (filter.job !== undefined) jobs = (jobs ?? [filter.job]).filter((job) => job === filter.job);
  if (search.words.length > 0) {
    const names = jobs ?? (await storedJobNames(source));
    jobs = names.filter((name) => search.words.every((word) => name.toLowerCase().includes(word)));
  }
  return { ...filter, ...search, jobs, ...(await idRange(source, filter)) };
}

/** The `from` and `where` of the matching executions, as `e`. Bounds are repeated so that any index can lead. */
function matching(source: Source, selection: Selection, status: Status | undefined): Fragment {
  const { sql, tables: t } = source;
  const { jobs, params, id, instanceId, nodeId, startedBy, from, to, afterId, beforeId } = selection;
  const within = (column: Fragment): Fragment =>
    allOf(source, [
      afterId !== undefined && sql`${column} > ${afterId}`,
      beforeId !== undefined && sql`${column} < ${beforeId}`,
    ]);
  const listedIn = (table: Fragment, condition: Fragment): Fragment =>
    sql`e.job_execution_id in (select job_execution_id from ${table} x where ${condition} and ${within(sql`x.job_execution_id`)})`;
  const [job] = jobs ?? [];
  return sql`from ${t.executions} e where ${allOf(source, [
    within(sql`e.job_execution_id`),
    status && sql`e.status = ${status}`,
    id !== undefined && sql`e.job_execution_id = ${id}`,
    instanceId !== undefined && sql`e.job_instance_id = ${instanceId}`,
    from && sql`e.create_time >= (${from}::timestamptz at time zone 'utc')`,
    to && sql`e.create_time < (${to}::timestamptz at time zone 'utc')`,
    jobs &&
      listedIn(
        t.jobExecutions,
        jobs.length === 1 ? sql`job_name = ${job ?? ""}` : sql`job_name = any(${jobs}::text[])`,
      ),
    nodeId !== undefined && listedIn(t.executionDetails, sql`node_id = ${nodeId}`),
    startedBy !== undefined && listedIn(t.executionDetails, sql`started_by = ${startedBy}`),
    ...params.map(([name, value]) =>
      listedIn(
        t.params,
        // The index holds a value's first 100 characters.
        sql`parameter_name = ${name} and left(parameter_value, 100) = left(${value}, 100) and parameter_value || '' = ${value}`,
      ),
    ),
  ])}`;
}

function unionAll({ sql }: Source, queries: Fragment[]): Fragment {
  return queries.reduce((all, next) => sql`${all} union all ${next}`);
}

/** Jobs and statuses are walked one by one and merged, up to this many walks. */
const MAX_WALKS = 24;

export async function listExecutions(reader: Reader, request: ExecutionListRequest): Promise<Page<ExecutionSummary>> {
  const { source } = reader;
  const { sql } = source;
  const selection = await select(source, request);
  const cursor = idCursor(request);
  const oldestFirst = request.order === "oldest";
  if (cursor !== undefined) selection[oldestFirst ? "afterId" : "beforeId"] = cursor;

  const asked = [selection.statuses, request.status ? parseStatuses(request.status) : []].filter(
    (set) => set.length > 0,
  );
  const statuses =
    asked.length > 0 ? Status.options.filter((one) => asked.every((set) => set.includes(one))) : [undefined];
  const { jobs } = selection;
  const jobSets = jobs && jobs.length * statuses.length <= MAX_WALKS ? jobs.map((job) => [job]) : [jobs];
  const head = sql`order by 1 ${oldestFirst ? sql`asc` : sql`desc`} limit ${request.limit + 1}`;
  const walks = statuses.flatMap((status) =>
    jobSets.map(
      (set) => sql`(select e.job_execution_id as id ${matching(source, { ...selection, jobs: set }, status)} ${head})`,
    ),
  );
  const rows =
    walks.length === 0 ? [] : await source.read<{ id: number }>`select id from (${unionAll(source, walks)}) w ${head}`;
  const page = toPage(rows, request, ({ id }) => id);
  return {
    ...page,
    items: await summarizeExecutions(
      reader,
      page.items.map(({ id }) => id),
    ),
  };
}

export async function countExecutions(
  { source }: Reader,
  filter: ExecutionFilter,
): Promise<{ all: Count; byStatus: Record<Status, Count> }> {
  const { sql } = source;
  const selection = await select(source, filter);
  const counts = Status.options.map(
    (status) => sql`
      select ${status}::text as status, count(*)
      from (select ${matching(source, selection, status)} order by e.job_execution_id desc limit ${COUNT_CAP + 1}) m`,
  );
  const rows = await source.read<{ status: Status; count: number }>`${unionAll(source, counts)}`;
  const capped = (count: number): Count => ({ count: Math.min(count, COUNT_CAP), capped: count > COUNT_CAP });
  return {
    all: capped(sum(rows, ({ count }) => count)),
    byStatus: Object.fromEntries(rows.map(({ status, count }) => [status, capped(count)])) as Record<Status, Count>,
  };
}
