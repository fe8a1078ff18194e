import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { createPool } from "../../db/connection.ts";
import type { Database } from "../../db/database.ts";
import { storeOn } from "../../db/store.ts";
import type { Logger } from "../../lib/logger.ts";
import { toStoredError } from "../../lib/stored-error.ts";
import type { Config } from "../config.ts";
import { OWN_SOURCE } from "../insight/config.ts";
import { ownSource } from "../insight/own-source.ts";
import { Sources } from "../insight/sources.ts";
import { deliver } from "./delivery.ts";
import { purgeIncidents, reviewIncidents } from "./incidents.ts";
import { endOutage, noteOutage } from "./outages.ts";

export interface Alerts {
  /** An alert that is being sent is left for the next node. */
  stop(): Promise<void>;
}

const PURGE_INTERVAL_MS = 3_600_000;
const QUERY_TIMEOUT_SECONDS = 10;
/** A review may scan an attached database's tables, so it rests this many times as long as it took. */
const REST_PER_COST = 20;
const MAX_REST_MS = 60_000;

/** Watches for incidents and delivers their alerts, on connections of its own. Without channels it does nothing. */
export function startAlerts({
  database,
  config,
  logger,
  attachedOnly = false,
}: {
  database: Database;
  config: Config;
  logger: Logger;
  attachedOnly?: boolean;
}): Alerts {
  const channels = Object.entries(config.alerts);
  if (channels.length === 0) return { stop: async () => {} };
  const { url, schema, prepare } = database.settings;
  const { alertIntervalMs } = config.monitoring;
  // A review holds a connection while it reads its source, which may hang.
  const max = 1 + Object.keys(config.sources).length;
  const store = storeOn(createPool(url, { max, prepare, query_timeout: QUERY_TIMEOUT_SECONDS }), schema);
  const sources = new Sources(attachedOnly ? undefined : ownSource(store), config);
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);

  async function repeat(intervalMs: number, work: () => Promise<unknown>): Promise<void> {
    while (!signal.aborted) {
      await work().catch((error: unknown) => {
        if (!signal.aborted) logger.warn({ error: toStoredError(error) }, "Alerting failed, and will try again");
      });
      await sleep(intervalMs, undefined, { signal }).catch(() => {});
    }
  }

  /** Whether this node read all of it, and left no part to another. */
  async function reviewDatabase(name: string): Promise<boolean> {
    let whole = true;
    for (const about of await sources.open(name)) whole = (await reviewIncidents(store, about)) && whole;
    return whole;
  }

  async function reviewAttached(name: string): Promise<void> {
    const started = performance.now();
    try {
      if (await reviewDatabase(name)) await endOutage(store, config, name);
    } catch (error) {
      if (!signal.aborted) await noteOutage(store, config, name, error);
      throw error;
    } finally {
      const restMs = (performance.now() - started) * REST_PER_COST;
      await sleep(Math.min(restMs, MAX_REST_MS), undefined, { signal }).catch(() => {});
    }
  }

  const courier = { store, logger, retryMs: alertIntervalMs, signal };
  // Each channel has its own loop, so that one that hangs delays no other.
  const loops = Promise.all([
    ...sources.names.map((name) =>
      repeat(alertIntervalMs, () => (name === OWN_SOURCE ? reviewDatabase(name) : reviewAttached(name))),
    ),
    repeat(PURGE_INTERVAL_MS, () => purgeIncidents(store, attachedOnly ? config.retention.alertsMs : null)),
    ...channels.map(([name, channel]) =>
      repeat(Math.min(alertIntervalMs, 1000), () => deliver(courier, name, channel)),
    ),
  ]);
  return {
    async stop(): Promise<void> {
      stopping.abort();
      // The wait is for the note that an alert was delivered. It is bounded, since the database may be gone.
      await Promise.race([loops, sleep(1000, undefined, { ref: false })]);
      await Promise.all([store.sql.end({ timeout: 0 }), sources.close()]);
    },
  };
}
