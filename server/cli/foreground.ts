import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "../../db/database.ts";
import { summarizeError } from "../../lib/stored-error.ts";
import type { Outcome } from "../batch/outcome.ts";
import { type ForegroundOptions, runInForeground } from "../cluster/foreground.ts";
import { EXIT_CODES } from "./failure.ts";
import type { Project } from "./project.ts";
import { textLogger } from "./terminal/logger.ts";
import { inert, note, print, printJson } from "./terminal/output.ts";

type Launch = Pick<ForegroundOptions, "job" | "params" | "next" | "redo" | "restartOf" | "reason">;

/** Progress needs the read models, which load only once the job is well under way. */
const WATCH_AFTER_MS = 200;

function exitCodeOf({ status }: Outcome): number {
  return status === "COMPLETED" || status === "FAILED" || status === "STOPPED" ? EXIT_CODES[status] : EXIT_CODES.OTHER;
}

async function report(project: Project, database: Database, job: string, outcome: Outcome): Promise<void> {
  const { executionId, instanceId, status, message, result, error } = outcome;
  if (project.options.json) {
    printJson({ job, executionId, instanceId, status, result: result ?? null, error: error ?? null });
    return;
  }
  print(inert(`${job} ${status} (execution ${executionId}, instance ${instanceId})`));
  if (status === "COMPLETED") {
    if (result != null) print(inert(JSON.stringify(result)));
    return;
  }
  if (error || message) note(inert(error ? summarizeError(error) : message));
  // The run may have ended because the database did, and its exit code matters more than the advice.
  await import("./watch.ts").then(({ adviseOn }) => adviseOn(project, database, executionId)).catch(() => {});
}

/** Runs one execution in this process, shows its progress, says how it ended and sets the exit code. */
export async function runAndReport(
  project: Project,
  database: Database,
  launch: Launch,
  stopSignal: AbortSignal,
): Promise<void> {
  const { config, options } = project;
  const { isTTY } = process.stderr;
  const logger = textLogger(options.logLevel ?? "info");
  const ended = new AbortController();
  const { signal } = ended;
  const insist = isTTY ? " Press Ctrl-C again to exit at once." : "";
  stopSignal.addEventListener("abort", () => note(`Stopping after the current chunk.${insist}`), { signal });

  // After a takeover, the instance goes on under a new execution.
  let executionId = 0;
  let watching: Promise<void> | undefined;
  const outcome = await runInForeground({
    ...launch,
    database,
    config,
    logger,
    stopSignal,
    onLaunched(launched) {
      executionId = launched.executionId;
      watching ??= sleep(WATCH_AFTER_MS, undefined, { signal })
        .then(() => import("./watch.ts"))
        .then(({ showProgress }) => showProgress(project, database, { currentId: () => executionId, logger, signal }))
        // Watching ends by an abort, and must never fail the run.
        .catch(() => {});
    },
  }).finally(async () => {
    ended.abort();
    await watching;
  });
  process.exitCode = exitCodeOf(outcome);
  await report(project, database, launch.job.name, outcome);
}
