// Between a trigger's rows and its position.

import type { TriggerState } from "../../../db/schema/quartz.ts";
import type { Overlap, TriggerOrigin } from "../../../db/schema/scheduler.ts";
import { SCHEDULER_NAME, type TargetKind, type TriggerKey } from "../../../db/schema/scheduler-names.ts";
import type { Query, Store } from "../../../db/store.ts";
import { TidemarkError } from "../../../lib/errors.ts";
import type { Calendar } from "../time/calendar.ts";
import { type MisfirePolicy, misfirePolicy } from "../time/misfire.ts";
import { CLOCK_UNITS, type Schedule, UNITS } from "../time/schedule.ts";
import type { Position } from "../time/timeline.ts";
import { HOUR, MINUTE, SECOND } from "../time/zone.ts";
import { isTriggerK, records } from "./sql.ts";
import { instanceRuns } from "./states.ts";

/** "None" in `next_fire_time` and `prev_fire_time`. In `end_time` it is 0. */
export const NO_TIME = -1;

/** A locked row of `qrtz_triggers`. `tid` names it until this transaction changes it. */
export interface TriggerRow extends TriggerKey {
  tid: string;
  kind: TargetKind;
  jobName: string;
  state: TriggerState;
  type: string;
  next: number;
  previous: number;
  start: number;
  end: number;
  priority: number;
  calendarName: string | null;
  misfireCode: number;
  jobData: Buffer | null;
}

export function triggerColumns({ sql }: Store): Query {
  return sql`
    ctid::text as tid, trigger_group as "group", trigger_name as name, job_group as kind, job_name as "jobName",
    trigger_state as state, trigger_type as type, coalesce(next_fire_time, -1)::float8 as next,
    coalesce(prev_fire_time, -1)::float8 as previous, start_time::float8 as start, coalesce(end_time, 0)::float8 as "end",
    coalesce(priority, 5) as priority, calendar_name as "calendarName", coalesce(misfire_instr, 0) as "misfireCode",
    job_data as "jobData"`;
}

/** What the other tables hold for a trigger. Every column is null where its row is missing. */
export interface TriggerParts {
  /** The row of the kind's own table. */
  childTid: string | null;
  text1: string | null;
  text2: string | null;
  text3: string | null;
  step: number | null;
  repeatCount: number | null;
  timesTriggered: number | null;
  origin: TriggerOrigin | null;
  zone: string | null;
  overlap: Overlap | null;
  maxLatenessMs: number | null;
  freedTime: number | null;
  instanceRuns: boolean | null;
}

/** In the order of `rows`. Call it once they are locked: the statement that locked them may have an older snapshot. */
export function readParts(store: Store, rows: readonly TriggerRow[]): PromiseLike<TriggerParts[]> {
  const { sql, s } = store;
  const keys = rows.map(({ group, name, type }, place) => ({ group, name, type, place }));
  return sql<TriggerParts[]>`
    select child.*, detail.*
    from json_to_recordset(${records(store, keys)}) as k("group" text, name text, type text, place integer)
    left join lateral (
      select ctid::text as "childTid", null as text1, null as text2, null as text3, repeat_interval::float8 as step,
        repeat_count::float8 as "repeatCount", times_triggered::float8 as "timesTriggered"
      from ${s}.qrtz_simple_triggers where k.type = 'SIMPLE' and ${isTriggerK(store)}
      union all
      select ctid::text, cron_expression, time_zone_id, null, null, null, 0
      from ${s}.qrtz_cron_triggers where k.type = 'CRON' and ${isTriggerK(store)}
      union all
      select ctid::text, str_prop_1, str_prop_2, str_prop_3, int_prop_1, long_prop_1, int_prop_2
      from ${s}.qrtz_simprop_triggers where k.type in ('CAL_INT', 'DAILY_I') and ${isTriggerK(store)}
      limit 1) child on true
    left join lateral (
      select origin, zone, overlap, max_lateness_ms::float8 as "maxLatenessMs", freed_time::float8 as "freedTime",
        ${instanceRuns(store)} as "instanceRuns"
      from ${s}.tidemark_trigger d where trigger_group = k."group" and trigger_name = k.name
      limit 1) detail on true
    order by k.place`;
}

