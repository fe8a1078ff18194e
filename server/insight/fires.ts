import type { Fragment } from "postgres";
import { z } from "zod";
import type { TargetKind } from "../../db/schema/scheduler-names.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { rerunRefusal } from "../scheduler/rules.ts";
import { allOf, idCursor, newestFirst, type PageRequest, readCursor, toPage } from "./paging.ts";
import { availability, type Reader, type Source } from "./source.ts";
import { launchedExecution, targetOf } from "./trigger-facts.ts";
import type { Page, TriggerKey } from "./views/common.ts";
import type { Fire, FireOutcome } from "./views/scheduler.ts";
import { counted } from "./words.ts";

interface FireRow extends TriggerKey, Omit<Fire, "trigger" | "target" | "missed" | "message" | "actions"> {
  jobGroup: TargetKind;
  jobName: string;
  missedCount: number | null;
  missedUntil: string | null;
  missedReason: string | null;
  rerunAt: string | null;
}

const MISSED_BECAUSE: Record<string, string> = {
  "max-lateness": "later than `maxLatenessMs`",
  overlap: 'the previous run was still going, and `overlap` is "skip"',
  changed: "the trigger was changed",
};

function messageOf({ missedCount, missedReason, error }: FireRow): string | null {
  if (missedReason === null) return error?.message ?? null;
  const why = MISSED_BECAUSE[missedReason] ?? `a misfire, under the policy "${missedReason}"`;
  return `${counted(missedCount ?? 1, "slot")} missed: ${why}.`;
}

function toFire(reader: Reader, row: FireRow): Fire {
  const { group, name, jobGroup, jobName, missedCount, missedUntil, missedReason: _, rerunAt, ...rest } = row;
  const refusal = rerunRefusal({ outcome: row.outcome, rerunAt: rerunAt === null ? null : new Date(rerunAt) });
  return {
    ...rest,
    trigger: { group, name },
    target: targetOf({ jobGroup, jobName }),
    missed: missedCount === null ? null : { count: missedCount, lastAt: missedUntil },
    message: messageOf(row),
    actions: { rerun: availability(reader, "fire.rerun", refusal) },
  };
}

/** `fires` is a query for whole rows of the history. Its order is kept. */
async function loadFires(reader: Reader, fires: Fragment): Promise<Fire[]> {
  const { source } = reader;
  const rows = await source.read<FireRow>`
    select id, trigger_group as "group", trigger_name as name, job_group, job_name, cause, outcome, attempt, scheduled_at,
      case when outcome <> 'missed' then fired_at end as fired_at, lag_ms, duration_ms, node_id, missed_count, missed_until,
      missed_reason, error, rerun_at, ${launchedExecution(source)} as execution
    from (${fires}) f`;
  return rows.map((row) => toFire(reader, row));
}

/** The condition of the partial index is spelt out, so that a prepared plan can use it. */
function hasOutcome({ sql }: Source, outcome: FireOutcome | Fragment): Fragment {
  return outcome === "succeeded" ? sql`outcome = 'succeeded'` : sql`outcome <> 'succeeded' and outcome = ${outcome}`;
}

export async function listFires(
  reader: Reader,
  request: PageRequest & { outcome?: FireOutcome | undefined } & {
    [Filter in "group" | "name" | "job"]?: string | undefined;
  },
): Promise<Page<Fire>> {
  const { source } = reader;
  const { sql, tables: t } = source;
  const { group, name, job, outcome } = request;
  if ((group === undefined) !== (name === undefined)) {
    throw new TidemarkError(
      "invalid",
      "INVALID_REQUEST",
      "Give `group` and `name` together. For a task's delayed events, give `job`.",
    );
  }
  // One trigger's history goes by slot, so that a backfill lands among the slots that it fills.
  const bySlot = name !== undefined;
  const slot = bySlot ? readCursor(request, z.tuple([z.iso.datetime(), z.int()])) : undefined;
  // A bad outcome has partial indexes of its own, which beat the job's.
  const leadingJob = bySlot || (outcome && outcome !== "succeeded") ? undefined : job;
  const byId = newestFirst(source, sql`id`, bySlot ? undefined : idCursor(request), [sql`job_name`, leadingJob]);
  const where = allOf(source, [
    group && name && sql`trigger_group = ${group} and trigger_name = ${name}`,
    job !== leadingJob && sql`job_name = ${job ?? ""}`,
    outcome && hasOutcome(source, outcome),
    slot && sql`(scheduled_at, id) < (${slot[0]}::timestamptz, ${slot[1]})`,
    !bySlot && byId.where,
  ]);
  const order = bySlot ? sql`scheduled_at desc, id desc` : byId.order;
  const fires = await loadFires(
    reader,
    sql`select * from ${t.fires} f where ${where} order by ${order} limit ${request.limit + 1}`,
  );
  return toPage(fires, request, (fire) => (bySlot ? [fire.scheduledAt, fire.id] : fire.id));
}

const TROUBLE_PER_OUTCOME = 500;

/**
 * For each trigger, and each task's delayed events, the last day's newest fire of each bad outcome that nobody has run
 * again. Slots that were dropped on purpose, by `overlap: "skip"` or an edit, do not count.
 */
export function loadTroubledFires(reader: Reader): Promise<Fire[]> {
  const { source } = reader;
  const { sql, tables: t } = source;
  return loadFires(
    reader,
    sql`
      select distinct on (trigger_group, case when trigger_group like 'EVENT:%' then '' else trigger_name end, outcome) f.*
      from unnest(array['failed', 'refused', 'missed', 'lost']) bad, lateral (
        select * from ${t.fires} f where ${hasOutcome(source, sql`bad`)} order by id desc limit ${TROUBLE_PER_OUTCOME}) f
      where fired_at > now() - interval '1 day' and rerun_at is null and coalesce(missed_reason, '') not in ('overlap', 'changed')
      order by trigger_group, case when trigger_group like 'EVENT:%' then '' else trigger_name end, outcome, id desc`,
  );
}
