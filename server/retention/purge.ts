import { setTimeout as sleep } from "node:timers/promises";
import type { Fragment, Sql } from "postgres";
import { briefly } from "../../db/fence.ts";
import type { TriggerKey } from "../../db/schema/scheduler-names.ts";
import type { Store } from "../../db/store.ts";
import { lockTriggerAccess } from "../scheduler/store/sql.ts";
import { deleteTriggers } from "../scheduler/store/write-triggers.ts";
import type { Retention } from "./config.ts";
import { KINDS, type Kind, RULES, type Rule } from "./rules.ts";

const BATCH_ROWS = 1000;

/** How many rows of a kind are, or were, past their retention. `before` is null for a kind that is kept for good. */
export type Purged = { kind: Kind; before: string | null; rows: number };

interface Batch {
  rows: number;
  lastKey: string | null;
}

/** Every age is taken from one reading of the database's clock, so that children are due whenever their parent is. */
async function forEachKind(
  store: Store,
  retention: Retention,
  visit: (kind: Kind, due: Fragment) => Promise<number>,
): Promise<Purged[]> {
  const [{ now }] = await store.sql<[{ now: Date }]>`select now()`;
  const purged: Purged[] = [];
  for (const kind of KINDS) {
    const ages = RULES[kind].ages(retention).filter((age) => age !== null);
    const before = ages.length > 0 ? new Date(now.getTime() - Math.min(...ages)) : undefined;
    const rows = before ? await visit(kind, (await RULES[kind].due(store, before)).where) : 0;
    purged.push({ kind, before: before?.toISOString() ?? null, rows });
  }
  return purged;
}

/** What `purge` would delete now. */
export function countExpired(store: Store, retention: Retention): Promise<Purged[]> {
  const { sql, s } = store;
  return forEachKind(store, retention, async (kind, due) => {
    const [{ rows }] = await sql<[{ rows: number }]>`
      select count(*)::float8 as rows from ${s}.${sql.identifier(RULES[kind].table)} t where ${due}`;
    return rows;
  });
}

/** One statement, at whose end the foreign keys are checked, so children and parents go in any order. */
async function deleteRows({ sql, s }: Store, rule: Rule, due: Fragment, from: string): Promise<Batch> {
  const table = sql`${s}.${sql.identifier(rule.table)}`;
  const key = rule.key ? sql`${sql.identifier(rule.key)}` : sql`0::bigint`;
  const children = (rule.children ?? []).map(
    (child) => sql`, ${sql.identifier(`gone_${child}`)} as (
      delete from ${s}.${sql.identifier(child)} where ${key} = any(array(select key from gone)))`,
  );
  const [batch] = await sql<[Batch]>`
    with gone as (
      delete from ${table} where ctid = any(array(
        select ctid from ${table} t where ${key} >= ${from}::bigint and ${due} order by ${key} limit ${BATCH_ROWS}))
      returning ${key} as key
    ) ${children.reduce((all, child) => sql`${all}${child}`, sql``)}
    select count(*)::int as rows, max(key)::text as "lastKey" from gone`;
  return batch;
}

async function deleteFinishedTriggers(store: Store, due: Fragment): Promise<Batch> {
  const { sql, s } = store;
  await lockTriggerAccess(store);
  const finished = await sql<TriggerKey[]>`
    select trigger_group as "group", trigger_name as name from ${s}.qrtz_triggers t
    where ${due} limit ${BATCH_ROWS} for update of t`;
  await deleteTriggers(store, finished);
  return { rows: finished.length, lastKey: null };
}

/**
 * Deletes what is past its retention, in short transactions. Nodes that purge together take turns, and each rests
 * for as long as its batch took. It may be cut off at any point: the next purge goes on from there.
 */
export function purge(pool: Store<Sql>, retention: Retention, signal?: AbortSignal): Promise<Purged[]> {
  return forEachKind(pool, retention, async (kind, due) => {
    for (let rows = 0, from = "0"; ; ) {
      signal?.throwIfAborted();
      const startedAt = performance.now();
      const batch = await briefly(pool, async (store) => {
        await store.sql`select pg_advisory_xact_lock(hashtextextended(${`tidemark purge ${pool.schema}`}, 0))`;
        return kind === "triggers" ? deleteFinishedTriggers(store, due) : deleteRows(store, RULES[kind], due, from);
      });
      rows += batch.rows;
      if (batch.rows < BATCH_ROWS) return rows;
      from = batch.lastKey ?? from;
      await sleep(performance.now() - startedAt, undefined, { signal });
    }
  });
}
