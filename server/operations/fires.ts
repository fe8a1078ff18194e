// Fires that an operator asks for. Each is queued as a trigger, so that a worker claims it like any other.
import { randomUUID } from "node:crypto";
import { sql as drizzleSql, eq } from "drizzle-orm";
import { z } from "zod";
import { fire } from "../../db/schema/scheduler.ts";
import { BACKFILL_GROUP, keyText, MANUAL_GROUP, type TriggerKey } from "../../db/schema/scheduler-names.ts";
import type { Store } from "../../db/store.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { parseOptions } from "../../lib/options.ts";
import { throwIfRefused } from "../batch/execution-facts.ts";
import { jobKey } from "../batch/identity.ts";
import { planLaunch } from "../batch/launch.ts";
import { rerunRefusal } from "../scheduler/rules.ts";
import { wasPurged } from "../scheduler/store/history.ts";
import { type OneShot, runPortable, storeOneShots } from "../scheduler/store/one-shots.ts";
import { type FireInput, inputOf, parsePayload } from "../scheduler/store/payload.ts";
import { readClock } from "../scheduler/store/sql.ts";
import { findTrigger, type StoredTrigger } from "../scheduler/store/triggers.ts";
import { writeTriggers } from "../scheduler/store/write-triggers.ts";
import { FOREVER, type Schedule } from "../scheduler/time/schedule.ts";
import { movedPast, type Position, upcoming } from "../scheduler/time/timeline.ts";
import { instantOf, instantOption } from "../scheduler/timing-options.ts";
import { DEFAULT_PRIORITY, paramsFor, slotAt } from "../scheduler/trigger-options.ts";
import { type Action, type ActionRequest, type OperationContext, perform } from "./perform.ts";
import { actOnTrigger, keyOf, requireTrigger, type TriggerRequest } from "./triggers.ts";

export interface QueuedFire extends TriggerKey {
  scheduledAt: string;
}

async function queueFire(
  store: Store,
  { group, name, kind, jobName, priority }: TriggerKey & Pick<OneShot, "kind" | "jobName" | "priority">,
  fire: FireInput & { cause: "manual" | "rerun"; scheduledAt: number },
): Promise<QueuedFire> {
  const of = { group, name };
  const description = kind === "JOB" ? keyText(of) : undefined;
  const shot = { group: MANUAL_GROUP, name: randomUUID(), kind, jobName, description, priority, afterMs: 0 };
  await runPortable(store, storeOneShots(store.schema, [{ ...shot, payload: { ...fire, of } }]));
  return { ...of, scheduledAt: new Date(fire.scheduledAt).toISOString() };
}

/** Its slot is the present moment. It runs even if the trigger is paused or busy, and leaves the schedule alone. */
export async function fireTrigger(context: OperationContext, request: TriggerRequest): Promise<QueuedFire> {
  return actOnTrigger(context, "fire", request, async (session, { row }) =>
    queueFire(session, row, {
      ...inputOf(parsePayload(row.jobData)),
      cause: "manual",
      scheduledAt: await readClock(session),
    }),
  );
}

/** Runs a failed, lost or refused fire again, with the same slot, key and data. */
export async function rerunFire(
  context: OperationContext,
  request: ActionRequest & { id: number },
): Promise<QueuedFire> {
  const id = parseOptions(z.int(), request.id, "The fire's id");
  const action: Action = { action: "fire.rerun", target: `fire:${id}`, role: "operator" };
  return perform(context, action, request, async (session) => {
    const [found] = await session.db.select().from(fire).where(eq(fire.id, id)).for("update");
    if (!found)
      throw new TidemarkError("not-found", "UNKNOWN_FIRE", `There is no fire ${id}. Retention may have removed it.`);
    throwIfRefused(rerunRefusal(found));
    await session.db.update(fire).set({ rerunAt: drizzleSql`clock_timestamp()` }).where(eq(fire.id, id));
    const priority = (await findTrigger(session, found, "read"))?.row.priority ?? DEFAULT_PRIORITY;
    const again = { ...(found.input as FireInput), cause: "rerun", scheduledAt: found.scheduledAt.getTime() } as const;
    return {
      result: await queueFire(session, { ...found, kind: found.jobGroup, priority }, again),
      stateBefore: found.outcome,
    };
  });
}

