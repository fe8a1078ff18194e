import { recordAudit, SYSTEM_ACTOR } from "../../db/audit.ts";
import { notify } from "../../db/notifications.ts";
import type { JobPolicy, StepPolicy, WaitReason } from "../../db/schema/batch.ts";
import type { BatchStatus } from "../../db/schema/spring-batch.ts";
import type { Query, Store } from "../../db/store.ts";
import type { StoredError } from "../../lib/stored-error.ts";
import { queueRestart } from "./queue.ts";
import { MAX_RESUMES, reasonToWait } from "./rules.ts";
import { insertSteps, selectSteps, toStoredSteps } from "./step-rows.ts";

interface Interruption {
  /** After a `takeover` or a `handover`, work that is safe to repeat resumes by itself. */
  cause: "takeover" | "handover" | "timeout" | "recover" | "crash";
  /** Nothing happens unless this node still holds the work. An operator's `recover` names none. */
  holder?: string;
  message: string;
}

const WHY_WAITING: Record<WaitReason, string> = {
  "effect-interrupted":
    "An outside effect that is not idempotent was under way. Check whether it happened, then restart this execution.",
  "no-progress": `It was resumed ${MAX_RESUMES} times without committing anything. Find what ends its node, then restart it.`,
  "not-restartable": "Its job is not restartable.",
};

/** Ends the open transactions of the running steps that meet the condition: they may hold locks that we need. */
export function endStepSessions({ sql, s }: Store, condition: Query): Query {
  return sql`
    select ${s}.tidemark_end_sessions(${s}.tidemark_lock_key(node_id, step_execution_id))
    from ${s}.batch_step_execution join ${s}.tidemark_step using (step_execution_id)
    where ${condition} and status in ('STARTED', 'STOPPING')`;
}

function errorOf(message: string, code: string = "INTERRUPTED"): string {
  return JSON.stringify({ name: "TidemarkError", code, message } satisfies StoredError);
}

/** Ends the running steps that meet the condition, keeping their counters and checkpoints. */
export function closeSteps({ sql, s }: Store, condition: Query, status: BatchStatus, message: string): Query {
  return sql`
    with open as (
      select step_execution_id as id, commit_count > 0 as committed, last_updated as committed_at
      from ${s}.batch_step_execution where ${condition} and status in ('STARTING', 'STARTED', 'STOPPING')
      order by 1 for no key update
    ), official as (
      update ${s}.batch_step_execution set
        status = ${status}, exit_code = ${status}, exit_message = ${message}, version = version + 1,
        end_time = at, last_updated = at
      from open, timezone('utc', clock_timestamp()) at where step_execution_id = id
    )
    update ${s}.tidemark_step set
      phase = case when ${status === "FAILED"} then phase end, phase_since = null,
      last_commit_at = case when committed then committed_at at time zone 'utc' end,
      error = ${status === "FAILED" ? errorOf(message) : null}::text::jsonb
    from open where step_execution_id = id`;
}

export interface ExecutionEnd {
  status: BatchStatus;
  exitCode?: string;
  message: string;
  /** A StoredError as JSON. */
  error?: string | undefined;
  waitReason?: WaitReason | undefined;
}

/** Ends an execution and releases it from its node, if `condition` holds. Returns a row if it did. */
export function closeExecution(store: Store, id: number, end: ExecutionEnd, condition: Query = store.sql`true`): Query {
  const { sql, s } = store;
  return sql`
    with official as (
      update ${s}.batch_job_execution set
        status = ${end.status}, exit_code = ${end.exitCode ?? end.status}, exit_message = ${end.message},
        version = version + 1, end_time = at, last_updated = at
      from timezone('utc', clock_timestamp()) at
      where job_execution_id = ${id} and ${condition}
      returning job_execution_id as id
    )
    update ${s}.tidemark_execution set
      owned = false, queued = false, wait_reason = ${end.waitReason ?? null}, error = ${end.error ?? null}::text::jsonb
    from official where job_execution_id = id
    returning id`;
}