/** The stored calendars that these triggers name. One that cannot be read is left out. */
export async function readCalendars(
  { sql, s }: Store,
  names: readonly (string | null)[],
): Promise<Map<string, Calendar>> {
  const calendars = new Map<string, Calendar>();
  const wanted = [...new Set(names)].filter((name) => name !== null);
  if (wanted.length === 0) return calendars;
  const rows = await sql<{ name: string; calendar: Buffer }[]>`
    select calendar_name as name, calendar from ${s}.qrtz_calendars
    where sched_name = ${SCHEDULER_NAME} and calendar_name = any(${wanted}::text[])`;
  for (const { name, calendar } of rows) {
    try {
      calendars.set(name, JSON.parse(calendar.toString()));
    } catch {
      // Each trigger that uses it reports it.
    }
  }
  return calendars;
}

function damaged(problem: string): never {
  throw new TidemarkError(
    "failed",
    "TRIGGER_DAMAGED",
    `The trigger cannot be read: ${problem}. Reset it to store it anew.`,
  );
}

function windowText(...times: number[]): string {
  return times
    .flatMap((ms) => [Math.floor(ms / HOUR), Math.floor((ms % HOUR) / MINUTE), (ms % MINUTE) / SECOND])
    .join(",");
}

function decodeSchedule(row: TriggerRow, parts: TriggerParts): Schedule {
  const { childTid, text1, text2, text3 } = parts;
  if (childTid === null) damaged(`the row for its type ${row.type} is missing`);
  const { start } = row;
  const end = row.end > 0 ? row.end : null;
  const [every, repeatCount] = [parts.step ?? 0, parts.repeatCount ?? 0];
  if (row.type === "CRON") return { kind: "cron", start, end, expression: text1 ?? "", zone: text2 ?? "UTC" };
  if (every < 1 && (row.type !== "SIMPLE" || repeatCount !== 0)) damaged(`its interval is ${every}`);
  if (row.type === "SIMPLE") return { kind: "simple", start, end, intervalMs: every, repeatCount };
  const unitIn = <Unit extends string>(units: readonly Unit[]): Unit =>
    units.find((unit) => unit === text1?.toLowerCase()) ?? damaged(`its unit is ${text1}`);
  if (row.type === "CAL_INT") return { kind: "interval", start, end, every, unit: unitIn(UNITS), zone: text2 ?? "UTC" };
  if (!/^\d+(,\d+){5}$/.test(text3 ?? "") || !/^[1-7](,[1-7])*$/.test(text2 ?? ""))
    damaged("its window or days are not numbers");
  const numbers = (text: string | null): number[] => (text ?? "").split(",").map(Number);
  const [fromMs = 0, toMs = 0] = [0, 3].map(
    (at) =>
      numbers(text3)
        .slice(at, at + 3)
        .reduce((sum, part) => sum * 60 + part) * SECOND,
  );
  const zone = parts.zone ?? "UTC";
  return {
    kind: "daily",
    start,
    end,
    every,
    unit: unitIn(CLOCK_UNITS),
    fromMs,
    toMs,
    weekdays: numbers(text2),
    repeatCount,
    zone,
  };
}

/** Throws if the rows do not make a trigger. */
export function decodeTrigger(
  row: TriggerRow,
  parts: TriggerParts,
  calendars: ReadonlyMap<string, Calendar>,
): { position: Position; policy: MisfirePolicy } {
  const schedule = decodeSchedule(row, parts);
  const { calendarName, misfireCode } = row;
  const calendar =
    calendarName === null
      ? []
      : (calendars.get(calendarName) ?? damaged(`calendar "${calendarName}" is missing or damaged`));
  const policy =
    misfirePolicy(misfireCode, schedule.kind) ?? damaged(`${misfireCode} is not a misfire instruction of its type`);
  const next = row.next === NO_TIME ? undefined : row.next;
  return {
    position: { schedule, calendar, zone: parts.zone ?? "UTC", next, timesTriggered: parts.timesTriggered ?? 0 },
    policy,
  };
}

/** The trigger's type, and the columns of that type's own table. */
export function encodeSchedule({ schedule, timesTriggered }: Position): { type: string } & Partial<TriggerParts> {
  if (schedule.kind === "cron") return { type: "CRON", text1: schedule.expression, text2: schedule.zone };
  if (schedule.kind === "simple") {
    return { type: "SIMPLE", step: schedule.intervalMs, repeatCount: schedule.repeatCount, timesTriggered };
  }
  const steps = { text1: schedule.unit.toUpperCase(), step: schedule.every, timesTriggered };
  if (schedule.kind === "interval") return { type: "CAL_INT", ...steps, text2: schedule.zone, repeatCount: 0 };
  const { weekdays, fromMs, toMs, repeatCount } = schedule;
  return { type: "DAILY_I", ...steps, text2: weekdays.join(","), text3: windowText(fromMs, toMs), repeatCount };
}
