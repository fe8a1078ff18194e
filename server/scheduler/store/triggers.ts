// Storing, replacing and removing triggers that have a schedule. Callers hold the TRIGGER_ACCESS lock.
import { isDeepStrictEqual } from "node:util";
import { notify } from "../../../db/notifications.ts";
import type { TriggerOrigin } from "../../../db/schema/scheduler.ts";
import { ALL_GROUPS, SCHEDULER_NAME, type TriggerKey } from "../../../db/schema/scheduler-names.ts";
import type { Store } from "../../../db/store.ts";
import { TidemarkError } from "../../../lib/errors.ts";
import { toStored } from "../../../lib/json.ts";
import type { TriggerFacts } from "../rules.ts";
import { type MisfirePolicy, misfireCode } from "../time/misfire.ts";
import { allSlotsFrom, movedPast, type Position, slotAfter } from "../time/timeline.ts";
import { scheduleOf, timingShape } from "../timing-options.ts";
import { type TriggerDefinition, type TriggerSettings, targetOf } from "../trigger-options.ts";
import { missedFields, recordHistory } from "./history.ts";
import type { Payload } from "./payload.ts";
import { type Fragment, readClock } from "./sql.ts";
import { restate } from "./states.ts";
import {
  decodeTrigger,
  insertChild,
  NO_TIME,
  readCalendars,
  readParts,
  TRIGGER_TYPES,
  type TriggerParts,
  type TriggerRow,
  triggerColumns,
} from "./stored-trigger.ts";

export interface StoredTrigger {
  row: TriggerRow;
  parts: TriggerParts;
  facts: TriggerFacts;
  definition: TriggerDefinition;
  /** Undefined if its rows are damaged. */
  decoded: { position: Position; policy: MisfirePolicy } | undefined;
}

function isKey({ sql }: Store, { group, name }: TriggerKey): Fragment {
  return sql`trigger_group = ${group} and trigger_name = ${name}`;
}

export async function findTrigger(
  store: Store,
  key: TriggerKey,
  lock: "lock" | "read",
): Promise<StoredTrigger | undefined> {
  const { sql, s } = store;
  const [row] = await sql<TriggerRow[]>`
    select ${triggerColumns(store)} from ${s}.qrtz_triggers where sched_name = ${SCHEDULER_NAME} and ${isKey(store, key)}
    ${lock === "lock" ? sql`for update` : sql``}`;
  if (!row) return undefined;
  const groupIsPaused = (group: string): Fragment =>
    sql`exists (select from ${s}.qrtz_paused_trigger_grps where sched_name = ${SCHEDULER_NAME} and trigger_group = ${group})`;
  const [[parts], calendars, [detail]] = await Promise.all([
    readParts(store, [row]),
    readCalendars(store, [row.calendarName]),
    sql<(Omit<TriggerFacts, "state"> & { definition: TriggerDefinition })[]>`
      select definition, origin, paused_at is not null as paused, retired_at is not null as retired,
        ${groupIsPaused(key.group)} as "groupPaused", ${groupIsPaused(ALL_GROUPS)} as "allPaused"
      from ${s}.tidemark_trigger where ${isKey(store, key)}`,
  ]);
  if (!parts || !detail) return undefined;
  const { definition, ...facts } = detail;
  const found = { row, parts, definition, facts: { ...facts, state: row.state } };
  try {
    const decoded = decodeTrigger(row, parts, calendars);
    // A bad expression, zone or calendar shows only when it is evaluated.
    slotAfter(decoded.position, row.next);
    return { ...found, decoded };
  } catch {
    return { ...found, decoded: undefined };
  }
}

/** A trigger as it is stored. */
export interface TriggerRecord {
  origin: TriggerOrigin;
  definition: TriggerDefinition;
  payload: Payload;
}

