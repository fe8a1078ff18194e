// What is going to fire.
import { stretchAt } from "../scheduler/time/calendar.ts";
import { seriesOf } from "../scheduler/time/schedule.ts";
import { type Position, slotAfter, upcoming } from "../scheduler/time/timeline.ts";
import { DAY, zoneNamed } from "../scheduler/time/zone.ts";
import { loadRuns, medianOf } from "./jobs.ts";
import { groupBy } from "./lists.ts";
import type { Source } from "./source.ts";
import { epochNow, loadCalendars, loadTriggers, positionOf, type TriggerRow, targetOf } from "./trigger-facts.ts";
import type { TimelineLane, UpcomingFire } from "./views/scheduler.ts";
import type { Overview } from "./views/system.ts";
import { iso } from "./words.ts";

const NEXT_FIRES = 10;
const LANE_FIRES = 288;
const TIMELINE_TRIGGERS = 500;
const TIMELINE_FIRES = 10_000;

/** Passes over the slots that are already due. */
function fromNow(position: Position, now: number): Position {
  return position.next === undefined || position.next > now
    ? position
    : { ...position, next: slotAfter(position, now) };
}

function daylightNote({ schedule, zone: zoneName }: Position, slot: number): UpcomingFire["note"] {
  if (schedule.kind === "simple") return null;
  const zone = zoneNamed(zoneName);
  if (zone.offset(slot) > zone.offset(slot - 1)) return "gap";
  return zone.instants(zone.wall(slot)).length > 1 ? "repeated-hour" : null;
}

/** The next ten fires, and between them the first slot of each stretch that the calendar leaves out. */
export function annotatedFires(position: Position, now: number): UpcomingFire[] {
  const slots = upcoming(fromNow(position, now), NEXT_FIRES);
  const fires = slots.map((slot): UpcomingFire => ({ at: iso(slot), note: daylightNote(position, slot) }));
  const series = seriesOf(position.schedule);
  const last = position.calendar.length > 0 ? (slots.at(-1) ?? now) : now;
  for (let slot = series.after(now); slot !== undefined && slot < last && fires.length < 2 * NEXT_FIRES; ) {
    const { excluded, until } = stretchAt(position.calendar, position.zone, slot);
    if (excluded) fires.push({ at: iso(slot), note: "excluded" });
    slot = series.after(excluded ? until - 1 : slot);
  }
  return fires.sort((a, b) => a.at.localeCompare(b.at));
}

interface Planned {
  trigger: TriggerRow;
  slots: number[];
}

/** The slots of the triggers that are due soonest. A backfill's slots are in the past. */
async function plan(
  source: Source,
  triggers: number,
  slotsOf: (found: number) => number,
  withinMs: number,
): Promise<Planned[]> {
  const { sql } = source;
  const where = sql`q.trigger_state in ('WAITING', 'ACQUIRED', 'BLOCKED') and d.origin <> 'backfill'
    and q.next_fire_time between 0 and ${epochNow(source)} + ${withinMs}::bigint`;
  const [rows, calendars] = await Promise.all([
    loadTriggers(source, { where, limit: triggers, order: sql`q.next_fire_time` }),
    loadCalendars(source),
  ]);
  return rows.map((trigger) => {
    const now = Date.parse(trigger.now);
    return {
      trigger,
      slots: upcoming(fromNow(positionOf(trigger, calendars), now), slotsOf(rows.length), now + withinMs),
    };
  });
}

function inOrder(planned: Planned[]): Overview["upcoming"] {
  return planned
    .flatMap(({ trigger, slots }) => slots.map((slot) => ({ trigger, slot })))
    .sort((a, b) => a.slot - b.slot)
    .map(({ trigger, slot }) => ({
      trigger: { group: trigger.group, name: trigger.name },
      target: targetOf(trigger),
      at: iso(slot),
    }));
}

/** A trigger that fires every second would fill the list, so each gets a fair share of it. */
export async function listNextFires(source: Source): Promise<Overview["upcoming"]> {
  const planned = await plan(source, NEXT_FIRES, (found) => Math.ceil(NEXT_FIRES / found), 36_500 * DAY);
  return inOrder(planned).slice(0, NEXT_FIRES);
}

export async function showTimeline(source: Source): Promise<TimelineLane[]> {
  const share = (found: number): number => Math.min(LANE_FIRES, Math.floor(TIMELINE_FIRES / found));
  const planned = await plan(source, TIMELINE_TRIGGERS, (found) => share(found) + 1, DAY);
  const limit = share(planned.length);
  const lanes = [...groupBy(planned, ({ trigger }) => `${trigger.jobName} ${trigger.jobGroup}`)].sort(([a], [b]) =>
    a.localeCompare(b),
  );
  const jobs = new Set(planned.flatMap(({ trigger }) => (trigger.jobGroup === "JOB" ? trigger.jobName : [])));
  const runs = await loadRuns(source, [...jobs]);
  return lanes.map(([, members]) => {
    const target = targetOf((members[0] as Planned).trigger);
    return {
      target,
      fires: inOrder(members.map(({ trigger, slots }) => ({ trigger, slots: slots.slice(0, limit) }))).map(
        ({ trigger, at }) => ({ trigger, at }),
      ),
      capped: members.some(({ slots }) => slots.length > limit),
      medianDurationMs: target.kind === "job" ? medianOf(runs.get(target.name) ?? [], "durationMs") : null,
    };
  });
}
