import { setTimeout as sleep } from "node:timers/promises";
import type { PendingQuery, Row, Sql } from "postgres";
import { TidemarkError } from "../../../lib/errors.ts";
import type { Table } from "./catalog.ts";

const POLL_MS = 25;
const MAX_POLL_MS = 500;

/** The table and its partitions, which can be written to directly. */
export function relationsOf(sql: Sql, table: Table): PendingQuery<Row[]> {
  return sql`select ${table.oid}::oid as oid union select relid::oid from pg_partition_tree(${table.oid}::oid::regclass)`;
}

/**
 * Returns once every transaction that is now writing to the table has ended. It takes no lock, so it holds up
 * nobody, and it does not wait for transactions that begin to write later.
 */
export async function awaitWritesUnderWay(
  sql: Sql,
  table: Table,
  maxWaitMs: number,
  signal: AbortSignal,
): Promise<void> {
  const deadline = performance.now() + maxWaitMs;
  let awaited: Set<string> | undefined;
  for (let pauseMs = POLL_MS; ; pauseMs = Math.min(pauseMs * 1.5, MAX_POLL_MS)) {
    const holders = await sql<{ id: string; pid: number | null }[]>`
      select distinct virtualtransaction as id, pid from pg_locks
      where locktype = 'relation' and mode = 'RowExclusiveLock' and relation in (${relationsOf(sql, table)})
        and database = (select oid from pg_database where datname = current_database())`;
    const left = holders.filter(({ id }) => awaited?.has(id) ?? true);
    if (left.length === 0) return;
    if (performance.now() >= deadline) {
      const pids = left.map(({ pid }) => (pid === null ? "a prepared transaction" : `pid ${pid}`)).join(", ");
      const message = `Table ${table.name} is still being written by ${pids} after ${maxWaitMs} ms, and reading now could miss its rows. Restart when that transaction has ended, or raise \`maxWaitMs\`.`;
      throw new TidemarkError("unavailable", "TABLE_BUSY", message);
    }
    awaited = new Set(left.map(({ id }) => id));
    await sleep(pauseMs, undefined, { signal });
  }
}
