// Which rows have outlived their retention. The preview counts what these rules select, and the purge deletes it.
import type { Fragment } from "postgres";
import type { Store } from "../../db/store.ts";
import type { Retention } from "./config.ts";

/** In the order of deletion: a step's skips go before it, so that no cascade makes a batch large. */
export const KINDS = [
  "logs",
  "skips",
  "sends",
  "steps",
  "executions",
  "results",
  "fires",
  "deadLetters",
  "triggers",
  "audit",
  "nodes",
  "sessions",
  "alerts",
  "incidents",
] as const;
export type Kind = (typeof KINDS)[number];

export interface Rule {
  table: string;
  /** The ages that apply. The shortest counts. */
  ages(retention: Retention): (number | null)[];
  /** A condition on the table's row `t`. */
  due(store: Store, before: Date): Promise<{ where: Fragment }> | { where: Fragment };
  /** An indexed number by which batches advance, so that none passes again over rows that stay. */
  key?: string;
  /** Official tables that refer to `key`. Their foreign keys do not cascade. */
  children?: string[];
  /** A statement that notes what has to be known of the deleted rows, which it finds in `gone`. */
  remember?(store: Store): Fragment;
}

/** A trigger keeps this many fires whatever their age, so that one that fires yearly still has a history. */
const KEPT_FIRES = 10;

/** COMPLETED and ABANDONED are final and only a last execution has them, so no restart can race with a purge. */
export function instanceEnded({ sql, s }: Store, instanceId: Fragment, before: Date): Fragment {
  return sql`exists (
    select from ${s}.batch_job_execution last
    where last.job_instance_id = ${instanceId} and last.status in ('COMPLETED', 'ABANDONED')
      and last.last_updated < timezone('utc', ${before}::timestamptz))`;
}

/** For a row with a `job_execution_id`. The bound keeps the scan away from recent rows. */
function ofEndedInstance(store: Store, before: Date): Fragment {
  const { sql, s } = store;
  return sql`
    t.job_execution_id <= (
      select job_execution_id from ${s}.batch_job_execution where create_time < timezone('utc', ${before}::timestamptz)
      order by create_time desc, job_execution_id desc limit 1)
    and exists (
      select from ${s}.batch_job_execution e
      where e.job_execution_id = t.job_execution_id and ${instanceEnded(store, sql`e.job_instance_id`, before)})`;
}

/**
 * Each job keeps the executions of its newest instance, which give `next` its parameters, and of its last success:
 * all of them, since attempts are numbered by counting. Of any other instance, its row alone refuses a second launch.
 */
async function expiredExecution(store: Store, before: Date): Promise<{ where: Fragment }> {
  const { sql, s } = store;
  const [{ ids }] = await sql<[{ ids: string }]>`
    select array_remove(array(
      select unnest(array[
        max(job_instance_id) filter (where redo_of is null), max(job_instance_id) filter (where status = 'COMPLETED')])
      from ${s}.batch_job_execution join ${s}.tidemark_execution using (job_execution_id)
      left join ${s}.tidemark_instance using (job_instance_id) group by job_name), null)::text as ids`;
  return {
    where: sql`${ofEndedInstance(store, before)} and t.job_instance_id <> all(${ids}::text::bigint[])`,
  };
}

/** For a table whose ids rise with time, which has no index: the rows before the first one that is recent. */
async function olderThan({ sql, s }: Store, table: string, time: string, before: Date): Promise<{ where: Fragment }> {
  const column = sql.identifier(time);
  const from = sql`${s}.${sql.identifier(table)}`;
  const [{ bound }] = await sql<[{ bound: string }]>`
    select coalesce(
      (select id from ${from} where not (${column} < ${before}) order by id limit 1),
      (select max(id) + 1 from ${from}), 0)::text as bound`;
  return { where: sql`t.id < ${bound}::bigint and t.${column} < ${before}` };
}

/** Diagnoses read a trigger's last success, and `pauseAfterFailures` its latest fires. */
async function firesStillRead({ sql, s }: Store): Promise<string> {
  const fires = sql`
    select id from ${s}.tidemark_fire f where f.trigger_group = d.trigger_group and f.trigger_name = d.trigger_name`;
  const [{ ids }] = await sql<[{ ids: string }]>`
    select array(
      select id from ${s}.tidemark_trigger d, lateral (
        (${fires} order by scheduled_at desc, id desc limit greatest(d.pause_after_failures, ${KEPT_FIRES}))
        union (${fires} and outcome = 'succeeded' order by scheduled_at desc, id desc limit 1)) kept
    )::text as ids`;
  return ids;
}

/** A task has no instance, so only its history keeps a backfill from running a slot twice. */
function rememberSlots({ sql, s }: Store): Fragment {
  return sql`
    insert into ${s}.tidemark_purged_slots as known (trigger_group, trigger_name, first_slot, last_slot)
    select trigger_group, trigger_name, min(scheduled_at), max(scheduled_at)
    from gone join ${s}.tidemark_trigger using (trigger_group, trigger_name)
    where job_group = 'TASK' and outcome = 'succeeded' group by 1, 2
    on conflict (trigger_group, trigger_name) do update
      set first_slot = least(known.first_slot, excluded.first_slot), last_slot = greatest(known.last_slot, excluded.last_slot)`;
}

