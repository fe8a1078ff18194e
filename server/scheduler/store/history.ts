import type { FireCause, FireOutcome } from "../../../db/schema/scheduler.ts";
import { keyText, type TargetKind, type TriggerKey } from "../../../db/schema/scheduler-names.ts";
import type { Query, Store } from "../../../db/store.ts";
import type { StoredError } from "../../../lib/stored-error.ts";
import type { Missed } from "../time/misfire.ts";
import { records } from "./sql.ts";

/** A row of `tidemark_fire`, with times in epoch milliseconds. What is left out takes its commonest value. */
export interface HistoryEntry {
  group: string;
  name: string;
  kind?: TargetKind | undefined;
  jobName: string;
  cause?: FireCause | undefined;
  outcome: FireOutcome;
  scheduledAt: number;
  firedAt: number;
  lagMs?: number | undefined;
  durationMs?: number | undefined;
  attempt?: number | undefined;
  executionId?: number | undefined;
  missedCount?: number | undefined;
  missedUntil?: number | undefined;
  missedReason?: string | undefined;
  error?: StoredError | undefined;
  /** A `FireInput` as JSON text, because `json_to_recordset` refuses an escaped NUL anywhere else. */
  input?: string | undefined;
}

export function missedFields({
  first,
  last,
  count,
  reason,
}: Missed): Omit<HistoryEntry, "group" | "name" | "jobName" | "firedAt"> {
  return { outcome: "missed", scheduledAt: first, missedUntil: last, missedCount: count, missedReason: reason };
}

export function recordHistory(store: Store, nodeId: string | null, entries: readonly HistoryEntry[]): Query {
  const { sql, s } = store;
  return sql`
    insert into ${s}.tidemark_fire (trigger_group, trigger_name, job_group, job_name, cause, outcome,
      scheduled_at, fired_at, lag_ms, duration_ms, node_id, attempt, job_execution_id,
      missed_count, missed_until, missed_reason, error, input)
    select "group", name, coalesce(kind, 'TASK'), "jobName", coalesce(cause, 'schedule'), outcome,
      to_timestamp("scheduledAt" / 1000)::timestamptz(3), to_timestamp("firedAt" / 1000)::timestamptz(3), "lagMs",
      "durationMs", ${nodeId}, coalesce(attempt, 1), "executionId",
      "missedCount", to_timestamp("missedUntil" / 1000)::timestamptz(3), "missedReason", error, input::json
    from json_to_recordset(${records(store, entries)}) as entry("group" text, name text, kind text, "jobName" text,
      cause text, outcome text, "scheduledAt" float8, "firedAt" float8, "lagMs" bigint, "durationMs" integer,
      attempt integer, "executionId" bigint, "missedCount" bigint, "missedUntil" float8, "missedReason" text,
      error jsonb, input text)`;
}

/** Whether a task's `slot` has no attempt in the history, and lies among the successes that retention has removed. */
export function wasPurged({ sql, s }: Store, { group, name }: TriggerKey, slot: Query): Query {
  const isKey = sql`trigger_group = ${group} and trigger_name = ${name}`;
  return sql`(
    exists (select from ${s}.tidemark_purged_slots where ${isKey} and ${slot} between first_slot and last_slot)
    and not exists (
      select from ${s}.tidemark_fire where ${isKey} and scheduled_at = ${slot} and outcome not in ('refused', 'missed')))`;
}

type SlotStanding = "succeeded" | "in-progress" | "purged" | "open";

/**
 * Whether a task's slot has succeeded, is running or between attempts, or may have been purged. The lock makes claims
 * that ask about one slot take turns, so that the second sees the fire that the first began.
 */
export async function lockSlot(store: Store, key: TriggerKey, slot: number): Promise<SlotStanding> {
  const { sql, s, schema } = store;
  const isKey = (): Query => sql`trigger_group = ${key.group} and trigger_name = ${key.name}`;
  const [, [{ standing }]] = await sql.batch([
    sql`select pg_advisory_xact_lock(hashtextextended(${`tidemark slot ${schema} ${keyText(key)} ${slot}`}, 0))`,
    sql<[{ standing: SlotStanding }]>`
      select case
        when bool_or(outcome = 'succeeded') then 'succeeded'
        when max(id) = max(id) filter (where outcome = 'retried')
          or exists (select from ${s}.qrtz_fired_triggers where ${isKey()} and sched_time = ${slot}) then 'in-progress'
        when ${wasPurged(store, key, sql`${new Date(slot)}::timestamptz`)} then 'purged'
        else 'open' end as standing
      from ${s}.tidemark_fire
      where ${isKey()} and scheduled_at = ${new Date(slot)} and outcome not in ('refused', 'missed')`,
  ]);
  return standing;
}
