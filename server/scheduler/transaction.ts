import type { Sql, TransactionSql } from "postgres";
import { isConnectionError } from "../../db/connection.ts";
import { asMember, endSessions, type Member, NODE_DEAD, newLockPart } from "../../db/fence.ts";
import { throughOutage } from "../../db/outage.ts";
import type { Store } from "../../db/store.ts";
import { untilAborted } from "../../lib/abort.ts";
import { codeOf } from "../../lib/errors.ts";

export const DEADLOCK = "40P01";

/** Nothing is wrong with the work: it is tried again, unless the heartbeat finds that the node has been given up. */
export function isPassing(error: unknown): boolean {
  return isConnectionError(error) || codeOf(error) === DEADLOCK || codeOf(error) === NODE_DEAD;
}

/** A connection that drops bytes and stays open would otherwise stop a loop for as long as TCP takes to give up. */
export const STALL_MS = 30_000;

/** The signal's reason counts as a lost connection. */
async function withStallSignal<T>(limitMs: number, run: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const stall = new AbortController();
  const error = (): Error =>
    Object.assign(new Error(`The database gave no answer for ${limitMs} ms`), { code: "ETIMEDOUT" });
  const timer = setTimeout(() => stall.abort(error()), limitMs).unref();
  try {
    return await run(stall.signal);
  } finally {
    clearTimeout(timer);
  }
}

export interface Bounds {
  member: Member;
  /** Where the transaction runs, and where it is ended from. */
  pool: Store<Sql>;
  control: Store<Sql>;
  signal: AbortSignal;
}

/**
 * A fenced transaction that is certainly over when this settles. After an abort or a lost connection its backend is
 * ended and waited for, so that it cannot commit later. It may have committed by then: the caller reads whether it did.
 */
export async function boundedTransaction<T>(
  { member, pool, control, signal }: Bounds,
  run: (store: Store<TransactionSql>) => Promise<T>,
): Promise<T> {
  const part = newLockPart();
  let begun = false;
  const transaction = asMember(pool, { nodeId: member.id, stepId: part }, async (store) => {
    signal.throwIfAborted();
    begun = true;
    const value = await run(store);
    signal.throwIfAborted();
    return value;
  });
  try {
    return await untilAborted(signal, transaction);
  } catch (error) {
    if (begun && (signal.aborted || isConnectionError(error)) && !member.signal.aborted) {
      const { sql, s } = control;
      const released = (): PromiseLike<unknown> =>
        sql.batch([
          endSessions(control, member.id, part),
          sql`select pg_advisory_xact_lock(${s}.tidemark_lock_key(${member.id}, ${part}))`,
        ]);
      await throughOutage(member.signal, () => withStallSignal(STALL_MS, (stall) => untilAborted(stall, released())));
    }
    throw error;
  }
}

/** For the scheduler's own short transactions. One that stalls is ended and reported as a lost connection. */
export function briefTransaction<T>(
  member: Member,
  control: Store<Sql>,
  run: (store: Store<TransactionSql>) => Promise<T>,
  limitMs: number = STALL_MS,
): Promise<T> {
  return withStallSignal(limitMs, (signal) => boundedTransaction({ member, pool: control, control, signal }, run));
}
