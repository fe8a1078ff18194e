import type { Fragment } from "postgres";
import type { TriggerOrigin } from "../../db/schema/scheduler.ts";
import { ALL_GROUPS, type TargetKind } from "../../db/schema/scheduler-names.ts";
import type { StoredError } from "../../lib/stored-error.ts";
import { describeSchedule } from "../scheduler/describe.ts";
import type { Calendar } from "../scheduler/time/calendar.ts";
import type { Schedule } from "../scheduler/time/schedule.ts";
import type { Position } from "../scheduler/time/timeline.ts";
import { scheduleOf } from "../scheduler/timing-options.ts";
import type { TriggerDefinition } from "../scheduler/trigger-options.ts";
import { lastSuccessOfJob, lastSuccessOfTrigger } from "./last-success.ts";
import { isoText, notFound, type Source } from "./source.ts";
import type { TriggerKey } from "./views/common.ts";
import type { Fire, TriggerState, TriggerSummary } from "./views/scheduler.ts";

/** A trigger that has a schedule. Delayed events, retries and manual fires have none, and are not listed. */
export interface TriggerRow extends TriggerKey {
  state: TriggerState;
  jobGroup: TargetKind;
  jobName: string;
  origin: TriggerOrigin | "attached";
  definition: TriggerDefinition;
  /** Set if Tidemark cannot tell when it fires after its stored next time. */
  opaque?: { words: string; zone: string | undefined } | undefined;
  priority: number | null;
  startTime: number;
  endTime: number | null;
  timesTriggered: number;
  repeatCount: number | null;
  nextFireAt: string | null;
  previousFireAt: string | null;
  calendarName: string | null;
  pausedAt: string | null;
  pausedBy: string | null;
  pauseReason: string | null;
  groupPaused: boolean;
  allPaused: boolean;
  error: StoredError | null;
  retiredAt: string | null;
  /** When it was last changed or resumed. */
  activeSince: string;
  now: string;
}

/** With what it takes to say whether it is well. */
export interface TriggerFacts extends TriggerRow {
  /** What it waits for: its own execution, a running fire of its own or of its exclusive task, or a retry. */
  runningExecutionId: number | null;
  runningFire: { entryId: string; nodeId: string; state: string; firedTime: number } | null;
  retryPending: boolean;
  lastSuccessAt: string | null;
  /** The message of its latest fire's error. */
  lastError: string | null;
  /** Newest first. */
  fires: TriggerSummary["fires"];
}

/** `where` and `order` see the Quartz row as `q` and its detail as `d`. */
interface TriggerQuery {
  where: Fragment;
  limit: number;
  order?: Fragment;
}

/** Quartz stores -1 or null for no time. */
export function quartzTime({ sql }: Source, epochMs: Fragment): Fragment {
  return sql`case when ${epochMs} >= 0 then to_timestamp(${epochMs} / 1000.0) end`;
}

export function epochNow({ sql }: Source): Fragment {
  return sql`(extract(epoch from now()) * 1000)::bigint`;
}

function selectTriggers(source: Source, { where, limit, order }: TriggerQuery): Fragment {
  const { sql, tables: t } = source;
  return sql`
    select q.trigger_group as "group", q.trigger_name as name, q.trigger_state as state, q.job_group, q.job_name,
      d.origin, d.definition, q.priority, q.start_time, nullif(q.end_time, 0) as end_time, q.calendar_name, d.job_instance_id,
      coalesce(c.times_triggered, 0) as times_triggered, c.repeat_count,
      ${quartzTime(source, sql`q.next_fire_time`)} as next_fire_at, ${quartzTime(source, sql`q.prev_fire_time`)} as previous_fire_at,
      d.paused_at, d.paused_by, d.pause_reason, d.error, d.retired_at, greatest(d.changed_at, d.resumed_at) as active_since,
      exists (select from ${t.pausedGroups} g where g.trigger_group = q.trigger_group) as group_paused,
      exists (select from ${t.pausedGroups} g where g.trigger_group = ${ALL_GROUPS}) as all_paused, now()
    from ${t.triggerDetails} d join ${t.triggers} q using (trigger_group, trigger_name)
      left join lateral (
        select times_triggered, repeat_count from ${t.fireCounts} c
        where (c.trigger_group, c.trigger_name) = (q.trigger_group, q.trigger_name) limit 1) c on true
    where ${where} order by ${order ?? sql`d.trigger_group, d.trigger_name`} limit ${limit}`;
}

export async function loadTriggers(source: Source, query: TriggerQuery): Promise<TriggerRow[]> {
  return (await source.read<TriggerRow>`${selectTriggers(source, query)}`).map(source.describeTrigger);
}

/** An expression for the key of the trigger that a fired row `f` holds. A backfill's is in its entry id, after a space. */
function heldByFire({ sql, attached }: Source): Fragment {
  const filedUnder = sql`f.trigger_group || '/' || f.trigger_name`;
  return attached ? filedUnder : sql`coalesce(substring(f.entry_id from ' (.+)'), ${filedUnder})`;
}

