import type { Session } from "../../db/database.ts";
import type { BatchStatus } from "../../db/schema/spring-batch.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { markAbandoned, requestStop } from "../batch/actions.ts";
import { lockExecution, type StoredExecution, throwIfRefused } from "../batch/execution-facts.ts";
import { interruptExecution } from "../batch/interrupt.ts";
import { type LaunchPlan, launch, nextParams, planLaunch } from "../batch/launch.ts";
import { queueRestart } from "../batch/queue.ts";
import { actionRefusal, type ExecutionAction } from "../batch/rules.ts";
import { findJob } from "../config.ts";
import { type Action, type ActionRequest, type OperationContext, perform, refuseIfChanged } from "./perform.ts";

export interface ExecutionRef {
  executionId: number;
  instanceId: number;
  status: BatchStatus;
}

export interface LaunchRequest extends ActionRequest {
  job: string;
  params?: unknown;
  /** Takes the parameters from the job's `next`. Any in `params` override them. */
  next?: boolean | undefined;
  /** The reason for running a completed instance again, as a new instance that is linked to it. */
  redo?: string | undefined;
}

export interface ExecutionRequest extends ActionRequest {
  id: number;
}

/** For `tidemark run`: the node that alone may claim the new execution. */
interface Reservation {
  reservedFor?: string | undefined;
}

export async function planFor({ database, config }: OperationContext, request: LaunchRequest): Promise<LaunchPlan> {
  const job = findJob(config, request.job);
  if (!request.next) return planLaunch(job, request.params);
  return planLaunch(job, { ...((await nextParams(database, job)) as object), ...(request.params as object) });
}

export function launchPlanned(
  context: OperationContext,
  plan: LaunchPlan,
  request: Omit<LaunchRequest, "job"> & Reservation,
): Promise<ExecutionRef> {
  const { redo, reservedFor } = request;
  const isRedo = redo !== undefined;
  const action: Action = {
    action: isRedo ? "job.redo" : "job.launch",
    target: `job:${plan.job.name}`,
    role: "operator",
    reasonRequired: isRedo,
  };
  return perform(context, action, { ...request, reason: redo ?? request.reason }, async (session) => {
    const result = await launch(session, plan, { startedBy: context.actor.name, reservedFor }, redo);
    return { result, stateAfter: result.status, target: `execution:${result.executionId}` };
  });
}

/** Queues an execution: of a new instance, or of the failed or stopped one with these identifying parameters. */
export async function launchJob(context: OperationContext, request: LaunchRequest): Promise<ExecutionRef> {
  return launchPlanned(context, await planFor(context, request), request);
}

export function executionAction(
  verb: ExecutionAction,
  { id, force }: { id: number; force?: boolean | undefined },
): Action {
  return {
    action: `execution.${verb}`,
    target: `execution:${id}`,
    role: force ? "admin" : "operator",
    reasonRequired: verb === "recover" || verb === "abandon",
  };
}

function actOnExecution(
  context: OperationContext,
  verb: ExecutionAction,
  request: ExecutionRequest & { force?: boolean | undefined },
  change: (session: Session, execution: StoredExecution) => Promise<Partial<ExecutionRef> & { status: BatchStatus }>,
): Promise<ExecutionRef> {
  const { id, force } = request;
  if (!Number.isSafeInteger(id)) {
    throw new TidemarkError("invalid", "INVALID_ID", `An execution's id is a whole number, and "${id}" is not.`);
  }
  return perform(context, executionAction(verb, request), request, async (session) => {
    const execution = await lockExecution(session, id);
    const job = context.config.jobs.find(({ name }) => name === execution.jobName);
    refuseIfChanged(request, `Execution ${id}`, execution.status);
    throwIfRefused(
      actionRefusal(verb, { ...execution, definedVersion: job?.version, ownerAlive: execution.ownerAlive && !force }),
    );
    const result = { executionId: id, instanceId: execution.instanceId, ...(await change(session, execution)) };
    return { result, stateBefore: execution.status, stateAfter: result.status };
  });
}

/** Accepted is not stopped: the status stays STOPPING until the current chunk has ended. */
export async function stopExecution(context: OperationContext, request: ExecutionRequest): Promise<ExecutionRef> {
  return actOnExecution(context, "stop", request, async (session, execution) => ({
    status: await requestStop(session, execution),
  }));
}

/** Queues a new execution of the same instance, with the same parameters, and returns that one. */
export async function restartExecution(
  context: OperationContext,
  request: ExecutionRequest & Reservation,
): Promise<ExecutionRef> {
  const origin = { startedBy: context.actor.name, reservedFor: request.reservedFor };
  return actOnExecution(context, "restart", request, (session, { id }) => queueRestart(session, id, origin));
}

/** Ends the execution's database sessions, fences its node and marks it FAILED. `force` does so to a live node's. */
export async function recoverExecution(
  context: OperationContext,
  request: ExecutionRequest & { force?: boolean | undefined },
): Promise<ExecutionRef> {
  return actOnExecution(context, "recover", request, async (session, { id }) => {
    const message = `Recovered by ${context.actor.name}. Check any effects outside the database before you restart it.`;
    await interruptExecution(session, id, { cause: "recover", message });
    return { status: "FAILED" };
  });
}

/** Gives the instance up for good. What it committed stays. */
export async function abandonExecution(context: OperationContext, request: ExecutionRequest): Promise<ExecutionRef> {
  return actOnExecution(context, "abandon", request, async (session, { id }) => {
    await markAbandoned(session, id);
    return { status: "ABANDONED" };
  });
}
