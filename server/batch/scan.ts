// Finds the items that made a chunk's write fail, and writes all the others once each, in their order.
import type { TransactionSql } from "postgres";

export interface Scan {
  /** Writes the items from `from` up to `to`, or throws and leaves nothing of them. */
  tryWrite(from: number, to: number): Promise<void>;
  /** Whether an item can be to blame for this error. Any other ends the scan. */
  isItemError(error: unknown): boolean;
  /** Takes an item that fails by itself. It may throw to end the scan. */
  reject(index: number, error: unknown): void;
}

/** Returns whether the whole range was written. */
async function scanRange(scan: Scan, from: number, to: number, suspect: boolean): Promise<boolean> {
  const single = to - from === 1;
  if (single || !suspect) {
    try {
      await scan.tryWrite(from, to);
      return true;
    } catch (error) {
      if (!scan.isItemError(error)) throw error;
      if (single) {
        scan.reject(from, error);
        return false;
      }
    }
  }
  const middle = (from + to) >>> 1;
  const firstHalfWritten = await scanRange(scan, from, middle, false);
  // If the first half was fine the fault is in the second, and writing that whole would only fail again.
  const secondHalfWritten = await scanRange(scan, middle, to, firstHalfWritten);
  return firstHalfWritten && secondHalfWritten;
}

/** Bisects `count` items that have failed together: about log2(count) writes for each bad one. */
export async function scanItems(count: number, scan: Scan): Promise<void> {
  if (count > 0) await scanRange(scan, 0, count, true);
}

/** Each open savepoint holds a lock, and beyond 64 they slow every snapshot on the server. */
const MAX_OPEN_SAVEPOINTS = 32;

/**
 * `items`: each part is checked as any statement is. `deferred`: deferred constraints are checked for each part too,
 * since they would pass every savepoint and then fail the commit. That comes second, because it also rejects an item
 * that is only waiting for a later one.
 */
export type ScanDepth = "items" | "deferred";

/** Returns a function that runs a write in a savepoint of this transaction. */
export function savepoints(
  sql: TransactionSql,
  depth: ScanDepth,
): (write: (sql: TransactionSql) => PromiseLike<unknown>) => Promise<void> {
  let count = 0;
  return async (write) => {
    // The driver releases none of its savepoints. Releasing ours releases all that came after it.
    if (count % MAX_OPEN_SAVEPOINTS === 0) {
      await sql.unsafe(`${count > 0 ? "release savepoint tidemark_scan; " : ""}savepoint tidemark_scan`);
    }
    count++;
    await sql.savepoint(async (inner) => {
      await write(inner);
      // Any statement fails here if the writer has rolled the savepoint back.
      await inner.unsafe(
        depth === "deferred" ? "set constraints all immediate; set constraints all deferred" : "select",
      );
    });
  };
}
