import { type Command, Option } from "commander";
import { schemaVersion } from "../../../db/migrate.ts";
import { migrationScript } from "../../../db/migration-script.ts";
import { type GlobalOptions, wholeNumber } from "../options.ts";
import { loadProject, withDatabase } from "../project.ts";
import { print, printJson, printResult } from "../terminal/output.ts";

interface MigrateOptions extends GlobalOptions {
  sql?: boolean;
  from?: number;
  grant?: string;
}

export function register(program: Command): void {
  program
    .command("migrate")
    .description("create or update Tidemark's tables, and do nothing else")
    .option("--sql", "print the SQL for someone else to run, without connecting")
    .addOption(
      new Option("--from <version>", "with --sql: the schema's present version (default: 0)")
        .argParser(wholeNumber(0))
        .implies({ sql: true }),
    )
    .addOption(new Option("--grant <role>", "with --sql: add the grants that this role needs").implies({ sql: true }))
    .action(async (_, command: Command) => {
      const options = command.optsWithGlobals<MigrateOptions>();
      const project = await loadProject(options);
      const { schema } = project.config.database;
      if (options.sql) {
        const sql = await migrationScript(schema, options.from ?? 0, options.grant);
        return options.json ? printJson({ schema, sql }) : print(sql);
      }
      // Opening the database migrates it.
      const version = await withDatabase(project, schemaVersion);
      printResult(options, { schema, version }, `Schema "${schema}" is up to date, at version ${version}.`);
    });
}
