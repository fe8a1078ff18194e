// Pieces that the scheduler's statements share.
//
// These tables swing between empty and millions of rows faster than their statistics follow, and a prepared statement
// keeps its plan. So the hot statements leave the planner no choice: a row is looked up by key in a subquery of its
// own, and changed by its `ctid`.

import { SCHEDULER_NAME, type TriggerKey } from "../../../db/schema/scheduler-names.ts";
import type { Query, Store } from "../../../db/store.ts";

/** For the rest of the transaction. An index scan also marks the dead entries that it passes, which a bitmap scan does not. */
export function preferIndexes({ sql }: Store): Query {
  return sql`
    select set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
      set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)`;
}

/** The argument of `json_to_recordset`. A missing member is null. */
export function records({ sql }: Store, rows: readonly object[]): Query {
  return sql`${JSON.stringify(rows)}::text::json`;
}

/** The keys as the records `k`. */
export function keyRecords(store: Store, keys: readonly TriggerKey[]): Query {
  const rows = keys.map(({ group, name }) => ({ group, name }));
  return store.sql`json_to_recordset(${records(store, rows)}) as k("group" text, name text)`;
}

/** Matches the row of a trigger table to the record `k`, which has `group` and `name`. */
export function isTriggerK({ sql }: Store): Query {
  return sql`sched_name = ${SCHEDULER_NAME} and trigger_name = k.name and trigger_group = k."group"`;
}

/** The database's clock, in epoch milliseconds. */
export function clockMs({ sql }: Store): Query {
  return sql`floor(extract(epoch from clock_timestamp()) * 1000)::bigint`;
}

export async function readClock(store: Store): Promise<number> {
  const [{ now }] = await store.sql<[{ now: number }]>`select ${clockMs(store)}::float8 as now`;
  return now;
}

/** Quartz's two lock rows. Claims take neither: they lock the triggers themselves. */
export async function lockTriggerAccess(store: Store): Promise<void> {
  const { sql, s } = store;
  await sql.batch([
    preferIndexes(store),
    sql`
      insert into ${s}.qrtz_locks (sched_name, lock_name)
      values (${SCHEDULER_NAME}, 'STATE_ACCESS'), (${SCHEDULER_NAME}, 'TRIGGER_ACCESS') on conflict do nothing`,
    sql`select from ${s}.qrtz_locks where sched_name = ${SCHEDULER_NAME} and lock_name = 'TRIGGER_ACCESS' for update`,
  ]);
}
