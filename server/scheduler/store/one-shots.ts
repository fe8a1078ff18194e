// Delayed events, retries and manual fires. These statements can run in a caller's transaction, through a driver that
// is not ours, so each is plain text with a single text parameter.

import { channelOf } from "../../../db/notifications.ts";
import { SCHEDULER_NAME, type TargetKind, type TriggerKey } from "../../../db/schema/scheduler-names.ts";
import type { Query, Store } from "../../../db/store.ts";
import type { Payload } from "./payload.ts";

export interface OneShot extends TriggerKey {
  kind: TargetKind;
  jobName: string;
  description?: string | undefined;
  /** Epoch milliseconds, or else `afterMs` by the database's clock. */
  at?: number | undefined;
  afterMs?: number | undefined;
  priority: number;
  payload: Payload;
}

/** `before`, the parameter, then `after`. */
export interface PortableStatement {
  before: string;
  parameter: string;
  after: string;
}

function quoted(identifier: string): string {
  return `"${identifier.replaceAll('"', '""')}"`;
}

/** Nodes poll more often than this, so a later trigger needs no notification. NOTIFY makes commits queue. */
const NOTIFY_WITHIN_MS = 2000;

/** Stores one-shot triggers, replacing any of the same key. They never misfire. Keys must be distinct. */
export function storeOneShots(schema: string, shots: readonly OneShot[]): PortableStatement {
  const s = quoted(schema);
  const rows = shots.map((shot) => ({ ...shot, payload: JSON.stringify(shot.payload).replace(/^{}$/, "") }));
  const after = `::text::json) as shot("group" text, name text, kind text, "jobName" text, description text,
        at bigint, "afterMs" bigint, priority integer, payload text),
        (select floor(extract(epoch from statement_timestamp()) * 1000)::bigint as now) clock
    ), targets as (
      insert into ${s}.qrtz_job_details
        (sched_name, job_name, job_group, job_class_name, is_durable, is_nonconcurrent, is_update_data, requests_recovery)
      select '${SCHEDULER_NAME}', "jobName", kind, 'tidemark', true, false, false, false
      from (select distinct "jobName", kind from shots) target
      where not exists (select from ${s}.qrtz_job_details
        where sched_name = '${SCHEDULER_NAME}' and job_name = "jobName" and job_group = kind)
      on conflict do nothing
    ), stored as (
      insert into ${s}.qrtz_triggers (sched_name, trigger_name, trigger_group, job_name, job_group, description,
        next_fire_time, prev_fire_time, priority, trigger_state, trigger_type, start_time, end_time, misfire_instr, job_data)
      select '${SCHEDULER_NAME}', name, "group", "jobName", kind, description,
        due, -1, priority, 'WAITING', 'SIMPLE', due, 0, -1, convert_to(payload, 'UTF8')
      from shots
      on conflict (sched_name, trigger_name, trigger_group) do update set next_fire_time = excluded.next_fire_time,
        start_time = excluded.start_time, priority = excluded.priority, trigger_state = 'WAITING', job_data = excluded.job_data
      returning sched_name, trigger_name, trigger_group
    ), children as (
      insert into ${s}.qrtz_simple_triggers
        (sched_name, trigger_name, trigger_group, repeat_count, repeat_interval, times_triggered)
      select sched_name, trigger_name, trigger_group, 0, 0, 0 from stored
      on conflict do nothing
    )
    select pg_notify('${channelOf(schema)}', 'triggers')::text
    where exists (select from shots where due < now + ${NOTIFY_WITHIN_MS})`;
  const before = 'with shots as (select *, coalesce(at, now + "afterMs") as due from json_to_recordset(';
  return { before, parameter: JSON.stringify(rows), after };
}

/** Gives one row if the trigger was there. It is locked before its child row, in the order that a claim takes them. */
export function removeOneShot(schema: string, key: TriggerKey): PortableStatement {
  const s = quoted(schema);
  const isFound = `(sched_name, trigger_name, trigger_group) = (select * from found)`;
  const after = `::text::json) as k("group" text, name text)
    ), found as (
      select sched_name, trigger_name, trigger_group from ${s}.qrtz_triggers
      where sched_name = '${SCHEDULER_NAME}' and trigger_name = (select name from k) and trigger_group = (select "group" from k)
      for update
    ), child as (delete from ${s}.qrtz_simple_triggers where ${isFound})
    delete from ${s}.qrtz_triggers where ${isFound} returning trigger_name`;
  return { before: "with k as (select * from json_to_record(", parameter: JSON.stringify(key), after };
}

export function textOf({ before, after }: PortableStatement): string {
  return `${before}$1${after}`;
}

export function runPortable({ sql }: Store, statement: PortableStatement): Query {
  return sql.unsafe(textOf(statement), [statement.parameter], { prepare: true });
}
