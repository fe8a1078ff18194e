// A live trigger's state follows from two facts: whether it is paused, and whether a run holds it. Whoever changes
// either fact locks the trigger and then, in a new statement, works the state out again, so no change is lost.

import { recordAudit, SYSTEM_ACTOR } from "../../../db/audit.ts";
import type { TriggerState } from "../../../db/schema/quartz.ts";
import { ALL_GROUPS, keyText, SCHEDULER_NAME, type TriggerKey } from "../../../db/schema/scheduler-names.ts";
import type { Query, Store } from "../../../db/store.ts";
import { keyRecords } from "./sql.ts";

/** Whether the job instance that the trigger `d` last launched is still going, in whichever execution. */
export function instanceRuns({ sql, s }: Store): Query {
  return sql`(d.job_instance_id is not null and exists (select from ${s}.batch_job_execution e
    where e.job_instance_id = d.job_instance_id and e.status || '' in ('STARTING', 'STARTED', 'STOPPING')))`;
}

/**
 * Whether a run holds the trigger `t`: its own, the wait for a retry of that, or any run of its exclusive task. A
 * backfill's run is filed under the trigger that it fills, and holds only the backfill, which its entry id names.
 */
function isHeld(store: Store): Query {
  const { sql, s } = store;
  const key = sql`t.trigger_group || '/' || t.trigger_name`;
  return sql`exists (
    select from ${s}.tidemark_trigger d where d.trigger_group = t.trigger_group and d.trigger_name = t.trigger_name
      and case when t.job_group = 'JOB' then d.overlap <> 'allow' and ${instanceRuns(store)} else
        exists (select from ${s}.qrtz_fired_triggers where is_nonconcurrent and job_name = t.job_name)
        or d.overlap <> 'allow' and (
          exists (select from ${s}.qrtz_triggers r where r.trigger_group = 'RETRY' and r.description = ${key})
          or ${key} in (
            select coalesce(nullif(split_part(f.entry_id, ' ', 2), ''), f.trigger_group || '/' || f.trigger_name)
            from ${s}.qrtz_fired_triggers f))
      end offset 0)`;
}

function isPaused({ sql, s }: Store): Query {
  return sql`exists (
    select from ${s}.tidemark_trigger d where d.trigger_group = t.trigger_group and d.trigger_name = t.trigger_name
      and (d.paused_at is not null or exists (select from ${s}.qrtz_paused_trigger_grps g
        where g.sched_name = t.sched_name and g.trigger_group in (t.trigger_group, ${ALL_GROUPS}))) offset 0)`;
}

interface Restated extends TriggerKey {
  state: TriggerState;
}

/** Returns the triggers whose state changed. The rows must be locked. */
export function restateLocked(store: Store, rows: readonly { tid: string }[]): PromiseLike<Restated[]> {
  const { sql, s } = store;
  if (rows.length === 0) return Promise.resolve([]);
  return sql<Restated[]>`
    with due as materialized (
      select t.ctid as tid, t.trigger_state as was,
        (array['WAITING', 'BLOCKED', 'PAUSED', 'PAUSED_BLOCKED'])[1 + ${isHeld(store)}::int + 2 * ${isPaused(store)}::int] as state
      from ${s}.qrtz_triggers t
      where t.ctid = any(${rows.map(({ tid }) => tid)}::text[]::tid[]) and t.trigger_state not in ('COMPLETE', 'ERROR')
    )
    update ${s}.qrtz_triggers t set trigger_state = due.state from due where t.ctid = due.tid and due.state <> due.was
    returning t.trigger_group as "group", t.trigger_name as name, t.trigger_state as state`;
}

/** Triggers with a schedule, which excludes delayed events. The group `ALL_GROUPS` is all of them. */
type Scope = { keys: readonly TriggerKey[] } | { group: string } | { tasks: readonly string[] };

function keysIn(store: Store, scope: Scope): Query {
  const { sql, s } = store;
  if ("keys" in scope) return sql`select * from ${keyRecords(store, scope.keys)}`;
  const all = sql`select trigger_group as "group", trigger_name as name from ${s}.tidemark_trigger`;
  if ("tasks" in scope) return sql`${all} where job_name = any(${scope.tasks}::text[])`;
  return scope.group === ALL_GROUPS ? all : sql`${all} where trigger_group = ${scope.group}`;
}

