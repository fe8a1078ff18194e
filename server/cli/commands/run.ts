import type { Command } from "commander";
import { paramsFromText } from "../../batch/params.ts";
import { findJob } from "../../config.ts";
import { runAndReport } from "../foreground.ts";
import { type GlobalOptions, type LaunchOptions, launchCommand, parseAssignments } from "../options.ts";
import { loadProject, withDatabase } from "../project.ts";
import { stopSignal } from "../signals.ts";

async function run(name: string, assignments: string[], options: GlobalOptions & LaunchOptions): Promise<void> {
  const project = await loadProject(options, { needsConfig: true });
  const job = findJob(project.config, name);
  const params = paramsFromText(job, parseAssignments(assignments));
  const launch = { job, params, next: options.next, redo: options.redo };
  const stop = stopSignal();
  await withDatabase(project, (database) => runAndReport(project, database, launch, stop));
}

export function register(program: Command): void {
  launchCommand(program, "run")
    .description("run a job in this process, or resume it if it failed or stopped")
    .addHelpText("after", "\nExit codes: 0 COMPLETED, 2 FAILED, 3 refused, 4 STOPPED, 1 anything else.")
    .action((name: string, assignments: string[], _, command: Command) =>
      run(name, assignments, command.optsWithGlobals()),
    );
}