export function recordOf({ params, data, ...definition }: TriggerSettings, origin: "code" | "runtime"): TriggerRecord {
  const inCode = origin === "code" && params !== undefined;
  const forJob = inCode ? { paramsInCode: true } : { params };
  const payload = definition.job === undefined ? { data } : { zone: definition.zone, ...forJob };
  return toStored({ origin, definition, payload }, `Trigger "${definition.name}"`) as unknown as TriggerRecord;
}

function deleteChildren(store: Store, key: TriggerKey): Fragment[] {
  const { sql, s } = store;
  return ["qrtz_simple_triggers", "qrtz_cron_triggers", "qrtz_simprop_triggers"].map(
    (table) =>
      sql`delete from ${s}.${sql.identifier(table)} where sched_name = ${SCHEDULER_NAME} and ${isKey(store, key)}`,
  );
}

/** Writes all of a trigger's rows. A pause, the last fire time and a run in progress carry over. */
export async function writeTrigger(
  store: Store,
  { origin, definition, payload }: TriggerRecord,
  position: Position,
): Promise<void> {
  const { sql, s } = store;
  const { group, name } = definition;
  const { schedule, next } = position;
  const target = targetOf(definition);
  await sql.batch([
    sql`
      insert into ${s}.qrtz_job_details
        (sched_name, job_name, job_group, job_class_name, is_durable, is_nonconcurrent, is_update_data, requests_recovery)
      values (${SCHEDULER_NAME}, ${target.name}, ${target.kind}, 'tidemark', true, false, false, false) on conflict do nothing`,
    ...deleteChildren(store, definition),
    sql`
      insert into ${s}.qrtz_triggers (sched_name, trigger_name, trigger_group, prev_fire_time, job_name, job_group, description,
        next_fire_time, priority, trigger_state, trigger_type, start_time, end_time, calendar_name, misfire_instr, job_data)
      values (${SCHEDULER_NAME}, ${name}, ${group}, ${NO_TIME}, ${target.name}, ${target.kind}, ${definition.description ?? null},
        ${next ?? NO_TIME}, ${definition.priority}, ${next === undefined ? "COMPLETE" : "WAITING"}, ${TRIGGER_TYPES[schedule.kind]},
        ${schedule.start}, ${schedule.end ?? 0}, ${definition.calendar ?? null},
        ${misfireCode(definition.misfire, schedule.kind)}, ${Buffer.from(JSON.stringify(payload))})
      on conflict (sched_name, trigger_name, trigger_group) do update set
        (job_name, job_group, description, next_fire_time, priority, trigger_state, trigger_type, start_time, end_time,
          calendar_name, misfire_instr, job_data) =
        (excluded.job_name, excluded.job_group, excluded.description, excluded.next_fire_time, excluded.priority,
          excluded.trigger_state, excluded.trigger_type, excluded.start_time, excluded.end_time, excluded.calendar_name,
          excluded.misfire_instr, excluded.job_data)`,
    insertChild(store, definition, position),
    sql`
      insert into ${s}.tidemark_trigger (trigger_group, trigger_name, origin, job_name, definition, zone, overlap,
        max_lateness_ms, pause_after_failures, params_in_code)
      values (${group}, ${name}, ${origin}, ${target.name}, ${JSON.stringify(definition)}::text::jsonb, ${definition.zone},
        ${definition.overlap}, ${definition.maxLatenessMs ?? null}, ${definition.pauseAfterFailures ?? null},
        ${payload.paramsInCode === true})
      on conflict (trigger_group, trigger_name) do update set
        (origin, job_name, definition, zone, overlap, max_lateness_ms, pause_after_failures, params_in_code, error, retired_at, changed_at) =
        (excluded.origin, excluded.job_name, excluded.definition, excluded.zone, excluded.overlap, excluded.max_lateness_ms,
          excluded.pause_after_failures, excluded.params_in_code, null, null, now())`,
    notify(store, "triggers"),
  ]);
  await restate(store, { keys: [{ group, name }] });
}

