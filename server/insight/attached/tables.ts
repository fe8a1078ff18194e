// A Java system's tables, in the shape of Tidemark's own.
import { getTableConfig, type PgTable } from "drizzle-orm/pg-core";
import type { Fragment, Sql } from "postgres";
import * as own from "../../../db/schema/batch.ts";
import { node } from "../../../db/schema/cluster.ts";
import * as quartz from "../../../db/schema/quartz.ts";
import { fire, triggerDetail } from "../../../db/schema/scheduler.ts";
import * as spring from "../../../db/schema/spring-batch.ts";
import { fireCountsIn, type Source } from "../source.ts";
import { type Layout, type TableSet, tableIn } from "./probe.ts";

type Tables = Source["tables"];

/** A subquery with all of the table's columns. Those that are not `given` are null, and without `from` it has no rows. */
function shapedLike(sql: Sql, table: PgTable, given: Record<string, Fragment> = {}, from?: Fragment): Fragment {
  const columns = getTableConfig(table).columns.map(
    (column) =>
      sql`${given[column.name] ?? sql`null::${sql.unsafe(column.getSQLType())}`} as ${sql.identifier(column.name)}`,
  );
  return sql`(select ${sql`,`.join(columns)} ${from ? sql`from ${from}` : sql`where false`})`;
}

function emptyTables(sql: Sql): Tables {
  const empty = (table: PgTable): Fragment => shapedLike(sql, table);
  return {
    instances: empty(spring.jobInstance),
    executions: empty(spring.jobExecution),
    params: empty(spring.jobExecutionParams),
    steps: empty(spring.stepExecution),
    stepContexts: empty(spring.stepExecutionContext),
    jobContexts: empty(spring.jobExecutionContext),
    jobExecutions: empty(own.executionDetail),
    instanceDetails: empty(own.instanceDetail),
    executionDetails: empty(own.executionDetail),
    secrets: sql`(select null::bigint as job_execution_id, null::json as value where false)`,
    stepDetails: empty(own.stepDetail),
    skips: empty(own.skip),
    sends: empty(own.send),
    logs: empty(own.log),
    nodes: empty(node),
    triggers: empty(quartz.triggers),
    triggerDetails: empty(triggerDetail),
    fireCounts: empty(quartz.simpleTriggers),
    targets: empty(quartz.jobDetails),
    firedTriggers: empty(quartz.firedTriggers),
    fires: empty(fire),
    calendars: empty(quartz.calendars),
    pausedGroups: empty(quartz.pausedTriggerGroups),
    checkIns: empty(quartz.schedulerState),
    locks: empty(quartz.locks),
  };
}

function batchTables(sql: Sql, set: NonNullable<Layout["batch"]>): Partial<Tables> {
  const table = (name: string): Fragment => tableIn({ sql }, set, name);
  // A date has no zone here either. JSON gives it in ISO form, whatever the server's DateStyle.
  const version4Params = sql`(
    select job_execution_id, key_name as parameter_name, identifying,
      case type_cd when 'DATE' then 'java.util.Date' else 'java.lang.' || initcap(type_cd) end as parameter_type,
      case type_cd when 'DATE' then to_json(date_val) #>> '{}' when 'LONG' then long_val::text
        when 'DOUBLE' then double_val::text else string_val end as parameter_value
    from ${table("job_execution_params")})`;
  const counters = ["commit", "read", "filter", "write", "read_skip", "write_skip", "process_skip", "rollback"]
    .map((name) => sql.identifier(`${name}_count`))
    .map((counter) => sql`coalesce(${counter}, 0) as ${counter}`);
  return {
    instances: table("job_instance"),
    executions: table("job_execution"),
    params: set.version === 4 ? version4Params : table("job_execution_params"),
    steps: sql`(
      select step_execution_id, job_execution_id, step_name, status, exit_code, exit_message, start_time, end_time,
        last_updated, ${sql`,`.join(counters)}
      from ${table("step_execution")})`,
    stepContexts: table("step_execution_context"),
    jobContexts: table("job_execution_context"),
    jobExecutions: sql`(
      select job_name, job_execution_id from ${table("job_execution")} join ${table("job_instance")} using (job_instance_id))`,
  };
}

function quartzTables(sql: Sql, set: TableSet, scheduler: string): Partial<Tables> {
  const rows = (name: string): Fragment =>
    sql`(select * from ${tableIn({ sql }, set, name)} where sched_name = ${scheduler})`;
  // What Quartz calls a job is a task here, under the name that Quartz prints for its key.
  const taskName = sql`case job_group when 'DEFAULT' then job_name else job_group || '.' || job_name end`;
  const task = sql`'TASK'::text as job_group, ${taskName} as job_name`;
  const child = (name: string): Fragment => sql`(
    select to_json(c) from ${rows(name)} c where (c.trigger_name, c.trigger_group) = (t.trigger_name, t.trigger_group))`;
  const details = {
    trigger_group: sql`trigger_group`,
    trigger_name: sql`trigger_name`,
    job_name: taskName,
    origin: sql`'attached'::text`,
    definition: sql`json_build_object('type', trigger_type, 'description', description, 'misfireCode', misfire_instr,
      'exclusive', (select is_nonconcurrent from ${rows("job_details")} j where (j.job_name, j.job_group) = (t.job_name, t.job_group)),
      'parts', case trigger_type when 'CRON' then ${child("cron_triggers")} when 'SIMPLE' then ${child("simple_triggers")}
        else ${child("simprop_triggers")} end)`,
  };
  const checkIns = {
    id: sql`instance_name`,
    role: sql`'worker'::text`,
    beat_at: sql`to_timestamp(last_checkin_time / 1000.0)`,
    beat_interval_ms: sql`checkin_interval`,
    draining: sql`false`,
  };
  return {
    triggers: sql`(
      select trigger_group, trigger_name, ${task}, description, next_fire_time, prev_fire_time, priority, trigger_state,
        start_time, end_time, calendar_name, job_data
      from ${rows("triggers")} t)`,
    triggerDetails: shapedLike(sql, triggerDetail, details, sql`${rows("triggers")} t`),
    fireCounts: fireCountsIn(sql, rows),
    targets: sql`(select ${task}, job_data from ${rows("job_details")} j)`,
    firedTriggers: sql`(
      select entry_id, trigger_group, trigger_name, ${task}, instance_name, fired_time, sched_time, state, is_nonconcurrent
      from ${rows("fired_triggers")} f)`,
    calendars: rows("calendars"),
    pausedGroups: rows("paused_trigger_grps"),
    checkIns: rows("scheduler_state"),
    locks: rows("locks"),
    nodes: shapedLike(sql, node, checkIns, sql`${rows("scheduler_state")} c`),
  };
}

export function javaTables(sql: Sql, { batch, quartz: set }: Layout): Tables {
  const [scheduler] = set?.schedulers ?? [];
  return {
    ...emptyTables(sql),
    ...(batch && batchTables(sql, batch)),
    ...(set && scheduler !== undefined && quartzTables(sql, set, scheduler)),
  };
}