interface Held {
  status: BatchStatus;
  instance_id: string;
  holder: string | null;
  policy: JobPolicy;
  resumes: number;
}

/** FOR UPDATE also waits for any step row that is being inserted, so that later statements see every step. */
async function lockHeld({ sql, s }: Store, executionId: number): Promise<Held | undefined> {
  const [held] = await sql<Held[]>`
    select status, job_instance_id as instance_id, case when owned then node_id end as holder, policy, resumes
    from ${s}.batch_job_execution e join ${s}.tidemark_execution x using (job_execution_id)
    where job_execution_id = ${executionId} for update of e, x`;
  return held;
}

/**
 * Whether the steps that meet the condition may be resumed. Their rows are locked first, which waits for a commit or
 * the record of a send that is under way. A `rerun` step commits on every attempt, so its commits are no progress.
 */
async function judge(
  store: Store,
  held: Held,
  condition: Query,
  { cause }: Interruption,
  resumesBefore: number,
): Promise<{ waitReason: WaitReason | undefined; resumes: number }> {
  const { sql, s } = store;
  await sql`select from ${s}.batch_step_execution where ${condition} order by step_execution_id for no key update`;
  const [steps] = await sql<[{ progressed: boolean | null; in_doubt: boolean | null }]>`
    select bool_or(commit_count > 0 and not rerun) as progressed,
      bool_or(status not in ('COMPLETED', 'ABANDONED') and (not repeatable or exists (
        select from ${s}.tidemark_send send
        where job_instance_id = ${held.instance_id} and send.step_name = step.step_name and not done))) as in_doubt
    from ${s}.batch_step_execution step join ${s}.tidemark_step using (step_execution_id) where ${condition}`;
  const resumes = (steps.progressed ? 0 : resumesBefore) + (cause === "takeover" ? 1 : 0);
  const facts = { restartable: held.policy.restartable, effectInDoubt: steps.in_doubt === true, resumes };
  return { waitReason: reasonToWait(facts), resumes };
}

/** Ends an execution and its running steps, wherever they run, and queues its successor if it may resume. */
export async function interruptExecution(store: Store, id: number, interruption: Interruption): Promise<void> {
  const { sql, s } = store;
  const { cause, holder } = interruption;
  const ofExecution = sql`job_execution_id = ${id}`;
  const held = await lockHeld(store, id);
  if (!held || (holder !== undefined && held.holder !== holder)) return;
  const entry = {
    actor: SYSTEM_ACTOR,
    action: `execution.${cause}`,
    target: `execution:${id}`,
    stateBefore: held.status,
  } as const;
  if (cause === "takeover" && held.policy.recovery === "manual") {
    await sql`update ${s}.tidemark_execution set owned = false where ${ofExecution}`;
    const reason = `${interruption.message} Its job's recovery is manual, so it waits for an operator to recover it.`;
    return recordAudit(store, { ...entry, reason, stateAfter: held.status });
  }

  await endStepSessions(store, ofExecution);
  const automatic = cause === "takeover" || cause === "handover";
  const stopAsked = automatic && held.status === "STOPPING";
  const verdict = await judge(store, held, ofExecution, interruption, held.resumes);
  // Whoever recovers an execution has been told to check its effects. Whoever launches it after a timeout has not.
  const inDoubt = cause !== "recover" && verdict.waitReason === "effect-interrupted";
  const waitReason = automatic || inDoubt ? verdict.waitReason : undefined;
  const resuming = automatic && !stopAsked && !waitReason;
  const status = stopAsked || (resuming && cause === "handover") ? "STOPPED" : "FAILED";
  const outlook = resuming ? "It goes on in the next execution." : waitReason && WHY_WAITING[waitReason];
  const message = [interruption.message, outlook].filter(Boolean).join(" ");
  const error = status === "FAILED" ? errorOf(message, cause === "timeout" ? "TIMEOUT" : undefined) : undefined;
  await sql.batch([
    closeSteps(store, ofExecution, status, interruption.message),
    closeExecution(store, id, { status, message, error, waitReason }),
    notify(store, "ended"),
    notify(store, "work"),
  ]);
  const next = resuming ? await queueRestart(store, id, { startedBy: cause, resumes: verdict.resumes }) : undefined;
  if (cause !== "recover")
    await recordAudit(store, { ...entry, reason: message, stateAfter: status, result: next && { ...next } });
}

