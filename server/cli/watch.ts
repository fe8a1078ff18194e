import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "../../db/database.ts";
import type { Logger } from "../../lib/logger.ts";
import { showExecution } from "../insight/execution-detail.ts";
import { ownSource } from "../insight/own-source.ts";
import type { ExecutionDetail } from "../insight/views/batch.ts";
import { CLI_ACTOR } from "./actor.ts";
import type { Project } from "./project.ts";
import { amount } from "./terminal/format.ts";
import { inert, note, setStatusLine } from "./terminal/output.ts";
import { progressLine } from "./terminal/progress.ts";

const BAR_EVERY_MS = 250;
const LOG_EVERY_MS = 5000;

async function read({ config }: Project, database: Database, executionId: number): Promise<ExecutionDetail> {
  return showExecution({ source: ownSource(database), config, actor: CLI_ACTOR }, executionId);
}

function logProgress(logger: Logger, { job, id, instanceId, progress }: ExecutionDetail): void {
  if (!progress) return;
  const { step, committed, total, ratePerSecond, etaMs } = progress;
  const pace = { ratePerSecond: ratePerSecond && Math.round(ratePerSecond), etaMs: etaMs && Math.round(etaMs) };
  const known = Object.entries({ committed, total, ...pace }).filter(([, value]) => value !== null);
  logger.info({ job, instanceId, executionId: id, step, ...Object.fromEntries(known) }, "Progress");
}

/** A bar on a terminal, and a log line now and then elsewhere. Rejects when `signal` aborts. */
export async function showProgress(
  project: Project,
  database: Database,
  { currentId, logger, signal }: { currentId: () => number; logger: Logger; signal: AbortSignal },
): Promise<never> {
  const bar = process.stderr.isTTY && process.env.TERM !== "dumb";
  let diagnosed: string | undefined;
  try {
    for (;;) {
      await sleep(bar ? BAR_EVERY_MS : LOG_EVERY_MS, undefined, { signal });
      // The engine rides out an outage and reports it, so the last figures simply stay.
      const execution = await read(project, database, currentId()).catch(() => undefined);
      if (!execution || execution.endedAt) continue;
      const { diagnosis } = execution;
      if (diagnosis && diagnosis.code !== diagnosed) logger.warn({ executionId: execution.id }, diagnosis.summary);
      diagnosed = diagnosis?.code;
      if (bar) setStatusLine(progressLine(execution, process.stderr.columns || 80));
      else logProgress(logger, execution);
    }
  } finally {
    setStatusLine("");
  }
}

/** Says how far an execution that did not complete came, and how to go on. */
export async function adviseOn(project: Project, database: Database, executionId: number): Promise<void> {
  const { progress, diagnosis, actions, status } = await read(project, database, executionId);
  if (progress) {
    const position = progress.position ? `, up to ${progress.position}` : "";
    note(inert(`Step "${progress.step}" has committed ${amount(progress)}${position}.`));
  }
  if (diagnosis && diagnosis.code !== "failed") note(inert(`${diagnosis.summary} ${diagnosis.next.text}`));
  if (!actions.restart.allowed) note(inert(actions.restart.message));
  else {
    const lead = status === "FAILED" ? "Once the cause is fixed, go on" : "Go on";
    note(`${lead} from the checkpoint with: tidemark executions restart ${executionId}`);
  }
}
