import type { Command } from "commander";
import { locateDatabase } from "../../../db/locate.ts";
import { examine } from "../../doctor/doctor.ts";
import { EXIT_CODES } from "../failure.ts";
import type { GlobalOptions } from "../options.ts";
import { loadProject } from "../project.ts";
import { printResult } from "../terminal/output.ts";

export function register(program: Command): void {
  program
    .command("doctor")
    .description("check the database, its schema and the triggers before a release")
    .option("--strict", "exit 1 for a warning too")
    .action(async (_, command: Command) => {
      const options = command.optsWithGlobals<GlobalOptions & { strict?: boolean }>();
      const { dir, config } = await loadProject(options);
      const located = await locateDatabase(config.database, { projectDir: dir, allowEmbedded: options.embedded });
      const items = await examine(located, config).finally(located.release);
      const lines = items.flatMap(({ status, check, found, remedy }) => [
        `${status.padEnd(6)}${check.padEnd(13)}${found}`,
        ...(remedy === null ? [] : [`${" ".repeat(19)}${remedy}`]),
      ]);
      printResult(options, { items }, lines.join("\n"));
      const failing = options.strict ? ["fail", "warn"] : ["fail"];
      if (items.some(({ status }) => failing.includes(status))) process.exitCode = EXIT_CODES.OTHER;
    });
}