interface BackfillRequest extends TriggerRequest {
  /** Both are included. A date stands for the whole day in the trigger's zone. */
  from: Date | string;
  to: Date | string;
}

const MAX_BACKFILL_SLOTS = 10_000;
const rangeOptions = z.object({ from: instantOption, to: instantOption });

/** Cron and daily slots exist before the trigger did. The other two kinds count from their start. */
function scheduleFrom(schedule: Schedule, from: number): Schedule {
  if (schedule.kind === "cron") return { ...schedule, start: from };
  return schedule.kind === "daily" ? { ...schedule, start: from, repeatCount: FOREVER } : schedule;
}

/** The past slots of the range, apart from those that the trigger itself has yet to reach. */
async function planBackfill(
  store: Store,
  stored: StoredTrigger,
  request: BackfillRequest,
): Promise<{ slots: number[]; position: Position }> {
  const range = parseOptions(rangeOptions, request, "The backfill");
  if (!stored.decoded)
    throw new TidemarkError("refused", "TRIGGER_IN_ERROR", "This trigger cannot be read. Reset it first.");
  const current = stored.decoded.position;
  const [from, to] = [instantOf(range.from, current.zone), instantOf(range.to, current.zone, "end")];
  if (to < from) throw new TidemarkError("invalid", "INVALID_OPTION", "The backfill: to is before from.");
  const position = movedPast(
    { ...current, schedule: scheduleFrom(current.schedule, from), timesTriggered: 0 },
    from - 1,
  );
  const slots = upcoming(
    position,
    MAX_BACKFILL_SLOTS + 1,
    Math.min(to, await readClock(store), (current.next ?? Infinity) - 1),
  );
  if (slots.length <= MAX_BACKFILL_SLOTS) return { slots, position };
  const message = `That range has more than ${MAX_BACKFILL_SLOTS.toLocaleString("en-US")} slots. Backfill it in parts.`;
  throw new TidemarkError("invalid", "RANGE_TOO_LARGE", message);
}

interface BackfillSlot {
  scheduledAt: string;
  /** Its task has succeeded, or may have before a purge, or its job's instance has ended, so it will be left alone. */
  done: boolean;
  executionId: number | null;
}

/** The slots whose instance has ended, with its last execution. An instance outlasts its fires and its executions. */
async function endedSlots(
  { database, config }: OperationContext,
  { row, decoded }: StoredTrigger,
  slots: number[],
): Promise<Map<number, Omit<BackfillSlot, "scheduledAt">>> {
  const { sql, s } = database;
  const job = row.kind === "JOB" && config.jobs.find(({ name }) => name === row.jobName);
  if (!job || !decoded) return new Map();
  const declared = config.triggers.find(({ group, name }) => group === row.group && name === row.name);
  const payload = parsePayload(row.jobData);
  const source = payload.paramsInCode ? declared?.params : payload.params;
  const keys: (string | null)[] = [];
  for (const slot of slots) {
    try {
      const params = paramsFor(source, slotAt(slot, decoded.position.zone));
      keys.push(jobKey((await planLaunch(job, params, new Date(slot))).parameters));
    } catch {
      // A slot whose parameters cannot be made has no instance. Its fire will say why.
      keys.push(null);
    }
  }
  const ended = await sql<{ slot: number; executionId: number | null }[]>`
    select slot, latest.job_execution_id::float8 as "executionId"
    from json_to_recordset(${JSON.stringify(slots.map((slot, at) => ({ slot, key: keys[at] })))}::text::json)
      as planned(slot float8, key text)
    join ${s}.batch_job_instance i on i.job_name = ${job.name} and i.job_key = planned.key
    left join lateral (
      select job_execution_id, status from ${s}.batch_job_execution where job_instance_id = coalesce(
        (select max(job_instance_id) from ${s}.tidemark_instance where redo_of = i.job_instance_id), i.job_instance_id)
      order by 1 desc limit 1) latest on true
    where latest.status is null or latest.status in ('COMPLETED', 'ABANDONED')`;
  return new Map(ended.map(({ slot, executionId }) => [slot, { done: true, executionId }]));
}