/** Accounts for the slots that are due but will now never fire. */
async function dropOverdue(store: Store, { row, decoded, facts }: StoredTrigger, now: number): Promise<void> {
  if (!decoded || facts.origin === "backfill") return;
  const run = allSlotsFrom(decoded.position, decoded.position.next, now - 1);
  if (!run) return;
  const { group, name, kind, jobName } = row;
  await recordHistory(store, null, [
    { group, name, kind, jobName, firedAt: now, ...missedFields({ ...run, reason: "changed" }) },
  ]);
}

function hasSameTiming(a: TriggerDefinition, b: TriggerDefinition): boolean {
  const options = Object.keys(timingShape) as (keyof typeof timingShape)[];
  return options.every((option) => isDeepStrictEqual(a[option], b[option]));
}

/** Where a trigger stands once `definition` has replaced what is stored, if anything is. */
export async function positionFor(
  store: Store,
  definition: TriggerDefinition,
  stored: StoredTrigger | undefined,
  now: number,
): Promise<Position> {
  const { calendar: calendarName, zone } = definition;
  const calendar = calendarName === undefined ? [] : (await readCalendars(store, [calendarName])).get(calendarName);
  if (!calendar) {
    const message = `Trigger "${definition.name}": no worker has stored a calendar "${calendarName}". Add it to calendars in the config.`;
    throw new TidemarkError("invalid", "UNKNOWN_CALENDAR", message);
  }
  const fresh = { schedule: scheduleOf(definition, now), calendar, zone, next: undefined, timesTriggered: 0 };
  if (!stored) return movedPast(fresh, (definition.start ?? definition.at) === undefined ? now - 1 : -1);
  const { row, decoded, facts } = stored;
  if (facts.retired || !hasSameTiming(stored.definition, definition)) {
    // A new schedule has no past to make up for, but a single time that has not fired is still wanted.
    const unfired = definition.at !== undefined && fresh.schedule.start !== row.previous;
    return movedPast(fresh, unfired ? -1 : Math.max(now - 1, row.previous));
  }
  const kept = decoded?.position ?? { ...fresh, schedule: scheduleOf(definition, row.start) };
  return movedPast(
    { ...kept, calendar },
    Math.max(row.previous, row.next === NO_TIME ? now : Math.min(row.next - 1, now)),
  );
}

/** Stores a trigger, or replaces `stored`, which must be locked. Returns its next fire time. */
export async function saveTrigger(
  store: Store,
  record: TriggerRecord,
  stored: StoredTrigger | undefined,
): Promise<number | undefined> {
  const now = await readClock(store);
  const position = await positionFor(store, record.definition, stored, now);
  if (stored && !hasSameTiming(stored.definition, record.definition)) await dropOverdue(store, stored, now);
  await writeTrigger(store, record, position);
  return position.next;
}

export async function retireTrigger(store: Store, stored: StoredTrigger): Promise<void> {
  const { sql, s } = store;
  await dropOverdue(store, stored, await readClock(store));
  await sql.batch([
    sql`
      update ${s}.qrtz_triggers set trigger_state = 'COMPLETE', next_fire_time = ${NO_TIME}
      where sched_name = ${SCHEDULER_NAME} and ${isKey(store, stored.row)}`,
    sql`update ${s}.tidemark_trigger set retired_at = now(), error = null where ${isKey(store, stored.row)}`,
  ]);
}

/** The trigger must be locked. Its history stays. */
export function deleteTriggerRows(store: Store, key: TriggerKey): PromiseLike<unknown> {
  const { sql, s } = store;
  return sql.batch([
    ...deleteChildren(store, key),
    sql`delete from ${s}.qrtz_triggers where sched_name = ${SCHEDULER_NAME} and ${isKey(store, key)}`,
    sql`delete from ${s}.tidemark_trigger where ${isKey(store, key)}`,
  ]);
}

export async function removeTrigger(store: Store, stored: StoredTrigger): Promise<void> {
  await dropOverdue(store, stored, await readClock(store));
  await deleteTriggerRows(store, stored.row);
}
