// Counters and histograms count what this process did, so sum them over nodes. Gauges are read from the database,
// so every node reports the same.

import { Counter, Gauge, Histogram, Registry } from "prom-client";
import { SYSTEM_ACTOR } from "../../db/audit.ts";
import type { Logger } from "../../lib/logger.ts";
import { toStoredError } from "../../lib/stored-error.ts";
import { type ChunkMeasurement, chunkChannel } from "../batch/chunk-meter.ts";
import { onFire } from "../scheduler/fire-meter.ts";
import { OWN_SOURCE } from "./config.ts";
import { GAUGES, type Reading, readGauges } from "./metrics-gauges.ts";
import type { Sources } from "./sources.ts";

/** A job may make up a step's name from its data, so each job gets this many labels and the rest share one. */
const MAX_STEP_LABELS = 50;
const SECONDS = [0.005, 0.025, 0.1, 0.5, 2, 10, 60, 300];

export class Metrics {
  readonly #registry = new Registry();
  readonly #stepLabels = new Map<string, Set<string>>();
  readonly #unsubscribe: (() => void)[] = [];
  readonly #sources: Sources;
  readonly #logger: Logger;
  readonly contentType: string = this.#registry.contentType;

  constructor(sources: Sources, logger: Logger) {
    this.#sources = sources;
    this.#logger = logger;
    this.#meterChunks();
    this.#meterFires();
  }

  #options(
    name: string,
    help: string,
    ...labelNames: string[]
  ): { name: string; help: string; labelNames: string[]; registers: Registry[] } {
    return { name: `tidemark_${name}`, help, labelNames, registers: [this.#registry] };
  }

  #stepLabel(job: string, step: string): string {
    const labels = this.#stepLabels.get(job) ?? new Set();
    if (labels.size < MAX_STEP_LABELS) this.#stepLabels.set(job, labels.add(step));
    return labels.has(step) ? step : "(other)";
  }

  #meterChunks(): void {
    const counter = (name: string, help: string, ...more: string[]): Counter =>
      new Counter(this.#options(name, help, "job_name", "step", ...more));
    const items = counter("items_total", "Items in committed chunks", "result");
    const retries = counter("retries_total", "Retries inside chunk steps");
    const rollbacks = counter("rollbacks_total", "Chunk transactions that were rolled back");
    const duration = new Histogram({
      ...this.#options(
        "chunk_duration_seconds",
        "Time from one commit to the next; its count is the commits",
        "job_name",
        "step",
      ),
      buckets: SECONDS,
    });
    const onChunk = (message: unknown): void => {
      const chunk = message as ChunkMeasurement;
      const labels = { job_name: chunk.job, step: this.#stepLabel(chunk.job, chunk.step) };
      retries.inc(labels, chunk.retries);
      rollbacks.inc(labels, chunk.rollbacks);
      if (!chunk.committed) return;
      duration.observe(labels, chunk.durationMs / 1000);
      for (const result of ["written", "filtered", "skipped"] as const) items.inc({ ...labels, result }, chunk[result]);
    };
    chunkChannel.subscribe(onChunk);
    this.#unsubscribe.push(() => chunkChannel.unsubscribe(onChunk));
  }

  /** By job or task, since triggers and delayed events can be made without limit. */
  #meterFires(): void {
    const fires = new Counter(this.#options("fires_total", "Fires and missed slots, by outcome", "target", "outcome"));
    const lag = new Histogram({
      ...this.#options("fire_lag_seconds", "How late a fire was claimed", "target"),
      buckets: SECONDS,
    });
    this.#unsubscribe.push(
      onFire(({ jobName: target, cause, outcome, lagMs, count }) => {
        fires.inc({ target, outcome }, count);
        if (typeof lagMs === "number" && cause !== "backfill") lag.observe({ target }, Math.max(0, lagMs) / 1000);
      }),
    );
  }

  /** An attached source's series have its name as a label. */
  async #read(name: string): Promise<Reading[]> {
    const labelOf = (source: string): Reading[1] => (source === OWN_SOURCE ? {} : { source });
    try {
      const readings: Reading[] = [["database_up", labelOf(name), 1]];
      for (const opened of await this.#sources.openPromptly(name)) {
        const reader = { ...opened, actor: { name: SYSTEM_ACTOR, role: "viewer" } } as const;
        for (const [gauge, labels, value] of await readGauges(reader, (job, step) => this.#stepLabel(job, step))) {
          readings.push([gauge, { ...labels, ...labelOf(opened.source.name) }, value]);
        }
      }
      return readings;
    } catch (error) {
      this.#logger.warn(
        { source: name, error: toStoredError(error) },
        "The metrics could not be read from the database",
      );
      return [["database_up", labelOf(name), 0]];
    }
  }

  /** With a database away, the other series still come, and `tidemark_database_up` says so. */
  async scrape(): Promise<string> {
    const readings = (await Promise.all(this.#sources.names.map((name) => this.#read(name)))).flat();
    const registry = new Registry();
    const gauges = new Map<string, Gauge>();
    for (const [name, labels, value] of readings) {
      const options = {
        name: `tidemark_${name}`,
        help: GAUGES[name],
        labelNames: Object.keys({ ...labels, source: "" }),
        registers: [registry],
      };
      const gauge = gauges.get(name) ?? new Gauge(options);
      gauges.set(name, gauge);
      gauge.set(labels, value);
    }
    return Registry.merge([this.#registry, registry]).metrics();
  }

  close(): void {
    for (const unsubscribe of this.#unsubscribe) unsubscribe();
  }
}
