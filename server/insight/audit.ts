import { toCsv } from "./csv.ts";
import { allOf, eachPage, idCursor, newestFirst, type PageRequest, toPage } from "./paging.ts";
import { refOfTarget } from "./refs.ts";
import type { Reader } from "./source.ts";
import type { Page } from "./views/common.ts";
import type { AuditEntryView } from "./views/system.ts";

export type AuditFilter = { [Field in "actor" | "action" | "target" | "outcome"]?: string | undefined };

export async function listAudit({ source }: Reader, request: AuditFilter & PageRequest): Promise<Page<AuditEntryView>> {
  const { sql } = source;
  const { outcome } = request;
  const [lead, ...others] = (["target", "actor", "action"] as const).filter((column) => request[column] !== undefined);
  const { where, order } = newestFirst(source, sql`id`, idCursor(request), lead && [sql`${sql(lead)}`, request[lead]]);
  const rows = await source.read<Omit<AuditEntryView, "ref">>`
    select id, at, actor, action, target, outcome, reason, state_before, state_after, result from ${source.tables.audit} a
    where ${allOf(source, [
      where,
      ...others.map((column) => sql`${sql(column)} = ${request[column] ?? ""}`),
      // Spelt out, so that a prepared plan can use the partial index.
      outcome && (outcome === "refused" ? sql`outcome = 'refused'` : sql`outcome = 'done'`),
    ])}
    order by ${order} limit ${request.limit + 1}`;
  return toPage(
    rows.map((row) => ({ ...row, ref: refOfTarget(row.target) })),
    request,
    ({ id }) => id,
  );
}

export function exportAudit(reader: Reader, filter: AuditFilter): AsyncGenerator<string> {
  return toCsv(
    ["id", "at", "actor", "action", "target", "outcome", "reason", "stateBefore", "stateAfter", "result"],
    eachPage((page) => listAudit(reader, { ...filter, ...page })),
  );
}
