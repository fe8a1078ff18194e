import { ALL_GROUPS } from "../../db/schema/scheduler-names.ts";
import type { JsonObject } from "../../lib/json.ts";
import { inputJsonSchema } from "../../lib/standard-schema.ts";
import { type Finding, toDiagnosis } from "./diagnosis.ts";
import { availability, type Reader, type Source } from "./source.ts";
import { epochNow, quartzTime } from "./trigger-facts.ts";
import type { TriggerKey } from "./views/common.ts";
import type { SchedulerState } from "./views/scheduler.ts";
import { counted } from "./words.ts";

const LOCKS = ["STATE_ACCESS", "TRIGGER_ACCESS"];
const MAX_FIRED = 200;
/** A check-in is stale after this many of its intervals. */
const STALE_CHECK_INS = 3;

type Rows = Pick<SchedulerState, "locks" | "checkIns" | "firedTriggers">;

function findings({ locks, checkIns, firedTriggers }: Rows): Finding[] {
  const missing = LOCKS.filter((name) => !locks.includes(name));
  const stale = checkIns.filter((checkIn) => checkIn.stale);
  const leftover = firedTriggers.filter((fired) => fired.leftover);
  const next = "A live node clears this when it takes over. Start one if there is none.";
  const link = { kind: "node", id: null } as const;
  const found: (Finding | false)[] = [
    missing.length > 0 &&
      checkIns.length > 0 && {
        code: "locks-missing",
        tone: "warn",
        summary: `The cluster has no lock row ${missing.join(" or ")}.`,
        next: "Restart a node, which creates it.",
      },
    stale.length > 0 && {
      code: "node-silent",
      tone: "warn",
      summary: `Stale check-in from ${stale.map(({ nodeId }) => nodeId).join(", ")}.`,
      since: stale[0]?.at,
      next,
      link,
    },
    leftover.length > 0 && {
      code: "trigger-orphaned",
      tone: "warn",
      summary: `${counted(leftover.length, "fired trigger")} left ${leftover[0]?.state} by a node that no longer checks in.`,
      since: leftover[0]?.firedAt,
      next,
      link,
    },
  ];
  return found.filter((finding) => finding !== false);
}

export async function loadPausedGroups(source: Source): Promise<string[]> {
  const rows = await source.read<{
    name: string;
  }>`select trigger_group as name from ${source.tables.pausedGroups} g order by 1`;
  return rows.map(({ name }) => name);
}

export async function showScheduler(reader: Reader): Promise<SchedulerState> {
  const { source, config } = reader;
  const { sql, tables: t } = source;
  const [groups, locks, checkIns, fired] = await Promise.all([
    loadPausedGroups(source),
    source.read<{ name: string }>`select lock_name as name from ${t.locks} l order by 1`,
    source.read<Rows["checkIns"][number]>`
      select instance_name as node_id, ${quartzTime(source, sql`last_checkin_time`)} as at, checkin_interval as interval_ms,
        last_checkin_time + ${STALE_CHECK_INS}::int * checkin_interval < ${epochNow(source)} as stale
      from ${t.checkIns} c order by 1`,
    source.read<TriggerKey & Omit<Rows["firedTriggers"][number], "trigger" | "leftover">>`
      select entry_id, trigger_group as "group", trigger_name as name, state, instance_name as node_id,
        ${quartzTime(source, sql`sched_time`)} as scheduled_at, ${quartzTime(source, sql`fired_time`)} as fired_at
      from ${t.firedTriggers} f order by fired_time limit ${MAX_FIRED}`,
  ]);
  const fresh = new Set(checkIns.flatMap(({ nodeId, stale }) => (stale ? [] : nodeId)));
  const rows: Rows = {
    locks: locks.map(({ name }) => name),
    checkIns,
    firedTriggers: fired.map(({ group, name, ...row }) => ({
      ...row,
      trigger: { group, name },
      // A Quartz scheduler that is not clustered never checks in.
      leftover: row.nodeId !== "NON_CLUSTERED" && !fresh.has(row.nodeId),
    })),
  };
  const pausedAll = groups.includes(ALL_GROUPS);
  const already = { code: "ALREADY_PAUSED", message: "All scheduling is already paused." };
  const nothing = { code: "NOT_PAUSED", message: "Scheduling is not paused." };
  return {
    ...rows,
    pausedAll,
    pausedGroups: groups.filter((name) => name !== ALL_GROUPS),
    diagnoses: findings(rows).map(toDiagnosis),
    tasks: config.tasks.map(({ name, data }) => ({
      name,
      dataSchema: data ? (inputJsonSchema(data, `Task "${name}": data`) as JsonObject) : null,
    })),
    actions: {
      pauseAll: availability(reader, "scheduler.pause", pausedAll ? already : undefined),
      resumeAll: availability(reader, "scheduler.resume", pausedAll ? undefined : nothing),
      create: availability(reader, "trigger.create", undefined),
    },
  };
}
