// Keeps the stored triggers in step with the configs of the live workers.

import { isDeepStrictEqual } from "node:util";
import type { NodeDefinitions } from "../../db/schema/cluster.ts";
import type { TriggerOrigin } from "../../db/schema/scheduler.ts";
import { keyText, SCHEDULER_NAME, type TargetKind, type TriggerKey } from "../../db/schema/scheduler-names.ts";
import type { Query, Store } from "../../db/store.ts";
import { findCalendar } from "./calendar-options.ts";
import type { SchedulerNode } from "./scheduler-node.ts";
import { parsePayload } from "./store/payload.ts";
import { isTriggerK, keyRecords, lockTriggerAccess, records } from "./store/sql.ts";
import { findTrigger, recordOf, retireTrigger, saveTriggers, type TriggerChange } from "./store/triggers.ts";
import type { TriggerRecord } from "./store/write-triggers.ts";
import { isRepeatable } from "./task.ts";
import type { TriggerSettings } from "./trigger-options.ts";

interface Worker {
  id: string;
  defines: NodeDefinitions;
}

function fromLiveWorkers({ sql, s }: Store): Query {
  return sql`from ${s}.tidemark_node where settled_at is null and ended_at is null and role = 'worker'`;
}

/** The most recently started first. */
function liveWorkers(store: Store): PromiseLike<Worker[]> {
  return store.sql<Worker[]>`select id, defines ${fromLiveWorkers(store)} order by started_at desc, id desc`;
}

export async function isDeclared(store: Store, key: TriggerKey): Promise<boolean> {
  return (await liveWorkers(store)).some(({ defines }) => defines.triggers.includes(keyText(key)));
}

function stateLock({ sql }: Store): Query {
  return sql`sched_name = ${SCHEDULER_NAME} and lock_name = 'STATE_ACCESS'`;
}

/**
 * Changes whenever there may be something to bring into step: a worker has joined or ended, or one has stored its
 * config. The version of a lock row tells of the latter, for a worker that came and went between two looks.
 */
export async function workerRoll(store: Store): Promise<string> {
  const { sql, s } = store;
  const [{ roll }] = await sql<[{ roll: string }]>`
    select concat_ws(' ', (select xmin from ${s}.qrtz_locks where ${stateLock(store)}), string_agg(id, ' ' order by id)) as roll
    ${fromLiveWorkers(store)}`;
  return roll;
}

async function storeTasks(store: Store, { config }: SchedulerNode): Promise<void> {
  const { sql, s } = store;
  const tasks = config.tasks.map((task) => ({
    name: task.name,
    exclusive: task.exclusive,
    repeatable: isRepeatable(task),
  }));
  await sql`
    insert into ${s}.qrtz_job_details as j
      (sched_name, job_name, job_group, job_class_name, is_durable, is_nonconcurrent, is_update_data, requests_recovery)
    select ${SCHEDULER_NAME}, name, 'TASK', 'tidemark', true, exclusive, false, repeatable
    from json_to_recordset(${records(store, tasks)}) as task(name text, exclusive boolean, repeatable boolean)
    on conflict (sched_name, job_name, job_group) do update
      set is_nonconcurrent = excluded.is_nonconcurrent, requests_recovery = excluded.requests_recovery
      where (j.is_nonconcurrent, j.requests_recovery) <> (excluded.is_nonconcurrent, excluded.requests_recovery)`;
}

/** Adds the calendars that are missing, and replaces those that this worker has the say on. Returns the changed ones. */
async function storeCalendars(
  { sql, s }: Store,
  { config }: SchedulerNode,
  decides: (name: string) => boolean,
): Promise<string[]> {
  const changed: string[] = [];
  for (const name of Object.keys(config.calendars)) {
    const stored = Buffer.from(JSON.stringify(findCalendar(config.calendars, name, "The config")));
    const { count } = await sql`
      insert into ${s}.qrtz_calendars as c (sched_name, calendar_name, calendar) values (${SCHEDULER_NAME}, ${name}, ${stored})
      on conflict (sched_name, calendar_name) do update set calendar = excluded.calendar
        where ${decides(name)} and c.calendar <> excluded.calendar`;
    if (count > 0) changed.push(name);
  }
  return changed;
}

interface Known extends TriggerKey {
  origin: TriggerOrigin;
  definition: unknown;
  retired: boolean;
  kind: TargetKind;
  jobName: string;
  calendar: string | null;
  jobData: Buffer | null;
}

