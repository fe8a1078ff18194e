import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "../../db/database.ts";
import type { Logger } from "../../lib/logger.ts";
import { toStoredError } from "../../lib/stored-error.ts";
import type { Retention } from "./config.ts";
import { purge } from "./purge.ts";

/** Soon enough for a process that is often restarted, and late enough to leave its start-up alone. */
const FIRST_PURGE_MS = 60_000;

/** Purges at intervals until `signal` aborts. Nothing needs to wait for it: a batch that is cut off rolls back. */
export async function keepPurging(
  database: Database,
  retention: Retention,
  logger: Logger,
  signal: AbortSignal,
): Promise<void> {
  for (let waitMs = Math.min(FIRST_PURGE_MS, retention.intervalMs); !signal.aborted; waitMs = retention.intervalMs) {
    try {
      await sleep(waitMs, undefined, { signal });
      const purged = (await purge(database, retention, signal)).filter(({ rows }) => rows > 0);
      if (purged.length > 0) logger.info(Object.fromEntries(purged.map(({ kind, rows }) => [kind, rows])), "Purged");
    } catch (error) {
      if (!signal.aborted) logger.warn({ error: toStoredError(error) }, "The purge failed, and will try again");
    }
  }
}
