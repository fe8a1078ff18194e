import type { Command } from "commander";
import { previewPurge, purgeHistory } from "../../operations/purge.ts";
import { CLI_ACTOR } from "../actor.ts";
import { type GlobalOptions, reasonOption } from "../options.ts";
import { loadProject, withDatabase } from "../project.ts";
import { note } from "../terminal/output.ts";
import { printList } from "../terminal/table.ts";

export function register(program: Command): void {
  program
    .command("purge")
    .description("show the history that is past its retention, and delete it with --yes")
    .option("--yes", "delete it")
    .addOption(reasonOption())
    .action(async (_, command: Command) => {
      const options = command.optsWithGlobals<GlobalOptions & { yes?: boolean; reason?: string }>();
      // Without the project's config, the default ages would delete what it means to keep.
      const project = await loadProject(options, { needsConfig: true });
      await withDatabase(project, async (database) => {
        const context = { database, config: project.config, actor: CLI_ACTOR };
        const list = await (options.yes ? purgeHistory(context, { reason: options.reason }) : previewPurge(context));
        printList(options, list, {
          WHAT: ({ kind }) => kind,
          BEFORE: ({ before }) => before ?? "kept for good",
          [options.yes ? "DELETED" : "TO DELETE"]: ({ rows }) => rows,
        });
        if (!options.yes && list.items.some(({ rows }) => rows > 0)) note("Nothing was deleted. Add --yes to do it.");
      });
    });
}
