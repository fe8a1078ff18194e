import type { PendingQuery, Row, Sql, TransactionSql } from "postgres";
import { causeChain, codeOf } from "../lib/errors.ts";
import { READ_COMMITTED, wasCutOff } from "./connection.ts";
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

/** The parts of a node that hold advisory locks. A step's id is one too, and single transactions count down. */
export const WORK_LOCK = 0;
export const PRESENCE_LOCK = -1;
let lastPart = PRESENCE_LOCK;

export function newLockPart(): number {
  return --lastPart;
}

interface Entrant {
  nodeId: string;
  /** A further lock part by which the transaction can be found. */
  stepId?: number;
  /** Set for a batch with the user's statements in it, which are planned by the user's settings. */
  userWork?: boolean;
}

/**
 * Transactions whose connection was lost, by their lock part. The server may not have noticed, and would then keep
 * their locks until TCP gives up. So each of the node's later transactions begins by ending them, until one commits.
 */
const strays = new Map<number, string>();
/** Behind a proxy, each attempt to connect during an outage looks like one more. The first are the real ones. */
const MAX_STRAYS = 100;

/** `run` sends the statements that it is given first. They raise unless the node is alive. */
async function entering<T>(
  { nodeId, stepId, userWork }: Entrant,
  run: (opening: (store: Store) => PendingQuery<Row[]>[]) => Promise<T>,
): Promise<T> {
  const part = newLockPart();
  const ending = strays.size === 0 ? [] : [...strays].filter(([, node]) => node === nodeId).map(([stray]) => stray);
  let sent = false;
  try {
    const result = await run((store) => {
      const { sql, s } = store;
      const enter = userWork
        ? sql`select ${s}.tidemark_enter(${nodeId}, ${stepId ?? null}, ${part})`
        : sql`select ${s}.tidemark_enter(${nodeId}, ${stepId ?? null}, ${part}), ${s}.tidemark_plan_by_index()`;
      sent = true;
      return [enter, ...ending.map((stray) => endSessions(store, nodeId, stray))];
    });
    for (const stray of ending) strays.delete(stray);
    return result;
  } catch (error) {
    if (sent && strays.size < MAX_STRAYS && causeChain(error).some(wasCutOff)) strays.set(part, nodeId);
    // A takeover ends them all.
    if (codeOf(error) === NODE_DEAD) for (const stray of ending) strays.delete(stray);
    throw error;
  }
}

/** A transaction that commits only while the node is alive, and that a takeover can find and end. */
export function asMember<T>(
  pool: Store<Sql>,
  member: Entrant,
  run: (store: Store<TransactionSql>) => PromiseLike<T>,
): Promise<T> {
  return entering({ ...member, userWork: true }, async (opening) => {
    let refusal: unknown;
    try {
      const { value } = await pool.sql.begin(READ_COMMITTED, async (sql) => {
        const store = storeOn(sql, pool.schema);
        // Not awaited, so that it shares a round trip with the first query.
        sql.batch(opening(store)).catch((error: unknown) => {
          refusal = error;
        });
        // Boxed, because the driver awaits the elements of a returned array.
        return { value: await run(store) };
      });
      return value;
    } catch (error) {
      // Whatever followed a refused entry failed only because the transaction was already aborted.
      throw codeOf(refusal) === NODE_DEAD ? refusal : error;
    }
  });
}

/**
 * The same in one round trip: a batch is one implicit transaction. Returns the results of `queries`, which are
 * separate statements, so each sees what was committed while an earlier one waited for a lock.
 */
export function batchAsMember(store: Store, member: Entrant, queries: PendingQuery<Row[]>[]): Promise<Row[][]> {
  const { sql } = store;
  return entering(member, async (opening) => {
    // SET TRANSACTION would do the same, but log a warning outside an explicit block.
    const results = await sql.batch([sql`set transaction_isolation = 'read committed'`, ...opening(store), ...queries]);
    return results.slice(results.length - queries.length);
  });
}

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
