import type { Database } from "../../db/database.ts";
import { Alarm } from "../../lib/alarm.ts";

const POLL_MS = 100;

/** Tells of executions that have ended, with one query however many are being waited for. */
class EndWatcher {
  readonly #database: Database;
  readonly #waiters = new Map<() => void, number>();
  #polling = false;

  constructor(database: Database) {
    this.#database = database;
  }

  watch(executionId: number, ended: () => void): () => void {
    this.#waiters.set(ended, executionId);
    if (!this.#polling) void this.#poll();
    return () => this.#waiters.delete(ended);
  }

  async #poll(): Promise<void> {
    this.#polling = true;
    const { sql, s, notifications } = this.#database;
    const alarm = new Alarm();
    const stopListening = notifications.on("ended", alarm.ring);
    while (this.#waiters.size > 0) {
      // On an error every waiter looks for itself, and so meets the error.
      const ended = await sql<{ id: number }[]>`
        select job_execution_id::float8 as id from ${s}.batch_job_execution
        where job_execution_id = any(${[...this.#waiters.values()]}::bigint[])
          and status not in ('STARTING', 'STARTED', 'STOPPING')`.then(
        (rows) => new Set(rows.map(({ id }) => id)),
        () => undefined,
      );
      for (const [tell, id] of this.#waiters) if (ended?.has(id) ?? true) tell();
      await alarm.wait(POLL_MS);
    }
    stopListening();
    this.#polling = false;
  }
}

const watchers = new WeakMap<Database, EndWatcher>();

/** Calls `ended` when the execution may have ended, until the returned function is called. */
export function watchForEnd(database: Database, executionId: number, ended: () => void): () => void {
  const watcher = watchers.get(database) ?? new EndWatcher(database);
  watchers.set(database, watcher);
  return watcher.watch(executionId, ended);
}
