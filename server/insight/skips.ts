import type { Fragment } from "postgres";
import { z } from "zod";
import { hasRole } from "../roles.ts";
import { toCsv } from "./csv.ts";
import { type ExecutionFacts, loadExecution } from "./execution-facts.ts";
import { sum } from "./lists.ts";
import { allOf, eachPage, type PageRequest, readCursor, toPage } from "./paging.ts";
import { skippedBy, skippedIn } from "./progress.ts";
import type { Reader, Source } from "./source.ts";
import type { Skip, SkipSummary } from "./views/batch.ts";
import type { Page } from "./views/common.ts";

interface SkipListRequest extends PageRequest {
  errorName?: string | undefined;
  errorCode?: string | undefined;
}

const MAX_GROUPED = 20_000;

/** The step rows and partitions that skipped anything, in this attempt and the ones that it carries on from. */
function skippingRows({ sql, tables: t }: Source, { steps }: ExecutionFacts): Fragment {
  const ids = steps.flatMap(({ chain }) => chain.flatMap((row) => (skippedBy(row) > 0 ? row.id : [])));
  return sql`(
    select step_execution_id, step_name, job_execution_id from ${t.steps} s
    where step_execution_id = any(${ids}::bigint[] || array(
      select step_execution_id from ${t.stepDetails} d where parent_id = any(${ids}::bigint[])))
    order by step_execution_id)`;
}

async function skipPage(
  { source, actor }: Reader,
  facts: ExecutionFacts,
  request: SkipListRequest,
): Promise<Page<Skip>> {
  const { sql, tables: t } = source;
  const { errorName, errorCode, limit } = request;
  const [afterStep, afterPosition] = readCursor(request, z.tuple([z.int(), z.int()])) ?? [-1, -1];
  const rowData = hasRole(actor, "operator") ? sql`k.error_message, k.item` : sql`null as error_message, null as item`;
  const rows = await source.read<Skip & { stepId: number }>`
    select s.step_execution_id as step_id, s.job_execution_id as execution_id, s.step_name as step,
      k.position, k.line, k.chunk, k.phase, k.error_name, k.error_code, k.at, ${rowData}
    from ${skippingRows(source, facts)} s, lateral (
      select * from ${t.skips} k
      where ${allOf(source, [
        sql`k.step_execution_id = s.step_execution_id`,
        sql`k.position > case when s.step_execution_id = ${afterStep} then ${afterPosition}::bigint else -1 end`,
        errorName && sql`k.error_name = ${errorName}`,
        errorCode && sql`k.error_code = ${errorCode}`,
      ])}
      order by k.position limit ${limit + 1}) k
    where s.step_execution_id >= ${afterStep}
    order by s.step_execution_id, k.position limit ${limit + 1}`;
  const page = toPage(rows, request, ({ stepId, position }) => [stepId, position]);
  return {
    ...page,
    items: page.items.map(({ stepId: _, item, errorMessage, ...skip }) => ({
      ...skip,
      errorMessage: facts.mask(errorMessage),
      item: facts.mask(item),
    })),
  };
}

export async function listSkips(
  reader: Reader,
  id: number,
  request: SkipListRequest,
): Promise<Page<Skip> & SkipSummary> {
  const { source } = reader;
  const facts = await loadExecution(reader, id);
  const [page, groups] = await Promise.all([
    skipPage(reader, facts, request),
    source.read<SkipSummary["groups"][number]>`
      select error_name, error_code, count(*) from (
        select k.error_name, k.error_code
        from ${skippingRows(source, facts)} s join ${source.tables.skips} k using (step_execution_id) limit ${MAX_GROUPED}) k
      group by 1, 2 order by 3 desc, 1, 2 limit 100`,
  ]);
  const steps = facts.steps
    .map((history) => ({
      step: history.row.name,
      skipped: skippedIn(history),
      limit: history.row.policy?.skipLimit ?? null,
    }))
    .filter(({ skipped, limit }) => skipped > 0 || limit);
  return {
    ...page,
    itemsHidden: !hasRole(reader.actor, "operator"),
    steps,
    groups,
    groupsCapped: sum(steps, ({ skipped }) => skipped) > MAX_GROUPED,
  };
}

export async function* exportSkips(reader: Reader, id: number): AsyncGenerator<string> {
  const facts = await loadExecution(reader, id);
  yield* toCsv(
    [
      "executionId",
      "step",
      "position",
      "line",
      "chunk",
      "phase",
      "errorName",
      "errorCode",
      "errorMessage",
      "item",
      "at",
    ],
    eachPage((request) => skipPage(reader, facts, request)),
  );
}
