import { PRESENCE_LOCK } from "../../db/fence.ts";
import type { Query, Store } from "../../db/store.ts";
import { TidemarkError } from "../../lib/errors.ts";
import type { ExecutionFacts, Refusal } from "./rules.ts";

export interface StoredExecution extends ExecutionFacts {
  jobName: string;
  startedBy: string;
  /** The node that holds it, or that it is reserved for. */
  holder: string | null;
}

/** Whether a takeover or a hand-over queued this execution. */
export function isAutomatic({ startedBy }: { startedBy: string }): boolean {
  return startedBy === "takeover" || startedBy === "handover";
}

export function unknownExecution(id: number): TidemarkError {
  return new TidemarkError("not-found", "UNKNOWN_EXECUTION", `There is no execution ${id}. List them to find its id.`);
}

export function throwIfRefused(refusal: Refusal | undefined): void {
  if (refusal) throw new TidemarkError("refused", refusal.code, refusal.message);
}

/** `copyWindow window=A`, for the row `x` of tidemark_execution. */
export function instanceName({ sql, s }: Store): Query {
  return sql`concat_ws(' ', x.job_name, (
    select string_agg(parameter_name || '=' || parameter_value, ' ' order by parameter_name)
    from ${s}.batch_job_execution_params where job_execution_id = x.job_execution_id and identifying = 'Y'))`;
}

/** One execution by its id, or an instance's newest. Take any lock first, in a statement of its own. */
export async function findExecution(
  store: Store,
  which: { id: number } | { instanceId: number },
): Promise<StoredExecution | undefined> {
  const { sql, s } = store;
  const [row] = await sql<{ facts: StoredExecution }[]>`
    select json_build_object(
      'id', e.job_execution_id, 'instanceId', e.job_instance_id, 'status', e.status,
      'jobName', x.job_name, 'jobVersion', x.job_version, 'startedBy', x.started_by, 'queued', x.queued,
      'restartable', x.policy -> 'restartable', 'waitReason', x.wait_reason,
      'holder', case when x.owned or x.queued then x.node_id end,
      'instanceName', ${instanceName(store)},
      'latest', (
        select json_build_object('id', job_execution_id, 'status', status) from ${s}.batch_job_execution
        where job_instance_id = e.job_instance_id order by job_execution_id desc limit 1),
      -- The lock tells of a killed node even where no other node is left to declare it dead.
      'ownerAlive', case when x.owned then exists (
        select from ${s}.tidemark_node n, ${s}.tidemark_lock_holders(${s}.tidemark_lock_key(n.id, ${PRESENCE_LOCK}))
        where n.id = x.node_id and n.ended_at is null) else false end,
      'unsettledStep', (
        select json_build_object('name', step_name, 'status', status) from ${s}.batch_step_execution
        where job_execution_id = e.job_execution_id and status in ('STARTING', 'STARTED', 'STOPPING', 'UNKNOWN') limit 1)
    ) as facts
    from ${s}.batch_job_execution e join ${s}.tidemark_execution x using (job_execution_id)
    where ${"id" in which ? sql`e.job_execution_id = ${which.id}` : sql`e.job_instance_id = ${which.instanceId}`}
    order by e.job_execution_id desc limit 1`;
  return row?.facts;
}

/** Locks the instance and then the execution, which is the order everywhere, and reads it afresh. */
export async function lockExecution(store: Store, id: number): Promise<StoredExecution> {
  const { sql, s } = store;
  await sql.batch([
    sql`
      select from ${s}.batch_job_instance
      where job_instance_id = (select job_instance_id from ${s}.batch_job_execution where job_execution_id = ${id})
      for no key update`,
    sql`select from ${s}.batch_job_execution where job_execution_id = ${id} for no key update`,
    sql`select from ${s}.tidemark_execution where job_execution_id = ${id} for no key update`,
  ]);
  const found = await findExecution(store, { id });
  if (!found) throw unknownExecution(id);
  return found;
}
