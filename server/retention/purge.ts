import { setTimeout as sleep } from "node:timers/promises";
import type { Fragment, Sql } from "postgres";
import { briefly } from "../../db/fence.ts";
import type { TriggerKey } from "../../db/schema/scheduler-names.ts";
import type { Store } from "../../db/store.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { lockTriggerAccess } from "../scheduler/store/sql.ts";
import { deleteTriggers } from "../scheduler/store/write-triggers.ts";
import type { Retention } from "./config.ts";
import { leftoverFolders, removeFolders } from "./parts.ts";
import { KINDS, type Kind, RULES, type Rule } from "./rules.ts";

const BATCH_ROWS = 1000;

/** How many rows of a kind are, or were, past their retention. `before` is null for a kind that is kept for good. */
export type Purged = { kind: Kind | "parts"; before: string | null; rows: number };

interface Batch {
  rows: number;
  lastKey: string | null;
}

/** Every age is taken from one reading of the database's clock, so that children are due whenever their parent is. */
async function readNow({ sql }: Store): Promise<Date> {
  const [{ now }] = await sql<[{ now: Date }]>`select now()`;
  return now;
}

function partsIn(folders: readonly string[], now: Date): Purged {
  return { kind: "parts", before: now.toISOString(), rows: folders.length };
}

async function forEachKind(
  store: Store,
  retention: Retention,
  now: Date,
  visit: (kind: Kind, due: Fragment) => Promise<number>,
): Promise<Purged[]> {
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
export async function countExpired(store: Store, retention: Retention): Promise<Purged[]> {
  const { sql, s } = store;
  const now = await readNow(store);
  const counted = await forEachKind(store, retention, now, async (kind, due) => {
    const [{ rows }] = await sql<[{ rows: number }]>`
      select count(*)::float8 as rows from ${s}.${sql.identifier(RULES[kind].table)} t where ${due}`;
    return rows;
  });
  return [partsIn(await leftoverFolders(store, now), now), ...counted];
}

/** One statement, at whose end the foreign keys are checked, so children and parents go in any order. */
async function deleteRows(store: Store, rule: Rule, due: Fragment, from: string): Promise<Batch> {
  const { sql, s } = store;
  const table = sql`${s}.${sql.identifier(rule.table)}`;
  const key = rule.key ? sql`${sql.identifier(rule.key)}` : sql`0::bigint`;
  const children = (rule.children ?? []).map(
    (child) => sql`, ${sql.identifier(`gone_${child}`)} as (
      delete from ${s}.${sql.identifier(child)} where ${key} = any(array(select key from gone)))`,
  );
  if (rule.remember) children.push(sql`, remembered as (${rule.remember(store)})`);
  const [batch] = await sql<[Batch]>`
    with gone as (
      delete from ${table} where ctid = any(array(
        select ctid from ${table} t where ${key} >= ${from}::bigint and ${due} order by ${key} limit ${BATCH_ROWS}))
      returning ${key} as key ${rule.remember ? sql`, *` : sql``}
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

/** Nodes that purge together take turns, and each rests for as long as its batch took. */
async function deleteInBatches(pool: Store<Sql>, kind: Kind, due: Fragment, signal?: AbortSignal): Promise<number> {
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
}

/** Deletes what is past its retention, in short transactions. It may be cut off at any point: the next goes on from there. */
export async function purge(pool: Store<Sql>, retention: Retention, signal?: AbortSignal): Promise<Purged[]> {
  const now = await readNow(pool);
  // First, because only their steps say where they are. One that cannot be removed holds up nothing else.
  const folders = await leftoverFolders(pool, now);
  const [cause] = await removeFolders(folders);
  const purged = await forEachKind(pool, retention, now, (kind, due) => deleteInBatches(pool, kind, due, signal));
  if (cause === undefined) return [partsIn(folders, now), ...purged];
  const message = `Cannot remove the parts of an unfinished export: ${(cause as Error).message}. Delete its folder, or give this user the right to.`;
  throw new TidemarkError("failed", "FILE_UNWRITABLE", message, { cause });
}
