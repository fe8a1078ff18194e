// The heartbeat's thread loads this file, so nothing that it imports may pull in Drizzle or Zod.
import type { TransactionSql } from "postgres";
import { notify } from "../../db/notifications.ts";
import { SCHEDULER_NAME } from "../../db/schema/scheduler-names.ts";
import type { Store } from "../../db/store.ts";
import { causeOf, isEventGroup, parsePayload } from "./store/payload.ts";
import { endFires, type Fire, interrupted } from "./store/running-fires.ts";
import { restate } from "./store/states.ts";

type FiredRow = Omit<Fire, "cause" | "lagMs" | "payload" | "release"> & { payload: string | null; started: boolean };

function fireOf({ payload: stored, started: _, ...row }: FiredRow): Fire {
  const payload = parsePayload(stored);
  const cause = causeOf(payload, row.group);
  const lagMs =
    payload.scheduledAt === undefined && cause !== "backfill" ? Math.max(0, row.firedAt - row.scheduledAt) : 0;
  return { ...row, payload, cause, lagMs, release: isEventGroup(row.group) ? "none" : "checked" };
}

/**
 * Ends the fires of a node that is dead or has left, once its sessions have ended. Those that are safe to repeat are
 * queued again, and the others are lost. Two nodes may run this at once. Returns how many this call ended.
 */
export async function settleFires(store: Store<TransactionSql>, nodeId: string): Promise<number> {
  const { sql, s } = store;
  const [rows, [node]] = await Promise.all([
    sql<FiredRow[]>`
      select entry_id as "entryId", trigger_group as "group", trigger_name as name, job_name as task,
        sched_time::float8 as "scheduledAt", fired_time::float8 as "firedAt", priority, is_nonconcurrent is true as exclusive,
        requests_recovery is true as repeatable, state = 'EXECUTING' as started,
        (select payload from ${s}.tidemark_fired p where p.entry_id = f.entry_id)
      from ${s}.qrtz_fired_triggers f where sched_name = ${SCHEDULER_NAME} and instance_name = ${nodeId}
      order by entry_id for update`,
    sql<{ left: boolean }[]>`select end_cause = 'left' as "left" from ${s}.tidemark_node where id = ${nodeId}`,
  ]);
  if (rows.length === 0) return 0;
  const why = `Node ${nodeId} ${node?.left ? "shut down" : "died"} while the task ran.`;
  const endings = rows.filter(({ started }) => started).map((row) => interrupted(fireOf(row), why, !node?.left));
  await endFires(store, nodeId, endings);
  // Tidemark writes no ACQUIRED row. One that is there all the same stands for a fire that never began.
  const acquired = rows.filter(({ started }) => !started);
  if (acquired.length > 0) {
    await sql`delete from ${s}.qrtz_fired_triggers where sched_name = ${SCHEDULER_NAME} and instance_name = ${nodeId}`;
    await restate(store, { keys: acquired });
  }
  await notify(store, "triggers");
  return rows.length;
}
