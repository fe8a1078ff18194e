// A task's fire from its claim to its end. Its row in `qrtz_fired_triggers` is the token: the transaction that deletes
// the row records the outcome, and any other finds nothing to record.

import { randomBytes, randomUUID } from "node:crypto";
import { notify } from "../../../db/notifications.ts";
import type { FireCause } from "../../../db/schema/scheduler.ts";
import { keyText, RETRY_GROUP, SCHEDULER_NAME, type TriggerKey } from "../../../db/schema/scheduler-names.ts";
import type { Query, Store } from "../../../db/store.ts";
import type { StoredError } from "../../../lib/stored-error.ts";
import { type HistoryEntry, recordHistory } from "./history.ts";
import { type OneShot, runPortable, storeOneShots } from "./one-shots.ts";
import { inputOf, type Payload } from "./payload.ts";
import { clockMs, isTriggerK, keyRecords, records } from "./sql.ts";
import { lockTriggers, pauseFailing, restate, restateLocked } from "./states.ts";

/** `group` and `name` are those of the trigger that it is filed under. */
export interface Fire extends TriggerKey {
  entryId: string;
  task: string;
  cause: FireCause;
  scheduledAt: number;
  firedAt: number;
  lagMs: number;
  priority: number;
  exclusive: boolean;
  repeatable: boolean;
  payload: Payload;
  /**
   * What its end does for the trigger that waits. `direct`: it is known to be the only thing that blocks it.
   * `checked`: the trigger's state is worked out anew.
   */
  release: "none" | "direct" | "checked";
}

export interface Ending {
  fire: Fire;
  outcome: "succeeded" | "failed" | "lost" | "retried";
  durationMs?: number;
  error?: StoredError;
  /** With `retried`: the wait, and what is counted against the fire. */
  retry?: { afterMs: number; counts?: "failed" | "interrupted" };
}

const ENTRY_PREFIX = randomBytes(8).toString("hex");
let entryCount = 0;

/**
 * Rising ids keep the inserts at one edge of the fired triggers' index. The row has no column for a `holder`, which
 * SQL has to read, so that follows the id after a space.
 */
export function newEntryId({ holder }: Payload): string {
  const id = `${ENTRY_PREFIX}-${(entryCount++).toString(36).padStart(8, "0")}`;
  return holder ? `${id} ${keyText(holder)}` : id;
}

function hasPayload({ payload }: Fire): boolean {
  return payload.data !== undefined || payload.cause !== undefined;
}

export function attemptOf({ payload }: Fire): number {
  return (payload.attempts?.all ?? 0) + 1;
}

function holderOf({ group, name, payload }: Fire): TriggerKey {
  return payload.holder ?? { group, name };
}

export function beginFires(store: Store, nodeId: string, fires: readonly Fire[]): Query {
  const { sql, s } = store;
  const rows = fires.map((fire) => ({
    id: fire.entryId,
    group: fire.group,
    name: fire.name,
    task: fire.task,
    slot: fire.scheduledAt,
    priority: fire.priority,
    exclusive: fire.exclusive || undefined,
    repeatable: fire.repeatable || undefined,
    payload: hasPayload(fire) ? JSON.stringify(fire.payload) : undefined,
  }));
  return sql`
    with fires as (
      select * from json_to_recordset(${records(store, rows)}) as fire(id text, "group" text, name text, task text,
        slot bigint, priority integer, exclusive boolean, repeatable boolean, payload text)
    ), payloads as (
      insert into ${s}.tidemark_fired (entry_id, payload) select id, payload from fires where payload is not null
    )
    insert into ${s}.qrtz_fired_triggers (sched_name, entry_id, trigger_name, trigger_group, instance_name, fired_time,
      sched_time, priority, state, job_name, job_group, is_nonconcurrent, requests_recovery)
    select ${SCHEDULER_NAME}, id, name, "group", ${nodeId}, ${fires[0]?.firedAt ?? 0}::bigint,
      slot, priority, 'EXECUTING', task, 'TASK', exclusive is true, repeatable is true
    from fires`;
}

const MAX_INTERRUPTIONS = 3;

/** The end of a run that was cut short. A hand-over is not `counted`, since the task did not cause it. */
export function interrupted(fire: Fire, why: string, counted: boolean): Ending {
  const error = (code: string, advice: string): StoredError => ({
    name: "TidemarkError",
    code,
    message: `${why} ${advice}`,
  });
  if (!fire.repeatable) {
    const advice = "The task is not idempotent, so check what it did before you run it again.";
    return { fire, outcome: "lost", error: error("EFFECT_INTERRUPTED", advice) };
  }
  if (counted && (fire.payload.attempts?.interrupted ?? 0) >= MAX_INTERRUPTIONS) {
    const advice = `It had already been repeated ${MAX_INTERRUPTIONS} times, so the task may be the cause.`;
    return { fire, outcome: "lost", error: error("NO_PROGRESS", advice) };
  }
  const retry = { afterMs: 0, ...(counted && { counts: "interrupted" as const }) };
  return { fire, outcome: "retried", error: error("INTERRUPTED", "It runs again."), retry };
}

function entryOf({ fire, outcome, durationMs, error }: Ending): HistoryEntry {
  const { group, name, task: jobName, cause, scheduledAt, firedAt, lagMs, payload } = fire;
  const input = outcome === "failed" || outcome === "lost" ? JSON.stringify(inputOf(payload)) : undefined;
  const attempt = payload.attempts && attemptOf(fire);
  return { group, name, jobName, cause, outcome, scheduledAt, firedAt, lagMs, durationMs, attempt, error, input };
}

