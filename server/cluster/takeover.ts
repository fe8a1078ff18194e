// Takes over from a node that has ended. Each stage is safe to repeat and to race, and every node repeats the last
// two on each beat until one has finished, so a survivor may die at any point.
import type { Sql, TransactionSql } from "postgres";
import { recordAudit, SYSTEM_ACTOR } from "../../db/audit.ts";
import { briefly, endSessions, PRESENCE_LOCK, WORK_LOCK } from "../../db/fence.ts";
import { notify } from "../../db/notifications.ts";
import type { Store } from "../../db/store.ts";
import { codeOf } from "../../lib/errors.ts";
import { interruptNode } from "../batch/interrupt.ts";
import { HANDED_OVER } from "../batch/rules.ts";
import { settleFires } from "../scheduler/takeover.ts";
import { DEADLOCK } from "../scheduler/transaction.ts";
import type { Verdict } from "./judge.ts";

const LOCK_NOT_AVAILABLE = "55P03";

const HOW_IT_ENDED = { killed: "was killed or lost its connection", silent: "stopped answering" };

/** Stage 1. From its commit on, `tidemark_enter` refuses the node. A beat that came meanwhile voids the verdict. */
export async function markDead({ sql, s }: Store, { id, beat, cause }: Verdict): Promise<boolean> {
  const { count } = await sql`
    update ${s}.tidemark_node set ended_at = now(), end_cause = ${cause}
    where id = ${id} and beat = ${beat} and ended_at is null`;
  return count > 0;
}

export async function markLeft({ sql, s }: Store, id: string): Promise<void> {
  await sql`update ${s}.tidemark_node set ended_at = now(), end_cause = 'left' where id = ${id} and ended_at is null`;
}

/** Stage 2. A backend outlives its client and keeps its locks, which stage 3 and the successor need. */
async function endNodeSessions(store: Store, id: string): Promise<void> {
  const { sql, s } = store;
  const [unended] = await sql.batch([endSessions(store, id, WORK_LOCK), endSessions(store, id, PRESENCE_LOCK)]);
  if (unended.length === 0) return;
  await sql`
    update ${s}.tidemark_node set takeover_problem = format(
      'Backend %s still holds its transaction, and role %I may not end it. Run: GRANT pg_signal_backend TO %2$I; or end it as a superuser with pg_terminate_backend.',
      ${unended.map(({ pid }) => pid).join(", ")}::text, current_user)
    where id = ${id}`;
}

/** Stage 3. Having the node's lock exclusively proves that its last transaction is over. */
async function settle(store: Store<TransactionSql>, id: string): Promise<void> {
  const { sql, s } = store;
  const [, , [node]] = await sql.batch([
    sql`set local lock_timeout = '1s'`,
    sql`select pg_advisory_xact_lock(${s}.tidemark_lock_key(${id}, ${WORK_LOCK}))`,
    sql<{ cause: "left" | Verdict["cause"] }[]>`
      update ${s}.tidemark_node set settled_at = clock_timestamp(), takeover_problem = null
      where id = ${id} and ended_at is not null and settled_at is null returning end_cause as cause`,
    sql`delete from ${s}.qrtz_scheduler_state where instance_name = ${id}`,
  ]);
  if (!node) return;
  const left = node.cause === "left";
  const message = node.cause === "left" ? HANDED_OVER : `Its node, ${id}, ${HOW_IT_ENDED[node.cause]}.`;
  const interrupted = await interruptNode(store, { cause: left ? "handover" : "takeover", holder: id, message });
  const fires = await settleFires(store, id);
  if (node.cause === "left") return;
  await notify(store, "work");
  await recordAudit(store, {
    actor: SYSTEM_ACTOR,
    action: "node.takeover",
    target: `node:${id}`,
    reason: `Node ${id} ${HOW_IT_ENDED[node.cause]}.`,
    result: { interrupted, fires },
  });
}

/** Stages 2 and 3. If a lock is in the way, a later beat tries again. */
export async function takeOver(pool: Store<Sql>, id: string): Promise<void> {
  await endNodeSessions(pool, id);
  try {
    await briefly(pool, (store) => settle(store, id));
  } catch (error) {
    if (codeOf(error) !== LOCK_NOT_AVAILABLE && codeOf(error) !== DEADLOCK) throw error;
  }
}
