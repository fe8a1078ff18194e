// Every importer of the package loads this file, so it imports nothing heavy.
import { z } from "zod";
import { durationMs } from "../../lib/options.ts";

const DAY_MS = 86_400_000;

/** An age, up to a century. Null keeps the rows for good. */
function age(leastMs: number = 0): z.ZodNullable<z.ZodNumber> {
  return z
    .number()
    .min(leastMs)
    .max(36_500 * DAY_MS, "expected at most 100 years; null keeps the rows for good")
    .nullable();
}

export const retentionOptions = z.strictObject({
  /** The executions, steps, results, logs and skips of instances that are COMPLETED or ABANDONED. */
  executionsMs: age().default(null),
  /** The log lines of those instances. */
  logsMs: age().default(30 * DAY_MS),
  /** Their skipped items. */
  skipsMs: age().default(null),
  /** Fires other than dead letters, and triggers that have finished. */
  firesMs: age().default(30 * DAY_MS),
  /** Failed and lost fires that nobody has run again. */
  deadLettersMs: age().default(null),
  auditMs: age().default(null),
  /** Nodes that have ended and been taken over from. */
  nodesMs: age().default(7 * DAY_MS),
  /** Alerts and closed incidents. Failures are searched for a day back, and would alert again without their incident. */
  alertsMs: age(2 * DAY_MS).default(30 * DAY_MS),
  /** How often a worker purges. */
  intervalMs: durationMs.min(100).default(600_000),
});

export type RetentionOptions = z.input<typeof retentionOptions>;
export type Retention = z.output<typeof retentionOptions>;
