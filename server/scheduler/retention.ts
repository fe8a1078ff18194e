import type { Sql } from "postgres";
import { READ_COMMITTED } from "../../db/connection.ts";
import type { TriggerKey } from "../../db/schema/scheduler-names.ts";
import { type Store, storeOn } from "../../db/store.ts";
import { lockTriggerAccess } from "./store/sql.ts";
import { deleteTriggers } from "./store/write-triggers.ts";

const FIRES_PER_STATEMENT = 10_000;
const TRIGGERS_PER_TRANSACTION = 1000;

/** Ids rise with time, so this walks up from the oldest row and stops at a page with nothing old in it. */
async function purgeFires({ sql, s }: Store, before: Date): Promise<number> {
  let purged = 0;
  for (let after = 0; ; ) {
    const [page] = await sql<[{ last: number | null; deleted: number }]>`
      with page as (select id from ${s}.tidemark_fire where id > ${after} order by id limit ${FIRES_PER_STATEMENT}),
      gone as (
        delete from ${s}.tidemark_fire where id > ${after} and id <= (select max(id) from page) and fired_at < ${before}
        returning id
      )
      select (select max(id)::float8 from page) as last, (select count(*)::int from gone) as deleted`;
    if (page.last === null || page.deleted === 0) return purged;
    purged += page.deleted;
    after = page.last;
  }
}

/** A finished trigger that a config still declares has to stay, or the next start would store it as new. */
async function purgeTriggers(store: Store, before: Date): Promise<number> {
  const { sql, s } = store;
  await lockTriggerAccess(store);
  const finished = await sql<TriggerKey[]>`
    select trigger_group as "group", trigger_name as name
    from ${s}.qrtz_triggers t
    where trigger_state = 'COMPLETE' and (
      select (origin <> 'code' or retired_at is not null)
        and greatest(retired_at, changed_at, to_timestamp(t.prev_fire_time / 1000.0)) < ${before}
      from ${s}.tidemark_trigger d where d.trigger_group = t.trigger_group and d.trigger_name = t.trigger_name)
    limit ${TRIGGERS_PER_TRANSACTION} for update of t`;
  await deleteTriggers(store, finished);
  return finished.length;
}

/** Deletes the history, and the finished or retired triggers, from before a time. It works in short transactions. */
export async function purgeSchedulerHistory(
  pool: Store<Sql>,
  before: Date,
): Promise<{ fires: number; triggers: number }> {
  const fires = await purgeFires(pool, before);
  for (let triggers = 0; ; ) {
    const purged = await pool.sql.begin(READ_COMMITTED, (sql) => purgeTriggers(storeOn(sql, pool.schema), before));
    triggers += purged;
    if (purged < TRIGGERS_PER_TRANSACTION) return { fires, triggers };
  }
}