/** The stored triggers that come from a config, have the key of one of `led`, or may use one of `calendars`. */
function readKnown(store: Store, led: readonly TriggerKey[], calendars: readonly string[]): PromiseLike<Known[]> {
  const { sql, s } = store;
  const keys = sql`select trigger_group as "group", trigger_name as name from ${s}.tidemark_trigger`;
  return sql<Known[]>`
    select * from (
      ${keys} where origin = 'code'
      union select * from ${keyRecords(store, led)}
      union ${keys} where ${calendars.length > 0} and origin = 'runtime' and definition->>'calendar' = any(${calendars}::text[])
    ) k
    cross join lateral (
      select origin, definition, retired_at is not null as retired
      from ${s}.tidemark_trigger where trigger_group = k."group" and trigger_name = k.name limit 1) detail
    cross join lateral (
      select job_group as kind, job_name as "jobName", calendar_name as calendar, job_data as "jobData"
      from ${s}.qrtz_triggers where ${isTriggerK(store)} limit 1) official`;
}

function isStoredAs(known: Known | undefined, { definition, payload }: TriggerRecord): boolean {
  if (known?.origin !== "code" || known.retired) return false;
  return isDeepStrictEqual(known.definition, definition) && known.jobData?.toString() === JSON.stringify(payload);
}

/** The triggers whose most recently started declarer is this worker. */
function triggersLedBy({ member, config }: SchedulerNode, workers: readonly Worker[]): TriggerSettings[] {
  const newer = workers.slice(
    0,
    workers.findIndex(({ id }) => id === member.id),
  );
  const theirs = new Set(newer.flatMap(({ defines }) => defines.triggers));
  return config.triggers.filter((trigger) => !theirs.has(keyText(trigger)));
}

function abandoned(known: readonly Known[], workers: readonly Worker[]): Known[] {
  const declared = new Set(workers.flatMap(({ defines }) => defines.triggers));
  const isDefined = ({ kind, jobName }: Known): boolean =>
    workers.some(({ defines }) =>
      kind === "JOB" ? Object.hasOwn(defines.jobs, jobName) : defines.tasks.includes(jobName),
    );
  return known.filter(
    (trigger) => trigger.origin === "code" && !trigger.retired && !declared.has(keyText(trigger)) && isDefined(trigger),
  );
}

/** Stores the triggers that follow this worker, and retires those that no live worker declares. */
export async function syncDeclared(store: Store, node: SchedulerNode, starting: boolean): Promise<void> {
  const { sql, s } = store;
  const { member, logger } = node;
  await lockTriggerAccess(store);
  const workers = await liveWorkers(store);
  if (!workers.some(({ id }) => id === member.id)) return;
  const led = triggersLedBy(node, workers);
  const isNewest = workers[0]?.id === member.id;
  if (isNewest) await storeTasks(store, node);
  // An older worker has its say only as it starts, so that two never take turns at replacing a calendar.
  const decides = (name: string): boolean => isNewest || (starting && led.some(({ calendar }) => calendar === name));
  const calendars = await storeCalendars(store, node, decides);
  const known = await readKnown(store, led, calendars);
  const byKey = new Map(known.map((trigger) => [keyText(trigger), trigger]));
  const changes = new Map<string, TriggerChange>();
  for (const record of led.map((trigger) => recordOf(trigger, "code"))) {
    const key = keyText(record.definition);
    const before = byKey.get(key);
    if (!isStoredAs(before, record))
      changes.set(key, { record, stored: before && (await findTrigger(store, before, "lock")) });
  }
  if (changes.size > 0) logger.info({ triggers: changes.size }, "Storing new and changed triggers from the config");

  for (const key of abandoned(known, workers)) {
    const stored = await findTrigger(store, key, "lock");
    if (stored) await retireTrigger(store, stored);
    logger.info({ trigger: keyText(key) }, "Retired a trigger that no worker declares");
  }
  for (const key of known.filter(({ calendar }) => calendar !== null && calendars.includes(calendar))) {
    const stored = changes.has(keyText(key)) ? undefined : await findTrigger(store, key, "lock");
    if (!stored?.decoded || stored.facts.retired || stored.row.state === "ERROR") continue;
    const { facts, definition, row } = stored;
    changes.set(keyText(key), {
      record: { origin: facts.origin, definition, payload: parsePayload(row.jobData) },
      stored,
    });
  }
  if (changes.size + calendars.length === 0) return;
  await saveTriggers(store, [...changes.values()]);
  await sql`update ${s}.qrtz_locks set lock_name = lock_name where ${stateLock(store)}`;
}