export async function previewBackfill(
  context: OperationContext,
  request: BackfillRequest,
): Promise<{ slots: BackfillSlot[] }> {
  const { database } = context;
  const { sql, s } = database;
  const key = keyOf(request);
  const stored = await requireTrigger(database, key, "read");
  const { slots } = await planBackfill(database, stored, request);
  const ended = await endedSlots(context, stored, slots);
  const fired = await sql<{ slot: Date; done: boolean; executionId: number | null }[]>`
    select scheduled_at as slot, job_group = 'TASK' or latest.status is not distinct from 'COMPLETED' as done,
      latest.job_execution_id::float8 as "executionId"
    from ${s}.tidemark_fire f left join lateral (
      select e.job_execution_id, e.status
      from ${s}.batch_job_execution launched join ${s}.batch_job_execution e using (job_instance_id)
      where launched.job_execution_id = f.job_execution_id order by 1 desc limit 1) latest on true
    where trigger_group = ${key.group} and trigger_name = ${key.name} and outcome = 'succeeded'
      and scheduled_at between ${new Date(slots[0] ?? 0)} and ${new Date(slots.at(-1) ?? 0)}
    order by id`;
  const purged = await sql<{ slot: number }[]>`
    select slot from unnest(${slots}::float8[]) slot
    where ${wasPurged(database, key, sql`to_timestamp(slot / 1000)::timestamptz(3)`)}`;
  for (const { slot } of purged) ended.set(slot, { done: true, executionId: null });
  const bySlot = new Map(fired.map(({ slot, ...state }) => [slot.getTime(), state]));
  return {
    slots: slots.map((slot) => ({
      scheduledAt: new Date(slot).toISOString(),
      done: false,
      executionId: null,
      ...bySlot.get(slot),
      ...ended.get(slot),
    })),
  };
}

interface QueuedBackfill extends TriggerKey {
  slots: number;
  /** The copy of the trigger that walks the range. Pause or delete it to hold or cancel the backfill. */
  backfill: TriggerKey;
}

/** Fires a range's slots in order, one at a time unless `overlap` is `allow`. What has completed is left alone. */
export async function backfillTrigger(context: OperationContext, request: BackfillRequest): Promise<QueuedBackfill> {
  return actOnTrigger(context, "backfill", request, async (session, stored) => {
    const of = keyOf(request);
    const { slots, position } = await planBackfill(session, stored, request);
    const last = slots.at(-1);
    if (last === undefined) {
      const message = `Trigger "${of.name}" has no past slot in that range that it has not still to fire itself.`;
      throw new TidemarkError("refused", "NOTHING_TO_BACKFILL", message);
    }
    const backfill = { group: BACKFILL_GROUP, name: randomUUID() };
    const { maxLatenessMs: _lateness, pauseAfterFailures: _failures, ...kept } = stored.definition;
    const definition = { ...kept, ...backfill, description: keyText(of), misfire: "catch-up" } as const;
    const payload = { ...inputOf(parsePayload(stored.row.jobData)), of, holder: backfill, cause: "backfill" } as const;
    const schedule = { ...position.schedule, end: last + 1 };
    await writeTriggers(session, [{ origin: "backfill", definition, payload, position: { ...position, schedule } }]);
    return { ...of, slots: slots.length, backfill };
  });
}
