// Storing, replacing and removing triggers that have a schedule. Callers hold the TRIGGER_ACCESS lock.

import { isDeepStrictEqual } from "node:util";
import { ALL_GROUPS, SCHEDULER_NAME, type TriggerKey } from "../../../db/schema/scheduler-names.ts";
import type { Query, Store } from "../../../db/store.ts";
import { TidemarkError } from "../../../lib/errors.ts";
import { toStored } from "../../../lib/json.ts";
import type { TriggerFacts } from "../rules.ts";
import type { Calendar } from "../time/calendar.ts";
import type { MisfirePolicy } from "../time/misfire.ts";
import { allSlotsFrom, movedPast, type Position, slotAfter } from "../time/timeline.ts";
import { scheduleOf, timingShape } from "../timing-options.ts";
import type { TriggerDefinition, TriggerSettings } from "../trigger-options.ts";
import { missedFields, recordHistory } from "./history.ts";
import { readClock } from "./sql.ts";
import {
  decodeTrigger,
  NO_TIME,
  readCalendars,
  readParts,
  type TriggerParts,
  type TriggerRow,
  triggerColumns,
} from "./stored-trigger.ts";
import { deleteTriggers, type TriggerRecord, type TriggerWrite, writeTriggers } from "./write-triggers.ts";

export interface StoredTrigger {
  row: TriggerRow;
  parts: TriggerParts;
  facts: TriggerFacts;
  definition: TriggerDefinition;
  /** Undefined if its rows are damaged. */
  decoded: { position: Position; policy: MisfirePolicy } | undefined;
}

function isKey({ sql }: Store, { group, name }: TriggerKey): Query {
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
  const groupIsPaused = (group: string): Query =>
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

export function recordOf({ params, data, ...definition }: TriggerSettings, origin: "code" | "runtime"): TriggerRecord {
  const inCode = origin === "code" && params !== undefined;
  const forJob = inCode ? { paramsInCode: true } : { params };
  const payload = definition.job === undefined ? { data } : { zone: definition.zone, ...forJob };
  return toStored({ origin, definition, payload }, `Trigger "${definition.name}"`) as unknown as TriggerRecord;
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

/** A new `end` only cuts the slots short or lets them go on, so it does not count. */
function hasSameTiming(a: TriggerDefinition, b: TriggerDefinition): boolean {
  const options = Object.keys(timingShape) as (keyof typeof timingShape)[];
  return options.every((option) => option === "end" || isDeepStrictEqual(a[option], b[option]));
}

/** Where a trigger stands once `definition` has replaced what is stored, if anything is. */
function positionFor(
  definition: TriggerDefinition,
  calendar: Calendar,
  stored: StoredTrigger | undefined,
  now: number,
): Position {
  const fresh = {
    schedule: scheduleOf(definition, now),
    calendar,
    zone: definition.zone,
    next: undefined,
    timesTriggered: 0,
  };
  if (!stored) return movedPast(fresh, (definition.start ?? definition.at) === undefined ? now - 1 : -1);
  const { row, decoded, facts } = stored;
  if (facts.retired || !hasSameTiming(stored.definition, definition)) {
    // A new schedule has no past to make up for, but a single time after the last fire is still wanted.
    const unfired = definition.at !== undefined && fresh.schedule.start > row.previous;
    return movedPast(fresh, unfired ? -1 : Math.max(now - 1, row.previous));
  }
  const kept = decoded?.position ?? { ...fresh, schedule: scheduleOf(definition, row.start) };
  const reached = Math.max(row.previous, row.next === NO_TIME ? now : Math.min(row.next - 1, now));
  return movedPast({ ...kept, schedule: { ...kept.schedule, end: fresh.schedule.end }, calendar }, reached);
}

export interface TriggerChange {
  record: TriggerRecord;
  /** What it replaces, locked. */
  stored: StoredTrigger | undefined;
}

/** Returns each trigger's next fire time. */
export async function saveTriggers(store: Store, changes: readonly TriggerChange[]): Promise<(number | undefined)[]> {
  const names = changes.map(({ record }) => record.definition.calendar ?? null);
  const [now, calendars] = await Promise.all([readClock(store), readCalendars(store, names)]);
  const writes: TriggerWrite[] = [];
  for (const { record, stored } of changes) {
    const { definition } = record;
    const calendar = definition.calendar === undefined ? [] : calendars.get(definition.calendar);
    if (!calendar) {
      const message = `Trigger "${definition.name}": no worker has stored a calendar "${definition.calendar}". Add it to calendars in the config.`;
      throw new TidemarkError("invalid", "UNKNOWN_CALENDAR", message);
    }
    if (stored && !hasSameTiming(stored.definition, definition)) await dropOverdue(store, stored, now);
    writes.push({ ...record, position: positionFor(definition, calendar, stored, now) });
  }
  await writeTriggers(store, writes);
  return writes.map(({ position }) => position.next);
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

export async function removeTrigger(store: Store, stored: StoredTrigger): Promise<void> {
  await dropOverdue(store, stored, await readClock(store));
  await deleteTriggers(store, [stored.row]);
}
