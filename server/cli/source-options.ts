import type { Command } from "commander";
import { TidemarkError } from "../../lib/errors.ts";
import { parseOptions } from "../../lib/options.ts";
import { consoleOptions, type SourceSettings } from "../insight/config.ts";
import { wholeNumber } from "./options.ts";

export interface SourceFlags extends Partial<Omit<SourceSettings, "url">> {
  name?: string;
}

/** The options that describe a Java system's database beside its URL. */
export function withSourceFlags(command: Command): Command {
  return command
    .option("--zone <name>", "the JVM's time zone, such as Europe/Berlin")
    .option("--name <name>", "what to call it (default: java)")
    .option("--schema <name>", "the schema of its tables")
    .option("--batch-prefix <prefix>", "Spring Batch's table prefix")
    .option("--quartz-prefix <prefix>", "Quartz's table prefix")
    .option("--scheduler <name>", "only this Quartz scheduler")
    .option("--statement-timeout-ms <ms>", "the longest that a query may run (default: 10000)", wholeNumber(1))
    .option("--pooler", "the URL leads to PgBouncer");
}

/** The config's `sources` for a URL on the command line. Undefined without one. */
export function sourcesFromFlags(
  url: string | undefined,
  flags: SourceFlags,
): Record<string, SourceSettings> | undefined {
  const { name, zone, operate, schema, batchPrefix, quartzPrefix, scheduler, statementTimeoutMs, pooler } = flags;
  const given = { zone, operate, schema, batchPrefix, quartzPrefix, scheduler, statementTimeoutMs, pooler };
  if (url !== undefined)
    return parseOptions(consoleOptions.sources, { [name ?? "java"]: { url, ...given } }, "The source");
  if ([name, ...Object.values(given)].every((value) => value === undefined)) return undefined;
  const message = "These options describe the database of a URL. Give one, or set them under `sources` in the config.";
  throw new TidemarkError("invalid", "INVALID_OPTION", message);
}
