// All the rows of triggers that have a schedule, written or deleted together. Those that exist must be locked.

import { notify } from "../../../db/notifications.ts";
import type { TriggerOrigin } from "../../../db/schema/scheduler.ts";
import { SCHEDULER_NAME, type TriggerKey } from "../../../db/schema/scheduler-names.ts";
import type { Query, Store } from "../../../db/store.ts";
import { misfireCode } from "../time/misfire.ts";
import type { Position } from "../time/timeline.ts";
import { type TriggerDefinition, targetOf } from "../trigger-options.ts";
import type { Payload } from "./payload.ts";
import { isTriggerK, keyRecords, records } from "./sql.ts";
import { restate } from "./states.ts";
import { encodeSchedule, NO_TIME } from "./stored-trigger.ts";

/** A trigger as it is stored. */
export interface TriggerRecord {
  origin: TriggerOrigin;
  definition: TriggerDefinition;
  payload: Payload;
}

export interface TriggerWrite extends TriggerRecord {
  position: Position;
}

const CHILD_TABLES = ["qrtz_simple_triggers", "qrtz_cron_triggers", "qrtz_simprop_triggers"];

function deleteFrom(store: Store, table: string, keys: readonly TriggerKey[]): Query {
  const { sql, s } = store;
  const from = sql`from ${s}.${sql.identifier(table)}`;
  const isK =
    table === "tidemark_trigger" ? sql`trigger_group = k."group" and trigger_name = k.name` : isTriggerK(store);
  return sql`delete ${from} where ctid = any(array(select (select ctid ${from} where ${isK}) from ${keyRecords(store, keys)}))`;
}

/** Their history stays. */
export function deleteTriggers(store: Store, keys: readonly TriggerKey[]): PromiseLike<unknown> {
  return store.sql.batch(
    [...CHILD_TABLES, "qrtz_triggers", "tidemark_trigger"].map((table) => deleteFrom(store, table, keys)),
  );
}

function rowOf({ origin, definition, payload, position }: TriggerWrite): object {
  const { schedule, next } = position;
  const { kind, name: jobName } = targetOf(definition);
  return {
    ...definition,
    ...encodeSchedule(position),
    origin,
    definition,
    kind,
    jobName,
    next: next ?? NO_TIME,
    start: schedule.start,
    end: schedule.end ?? 0,
    misfireCode: misfireCode(definition.misfire, schedule.kind),
    payload: JSON.stringify(payload),
    paramsInCode: payload.paramsInCode === true,
  };
}

/** Unused columns hold what Quartz puts there. */
function insertRows(store: Store, writes: readonly TriggerWrite[]): Query {
  const { sql, s } = store;
  const key = sql`${SCHEDULER_NAME}, name, "group"`;
  return sql`
    with given as (
      select * from json_to_recordset(${records(store, writes.map(rowOf))}) as given("group" text, name text, origin text,
        definition jsonb, kind text, "jobName" text, description text, next bigint, priority integer, type text, start bigint,
        "end" bigint, calendar text, "misfireCode" smallint, payload text, zone text, overlap text, "maxLatenessMs" bigint,
        "pauseAfterFailures" integer, "paramsInCode" boolean,
        text1 text, text2 text, text3 text, step bigint, "repeatCount" bigint, "timesTriggered" bigint)
    ), targets as (
      insert into ${s}.qrtz_job_details
        (sched_name, job_name, job_group, job_class_name, is_durable, is_nonconcurrent, is_update_data, requests_recovery)
      select distinct ${SCHEDULER_NAME}, "jobName", kind, 'tidemark', true, false, false, false from given on conflict do nothing
    ), triggers as (
      insert into ${s}.qrtz_triggers (sched_name, trigger_name, trigger_group, prev_fire_time, job_name, job_group, description,
        next_fire_time, priority, trigger_state, trigger_type, start_time, end_time, calendar_name, misfire_instr, job_data)
      select ${key}, -1, "jobName", kind, description, next, priority, case next when -1 then 'COMPLETE' else 'WAITING' end,
        type, start, "end", calendar, "misfireCode", convert_to(payload, 'UTF8')
      from given
      on conflict (sched_name, trigger_name, trigger_group) do update set
        (job_name, job_group, description, next_fire_time, priority, trigger_state, trigger_type, start_time, end_time,
          calendar_name, misfire_instr, job_data) =
        (excluded.job_name, excluded.job_group, excluded.description, excluded.next_fire_time, excluded.priority,
          excluded.trigger_state, excluded.trigger_type, excluded.start_time, excluded.end_time, excluded.calendar_name,
          excluded.misfire_instr, excluded.job_data)
    ), simple as (
      insert into ${s}.qrtz_simple_triggers (sched_name, trigger_name, trigger_group, repeat_count, repeat_interval, times_triggered)
      select ${key}, "repeatCount", step, "timesTriggered" from given where type = 'SIMPLE'
    ), cron as (
      insert into ${s}.qrtz_cron_triggers (sched_name, trigger_name, trigger_group, cron_expression, time_zone_id)
      select ${key}, text1, text2 from given where type = 'CRON'
    ), simprop as (
      insert into ${s}.qrtz_simprop_triggers (sched_name, trigger_name, trigger_group, str_prop_1, str_prop_2, str_prop_3,
        int_prop_1, int_prop_2, long_prop_1, long_prop_2, bool_prop_1, bool_prop_2)
      select ${key}, text1, text2, text3, step, "timesTriggered", "repeatCount", 0, type = 'CAL_INT', false
      from given where type in ('CAL_INT', 'DAILY_I')
    )
    insert into ${s}.tidemark_trigger (trigger_group, trigger_name, origin, job_name, definition, zone, overlap,
      max_lateness_ms, pause_after_failures, params_in_code)
    select "group", name, origin, "jobName", definition, zone, overlap, "maxLatenessMs", "pauseAfterFailures", "paramsInCode"
    from given
    on conflict (trigger_group, trigger_name) do update set
      (origin, job_name, definition, zone, overlap, max_lateness_ms, pause_after_failures, params_in_code,
        error, retired_at, changed_at) =
      (excluded.origin, excluded.job_name, excluded.definition, excluded.zone, excluded.overlap, excluded.max_lateness_ms,
        excluded.pause_after_failures, excluded.params_in_code, null, null, now())`;
}

const WRITES_PER_STATEMENT = 1000;

/** Adds or replaces. A pause, the last fire time and a run in progress carry over. */
export async function writeTriggers(store: Store, all: readonly TriggerWrite[]): Promise<void> {
  for (let from = 0; from < all.length; from += WRITES_PER_STATEMENT) {
    const writes = all.slice(from, from + WRITES_PER_STATEMENT);
    const keys = writes.map(({ definition }) => definition);
    const deletes = CHILD_TABLES.map((table) => deleteFrom(store, table, keys));
    await store.sql.batch([...deletes, insertRows(store, writes), notify(store, "triggers")]);
    await restate(store, { keys });
  }
}
