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
