import { helpfulIndexes } from "../insight/attached/indexes.ts";
import { type AttachedSource, attach } from "../insight/attached/source.ts";
import type { SourceSettings } from "../insight/config.ts";
import { type Finding, fail, findings, warn } from "./finding.ts";

async function checkSource(source: AttachedSource): Promise<Finding[]> {
  const { name, description, batch, zone } = source.view;
  const indexes = await helpfulIndexes(source);
  return findings(
    "source",
    `"${name}" holds ${description}.`,
    batch &&
      zone === null &&
      warn(`"${name}" has no zone, so it shows no ages and no stalls.`, "Give the JVM's zone with --zone or `zone`."),
    indexes.length > 0 &&
      warn(
        `"${name}" (${description}) is read by scanning whole tables. Their owner can add these indexes:`,
        indexes.join("\n"),
      ),
  );
}

/** On connections that cannot write, so it creates nothing. */
export async function checkSources(sources: Record<string, SourceSettings>): Promise<Finding[]> {
  const checks = Object.entries(sources).map(async ([name, settings]) => {
    try {
      const attachment = await attach(name, { ...settings, operate: false });
      return (await Promise.all(attachment.sources.map(checkSource)).finally(attachment.close)).flat();
    } catch (error) {
      return findings("source", "", fail((error as Error).message, "The console cannot show it until then."));
    }
  });
  return (await Promise.all(checks)).flat();
}
