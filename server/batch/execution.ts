import { asMember, batchAsMember } from "../../db/fence.ts";
import { notify } from "../../db/notifications.ts";
import { throughOutage } from "../../db/outage.ts";
import type { Query, Store } from "../../db/store.ts";
import { untilAborted } from "../../lib/abort.ts";
import { causeChain } from "../../lib/errors.ts";
import { toStored } from "../../lib/json.ts";
import { summarizeError } from "../../lib/stored-error.ts";
import { userLog } from "../../lib/user-log.ts";
import type { Run } from "./engine.ts";
import { closeExecution, closeSteps, type ExecutionEnd, interruptExecution } from "./interrupt.ts";
import { parseParams } from "./params.ts";
import { HANDED_OVER } from "./rules.ts";
import { Stopped } from "./run-control.ts";
import type { StoredStep } from "./step-rows.ts";
import { StepRunner } from "./step-runner.ts";

/** The result, if `run` returned one. Whatever else became of it is noted in `runner`. */
async function callRun({ job, execution, log }: Run, runner: StepRunner): Promise<unknown> {
  try {
    const params = await parseParams(job, execution.input);
    const result = await job.run({ params, step: runner.steps, log: userLog((...line) => log.write(...line)) });
    return toStored(result, `The result of job "${job.name}"`);
  } catch (error) {
    // After a stop, whatever `run` makes of it (a wrapper, a missing value) is the stop's doing.
    if (!runner.stopped && !causeChain(error).some((link) => link instanceof Stopped)) runner.fail(error);
    return undefined;
  } finally {
    await runner.close();
  }
}

function endOf({ failure, stopped, startedAny }: StepRunner): ExecutionEnd {
  if (failure)
    return { status: "FAILED", message: summarizeError(failure.stored), error: JSON.stringify(failure.stored) };
  if (stopped) return { status: "STOPPED", message: "Stopped on request." };
  return { status: "COMPLETED", exitCode: startedAny ? "COMPLETED" : "NOOP", message: "" };
}

/** Steps that stopped for a hand-over are still open if another step failed, or an operator's stop came too. */
function closeOpenSteps(store: Store, { execution }: Run, held: Query): Query[] {
  const { sql, s } = store;
  return [
    sql`select from ${s}.batch_job_execution where job_execution_id = ${execution.id} for update`,
    closeSteps(store, sql`job_execution_id = ${execution.id} and ${held}`, "STOPPED", ""),
  ];
}

/** A step that failed in the ordinary way may still leave an effect that happened, or may have, unrecorded. */
function markEffectInDoubt({ sql, s }: Store, { execution }: Run): Query {
  return sql`
    update ${s}.tidemark_execution set wait_reason = 'effect-interrupted'
    where job_execution_id = ${execution.id} and (
      exists (select from ${s}.tidemark_send where job_instance_id = ${execution.instanceId} and not done)
      or exists (
        select from ${s}.batch_step_execution join ${s}.tidemark_step using (step_execution_id)
        where job_execution_id = ${execution.id} and status = 'FAILED' and not repeatable
          and error ->> 'code' in ('TIMEOUT', 'NOT_JSON', 'CONTEXT_TOO_LARGE')))`;
}

function storeResult({ sql, s }: Store, { execution }: Run, result: unknown): Query {
  return sql`
    insert into ${s}.tidemark_instance (job_instance_id, result)
    select job_instance_id, ${JSON.stringify(result)}::text::json from ${s}.batch_job_execution
    where job_execution_id = ${execution.id} and status = 'COMPLETED'
    on conflict (job_instance_id) do update set result = excluded.result`;
}

/** The status is in the WHERE, so a stop that arrives meanwhile cannot leave STOPPING on a finished job. */
async function recordEnd(run: Run, end: ExecutionEnd, result: unknown): Promise<void> {
  const { engine, execution, control, log } = run;
  const { database, member } = engine;
  const { sql, s } = database;
  const completed = end.status === "COMPLETED";
  const held = sql`exists (
    select from ${s}.tidemark_execution where job_execution_id = ${execution.id} and owned and node_id = ${member.id})`;
  await throughOutage(control.signal, () =>
    batchAsMember(database, { nodeId: member.id }, [
      ...(control.stopCause ? closeOpenSteps(database, run, held) : []),
      closeExecution(database, execution.id, end, sql`status in ('STARTED', 'STOPPING') and ${held}`),
      ...(completed ? [] : [markEffectInDoubt(database, run)]),
      ...(completed && result !== undefined ? [storeResult(database, run, result)] : []),
      ...log.drain(database),
      notify(database, "ended"),
    ]),
  );
}

/** Runs an execution that this node has started, and records its end. Rejects if it stops being this node's. */
export async function runExecution(run: Run, history: StoredStep[]): Promise<void> {
  const { engine, job, execution, control, log } = run;
  const runner = new StepRunner(run, history);
  const callOff =
    job.timeoutMs === undefined
      ? undefined
      : engine.watchdog(execution.id, job.timeoutMs, `The job did not end within its timeoutMs of ${job.timeoutMs}.`);
  log.write("info", history.length > 0 ? "Execution started, going on from an earlier one" : "Execution started");
  const result = await untilAborted(control.signal, callRun(run, runner)).finally(callOff);
  const end = endOf(runner);

  if (end.status === "STOPPED" && control.stopCause === "handover") {
    log.write("info", "Execution handed over");
    await log.flush();
    const holder = engine.member.id;
    return throughOutage(control.signal, () =>
      asMember(engine.database, { nodeId: holder }, (store) =>
        interruptExecution(store, execution.id, { cause: "handover", holder, message: HANDED_OVER }),
      ),
    );
  }
  log.write(end.status === "FAILED" ? "error" : "info", `Execution ${end.status}. ${end.message}`.trim());
  await recordEnd(run, end, result);
}
