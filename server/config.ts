import { z } from "zod";
import { type DatabaseOptions, databaseOptions } from "../db/database.ts";
import { TidemarkError } from "../lib/errors.ts";
import { durationMs, parseOptions, suggestion } from "../lib/options.ts";
import { type AnyJob, isJob } from "./batch/job.ts";
import { type ConsoleOptions, consoleOptions } from "./insight/config.ts";
import { type RetentionOptions, retentionOptions } from "./retention/config.ts";
import { checkSchedulerConfig, type SchedulerOptions, schedulerOptions } from "./scheduler/config.ts";

const slots = z.int().min(1).max(100_000);

const workerOptions = z.strictObject({
  /** Executions that a node runs at once. */
  jobSlots: slots.default(8),
  /** Partitions that a node runs at once. */
  partitionSlots: slots.default(4),
  /** Task fires that a node runs at once. */
  taskSlots: slots.default(1000),
  /** How long running work may take to reach a commit after SIGTERM. */
  graceMs: durationMs.default(25_000),
  /** Takeover times scale with it. Use the same value on every node. */
  heartbeatMs: z.int().min(20).max(60_000).default(500),
});

export interface ConfigOptions<Targets extends readonly unknown[] = readonly unknown[]>
  extends SchedulerOptions<Targets>,
    ConsoleOptions {
  jobs?: readonly AnyJob[];
  database?: DatabaseOptions;
  worker?: z.input<typeof workerOptions>;
  retention?: RetentionOptions;
}

const configOptions = z.strictObject({
  jobs: z.array(z.custom<AnyJob>(isJob, "expected a job from defineJob")).default([]),
  database: databaseOptions.prefault({}),
  worker: workerOptions.prefault({}),
  retention: retentionOptions.prefault({}),
  ...schedulerOptions,
  ...consoleOptions,
});

const BRAND = Symbol.for("tidemark.config");

export type Config = z.output<typeof configOptions>;

/** Checks a project's definitions and settings. An unknown option is an error. */
export function defineConfig<const Targets extends readonly unknown[]>(options: ConfigOptions<Targets>): Config {
  const config = parseOptions(configOptions, options, "The config");
  const names = config.jobs.map((job) => job.name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined) {
    throw new TidemarkError("invalid", "INVALID_OPTION", `The config has two jobs named "${repeated}". Rename one.`);
  }
  checkSchedulerConfig(config);
  return Object.defineProperty(config, BRAND, { value: true });
}

export function isConfig(value: unknown): value is Config {
  return typeof value === "object" && value !== null && BRAND in value;
}

export function findJob({ jobs }: Config, name: string): AnyJob {
  const job = jobs.find((candidate) => candidate.name === name);
  if (job) return job;
  const names = jobs.map((candidate) => candidate.name);
  const known = names.length > 0 ? ` The config defines ${names.join(", ")}.` : " The config defines no jobs.";
  throw new TidemarkError("not-found", "UNKNOWN_JOB", `There is no job "${name}".${suggestion(name, names) || known}`);
}