function isDeadLetter({ sql }: Store): Fragment {
  return sql`(t.outcome <> 'succeeded' and t.outcome in ('failed', 'lost') and t.rerun_at is null)`;
}

export const RULES: Record<Kind, Rule> = {
  logs: {
    table: "tidemark_log",
    key: "job_execution_id",
    ages: ({ logsMs, executionsMs }) => [logsMs, executionsMs],
    due: (store, before) => ({ where: ofEndedInstance(store, before) }),
  },
  skips: {
    table: "tidemark_skip",
    key: "step_execution_id",
    ages: ({ skipsMs, executionsMs }) => [skipsMs, executionsMs],
    due: (store, before) => ({
      where: store.sql`t.at < ${before} and t.step_execution_id in (
        select step_execution_id from ${store.s}.batch_step_execution t where ${ofEndedInstance(store, before)})`,
    }),
  },
  sends: {
    table: "tidemark_send",
    key: "job_instance_id",
    ages: ({ executionsMs }) => [executionsMs],
    due: (store, before) => ({ where: instanceEnded(store, store.sql`t.job_instance_id`, before) }),
  },
  steps: {
    table: "batch_step_execution",
    key: "step_execution_id",
    children: ["batch_step_execution_context"],
    ages: ({ executionsMs }) => [executionsMs],
    due: (store, before) => ({ where: ofEndedInstance(store, before) }),
  },
  // In the order of their ids, so the last execution, which shows that an instance has ended, outlasts the others.
  executions: {
    table: "batch_job_execution",
    key: "job_execution_id",
    children: ["batch_job_execution_params", "batch_job_execution_context"],
    ages: ({ executionsMs }) => [executionsMs],
    due: expiredExecution,
  },
  // A redo's row stays, because it is what links it to its original.
  results: {
    table: "tidemark_instance",
    key: "job_instance_id",
    ages: ({ executionsMs }) => [executionsMs],
    async due(store, before) {
      const { sql, s } = store;
      const expired = await expiredExecution(store, before);
      return {
        where: sql`t.redo_of is null and not exists (
          select from (select t.job_instance_id as id) instance, lateral (
            select from ${s}.batch_job_execution t where t.job_instance_id = instance.id and (${expired.where}) is not true) kept)`,
      };
    },
  },
  fires: {
    table: "tidemark_fire",
    key: "id",
    ages: ({ firesMs }) => [firesMs],
    remember: rememberSlots,
    async due(store, before) {
      const old = await olderThan(store, "tidemark_fire", "fired_at", before);
      const kept = await firesStillRead(store);
      return {
        where: store.sql`${old.where} and not ${isDeadLetter(store)} and t.id not in (select unnest(${kept}::text::bigint[]))`,
      };
    },
  },
  deadLetters: {
    table: "tidemark_fire",
    key: "id",
    ages: ({ deadLettersMs }) => [deadLettersMs],
    due: (store, before) => ({ where: store.sql`${isDeadLetter(store)} and t.fired_at < ${before}` }),
  },
  // A finished trigger that a config still declares has to stay, or the next start would store it as new.
  triggers: {
    table: "qrtz_triggers",
    ages: ({ firesMs }) => [firesMs],
    due: ({ sql, s }, before) => ({
      where: sql`t.trigger_state = 'COMPLETE' and (
        select (origin <> 'code' or retired_at is not null)
          and greatest(retired_at, changed_at, to_timestamp(t.prev_fire_time / 1000.0)) < ${before}
        from ${s}.tidemark_trigger d where d.trigger_group = t.trigger_group and d.trigger_name = t.trigger_name)`,
    }),
  },
  audit: {
    table: "tidemark_audit",
    key: "id",
    ages: ({ auditMs }) => [auditMs],
    due: (store, before) => olderThan(store, "tidemark_audit", "at", before),
  },
  nodes: {
    table: "tidemark_node",
    ages: ({ nodesMs }) => [nodesMs],
    due: ({ sql }, before) => ({ where: sql`t.ended_at < ${before} and t.settled_at is not null` }),
  },
  sessions: {
    table: "tidemark_session",
    ages: () => [0],
    due: ({ sql }, before) => ({ where: sql`t.expires_at < ${before}` }),
  },
  alerts: {
    table: "tidemark_alert",
    key: "id",
    ages: ({ alertsMs }) => [alertsMs],
    due: ({ sql }, before) => ({ where: sql`t.created_at < ${before}` }),
  },
  incidents: {
    table: "tidemark_incident",
    ages: ({ alertsMs }) => [alertsMs],
    due: ({ sql }, before) => ({ where: sql`t.closed_at < ${before}` }),
  },
};
