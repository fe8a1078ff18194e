// The statements by which a node finds work, takes it, and learns what has become of the work that it holds.

import type { Row } from "postgres";
import { batchAsMember } from "../../db/fence.ts";
import type { Query } from "../../db/store.ts";
import type { ClaimedExecution, Engine } from "./engine.ts";
import { instanceName } from "./execution-facts.ts";
import type { AnyJob } from "./job.ts";
import { PARTITION_SUFFIX } from "./partition-names.ts";
import { inInstance, selectSteps } from "./step-rows.ts";

interface Appetite {
  jobs: readonly AnyJob[];
  /** Free slots. */
  executions: number;
  partitions: number;
  /** `tidemark run` takes only the execution that is reserved for it, and that one's partitions. */
  onlyReserved: boolean;
  /** What already runs here, and so needs no `opening`. */
  running: readonly Holding[];
}

/** An execution or a partition that the database says is this node's. */
export interface Holding {
  executionId: number;
  partitionId: number | null;
  stopping: boolean;
}

/** What it takes to run a holding. */
export interface Opening {
  jobName: string;
  execution: ClaimedExecution;
  /** For `toStoredSteps`. An execution gets the newest row of each of the instance's steps, and a partition its own. */
  steps: Row[];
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
 * Takes the oldest queued executions and marks them STARTED. Claims for a job with `concurrency` queue on an advisory
 * lock, and count its running executions in the next statement; a job whose lock was not taken is left for the next look.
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
    with taken as (
      update ${s}.tidemark_execution set queued = false, owned = true, node_id = ${member.id}
      where job_execution_id = any(array(
        select waiting.id from ${definitions(database, jobs)}, lateral (
          select job_execution_id as id
          from ${s}.tidemark_execution x join ${s}.batch_job_execution e using (job_execution_id)
          where queued and job_name = job.name and job_version = job.version
            and (node_id = ${member.id} or (node_id is null and not ${onlyReserved}))
          order by job_execution_id
          limit case
            when job.concurrency is null then ${executions}
            when job.name = any(nullif(current_setting('tidemark.locked_jobs', true), '')::text[]) then greatest(0,
              job.concurrency - (select count(*) from ${s}.tidemark_execution where owned and job_name = job.name))
            else 0 end
          for no key update of e, x skip locked
        ) waiting
        order by 1 limit ${executions}))
      returning job_execution_id as id
    )
    update ${s}.batch_job_execution set status = 'STARTED', version = version + 1, start_time = at, last_updated = at
    from taken, timezone('utc', clock_timestamp()) at where job_execution_id = taken.id`;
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

function selectHoldings({ database, member }: Engine, running: readonly Holding[]): Query {
  const { sql, s } = database;
  const opening = (steps: Query): Query => sql`json_build_object(
    'jobName', x.job_name,
    'execution', json_build_object('id', e.job_execution_id, 'instanceId', e.job_instance_id,
      'instanceName', ${instanceName(database)}, 'input', x.input, 'effectScope', x.effect_scope),
    'steps', (select coalesce(json_agg(found), '[]') from (${selectSteps(database, steps)}) found))`;
  const executions = running.filter(({ partitionId }) => partitionId === null).map(({ executionId }) => executionId);
  const partitions = running.flatMap(({ partitionId }) => partitionId ?? []);
  return sql`
    select job_execution_id::float8 as "executionId", null::float8 as "partitionId", status = 'STOPPING' as stopping,
      case when job_execution_id <> all(${executions}::bigint[]) then ${opening(
        sql`${inInstance(database, sql`e.job_instance_id`)} and step_name !~ ${PARTITION_SUFFIX.source}`,
      )} end as opening
    from ${s}.tidemark_execution x join ${s}.batch_job_execution e using (job_execution_id)
    where owned and node_id = ${member.id}
    union all
    select job_execution_id, step_execution_id, 'STOPPING' in (part.status, e.status),
      case when step_execution_id <> all(${partitions}::bigint[])
        then ${opening(sql`step.step_execution_id = part.step_execution_id`)} end
    from ${s}.batch_step_execution part
    join ${s}.tidemark_step detail using (step_execution_id)
    join ${s}.batch_job_execution e using (job_execution_id)
    join ${s}.tidemark_execution x using (job_execution_id)
    where part.status in ('STARTED', 'STOPPING') and detail.node_id = ${member.id} and parent_id is not null`;
}

interface Claimed {
  holdings: (Holding & { opening: Opening | null })[];
  tookPartition: boolean;
}

/**
 * Claims what there is room for, and lists all that this node holds. A claim whose answer was lost shows up in the
 * next list, so nothing depends on an answer arriving.
 */
export async function claimWork(engine: Engine, appetite: Appetite): Promise<Claimed> {
  const wantsPartition = appetite.partitions > 0 && appetite.jobs.some(({ partitioned }) => partitioned.length > 0);
  const results = await batchAsMember(engine.database, { nodeId: engine.member.id }, [
    ...(appetite.executions > 0 ? claimExecutions(engine, appetite) : []),
    ...(wantsPartition ? [claimPartition(engine, appetite)] : []),
    selectHoldings(engine, appetite.running),
  ]);
  return {
    holdings: results.at(-1) as Claimed["holdings"],
    tookPartition: wantsPartition && results.at(-2)?.length === 1,
  };
}
