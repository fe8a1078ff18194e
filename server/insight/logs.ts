import { loadExecutionRows } from "./execution-facts.ts";
import { allOf, idCursor, type PageRequest, toPage } from "./paging.ts";
import { notFound, type Reader } from "./source.ts";
import { LogLevel, type LogLine } from "./views/batch.ts";
import type { Page } from "./views/common.ts";

export async function listLogs(
  { source }: Reader,
  executionId: number,
  request: PageRequest & { level?: LogLine["level"] | undefined },
): Promise<Page<LogLine>> {
  const { sql } = source;
  const [execution] = await loadExecutionRows(source, [executionId]);
  if (!execution) throw notFound("execution", executionId);
  const { mask } = execution;
  const cursor = idCursor(request);
  const levels = LogLevel.options.slice(LogLevel.options.indexOf(request.level ?? "debug"));
  const rows = await source.read<LogLine>`
    select id, at, level, step_name as step, message, fields from ${source.tables.logs} l
    where ${allOf(source, [
      sql`job_execution_id = ${executionId} and level = any(${levels}::text[])`,
      cursor !== undefined && sql`id < ${cursor}`,
    ])}
    order by id desc limit ${request.limit + 1}`;
  const lines = rows.map((row) => ({ ...row, message: mask(row.message), fields: mask(row.fields) }));
  return toPage(lines, request, ({ id }) => id);
}
