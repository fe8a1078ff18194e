import type { Command } from "commander";
import { locateDatabase } from "../../../db/locate.ts";
import { examine } from "../../doctor/doctor.ts";
import type { Finding } from "../../doctor/finding.ts";
import { checkSources } from "../../doctor/source-checks.ts";
import { EXIT_CODES } from "../failure.ts";
import type { GlobalOptions } from "../options.ts";
import { loadProject } from "../project.ts";
import { type SourceFlags, sourcesFromFlags, withSourceFlags } from "../source-options.ts";
import { printResult } from "../terminal/output.ts";

async function examineProject(options: GlobalOptions): Promise<Finding[]> {
  const { dir, config } = await loadProject(options);
  const located = await locateDatabase(config.database, { projectDir: dir, allowEmbedded: options.embedded });
  return [...(await examine(located, config).finally(located.release)), ...(await checkSources(config.sources))];
}

export function register(program: Command): void {
  withSourceFlags(program.command("doctor"))
    .argument("[url]", "check only this Spring Batch or Quartz database, as `attach` would open it")
    .description("check the database, its schema and the triggers before a release")
    .option("--strict", "exit 1 for a warning too")
    .action(async (url: string | undefined, _, command: Command) => {
      const options = command.optsWithGlobals<GlobalOptions & SourceFlags & { strict?: boolean }>();
      const sources = sourcesFromFlags(url, options);
      const items = await (sources ? checkSources(sources) : examineProject(options));
      const lines = items.flatMap(({ status, check, found, remedy }) => [
        `${status.padEnd(6)}${check.padEnd(13)}${found}`,
        ...(remedy?.split("\n") ?? []).map((line) => `${" ".repeat(19)}${line}`),
      ]);
      printResult(options, { items }, lines.join("\n"));
      const failing = options.strict ? ["fail", "warn"] : ["fail"];
      if (items.some(({ status }) => failing.includes(status))) process.exitCode = EXIT_CODES.OTHER;
    });
}
