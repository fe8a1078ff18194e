import type { Fragment } from "postgres";
import type { Json } from "../../lib/json.ts";
import { type ExecutionFacts, loadExecutions } from "./execution-facts.ts";
import { summarize } from "./execution-summary.ts";
import { allOf, among, idCursor, newestFirst, type PageRequest, toPage } from "./paging.ts";
import { focusOf, restartMarksOf } from "./progress.ts";
import { notFound, type Reader, type Source } from "./source.ts";
import type { InstanceDetail, InstanceSummary } from "./views/batch.ts";
import type { Page } from "./views/common.ts";

/** The latest attempts that an instance's page shows. The list of executions has them all. */
const MAX_ATTEMPTS = 200;

type InstanceListRequest = PageRequest & { job?: string | undefined };

function instanceSummary(reader: Reader, facts: ExecutionFacts): InstanceSummary {
  const latest = summarize(reader, facts);
  return { id: facts.instanceId, job: facts.job, key: facts.jobKey, label: latest.label, latest };
}

interface Latest {
  instanceId: number;
  executionId: number;
}

/** Walks the executions, and not the instances, which may be millions that retention has emptied. */
function latestWhere(source: Source, where: Fragment, limit: number): Promise<Latest[]> {
  return source.read<Latest>`
    select job_instance_id as instance_id, max(job_execution_id) as execution_id from ${source.tables.executions} e
    where ${where} group by job_instance_id order by job_instance_id desc limit ${limit}`;
}

/** The latest execution of each instance on a page. An instance with none is left out. */
export async function latestExecutionIds(source: Source, request: InstanceListRequest): Promise<Page<number>> {
  const { sql, tables: t } = source;
  const { job } = request;
  const wanted = request.limit + 1;
  const { where, order } = newestFirst(source, sql`job_instance_id`, idCursor(request), [sql`job_name`, job]);
  const rows = await source.read<{ id: number }>`
    select job_instance_id as id from ${t.instances} i where ${where} order by ${order} limit ${wanted}`;
  const ids = rows.map(({ id }) => id);
  const latest = await latestWhere(source, among(source, sql`job_instance_id`, ids), wanted);
  const oldest = ids[wanted - 1];
  if (oldest !== undefined && latest.length < wanted) {
    // Retention goes by age, so few instances that are older than a purged one still have executions, of any job.
    const ofJob =
      job !== undefined &&
      sql`(select job_name from ${t.instances} i where i.job_instance_id = e.job_instance_id) = ${job}`;
    const older = allOf(source, [sql`job_instance_id < ${oldest}`, ofJob]);
    latest.push(...(await latestWhere(source, older, wanted - latest.length)));
  }
  const page = toPage(latest, request, ({ instanceId }) => instanceId);
  return { ...page, items: page.items.map(({ executionId }) => executionId) };
}

export async function listInstances(reader: Reader, request: InstanceListRequest): Promise<Page<InstanceSummary>> {
  const page = await latestExecutionIds(reader.source, request);
  return { ...page, items: (await loadExecutions(reader, page.items)).map((facts) => instanceSummary(reader, facts)) };
}

interface InstanceRow {
  executionIds: number[];
  result: Json;
  redo: InstanceDetail["redo"];
  redoneAs: number[];
}

export async function showInstance(reader: Reader, id: number): Promise<InstanceDetail> {
  const t = reader.source.tables;
  const [row] = await reader.source.read<InstanceRow>`
    select d.result,
      case when d.redo_of is not null
        then json_build_object('of', d.redo_of, 'number', d.redo_number, 'reason', d.redo_reason) end as redo,
      to_json(array(select r.job_instance_id from ${t.instanceDetails} r where r.redo_of = ${id} order by 1)) as redone_as,
      to_json(array(select job_execution_id from ${t.executions} e where e.job_instance_id = ${id}
        order by 1 desc limit ${MAX_ATTEMPTS})) as execution_ids
    from ${t.instances} i left join ${t.instanceDetails} d using (job_instance_id) where job_instance_id = ${id}`;
  const attempts = await loadExecutions(reader, row?.executionIds.toReversed() ?? []);
  const latest = attempts.at(-1);
  if (!row || !latest) throw notFound("instance", id);
  const focus = focusOf(latest.steps);
  return {
    ...instanceSummary(reader, latest),
    executions: attempts.map((facts) => summarize(reader, facts)),
    restartMarks: focus ? restartMarksOf(focus) : [],
    result: latest.mask(row.result),
    redo: row.redo,
    redoneAs: row.redoneAs,
  };
}