/** Locks in the order of the keys. A claim passes `skipLocked`, because it holds other triggers and must not wait. */
export function lockTriggers(store: Store, scope: Scope, skipLocked: boolean = false): PromiseLike<{ tid: string }[]> {
  const { sql, s } = store;
  return sql<{ tid: string }[]>`
    select t.tid from (select distinct "group" collate "C", name collate "C" from (${keysIn(store, scope)}) k order by 1, 2) k
    cross join lateral (
      select ctid::text as tid from ${s}.qrtz_triggers
      where sched_name = ${SCHEDULER_NAME} and trigger_name = k.name collate "default" and trigger_group = k."group" collate "default"
      for update ${skipLocked ? sql`skip locked` : sql``}) t`;
}

export async function restate(store: Store, scope: Scope, skipLocked: boolean = false): Promise<Restated[]> {
  return restateLocked(store, await lockTriggers(store, scope, skipLocked));
}

export interface Freed extends Restated {
  /** Nothing explains why it was held. */
  orphaned: boolean;
}

/** Frees every BLOCKED or ACQUIRED trigger that no run holds: those whose job has ended, and orphans. */
export async function freeUnheld(store: Store): Promise<Freed[]> {
  const { sql, s } = store;
  const rows = await sql<{ tid: string }[]>`
    select t.ctid::text as tid from ${s}.qrtz_triggers t
    where t.trigger_state in ('BLOCKED', 'PAUSED_BLOCKED', 'ACQUIRED') and (t.trigger_state = 'ACQUIRED' or not ${isHeld(store)})
    for update skip locked`;
  const freed = await restateLocked(store, rows);
  if (freed.length === 0) return [];
  const ended = await sql<TriggerKey[]>`
    update ${s}.tidemark_trigger d set freed_time = run.ended
    from ${keyRecords(store, freed)} cross join lateral (
      select l.ctid as tid, (
        select ceil(extract(epoch from max(e.end_time)) * 1000)::bigint
        from ${s}.batch_job_execution e where e.job_instance_id = l.job_instance_id) as ended
      from ${s}.tidemark_trigger l where l.trigger_group = k."group" and l.trigger_name = k.name limit 1) run
    where d.ctid = run.tid and run.ended > coalesce(d.freed_time, 0)
    returning k."group", k.name`;
  const explained = new Set(ended.map(keyText));
  return freed.map((trigger) => ({ ...trigger, orphaned: !explained.has(keyText(trigger)) }));
}

/** Sets or lifts a trigger's own pause. */
export async function setPause(
  store: Store,
  key: TriggerKey,
  pause: { by: string; reason: string | null } | undefined,
): Promise<void> {
  const { sql, s } = store;
  const rows = await lockTriggers(store, { keys: [key] });
  const change = pause
    ? sql`paused_at = clock_timestamp(), paused_by = ${pause.by}, pause_reason = ${pause.reason}`
    : sql`paused_at = null, paused_by = null, pause_reason = null, resumed_at = clock_timestamp()::timestamptz(3)`;
  await sql`update ${s}.tidemark_trigger set ${change} where trigger_group = ${key.group} and trigger_name = ${key.name}`;
  await restateLocked(store, rows);
}

/**
 * Pauses the triggers of these jobs and tasks whose last `pauseAfterFailures` runs all failed. A launch counts as its
 * instance's newest execution does. A refusal counts only if it is for invalid parameters.
 */
export async function pauseFailing(store: Store, jobNames: readonly string[]): Promise<TriggerKey[]> {
  const { sql, s } = store;
  const failing = await sql<(TriggerKey & { failures: number })[]>`
    select trigger_group as "group", trigger_name as name, pause_after_failures as failures
    from ${s}.tidemark_trigger d
    where pause_after_failures is not null and job_name = any(${jobNames}::text[]) and paused_at is null and retired_at is null
      and pause_after_failures = (
        select count(*) from (
          select outcome, job_execution_id, fired_at from ${s}.tidemark_fire f
          where f.trigger_group = d.trigger_group and f.trigger_name = d.trigger_name
            and (outcome in ('succeeded', 'failed', 'lost') or error->>'code' = 'INVALID_PARAMS')
          order by scheduled_at desc, id desc limit d.pause_after_failures) run
        where fired_at >= coalesce(d.resumed_at, '-infinity') and (outcome <> 'succeeded' or (
          select latest.status in ('FAILED', 'ABANDONED')
          from ${s}.batch_job_execution launched join ${s}.batch_job_execution latest using (job_instance_id)
          where launched.job_execution_id = run.job_execution_id order by latest.job_execution_id desc limit 1)))`;
  for (const { failures, ...key } of failing) {
    const reason = `It failed ${failures === 1 ? "once" : `${failures} times in a row`}.`;
    await setPause(store, key, { by: SYSTEM_ACTOR, reason });
    await recordAudit(store, {
      actor: SYSTEM_ACTOR,
      action: "trigger.pause",
      target: `trigger:${keyText(key)}`,
      reason,
    });
  }
  return failing;
}