interface HeldPartition {
  execution_id: number;
  parent_id: number;
  resumes: number;
  rerun: boolean;
  policy: StepPolicy;
}

/** Ends a partition's row and, if it may resume, queues another for any node, within the same execution. */
export async function interruptPartition(
  store: Store,
  id: number,
  interruption: Interruption & { holder: string },
): Promise<void> {
  const { sql, s } = store;
  const { cause, holder } = interruption;
  const isIt = sql`step_execution_id = ${id}`;
  const [partition] = await sql<HeldPartition[]>`
    select job_execution_id::float8 as execution_id, parent_id::float8, resumes, rerun, policy
    from ${s}.batch_step_execution join ${s}.tidemark_step using (step_execution_id) where ${isIt} and node_id = ${holder}`;
  const held = partition && (await lockHeld(store, partition.execution_id));
  if (!partition || !held) return;
  await endStepSessions(store, isIt);
  const { waitReason, resumes } = await judge(store, held, isIt, interruption, partition.resumes);
  const [row] = toStoredSteps(await selectSteps(store, isIt));
  if (row?.status !== "STARTED" && row?.status !== "STOPPING") return;

  const stopAsked = row.status === "STOPPING" || held.status === "STOPPING";
  const automatic = cause === "handover" || (cause === "takeover" && held.policy.recovery === "automatic");
  const resuming = automatic && !stopAsked && !waitReason;
  // A stop must not hide an effect in doubt: a hand-over of the whole execution would then repeat it.
  const status = !waitReason && (stopAsked || cause === "handover") ? "STOPPED" : "FAILED";
  const message = [interruption.message, waitReason && WHY_WAITING[waitReason]].filter(Boolean).join(" ");
  const { execution_id: executionId, parent_id: parentId, rerun, policy } = partition;
  await sql.batch([
    closeSteps(store, isIt, status, message),
    ...(resuming
      ? [insertSteps(store, [row], { executionId, owner: { parentId, resumes }, repeatable: true, rerun, policy })]
      : []),
    notify(store, resuming ? "work" : "ended"),
  ]);
  await recordAudit(store, {
    actor: SYSTEM_ACTOR,
    action: `partition.${cause}`,
    target: `execution:${executionId}`,
    reason: `Step "${row.name}": ${message}`,
    stateBefore: row.status,
    stateAfter: status,
  });
}

/** Interrupts all that a node holds. Returns how many executions and partitions that was. */
export async function interruptNode(store: Store, interruption: Interruption & { holder: string }): Promise<number> {
  const { sql, s } = store;
  const { holder } = interruption;
  // In the order of their executions, so that two takeovers at once cannot deadlock.
  const work = await sql<{ execution_id: number; partition_id: number | null }[]>`
    select job_execution_id::float8 as execution_id, null::float8 as partition_id
    from ${s}.tidemark_execution where owned and node_id = ${holder}
    union all
    select job_execution_id, step_execution_id
    from ${s}.batch_step_execution join ${s}.tidemark_step using (step_execution_id)
    where status in ('STARTED', 'STOPPING') and node_id = ${holder} and parent_id is not null
    order by 1, 2 nulls first`;
  for (const { execution_id, partition_id } of work) {
    if (partition_id === null) await interruptExecution(store, execution_id, interruption);
    else await interruptPartition(store, partition_id, interruption);
  }
  await sql`update ${s}.tidemark_execution set node_id = null where queued and node_id = ${holder}`;
  return work.length;
}
