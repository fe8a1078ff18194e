import type { Command } from "commander";
import { schemaVersion } from "../../../db/migrate.ts";
import { loadProject, withDatabase } from "../project.ts";
import { printResult } from "../terminal/output.ts";

export function register(program: Command): void {
  program
    .command("migrate")
    .description("create or update Tidemark's tables, and do nothing else")
    .action(async () =>
      // Opening the database migrates it.
      withDatabase(await loadProject(program.opts()), async (database) => {
        const { schema } = database;
        const version = await schemaVersion(database);
        printResult(program.opts(), { schema, version }, `Schema "${schema}" is up to date, at version ${version}.`);
      }),
    );
}
