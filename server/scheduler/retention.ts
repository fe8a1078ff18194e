import { setTimeout as sleep } from "node:timers/promises";
import type { TriggerKey } from "../../db/schema/scheduler-names.ts";
import type { Store } from "../../db/store.ts";
import { toStoredError } from "../../lib/stored-error.ts";
import type { SchedulerNode } from "./scheduler-node.ts";
import { lockTriggerAccess, readClock } from "./store/sql.ts";
import { deleteTriggers } from "./store/write-triggers.ts";
import { HOUR } from "./time/zone.ts";
import { briefTransaction, isPassing } from "./transaction.ts";

const FIRES_PER_STATEMENT = 10_000;
const TRIGGERS_PER_TRANSACTION = 1000;

/** Ids rise with time, so only the oldest page can hold anything to delete. Returns how many rows went. */
async function purgeFires({ sql, s }: Store, before: Date): Promise<number> {
  const { count } = await sql`
    delete from ${s}.tidemark_fire where id = any(array(
      select id from (select id, fired_at from ${s}.tidemark_fire order by id limit ${FIRES_PER_STATEMENT}) oldest
      where fired_at < ${before}))`;
  return count;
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

/** Each hour, deletes the history and the finished or retired triggers that are too old, in short transactions. */
export async function keepPurging(node: SchedulerNode, stop: AbortSignal): Promise<void> {
  const { member, database, config, logger } = node;
  const waitMs = Math.min(config.fireHistoryMs, HOUR);
  // The first wait is short, so that a node that is restarted often still gets to it.
  for (let ms = waitMs / 60; await sleep(ms, true, { signal: stop }).catch(() => false); ms = waitMs) {
    try {
      const before = new Date(Math.max(0, (await readClock(database)) - config.fireHistoryMs));
      for (const purge of [purgeFires, purgeTriggers]) {
        for (let deleted = 1; deleted > 0 && !stop.aborted; ) {
          deleted = await briefTransaction(member, database, (store) => purge(store, before));
        }
      }
    } catch (error) {
      if (!isPassing(error) && !stop.aborted)
        logger.error({ error: toStoredError(error) }, "Could not purge old fires");
    }
  }
}
