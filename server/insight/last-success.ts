import type { Fragment } from "postgres";
import { scanLatestRuns } from "./scans.ts";
import type { Source } from "./source.ts";

/** The search gives up after this many runs, so that a job which always fails costs no more than any other. */
const MAX_RUNS = 1000;

/** An expression for when the job last completed, as the table holds that time. */
export function lastSuccessOfJob({ sql, tables: t }: Source, job: Fragment): Fragment {
  return sql`(
    select ended from (
      select (select e.end_time from ${t.executions} e
        where e.job_execution_id = j.job_execution_id and e.status = 'COMPLETED') as ended
      from ${t.jobExecutions} j where j.job_name = ${job} order by j.job_execution_id desc limit ${MAX_RUNS}
    ) recent where ended is not null limit 1)`;
}

export async function loadLastSuccesses(source: Source, jobs: string[]): Promise<Map<string, string | null>> {
  if (jobs.length === 0) return new Map();
  const { sql } = source;
  const query = source.indexed
    ? sql`select job, ${lastSuccessOfJob(source, sql`job`)} as end_time from unnest(${jobs}::text[]) job`
    : scanLatestRuns(source, jobs, 1, sql`status = 'COMPLETED'`);
  const rows = await source.read<{ job: string; endTime: string | null }>`${query}`;
  return new Map(rows.map(({ job, endTime }) => [job, endTime]));
}

/** An expression for when a trigger's task last succeeded. */
export function lastSuccessOfTrigger({ sql, tables: t }: Source, group: Fragment, name: Fragment): Fragment {
  return sql`(
    select fired_at from (
      select f.fired_at, f.outcome from ${t.fires} f where f.trigger_group = ${group} and f.trigger_name = ${name}
      order by f.scheduled_at desc, f.id desc limit ${MAX_RUNS}
    ) recent where outcome = 'succeeded' limit 1)`;
}
