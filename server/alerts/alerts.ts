import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { createPool } from "../../db/connection.ts";
import type { Database } from "../../db/database.ts";
import { storeOn } from "../../db/store.ts";
import type { Logger } from "../../lib/logger.ts";
import { toStoredError } from "../../lib/stored-error.ts";
import type { Config } from "../config.ts";
import { deliver } from "./delivery.ts";
import { purgeIncidents, reviewIncidents } from "./incidents.ts";

export interface Alerts {
  /** An alert that is being sent is left for the next node. */
  stop(): Promise<void>;
}

const PURGE_INTERVAL_MS = 3_600_000;
const QUERY_TIMEOUT_SECONDS = 10;

/** Watches for incidents and delivers their alerts, on a connection of its own. Without channels it does nothing. */
export function startAlerts({
  database,
  config,
  logger,
}: {
  database: Database;
  config: Config;
  logger: Logger;
}): Alerts {
  const channels = Object.entries(config.alerts);
  if (channels.length === 0) return { stop: async () => {} };
  const { url, schema, prepare } = database.settings;
  const { alertIntervalMs } = config.monitoring;
  const store = storeOn(createPool(url, { max: 1, prepare, query_timeout: QUERY_TIMEOUT_SECONDS }), schema);
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);

  async function repeat(intervalMs: number, work: () => Promise<void>): Promise<void> {
    while (!signal.aborted) {
      await work().catch((error: unknown) => {
        if (!signal.aborted) logger.warn({ error: toStoredError(error) }, "Alerting failed, and will try again");
      });
      await sleep(intervalMs, undefined, { signal }).catch(() => {});
    }
  }

  const courier = { store, logger, retryMs: alertIntervalMs, signal };
  // Each channel has its own loop, so that one that hangs delays no other.
  const loops = Promise.all([
    repeat(alertIntervalMs, () => reviewIncidents(store, config)),
    repeat(PURGE_INTERVAL_MS, () => purgeIncidents(store)),
    ...channels.map(([name, channel]) =>
      repeat(Math.min(alertIntervalMs, 1000), () => deliver(courier, name, channel)),
    ),
  ]);
  return {
    async stop(): Promise<void> {
      stopping.abort();
      // The wait is for the note that an alert was delivered. It is bounded, since the database may be gone.
      await Promise.race([loops, sleep(1000, undefined, { ref: false })]);
      await store.sql.end({ timeout: 0 });
    },
  };
}
