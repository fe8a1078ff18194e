// A long history, written straight into the tables. Half of it belongs to one job and the rest is spread over 49,
// so that filters meet both a common value and a rare one.
import type { Sql } from "postgres";

export interface HistorySize {
  executions: number;
  fires: number;
}

export const JOBS = 50;
export const TRIGGERS = 200;
const DAYS = 90;

/** Of every 100 executions, two fail and are restarted by the next one. A few are left stopped or failed. */
export function executionRows(count: number): string {
  return `(
    select n, instance, at, at + (1 + n % 50) * interval '1 second' as ended, n <> instance as is_restart,
      'job-' || case when instance % 2 = 0 then 0 else 1 + abs(hashint4(instance)) % ${JOBS - 1} end as job,
      'node-' || n * 200::bigint / ${count} as node,
      case when n % 100 in (10, 61) or n % 5000 = 3 then 'FAILED' when n % 1000 = 7 then 'STOPPED' else 'COMPLETED' end as status
    from generate_series(1, ${count}) n, lateral (
      select case when n % 100 in (11, 62) then n - 1 else n end as instance,
        (now() at time zone 'utc') - interval '1 minute' - (${count} - n) * interval '${DAYS} days' / ${count} as at) x
  ) e`;
}

function inserts({ executions, fires }: HistorySize): string[] {
  const rows = executionRows(executions);
  const committed = "case when is_restart then 40 when status = 'COMPLETED' then 100 else 60 end";
  return [
    `insert into tidemark_fire (trigger_group, trigger_name, job_group, job_name, cause, outcome, scheduled_at, fired_at,
        lag_ms, node_id, job_execution_id, missed_count, missed_reason)
      select 'DEFAULT', 'trigger-' || t, 'JOB', 'job-' || t % ${JOBS}, 'schedule', outcome, at, at, n % 20, 'node-0',
        case when n % 5 = 0 then 1 + n::bigint * ${executions - 1} / ${fires} end,
        case when outcome = 'missed' then 1 end, case when outcome = 'missed' then 'skip' end
      from generate_series(1, ${fires}) n, lateral (
        select case when n % 2 = 0 then 0 else 1 + n % ${TRIGGERS - 1} end as t,
          case n % 401 when 0 then 'failed' when 1 then 'missed' when 2 then 'refused' else 'succeeded' end as outcome,
          date_trunc('milliseconds', now() - (${fires} - n) * interval '${DAYS} days' / ${fires}) as at) x`,
    `insert into batch_job_instance select n, 0, job, md5(n::text) from ${rows} where not is_restart`,
    `insert into batch_job_execution select n, 2, instance, at, at, ended, status, status, '', ended from ${rows}`,
    `insert into batch_job_execution_params
      select n, name, 'java.lang.String', value, 'Y'
      from ${rows}, lateral (values ('window', 'w' || instance), ('region', 'r' || instance % 7)) p (name, value)`,
    `insert into tidemark_execution
        (job_execution_id, job_name, job_version, policy, input, effect_scope, started_by, node_id, queued)
      select n, job, '1', '{"restartable": true, "recovery": "automatic"}', '{}', '',
        case when is_restart then 'ada' else 'trigger:DEFAULT/trigger-' || substr(job, 5) end, node, false from ${rows}`,
    `insert into batch_step_execution
      select n, 6, 'load', n, at, at, ended, status, ${committed} / 20, ${committed}, 0, ${committed}, 0, 0, 0, 0, status, '', ended
      from ${rows}`,
    `insert into batch_step_execution_context
      select n, '{"kind":"chunk","reader":"table","checkpoint":[60],"position":"id 60"}' from ${rows}`,
    `insert into tidemark_step (step_execution_id, kind, node_id, policy, resumed_at, total, samples)
      select n, 'chunk', node, '{"size": 20}', case when is_restart then 60 else 0 end, 100, '[[900, 60, 3]]' from ${rows}`,
    `insert into tidemark_log (job_execution_id, at, level, message) select n, at, 'info', 'Loaded' from ${rows} where n % 4 = 0`,
    `insert into tidemark_audit (at, actor, action, target, outcome)
      select at, 'user-' || n % 13, case when n % 3 = 0 then 'job.launch' else 'execution.restart' end, 'execution:' || n,
        case when n % 1000 = 0 then 'refused' else 'done' end from ${rows} where n % 10 = 0`,
  ];
}

/** Fills an empty, migrated schema `public`. Indexes are built afterwards, and foreign keys are not checked. */
export async function seedHistory(sql: Sql, size: HistorySize): Promise<void> {
  const indexes = await sql<{ name: string; definition: string }[]>`
    select indexname as name, indexdef as definition from pg_indexes
    where schemaname = 'public' and indexname not in (select conname from pg_constraint)`;
  const inTwoLanes = async (statements: string[]): Promise<void> => {
    const lane = async (): Promise<void> => {
      for (let next = statements.shift(); next !== undefined; next = statements.shift()) {
        await sql.unsafe(
          `set local session_replication_role = replica; set local maintenance_work_mem = '256MB'; ${next}`,
        );
      }
    };
    await Promise.all([lane(), lane()]);
  };
  await inTwoLanes(indexes.map(({ name }) => `drop index ${name}`));
  await inTwoLanes(inserts(size));
  await inTwoLanes(indexes.map(({ definition }) => definition));
  for (const table of ["job_instance", "job_execution", "step_execution"]) {
    await sql`select setval(${`batch_${table}_seq`}, ${size.executions})`;
  }
  await sql`vacuum analyze`;
}
