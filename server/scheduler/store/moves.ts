// What a claim writes to the triggers that it has locked.

import type { TriggerState } from "../../../db/schema/quartz.ts";
import type { TriggerKey } from "../../../db/schema/scheduler-names.ts";
import type { Query, Store } from "../../../db/store.ts";
import type { StoredError } from "../../../lib/stored-error.ts";
import { isTriggerK, records } from "./sql.ts";

/** What is left out stays as it is. */
export interface Move {
  tid: string;
  state: TriggerState;
  next?: number | undefined;
  previous?: number | undefined;
  start?: number | undefined;
  /** The row that counts its fires, in one of two tables. */
  simpleTid?: string | undefined;
  simpropTid?: string | undefined;
  timesTriggered?: number | undefined;
  repeatCount?: number | undefined;
}

export function moveTriggers(store: Store, moves: readonly Move[]): Query {
  const { sql, s } = store;
  return sql`
    with moves as materialized (
      select * from json_to_recordset(${records(store, moves)}) as move(tid tid, state text, next bigint, previous bigint,
        start bigint, "simpleTid" tid, "simpropTid" tid, "timesTriggered" bigint, "repeatCount" bigint)
    ), simple as (
      update ${s}.qrtz_simple_triggers c
      set times_triggered = "timesTriggered", repeat_count = coalesce("repeatCount", repeat_count)
      from moves where "simpleTid" is not null and c.ctid = "simpleTid"
    ), simprop as (
      update ${s}.qrtz_simprop_triggers c set int_prop_2 = least("timesTriggered", 2147483647)
      from moves where "simpropTid" is not null and c.ctid = "simpropTid"
    )
    update ${s}.qrtz_triggers t set trigger_state = state, next_fire_time = coalesce(next, next_fire_time),
      prev_fire_time = coalesce(previous, prev_fire_time), start_time = coalesce(start, start_time)
    from moves where t.ctid = tid`;
}

export function deleteOneShots(store: Store, rows: readonly (TriggerKey & { tid: string })[]): Query {
  const { sql, s } = store;
  return sql`
    with gone as (
      delete from ${s}.qrtz_triggers where ctid = any(${rows.map(({ tid }) => tid)}::text[]::tid[])
      returning trigger_group as "group", trigger_name as name
    )
    delete from ${s}.qrtz_simple_triggers
    where ctid = any(array(select (select ctid from ${s}.qrtz_simple_triggers where ${isTriggerK(store)}) from gone k))`;
}

export function noteOnTrigger(
  { sql, s }: Store,
  key: TriggerKey,
  note: { executionId: number } | { error: StoredError },
): Query {
  const change =
    "error" in note
      ? sql`error = ${JSON.stringify(note.error)}::text::jsonb`
      : sql`job_instance_id = (select job_instance_id from ${s}.batch_job_execution where job_execution_id = ${note.executionId})`;
  return sql`update ${s}.tidemark_trigger set ${change} where trigger_group = ${key.group} and trigger_name = ${key.name}`;
}
