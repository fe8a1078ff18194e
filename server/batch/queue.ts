import { notify } from "../../db/notifications.ts";
import type { JobPolicy } from "../../db/schema/batch.ts";
import type { Query, Store } from "../../db/store.ts";
import type { JsonObject } from "../../lib/json.ts";
import type { JobParameter } from "./identity.ts";

export interface Launched {
  executionId: number;
  instanceId: number;
  status: "STARTING";
}

/** What an execution takes from its launch, and a restart from the execution before. */
export interface ExecutionSeed {
  instanceId: number;
  jobName: string;
  jobVersion: string;
  policy: JobPolicy;
  input: JsonObject;
  effectScope: string;
  /** As they are shown: secrets masked, and long values cut. */
  parameters: JobParameter[];
}

export interface Origin {
  startedBy: string;
  /** A node that alone may claim it. */
  reservedFor?: string | undefined;
  resumes?: number;
}

function insertParameters({ sql, s }: Store, executionId: Query, seed: ExecutionSeed): Query {
  return sql`
    insert into ${s}.batch_job_execution_params
      (job_execution_id, parameter_name, parameter_type, parameter_value, identifying)
    select ${executionId}, name, type, value, case when identifying then 'Y' else 'N' end
    from json_to_recordset(${JSON.stringify(seed.parameters)}::text::json)
      as p(name text, type text, value text, identifying boolean)`;
}

export async function queueExecution(store: Store, seed: ExecutionSeed, origin: Origin): Promise<Launched> {
  const { sql, s } = store;
  const [[row]] = await sql.batch([
    sql<[{ id: string }]>`
      with execution as (
        insert into ${s}.batch_job_execution
          (job_execution_id, version, job_instance_id, create_time, status, exit_code, exit_message, last_updated)
        select nextval(format('%I.batch_job_execution_seq', ${store.schema}::text)), 0, ${seed.instanceId},
          at, 'STARTING', 'UNKNOWN', '', at
        from timezone('utc', clock_timestamp()) at
        returning job_execution_id as id
      ), parameters as (
        ${insertParameters(store, sql`(select id from execution)`, seed)}
      ), context as (
        insert into ${s}.batch_job_execution_context (job_execution_id, short_context) select id, '{}' from execution
      ), settled_sends as (
        -- Sends that were cut off are no longer in doubt: whoever starts this execution wants them repeated.
        delete from ${s}.tidemark_send where job_instance_id = ${seed.instanceId} and not done
      )
      insert into ${s}.tidemark_execution
        (job_execution_id, job_name, job_version, policy, input, effect_scope, started_by, node_id, resumes)
      select id, ${seed.jobName}, ${seed.jobVersion}, ${JSON.stringify(seed.policy)}::text::jsonb,
        ${JSON.stringify(seed.input)}::text::json, ${seed.effectScope}, ${origin.startedBy},
        ${origin.reservedFor ?? null}, ${origin.resumes ?? 0}
      from execution
      returning job_execution_id as id`,
    notify(store, "work"),
  ]);
  return { executionId: Number(row.id), instanceId: seed.instanceId, status: "STARTING" };
}

/** Queues a successor with everything that the given execution was launched with. */
export async function queueRestart(store: Store, executionId: number, origin: Origin): Promise<Launched> {
  const { sql, s } = store;
  const [seed] = await sql<[ExecutionSeed]>`
    select e.job_instance_id::float8 as "instanceId", x.job_name as "jobName", x.job_version as "jobVersion",
      x.policy, x.input, x.effect_scope as "effectScope",
      (select coalesce(json_agg(json_build_object(
          'name', parameter_name, 'type', parameter_type, 'value', parameter_value, 'identifying', identifying = 'Y')), '[]')
        from ${s}.batch_job_execution_params where job_execution_id = ${executionId}) as parameters
    from ${s}.batch_job_execution e join ${s}.tidemark_execution x using (job_execution_id)
    where job_execution_id = ${executionId}`;
  return queueExecution(store, seed, origin);
}

/** Reserves a queued execution for a node. False if another node has it. */
export async function reserveExecution({ sql, s }: Store, id: number, nodeId: string): Promise<boolean> {
  const { count } = await sql`
    update ${s}.tidemark_execution set node_id = ${nodeId} where job_execution_id = ${id} and queued and node_id is null`;
  return count > 0;
}

/** For an execution that has not begun, and the same identity. */
export async function replaceParameters(store: Store, id: number, seed: ExecutionSeed): Promise<void> {
  const { sql, s } = store;
  await sql.batch([
    sql`update ${s}.tidemark_execution set input = ${JSON.stringify(seed.input)}::text::json where job_execution_id = ${id}`,
    sql`delete from ${s}.batch_job_execution_params where job_execution_id = ${id}`,
    insertParameters(store, sql`${id}::bigint`, seed),
  ]);
}

export async function releaseReservation({ sql, s }: Store, id: number, nodeId: string): Promise<void> {
  await sql`update ${s}.tidemark_execution set node_id = null where job_execution_id = ${id} and queued and node_id = ${nodeId}`;
}
