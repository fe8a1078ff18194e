import type { Json } from "../../lib/json.ts";
import { type ExecutionFacts, loadExecutions } from "./execution-facts.ts";
import { summarize } from "./execution-summary.ts";
import { among, idCursor, newestFirst, type PageRequest, toPage } from "./paging.ts";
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

/** The latest execution of each instance on a page. */
export async function latestExecutionIds(source: Source, request: InstanceListRequest): Promise<Page<number>> {
  const { sql, tables: t } = source;
  const { where, order } = newestFirst(source, sql`job_instance_id`, idCursor(request), [sql`job_name`, request.job]);
  const rows = await source.read<{ id: number }>`
    select job_instance_id as id from ${t.instances} i where ${where} order by ${order} limit ${request.limit + 1}`;
  const page = toPage(rows, request, ({ id }) => id);
  const latest = await source.read<{ id: number }>`
    select max(job_execution_id) as id from ${t.executions} e
    where ${among(
      source,
      sql`job_instance_id`,
      page.items.map(({ id }) => id),
    )} group by job_instance_id order by job_instance_id desc`;
  return { ...page, items: latest.map(({ id }) => id) };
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
