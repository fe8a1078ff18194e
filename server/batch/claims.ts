// The statements by which a node finds work, takes it, and learns what has become of the work that it holds.

import { batchAsMember } from "../../db/fence.ts";
import type { Query } from "../../db/store.ts";
import type { ClaimedExecution, Engine } from "./engine.ts";
import { instanceName } from "./execution-facts.ts";
import type { AnyJob } from "./job.ts";
import { PARTITION_SUFFIX } from "./partition-names.ts";
import { inInstance, type StoredStep, selectSteps, toStoredSteps } from "./step-rows.ts";

export interface Appetite {
  jobs: readonly AnyJob[];
  /** Free slots. */
  executions: number;
  partitions: number;
  /** `tidemark run` takes only the execution that is reserved for it, and that one's partitions. */
  onlyReserved: boolean;
}

/** An execution or a partition that the database says is this node's. */
export interface Holding {
  executionId: number;
  partitionId: number | null;
  stopping: boolean;
}

/** How long a new partition is left to the nodes that have less than their share. */
const FAIR_SHARE_MS = 1000;

function definitions({ sql }: Engine["database"], jobs: readonly AnyJob[]): Query {
  const rows = jobs.map(({ name, version, concurrency, partitioned }) => ({
    name,
    version,
    concurrency,
    partitioned: partitioned.map((step) => step.name),
  }));
  return sql`json_to_recordset(${JSON.stringify(rows)}::text::json)
    as job(name text, version text, concurrency int, partitioned text[])`;
}

/**
 * Takes the oldest queued executions. Claims for a job with `concurrency` queue on an advisory lock, and count its
 * running executions in the next statement; a job whose lock was not taken is left for the next look.
 */
function claimExecutions({ database, member }: Engine, { jobs, executions, onlyReserved }: Appetite): Query[] {
  const { sql, s, schema } = database;
  const limited = jobs.filter(({ concurrency }) => concurrency !== undefined).map(({ name }) => name);
  const lock = sql`
    select set_config('tidemark.locked_jobs', coalesce(array_agg(name), '{}')::text, true) from (
      select name, pg_advisory_xact_lock(hashtextextended(${`tidemark job ${schema} `} || name, 0))
      from unnest(${limited.sort()}::text[]) name
      where exists (select from ${s}.tidemark_execution where queued and job_name = name)
    ) locked`;
  const claim = sql`
    update ${s}.tidemark_execution set queued = false, owned = true, node_id = ${member.id}
    where job_execution_id = any(array(
      select waiting.id from ${definitions(database, jobs)}, lateral (
        select job_execution_id as id from ${s}.tidemark_execution
        where queued and job_name = job.name and job_version = job.version
          and (node_id = ${member.id} or (node_id is null and not ${onlyReserved}))
        order by job_execution_id
        limit case
          when job.concurrency is null then ${executions}
          when job.name = any(nullif(current_setting('tidemark.locked_jobs', true), '')::text[]) then greatest(0,
            job.concurrency - (select count(*) from ${s}.tidemark_execution where owned and job_name = job.name))
          else 0 end
        for update skip locked
      ) waiting
      order by 1 limit ${executions}))`;
  return limited.length > 0 ? [lock, claim] : [claim];
}

/** Takes one waiting partition. While they are new, a node takes no more than its share of a step's partitions. */
function claimPartition({ database, member }: Engine, { jobs, onlyReserved }: Appetite): Query {
  const { sql, s } = database;
  return sql`
    with oldest as (
      select step.step_execution_id as id, step.create_time, detail.parent_id, x.job_name, x.job_version, x.node_id as manager
      from ${s}.batch_step_execution step
      join ${s}.tidemark_step detail using (step_execution_id)
      join ${s}.tidemark_execution x using (job_execution_id)
      where step.status = 'STARTING' and (x.node_id = ${member.id} or not ${onlyReserved}) and exists (
        select from ${definitions(database, jobs)}
        where job.name = x.job_name and job.version = x.job_version
          and regexp_replace(step.step_name, ${PARTITION_SUFFIX.source}, '') = any(job.partitioned))
      order by step.step_execution_id limit 1 for no key update of step skip locked
    ), official as (
      update ${s}.batch_step_execution set status = 'STARTED', version = version + 1, start_time = at, last_updated = at
      from oldest, timezone('utc', clock_timestamp()) at
      where step_execution_id = oldest.id and case
        when oldest.create_time < at - ${FAIR_SHARE_MS} * interval '1 ms' then true
        else (
          select count(*) filter (where node_id = ${member.id}) * (
              select count(*) from ${s}.tidemark_node
              where settled_at is null and ended_at is null and not draining
                and (role = 'worker' or id = oldest.manager) and defines -> 'jobs' ->> job_name = job_version
            ) < count(*)
          from ${s}.tidemark_step where parent_id = oldest.parent_id and phase_since is not null) end
      returning step_execution_id as id
    )
    update ${s}.tidemark_step set node_id = ${member.id}, phase_since = now()
    from official where step_execution_id = id returning id`;
}