export async function loadTriggerFacts(
  source: Source,
  query: TriggerQuery,
  fireCount: number,
): Promise<TriggerFacts[]> {
  const { sql, tables: t } = source;
  const rows = await source.read<TriggerFacts>`
    select t.*,
      (select job_execution_id from ${t.executions} e
        where e.job_instance_id = t.job_instance_id and e.status in ('STARTING', 'STARTED', 'STOPPING') limit 1) as running_execution_id,
      case when t.state in ('ACQUIRED', 'BLOCKED', 'PAUSED_BLOCKED') then (
        select json_build_object('entryId', entry_id, 'nodeId', instance_name, 'state', f.state, 'firedTime', fired_time)
        from ${t.firedTriggers} f
        where ${heldByFire(source)} = t."group" || '/' || t.name or (f.is_nonconcurrent and f.job_name = t.job_name)
        limit 1) end as running_fire,
      t.state = 'BLOCKED' and t.origin <> 'attached' and exists (
        select from ${t.triggers} r where r.trigger_group = 'RETRY' and r.description = t."group" || '/' || t.name) as retry_pending,
      case when t.job_group = 'JOB' then ${lastSuccessOfJob(source, sql`t.job_name`)} at time zone 'utc'
        else ${lastSuccessOfTrigger(source, sql`t."group"`, sql`t.name`)} end as last_success_at,
      (select f.error ->> 'message' from ${t.fires} f where (f.trigger_group, f.trigger_name) = (t."group", t.name)
        order by f.scheduled_at desc, f.id desc limit 1) as last_error,
      to_json(array(
        select json_build_object('id', f.id, 'scheduledAt', ${isoText(source, sql`f.scheduled_at`)}, 'outcome', f.outcome,
          'execution', ${launchedExecution(source)})
        from ${t.fires} f where (f.trigger_group, f.trigger_name) = (t."group", t.name)
        order by f.scheduled_at desc, f.id desc limit ${fireCount})) as fires
    from (${selectTriggers(source, query)}) t order by t."group", t.name`;
  return rows.map((row) => ({ ...row, ...source.describeTrigger(row) }));
}

/** An expression for the `execution` of a fire `f`. */
export function launchedExecution({ sql, tables: t }: Source): Fragment {
  return sql`case when f.job_execution_id is not null then json_build_object('id', f.job_execution_id,
    'status', (select e.status from ${t.executions} e where e.job_execution_id = f.job_execution_id)) end`;
}

export async function findTrigger(
  source: Source,
  { group, name }: TriggerKey,
  fireCount: number,
): Promise<TriggerFacts> {
  const where = source.sql`d.trigger_group = ${group} and d.trigger_name = ${name}`;
  const [facts] = await loadTriggerFacts(source, { where, limit: 1 }, fireCount);
  if (!facts) throw notFound("trigger", `${group}/${name}`);
  return facts;
}

export function triggerMatches({ sql }: Source, part: string): Fragment {
  return sql`strpos(lower(d.trigger_group || '/' || d.trigger_name || ' ' || d.job_name), lower(${part})) > 0`;
}

export function targetOf({ jobGroup, jobName }: Pick<TriggerRow, "jobGroup" | "jobName">): Fire["target"] {
  return { kind: jobGroup === "JOB" ? "job" : "task", name: jobName };
}

export function scheduleView({ definition, opaque }: TriggerRow): TriggerSummary["schedule"] {
  const named = (["cron", "at", "interval", "daily"] as const).find((each) => definition[each] !== undefined);
  const kind = named ?? (definition.everyMs === undefined ? "other" : "every");
  const { words, zone = null } = opaque ?? { words: describeSchedule(definition), zone: definition.zone };
  return { kind, words, expression: definition.cron ?? null, zone };
}

type Calendars = ReadonlyMap<string, Calendar | undefined>;

/** Quartz skips a time that the clocks skip, and steps from each fire of a calendar interval to the next. */
function asQuartzWould(schedule: Schedule, next: number | undefined): Schedule {
  if (schedule.kind === "cron") return { ...schedule, daylightSaving: "quartz" };
  return schedule.kind === "interval" ? { ...schedule, start: next ?? schedule.start } : schedule;
}

/** A misfire or a backfill changes a trigger's bounds, so the stored ones win over the definition's. */
export function positionOf(row: TriggerRow, calendars: Calendars): Position {
  const next = row.nextFireAt === null ? undefined : Date.parse(row.nextFireAt);
  const calendar = calendars.has(row.calendarName ?? "") ? calendars.get(row.calendarName ?? "") : [];
  if (row.opaque || !calendar) {
    const once = { kind: "simple", start: next ?? 0, end: null, intervalMs: 0, repeatCount: 0 } as const;
    return { schedule: once, calendar: [], zone: "UTC", next, timesTriggered: 0 };
  }
  const stored = { ...scheduleOf(row.definition, row.startTime), start: row.startTime, end: row.endTime };
  const schedule = row.origin === "attached" ? asQuartzWould(stored, next) : stored;
  return {
    schedule: schedule.kind === "simple" ? { ...schedule, repeatCount: row.repeatCount ?? 0 } : schedule,
    calendar,
    zone: row.definition.zone,
    next,
    timesTriggered: row.timesTriggered,
  };
}

export async function loadCalendars(source: Source): Promise<Calendars> {
  const rows = await source.read<{ name: string; calendar: Buffer }>`
    select calendar_name as name, calendar from ${source.tables.calendars} c order by 1`;
  return new Map(rows.map(({ name, calendar }) => [name, source.decodeCalendar(calendar)]));
}
