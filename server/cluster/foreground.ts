import type { Database } from "../../db/database.ts";
import type { BatchStatus } from "../../db/schema/spring-batch.ts";
import { Alarm } from "../../lib/alarm.ts";
import { isTidemarkError, TidemarkError } from "../../lib/errors.ts";
import type { Logger } from "../../lib/logger.ts";
import type { AnyJob } from "../batch/job.ts";
import { findTarget, type LaunchPlan } from "../batch/launch.ts";
import { awaitOutcome, type Outcome } from "../batch/outcome.ts";
import { releaseReservation, reserveExecution } from "../batch/queue.ts";
import type { Config } from "../config.ts";
import {
  type LaunchRequest,
  launchPlanned,
  planFor,
  restartExecution,
  stopExecution,
} from "../operations/executions.ts";
import type { OperationContext } from "../operations/perform.ts";
import type { Actor } from "../roles.ts";
import { type Node, startNode } from "./node.ts";

const POLL_MS = 50;

export interface ForegroundOptions extends Omit<LaunchRequest, "job"> {
  job: AnyJob;
  database: Database;
  config: Config;
  logger: Logger;
  /** Restarts this execution, of `job`, in place of a launch. */
  restartOf?: number | undefined;
  /** Asks for a stop at the next chunk boundary. */
  stopSignal?: AbortSignal | undefined;
  /** Called for the first execution, and for each that goes on from it after a takeover. */
  onLaunched?: ((launched: { executionId: number; instanceId: number; status: BatchStatus }) => void) | undefined;
  actor?: Actor | undefined;
}

/** Waits until the node that holds the instance, if any, has beaten again or has been taken over from. */
async function awaitVerdict(database: Database, plan: LaunchPlan, stopSignal: AbortSignal | undefined): Promise<void> {
  const holder = (await findTarget(database, plan))?.latest?.holder;
  if (!holder) return;
  const { sql, s } = database;
  const alarm = new Alarm();
  let firstBeat: string | undefined;
  while (!stopSignal?.aborted) {
    const [node] = await sql`
      select beat, takeover_problem from ${s}.tidemark_node where id = ${holder} and settled_at is null`;
    firstBeat ??= node?.beat;
    if (!node || node.beat !== firstBeat || node.takeover_problem) return;
    await alarm.wait(POLL_MS);
  }
}

async function askToStop(context: OperationContext, id: number): Promise<void> {
  await stopExecution(context, { id, reason: "Interrupted at the command line" }).catch((error: unknown) => {
    if (!isTidemarkError(error) || error.kind !== "refused") throw error;
  });
}

/** Keeps the instance on this node, through a takeover of this node too, and passes a stop on. */
function follow(context: OperationContext, node: Node, first: number, options: ForegroundOptions): Promise<Outcome> {
  let announced = first;
  return awaitOutcome(context.database, first, {
    async whileRunning({ executionId, instanceId, status }) {
      if (executionId !== announced) options.onLaunched?.({ executionId, instanceId, status });
      announced = executionId;
      if (options.stopSignal?.aborted && status !== "STOPPING") await askToStop(context, executionId);
      if (status !== "STARTING") return;
      // A drained node claims nothing, and a reservation lapses with the id that it was made for.
      if (!node.ready) await releaseReservation(context.database, executionId, node.id);
      else if (await reserveExecution(context.database, executionId, node.id)) node.wake();
    },
  });
}

/**
 * Runs one instance in this process, as a node that takes no other work, and resolves when it has ended. If the
 * instance was left running by a process that was killed, this node takes over from it first.
 */
export async function runInForeground(options: ForegroundOptions): Promise<Outcome> {
  const { database, config, logger, restartOf, actor = { name: "cli", role: "admin" } } = options;
  const context = { database, config, actor };
  const plan = restartOf === undefined ? await planFor(context, { ...options, job: options.job.name }) : undefined;

  const node = await startNode({ database, config, role: "command", logger });
  try {
    if (plan) await awaitVerdict(database, plan, options.stopSignal);
    if (options.stopSignal?.aborted)
      throw new TidemarkError("refused", "INTERRUPTED", "Interrupted before the launch.");
    const request = { reason: options.reason, redo: options.redo, reservedFor: node.id };
    const launched = plan
      ? await launchPlanned(context, plan, request)
      : await restartExecution(context, { ...request, id: restartOf as number });
    node.wake();
    options.onLaunched?.(launched);
    return await follow(context, node, launched.executionId, options);
  } finally {
    await node.stop();
  }
}
