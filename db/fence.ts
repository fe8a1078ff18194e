import type { PendingQuery, Row, Sql, TransactionSql } from "postgres";
import { codeOf } from "../lib/errors.ts";
import { READ_COMMITTED } from "./connection.ts";
import { type Store, storeOn } from "./store.ts";

/** One life of a node. A node that was given up for dead goes on as a new member, with a new id. */
export interface Member {
  readonly id: string;
  /** Aborts when this id can commit nothing more. */
  readonly signal: AbortSignal;
}

/** The SQLSTATEs that `functions.sql` raises. */
export const NODE_DEAD = "TM001";
export const STEP_MOVED = "TM002";
export const TRANSACTION_ENDED = "TM003";

/** Raises unless the node is alive, and lets a takeover find and end this transaction. */
export function enter({ sql, s }: Store, nodeId: string, stepId: number | null = null): PendingQuery<Row[]> {
  return sql`select ${s}.tidemark_enter(${nodeId}, ${stepId})`;
}

/** A transaction that commits only while the node is alive. `enter` shares a round trip with the first query. */
export async function asMember<T>(
  pool: Store<Sql>,
  member: { nodeId: string; stepId?: number },
  run: (store: Store<TransactionSql>) => PromiseLike<T>,
): Promise<T> {
  let refusal: unknown;
  try {
    const { value } = await pool.sql.begin(READ_COMMITTED, async (sql) => {
      const store = storeOn(sql, pool.schema);
      enter(store, member.nodeId, member.stepId).catch((error: unknown) => {
        refusal = error;
      });
      // Boxed, because the driver awaits the elements of a returned array.
      return { value: await run(store) };
    });
    return value;
  } catch (error) {
    // Whatever followed a refused `enter` failed only because the transaction was already aborted.
    throw codeOf(refusal) === NODE_DEAD ? refusal : error;
  }
}

/**
 * The same in one round trip: a batch is one implicit transaction. Returns the results of `queries`, which are
 * separate statements, so each sees what was committed while an earlier one waited for a lock.
 */
export async function batchAsMember(
  store: Store,
  member: { nodeId: string; stepId?: number },
  queries: PendingQuery<Row[]>[],
): Promise<Row[][]> {
  const { sql } = store;
  // SET TRANSACTION would do the same, but log a warning outside an explicit block.
  const isolation = sql`set transaction_isolation = 'read committed'`;
  const results = await sql.batch([isolation, enter(store, member.nodeId, member.stepId), ...queries]);
  return results.slice(2);
}

/** The parts of a node that hold advisory locks; a step's id is one too. */
export const WORK_LOCK = 0;
export const PRESENCE_LOCK = -1;

/** Tells the backends that hold one of a node's locks to end. Returns the `pid` of each that we have no right to. */
export function endSessions({ sql, s }: Store, nodeId: string, part: number): PendingQuery<Row[]> {
  return sql`select pid from ${s}.tidemark_end_sessions(${s}.tidemark_lock_key(${nodeId}, ${part})) pid`;
}

/**
 * A short transaction of bookkeeping that no takeover could find. Should its process freeze, the server ends it, so
 * that its locks hold nobody up for long.
 */
export async function briefly<T>(pool: Store<Sql>, run: (store: Store<TransactionSql>) => Promise<T>): Promise<T> {
  const { value } = await pool.sql.begin(READ_COMMITTED, async (sql) => {
    sql`set local idle_in_transaction_session_timeout = '5s'`.catch(() => {});
    return { value: await run(storeOn(sql, pool.schema)) };
  });
  return value;
}
