import type { Store } from "../../db/store.ts";
import { toCsv } from "./csv.ts";
import { ownSource } from "./own-source.ts";
import { allOf, eachPage, idCursor, newestFirst, type PageRequest, toPage } from "./paging.ts";
import { prefixOf, refOfTarget } from "./refs.ts";
import type { Reader } from "./source.ts";
import type { Page } from "./views/common.ts";
import type { AuditEntryView } from "./views/system.ts";

type AuditFilter = { [Field in "actor" | "action" | "target" | "outcome"]?: AuditEntryView[Field] | undefined };

/** There is one log, in Tidemark's own database. `source` is the one that a target and the links belong to. */
type AuditReader = Pick<Reader, "source"> & { reads: Store };

export async function listAudit(reader: AuditReader, asked: AuditFilter & PageRequest): Promise<Page<AuditEntryView>> {
  const source = ownSource(reader.reads);
  const prefix = prefixOf(reader.source.name);
  const request = { ...asked, target: asked.target?.replace(/^(?=(execution|trigger):)/, () => prefix) };
  const { sql } = source;
  const { outcome } = request;
  // Spelt out, so that a prepared plan can use the partial indexes.
  const withOutcome = {
    done: sql`outcome = 'done'`,
    refused: sql`outcome = 'refused'`,
    unconfirmed: sql`outcome = 'unconfirmed'`,
  };
  const [lead, ...others] = (["target", "actor", "action"] as const).filter((column) => request[column] !== undefined);
  const { where, order } = newestFirst(source, sql`id`, idCursor(request), lead && [sql`${sql(lead)}`, request[lead]]);
  const rows = await source.read<Omit<AuditEntryView, "ref">>`
    select id, at, actor, action, target, outcome, reason, state_before, state_after, result from ${reader.reads.s}.tidemark_audit
    where ${allOf(source, [
      where,
      ...others.map((column) => sql`${sql(column)} = ${request[column] ?? ""}`),
      outcome && withOutcome[outcome],
    ])}
    order by ${order} limit ${request.limit + 1}`;
  return toPage(
    rows.map((row) => ({
      ...row,
      ref: row.target.startsWith(prefix) ? refOfTarget(row.target.slice(prefix.length)) : null,
    })),
    request,
    ({ id }) => id,
  );
}

export function exportAudit(reader: AuditReader, filter: AuditFilter): AsyncGenerator<string> {
  return toCsv(
    ["id", "at", "actor", "action", "target", "outcome", "reason", "stateBefore", "stateAfter", "result"],
    eachPage((page) => listAudit(reader, { ...filter, ...page })),
  );
}
