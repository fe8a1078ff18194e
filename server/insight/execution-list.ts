import { parseStatuses } from "./execution-search.ts";
import { summarizeExecutions } from "./execution-summary.ts";
import {
  type ExecutionFilter,
  inWalkOrder,
  isFiltered,
  matchingIds,
  type Selection,
  select,
  unionAll,
} from "./execution-walk.ts";
import { sum } from "./lists.ts";
import { idCursor, type PageRequest, toPage } from "./paging.ts";
import { matches, scanIds } from "./scans.ts";
import type { Reader, Source } from "./source.ts";
import { type ExecutionSummary, Status } from "./views/batch.ts";
import type { Count, Page } from "./views/common.ts";

interface ExecutionListRequest extends ExecutionFilter, PageRequest {
  status?: string | undefined;
  order?: "newest" | "oldest";
}

const COUNT_CAP = 10_000;
/** Each match costs a probe or more. */
const FILTERED_CAP = 2000;
/** All the statuses of this size together stay under COUNT_CAP. */
const RARE_STATUS = 1000;

async function walkIds(source: Source, selection: Selection, limit: number): Promise<number[]> {
  const { query } = await matchingIds(source, selection, limit);
  const rows = await source.read<{
    id: number;
  }>`select id from (${query}) m ${inWalkOrder(source, selection)} limit ${limit}`;
  return rows.map(({ id }) => id);
}

export async function listExecutions(reader: Reader, request: ExecutionListRequest): Promise<Page<ExecutionSummary>> {
  const { source } = reader;
  const selection = { ...(await select(source, request)), oldestFirst: request.order === "oldest" };
  const cursor = idCursor(request);
  if (cursor !== undefined) selection[selection.oldestFirst ? "afterId" : "beforeId"] = cursor;
  if (request.status) {
    const searched = selection.statuses;
    selection.statuses = parseStatuses(request.status).filter(
      (status) => searched.length === 0 || searched.includes(status),
    );
    if (selection.statuses.length === 0) return { items: [], nextCursor: null };
  }
  const ids = await (source.indexed ? walkIds : scanIds)(source, selection, request.limit + 1);
  const page = toPage(ids, request, (id) => id);
  return { ...page, items: await summarizeExecutions(reader, page.items) };
}

type Tally = { status: Status; count: number }[];

function tallyAll(source: Source): Promise<Tally> {
  const counts = Status.options.map(
    (status) => source.sql`
      select ${status}::text as status, count(*) from (
        select from ${source.tables.executions} e where status = ${status} order by job_execution_id limit ${COUNT_CAP + 1}) e`,
  );
  return source.read`${unionAll(source, counts)}`;
}

async function tallyMatches(source: Source, selection: Selection, cap: number): Promise<Tally> {
  const { query } = await matchingIds(source, selection, cap + 1);
  return source.read`
    select (select status from ${source.tables.executions} e where job_execution_id = m.id), count(*)
    from (select id from (${query}) m limit ${cap + 1}) m group by 1`;
}

/** One scan counts them all. */
function tallyByScan(source: Source, selection: Selection): Promise<Tally> {
  return source.read`select status, count(*) from ${source.tables.executions} e where ${matches(source, selection)} group by 1`;
}

function countIn(tally: Tally, status: Status): number {
  return tally.find((row) => row.status === status)?.count ?? 0;
}

/**
 * Without a filter, each status is counted up to the cap. With one, the matches are, all together. Past the cap the
 * counts are then lower bounds, but for statuses that are rare enough to count outright.
 */
export async function countExecutions(
  { source }: Reader,
  filter: ExecutionFilter,
): Promise<{ all: Count; byStatus: Record<Status, Count> }> {
  const selection = { ...(await select(source, filter)), statuses: [] };
  const filtered = source.indexed && isFiltered(source, selection);
  const unfiltered = (): Promise<Tally> => (source.indexed ? tallyAll(source) : tallyByScan(source, selection));
  const tally = await (filtered ? tallyMatches(source, selection, FILTERED_CAP) : unfiltered());
  const all = sum(tally, ({ count }) => count);
  const partial = filtered && all > FILTERED_CAP;
  const rare = partial
    ? (await tallyAll(source)).flatMap(({ status, count }) => (count <= RARE_STATUS ? status : []))
    : [];
  const rareTally = rare.length > 0 ? await tallyMatches(source, { ...selection, statuses: rare }, COUNT_CAP) : [];
  const capped = (count: number, atLeast = false): Count => ({
    count: Math.min(count, COUNT_CAP),
    capped: atLeast || count > COUNT_CAP,
  });
  const byStatus = Status.options.map((status) => [
    status,
    rare.includes(status) ? capped(countIn(rareTally, status)) : capped(countIn(tally, status), partial),
  ]);
  return { all: partial ? capped(FILTERED_CAP, true) : capped(all), byStatus: Object.fromEntries(byStatus) };
}