/**
 * Claims what there is room for, and lists all that this node holds. A claim whose answer was lost shows up in the
 * next list, so nothing depends on an answer arriving.
 */
export async function claimWork(
  engine: Engine,
  appetite: Appetite,
): Promise<{ holdings: Holding[]; tookPartition: boolean }> {
  const { database, member } = engine;
  const { sql, s } = database;
  const wantsPartition = appetite.partitions > 0 && appetite.jobs.some(({ partitioned }) => partitioned.length > 0);
  const results = await batchAsMember(database, { nodeId: member.id }, [
    ...(appetite.executions > 0 ? claimExecutions(engine, appetite) : []),
    ...(wantsPartition ? [claimPartition(engine, appetite)] : []),
    sql`
      select job_execution_id::float8 as "executionId", null::float8 as "partitionId", status = 'STOPPING' as stopping
      from ${s}.tidemark_execution join ${s}.batch_job_execution using (job_execution_id)
      where owned and node_id = ${member.id}
      union all
      select job_execution_id, step_execution_id, 'STOPPING' in (step.status, e.status)
      from ${s}.batch_step_execution step
      join ${s}.tidemark_step using (step_execution_id)
      join ${s}.batch_job_execution e using (job_execution_id)
      where step.status in ('STARTED', 'STOPPING') and node_id = ${member.id} and parent_id is not null`,
  ]);
  return { holdings: results.at(-1) as Holding[], tookPartition: wantsPartition && results.at(-2)?.length === 1 };
}

export interface OpenedWork {
  jobName: string;
  execution: ClaimedExecution;
  /** For an execution, the newest row of each of the instance's steps. For a partition, its own row. */
  steps: StoredStep[];
}

/** Marks a claimed execution STARTED, and reads what running it needs. Undefined if it is no longer this node's. */
export async function openWork(
  { database, member }: Engine,
  { executionId, partitionId }: Holding,
): Promise<OpenedWork | undefined> {
  const { sql, s } = database;
  const held = sql`owned and node_id = ${member.id}`;
  const start = sql`
    update ${s}.batch_job_execution set
      status = case status when 'STARTING' then 'STARTED' else status end, version = version + 1,
      start_time = at, last_updated = at
    from timezone('utc', clock_timestamp()) at
    where job_execution_id = ${executionId} and start_time is null and status in ('STARTING', 'STOPPING')
      and exists (select from ${s}.tidemark_execution where job_execution_id = ${executionId} and ${held})`;
  const instance = sql`(select job_instance_id from ${s}.batch_job_execution where job_execution_id = ${executionId})`;
  const results = await batchAsMember(database, { nodeId: member.id }, [
    ...(partitionId === null ? [start] : []),
    sql`
      select job_name, job_instance_id::float8, input, effect_scope, ${instanceName(database)} as name
      from ${s}.batch_job_execution e join ${s}.tidemark_execution x using (job_execution_id)
      where job_execution_id = ${executionId} and ${partitionId === null ? held : sql`true`}`,
    selectSteps(
      database,
      partitionId === null
        ? sql`${inInstance(database, instance)} and step_name !~ ${PARTITION_SUFFIX.source}`
        : sql`step.step_execution_id = ${partitionId} and status in ('STARTED', 'STOPPING')`,
    ),
  ]);
  const [row] = results.at(-2) ?? [];
  const steps = toStoredSteps(results.at(-1));
  if (!row || (partitionId !== null && steps.length === 0)) return undefined;
  const { job_instance_id: instanceId, name, input, effect_scope: effectScope } = row;
  return {
    jobName: row.job_name,
    execution: { id: executionId, instanceId, instanceName: name, input, effectScope },
    steps,
  };
}