function nextAttempt(fire: Fire, { afterMs, counts }: NonNullable<Ending["retry"]>): OneShot {
  const { group, name, cause, scheduledAt, priority, payload } = fire;
  const attempts = { failed: 0, interrupted: 0, ...payload.attempts, all: attemptOf(fire) };
  if (counts) attempts[counts]++;
  return {
    group: RETRY_GROUP,
    name: randomUUID(),
    kind: "TASK",
    jobName: fire.task,
    description: fire.release === "none" ? undefined : keyText(holderOf(fire)),
    afterMs,
    priority,
    payload: { ...payload, of: { group, name }, cause, scheduledAt, attempts },
  };
}

/** Returns the ids of the rows that were still there. It waits for a transaction that is ending the same fire. */
async function deleteFired({ sql, s }: Store, fires: readonly Fire[]): Promise<Set<string>> {
  const [{ ids }] = await sql<[{ ids: string[] }]>`
    with gone as (
      delete from ${s}.qrtz_fired_triggers where ctid = any(array(
        select (select ctid from ${s}.qrtz_fired_triggers where sched_name = ${SCHEDULER_NAME} and entry_id = id)
        from unnest(${fires.map(({ entryId }) => entryId)}::text[]) id))
      returning entry_id
    ), payloads as (
      delete from ${s}.tidemark_fired
      where entry_id = any(${fires.filter(hasPayload).map(({ entryId }) => entryId)}::text[])
        -- Makes these rows lock after the fired ones, as they do for a takeover.
        and (select count(*) from gone) > 0
    )
    select coalesce(json_agg(entry_id), '[]') as ids from gone`;
  return new Set(ids);
}

/** Returns when the first of the triggers is next due. */
async function releaseDirectly(store: Store, keys: readonly TriggerKey[]): Promise<number> {
  const { sql, s } = store;
  const [{ freed, next }] = await sql<[{ freed: number; next: number | null }]>`
    with freed as (
      update ${s}.qrtz_triggers set trigger_state = case trigger_state when 'BLOCKED' then 'WAITING' else 'PAUSED' end
      where trigger_state like '%BLOCKED' and ctid = any(array(
        select (select ctid from ${s}.qrtz_triggers where ${isTriggerK(store)})
        from ${keyRecords(store, keys)}))
      returning next_fire_time
    )
    select count(*)::int as freed, min(next_fire_time)::float8 as next from freed`;
  if (freed === keys.length) return next ?? Infinity;
  // An operator changed one of them meanwhile.
  await restate(store, { keys });
  return 0;
}

async function releaseChecked(store: Store, endings: readonly Ending[]): Promise<void> {
  const { sql, s } = store;
  const keys = endings.filter(({ fire }) => fire.release !== "none").map(({ fire }) => holderOf(fire));
  const tasks = endings.filter(({ fire }) => fire.exclusive).map(({ fire }) => fire.task);
  const done = endings.filter(({ fire, retry }) => !retry && (fire.cause === "schedule" || fire.cause === "backfill"));
  const locked = await Promise.all([
    tasks.length > 0 ? lockTriggers(store, { tasks }) : [],
    keys.length > 0 ? lockTriggers(store, { keys }) : [],
  ]);
  if (done.length > 0) {
    const holders = done.map(({ fire }) => holderOf(fire));
    await sql`
      update ${s}.tidemark_trigger set freed_time = ${clockMs(store)}
      where overlap = 'skip' and ctid = any(array(
        select (select ctid from ${s}.tidemark_trigger where trigger_group = k."group" and trigger_name = k.name)
        from ${keyRecords(store, holders)}))`;
  }
  await restateLocked(store, locked.flat());
  // Another node may be the only one that can take what waited for an exclusive task.
  if (tasks.length > 0) await notify(store, "triggers");
}

export interface Ended {
  /** The history rows of the fires that this call ended. */
  entries: HistoryEntry[];
  /** When something that it freed or queued is due: 0 if that may be now, and Infinity if there is nothing. */
  dueAt: number;
}

/** Ends fires that ran on `nodeId`. It is safe to repeat: a fire that has already ended is passed over. */
export async function endFires(store: Store, nodeId: string, all: readonly Ending[]): Promise<Ended> {
  const owned = await deleteFired(
    store,
    all.map(({ fire }) => fire),
  );
  const endings = all.filter(({ fire }) => owned.has(fire.entryId));
  const entries = endings.map(entryOf);
  const retries = endings.flatMap(({ fire, retry }) => (retry ? [nextAttempt(fire, retry)] : []));
  const direct = endings
    .filter(({ fire, retry }) => fire.release === "direct" && !retry)
    .map(({ fire }) => holderOf(fire));
  const checked = endings.filter(({ fire }) => fire.release === "checked" || fire.exclusive);
  const failed = endings.filter(({ fire, error, retry }) => error && !retry && fire.cause !== "event");
  const [directDueAt] = await Promise.all([
    direct.length > 0 ? releaseDirectly(store, direct) : Infinity,
    recordHistory(store, nodeId, entries),
    retries.length > 0 && runPortable(store, storeOneShots(store.schema, retries)),
  ]);
  if (checked.length > 0) await releaseChecked(store, checked);
  if (failed.length > 0) await pauseFailing(store, [...new Set(failed.map(({ fire }) => fire.task))]);
  return { entries, dueAt: checked.length + retries.length > 0 ? 0 : directDueAt };
}
