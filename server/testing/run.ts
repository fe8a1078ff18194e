import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Database } from "../../db/database.ts";
import type { FireOutcome } from "../../db/schema/scheduler.ts";
import { TidemarkError } from "../../lib/errors.ts";
import type { Stored } from "../../lib/json.ts";
import { silentLogger } from "../../lib/logger.ts";
import { parseOptions } from "../../lib/options.ts";
import type { StoredError } from "../../lib/stored-error.ts";
import type { AnyJob, Job } from "../batch/job.ts";
import type { Outcome } from "../batch/outcome.ts";
import { runInForeground } from "../cluster/foreground.ts";
import { startNode } from "../cluster/node.ts";
import { defineConfig } from "../config.ts";
import { schedule } from "../operations/events.ts";
import { recoverExecution } from "../operations/executions.ts";
import type { OperationContext } from "../operations/perform.ts";
import type { Task } from "../scheduler/task.ts";
import { armCrash, type CrashPoint, crashWhenHeld, POLL_MS } from "./crash.ts";
import { engineDatabase, type TestDatabase } from "./database.ts";

/** A crashed node finds out on its next beat. */
const WORKER = { heartbeatMs: 100 };

const runJobOptions = z.strictObject({
  /** The node dies with `afterChunk` chunks committed and the next transaction open. Default step: the first to get there. */
  crash: z.strictObject({ afterChunk: z.int().min(1), step: z.string().optional() }).optional(),
  /** Runs a completed instance again, for this reason. */
  redo: z.string().optional(),
});

export type RunJobOptions = z.input<typeof runJobOptions>;

type JobArguments<Input> =
  [params: Input, options?: RunJobOptions] | (Record<string, never> extends Input ? [] : never);

async function runWithCrash(
  context: OperationContext,
  job: AnyJob,
  crash: CrashPoint,
  run: () => Promise<Outcome>,
): Promise<Outcome> {
  const { database, actor } = context;
  await armCrash(database, actor.name, crash);
  const ended = new AbortController();
  const [outcome, crashed] = await Promise.all([
    run().finally(() => ended.abort()),
    crashWhenHeld(database, actor.name, ended.signal).then(async (id) => {
      if (id && job.recovery === "manual") await recoverExecution(context, { id, reason: "A test crashed its node" });
      return id;
    }),
  ]);
  if (crashed !== undefined) return outcome;
  const step = crash.step === undefined ? "no chunk step" : `no chunk step named "${crash.step}"`;
  const message = `Job "${job.name}" ended as ${outcome.status} without crashing: ${step} got past chunk ${crash.afterChunk}. Give it more input, or crash earlier. ${outcome.message}`;
  throw new TidemarkError("invalid", "CRASH_NOT_REACHED", message.trim());
}

/** Runs an instance in this process, as `tidemark run` does. A job that fails resolves too; a refused launch throws. */
export function runJob<Input, Result>(
  database: TestDatabase,
  job: Job<Input, Result>,
  ...rest: JobArguments<NoInfer<Input>>
): Promise<Outcome<Stored<Result>>>;
export async function runJob(
  database: TestDatabase,
  job: AnyJob,
  params: unknown = {},
  options: RunJobOptions = {},
): Promise<Outcome<unknown>> {
  const { crash, redo } = parseOptions(runJobOptions, options, "runJob");
  const context: OperationContext = {
    database: engineDatabase(database),
    config: defineConfig({ jobs: [job], worker: WORKER }),
    actor: { name: `test-${randomUUID()}`, role: "admin" },
  };
  const run = (): Promise<Outcome> => runInForeground({ ...context, logger: silentLogger, job, params, redo });
  return crash ? runWithCrash(context, job, crash, run) : run();
}

export interface TaskOutcome {
  outcome: Exclude<FireOutcome, "retried">;
  attempts: number;
  error: StoredError | undefined;
}

async function awaitFire({ sql, s }: Database, task: string, id: string): Promise<TaskOutcome> {
  for (;;) {
    const [fire] = await sql<TaskOutcome[]>`
      select outcome, attempt as attempts, error from ${s}.tidemark_fire
      where job_name = ${task} and trigger_name = ${id} and outcome <> 'retried'`;
    if (fire) return { ...fire, error: fire.error ?? undefined };
    await sleep(POLL_MS);
  }
}

/** Fires a task now, on a worker in this process, and resolves after its last attempt. */
export async function runTask<Data>(
  database: TestDatabase,
  task: Task<Data>,
  ...[data]: undefined extends Data ? [data?: NoInfer<Data>] : [data: NoInfer<Data>]
): Promise<TaskOutcome> {
  const engine = engineDatabase(database);
  const config = defineConfig({ tasks: [task], worker: WORKER });
  const { id } = await schedule(engine, task as Task, { afterMs: 0, data });
  const node = await startNode({ database: engine, config, role: "worker", logger: silentLogger });
  try {
    return await awaitFire(engine, task.name, id);
  } finally {
    await node.stop();
  }
}
