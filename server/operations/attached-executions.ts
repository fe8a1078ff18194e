// Actions on a Spring Batch execution, by the row changes that its own operator makes. VERSION has to rise with each:
// a running job looks at its row's status only when that has moved.
import { setTimeout as sleep } from "node:timers/promises";
import type { Fragment } from "postgres";
import type { BatchStatus } from "../../db/schema/spring-batch.ts";
import { throwIfRefused } from "../batch/execution-facts.ts";
import type { ExecutionAction } from "../batch/rules.ts";
import type { JavaSession } from "../insight/attached/source.ts";
import { SIGN_OF_LIFE_MS, seemsAlive } from "../insight/diagnose-attached.ts";
import { type ExecutionFacts, loadExecution } from "../insight/execution-facts.ts";
import { stateRefusal } from "../insight/execution-summary.ts";
import { wallTime } from "../insight/source.ts";
import { type AttachedContext, performOnJava } from "./attached.ts";
import { type ExecutionRef, type ExecutionRequest, executionAction } from "./executions.ts";
import { refuseIfChanged } from "./perform.ts";

type Request = ExecutionRequest & { force?: boolean | undefined };

/** `facts` were read before the transaction, since that may take scans. Its lock then shows whether they still hold. */
function act(
  context: AttachedContext,
  verb: ExecutionAction,
  request: Request,
  facts: ExecutionFacts,
  change: (session: JavaSession, now: Fragment) => Promise<BatchStatus>,
): Promise<ExecutionRef> {
  const { id, force } = request;
  return performOnJava(context, "batch", executionAction(verb, request), request, async (session) => {
    const { sql, table } = session;
    const [row] = await sql<{ status: BatchStatus | null }[]>`
      select status from ${table("job_execution")} where job_execution_id = ${id} for no key update`;
    const before = row?.status ?? "UNKNOWN";
    refuseIfChanged(request, `Execution ${id}`, before);
    const refusal = stateRefusal(context, { ...facts, status: before }, verb);
    throwIfRefused(force && refusal?.code === "OWNER_ALIVE" ? undefined : refusal);
    const status = await change(session, wallTime(context.source, sql`clock_timestamp()`));
    return {
      result: { executionId: id, instanceId: facts.instanceId, status },
      stateBefore: before,
      stateAfter: status,
    };
  });
}

/** The job sees it at its next commit. Its steps' rows are left alone: a changed version would fail that commit. */
export async function stopJavaExecution(context: AttachedContext, request: Request): Promise<ExecutionRef> {
  return act(context, "stop", request, await loadExecution(context, request.id), async ({ sql, table }, now) => {
    await sql`
      update ${table("job_execution")} set status = 'STOPPING', version = version + 1, last_updated = ${now}
      where job_execution_id = ${request.id}`;
    return "STOPPING";
  });
}

/** A job that was killed a moment ago still seems alive, so it is watched for that moment before it is refused. */
async function factsForRecovery(context: AttachedContext, { id, force }: Request): Promise<ExecutionFacts> {
  const facts = await loadExecution(context, id);
  if (force || context.source.refuses("execution.recover") || !seemsAlive(facts)) return facts;
  await sleep(SIGN_OF_LIFE_MS);
  return loadExecution(context, id);
}

/** Java refuses a restart while the execution or any of its steps looks as if it ran. Contexts and counters stay. */
export async function recoverJavaExecution(context: AttachedContext, request: Request): Promise<ExecutionRef> {
  return act(context, "recover", request, await factsForRecovery(context, request), async ({ sql, table }, now) => {
    for (const name of ["step_execution", "job_execution"]) {
      await sql`
        update ${table(name)} set status = 'FAILED', exit_code = 'FAILED', end_time = ${now}, last_updated = ${now},
          version = version + 1, exit_message = coalesce(nullif(exit_message, ''), ${`Recovered by ${context.actor.name}.`})
        where job_execution_id = ${request.id} and status in ('STARTING', 'STARTED', 'STOPPING')`;
    }
    return "FAILED";
  });
}

export async function abandonJavaExecution(context: AttachedContext, request: Request): Promise<ExecutionRef> {
  return act(context, "abandon", request, await loadExecution(context, request.id), async ({ sql, table }, now) => {
    await sql`
      update ${table("job_execution")} set status = 'ABANDONED', end_time = coalesce(end_time, ${now}),
        last_updated = ${now}, version = version + 1
      where job_execution_id = ${request.id}`;
    return "ABANDONED";
  });
}

/** Always refused, and audited as that: a restart needs the job's code. */
export async function restartJavaExecution(context: AttachedContext, request: Request): Promise<ExecutionRef> {
  return act(context, "restart", request, await loadExecution(context, request.id), async () => "UNKNOWN");
}
