// Keeps the stored triggers in step with the configs of the live workers.
import { isDeepStrictEqual } from "node:util";
import type { NodeDefinitions } from "../../db/schema/cluster.ts";
import type { TriggerOrigin } from "../../db/schema/scheduler.ts";
import { keyText, SCHEDULER_NAME, type TargetKind, type TriggerKey } from "../../db/schema/scheduler-names.ts";
import type { Store } from "../../db/store.ts";
import { findCalendar } from "./calendar-options.ts";
import type { SchedulerNode } from "./scheduler-node.ts";
import { parsePayload } from "./store/payload.ts";
import { type Fragment, lockTriggerAccess, records } from "./store/sql.ts";
import { findTrigger, recordOf, retireTrigger, saveTrigger, type TriggerRecord } from "./store/triggers.ts";
import { isRepeatable } from "./task.ts";
import type { TriggerSettings } from "./trigger-options.ts";

interface Worker {
  id: string;
  defines: NodeDefinitions;
}

function fromLiveWorkers({ sql, s }: Store): Fragment {
  return sql`from ${s}.tidemark_node where settled_at is null and ended_at is null and role = 'worker'`;
}

/** The most recently started first. */
function liveWorkers(store: Store): PromiseLike<Worker[]> {
  return store.sql<Worker[]>`select id, defines ${fromLiveWorkers(store)} order by started_at desc, id desc`;
}

export async function isDeclared(store: Store, key: TriggerKey): Promise<boolean> {
  return (await liveWorkers(store)).some(({ defines }) => defines.triggers.includes(keyText(key)));
}

/** Changes whenever a worker joins or ends, which is the only time that there is anything to bring into step. */
export async function workerRoll(store: Store): Promise<string> {
  const [{ roll }] = await store.sql<[{ roll: string }]>`
    select coalesce(string_agg(id, ' ' order by id), '') as roll ${fromLiveWorkers(store)}`;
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
export async function syncDeclared(store: Store, node: SchedulerNode): Promise<void> {
  const { sql, s } = store;
  const { member, logger } = node;
  await lockTriggerAccess(store);
  const workers = await liveWorkers(store);
  if (!workers.some(({ id }) => id === member.id)) return;
  const led = triggersLedBy(node, workers);
  const isNewest = workers[0]?.id === member.id;
  if (isNewest) await storeTasks(store, node);
  const calendars = await storeCalendars(
    store,
    node,
    (name) => isNewest || led.some(({ calendar }) => calendar === name),
  );
  const known = await sql<Known[]>`
    select trigger_group as "group", trigger_name as name, origin, definition, retired_at is not null as retired,
      job_group as kind, t.job_name as "jobName", calendar_name as calendar, job_data as "jobData"
    from ${s}.tidemark_trigger join ${s}.qrtz_triggers t using (trigger_group, trigger_name)
    where sched_name = ${SCHEDULER_NAME}
      and (origin = 'code' ${calendars.length > 0 ? sql`or origin = 'runtime' and calendar_name = any(${calendars}::text[])` : sql``})`;
  const byKey = new Map(known.map((trigger) => [keyText(trigger), trigger]));

  for (const record of led.map((trigger) => recordOf(trigger, "code"))) {
    const trigger = keyText(record.definition);
    if (isStoredAs(byKey.get(trigger), record)) continue;
    const next = await saveTrigger(store, record, await findTrigger(store, record.definition, "lock"));
    logger.info(
      { trigger, nextFireAt: next === undefined ? null : new Date(next) },
      "Stored a trigger from the config",
    );
  }
  for (const key of abandoned(known, workers)) {
    const stored = await findTrigger(store, key, "lock");
    if (stored) await retireTrigger(store, stored);
    logger.info({ trigger: keyText(key) }, "Retired a trigger that no worker declares");
  }
  for (const key of known.filter(({ calendar }) => calendar !== null && calendars.includes(calendar))) {
    const stored = await findTrigger(store, key, "lock");
    if (!stored?.decoded || stored.facts.retired || stored.row.state === "ERROR") continue;
    const record = {
      origin: stored.facts.origin,
      definition: stored.definition,
      payload: parsePayload(stored.row.jobData),
    };
    await saveTrigger(store, record, stored);
  }
}
