// Finding and locking the triggers that are due.

import type { PendingQuery } from "postgres";
import { ALL_GROUPS, SCHEDULER_NAME, type TargetKind } from "../../../db/schema/scheduler-names.ts";
import type { Query, Store } from "../../../db/store.ts";
import { clockMs } from "./sql.ts";
import { type TriggerRow, triggerColumns } from "./stored-trigger.ts";

/** What limits a target's share of a claim: the launches of one transaction, the work pool, or the task slots. */
export type Lane = "job" | "transaction" | "run";

/** What a node can take now. */
export interface Offer {
  /** Each job and task that it defines. */
  kinds: TargetKind[];
  names: string[];
  lanes: Lane[];
  exclusive: boolean[];
  /** The triggers whose `params` are in its config. */
  declared: string[];
  /** `run` is the room for all tasks, those in the `transaction` lane included. */
  room: Record<Lane, number>;
}

/** The offered targets that have room and are free to run. */
function openTargets({ sql, s }: Store, { kinds, names, lanes, exclusive, room }: Offer): Query {
  return sql`
    select * from (
      select *, case lane when 'job' then ${room.job}::int when 'run' then ${room.run}::int else ${room.transaction}::int end as room
      from unnest(${kinds}::text[], ${names}::text[], ${lanes}::text[], ${exclusive}::boolean[]) as offered(kind, name, lane, exclusive)
    ) target
    where room > 0
      and not exists (select from ${s}.qrtz_paused_trigger_grps where sched_name = ${SCHEDULER_NAME} and trigger_group = ${ALL_GROUPS})
      and not (exclusive and exists (select from ${s}.qrtz_fired_triggers where is_nonconcurrent and job_name = name offset 0))`;
}

/** The queue of `target`, without the triggers whose parameters only another node's config knows. */
function queue({ sql, s }: Store, { declared }: Offer): Query {
  return sql`
    ${s}.qrtz_triggers t
    where sched_name = ${SCHEDULER_NAME} and job_group = target.kind and job_name = target.name and trigger_state = 'WAITING'
      and (target.kind = 'TASK'
        or case when trigger_group in ('MANUAL', 'BACKFILL') then description else trigger_group || '/' || trigger_name end
          not in (select trigger_group || '/' || trigger_name from ${s}.tidemark_trigger
            where origin = 'code' and params_in_code and retired_at is null except select unnest(${declared}::text[])))`;
}

/** Start of the transaction, in epoch milliseconds. What is due then is due for the whole claim. */
function claimTime({ sql }: Store): Query {
  return sql`floor(extract(epoch from now()) * 1000)::bigint`;
}

/**
 * Locks the due triggers that fit the offer, earliest first and then by priority. A look without locks decides how
 * many each target gets, and that many are then locked, passing over those of other claims. The advisory lock keeps
 * two claims from both choosing an exclusive task; the unique index on fired triggers is the last guard.
 */
export function lockDue(store: Store, offer: Offer): PendingQuery<TriggerRow[]> {
  const { sql, schema } = store;
  const due = sql`${queue(store, offer)} and next_fire_time between 0 and ${claimTime(store)}
    order by t.next_fire_time, t.priority desc`;
  return sql<TriggerRow[]>`
    with in_lane as (
      select target.*, head.*, row_number() over (partition by lane order by next_fire_time, priority desc) as place
      from (${openTargets(store, offer)}) target
      cross join lateral (
        select next_fire_time, priority from ${due} limit case when exclusive then 1 else room end) head
    ), in_kind as (
      select kind, name, exclusive, row_number() over (partition by kind order by next_fire_time, priority desc) as place
      from in_lane where place <= room
    ), shares as materialized (
      select kind, name, exclusive, count(*) as share from in_kind
      where kind = 'JOB' or place <= ${offer.room.run} group by 1, 2, 3
    ), granted as materialized (
      select * from shares where case when exclusive
        then pg_try_advisory_xact_lock(hashtextextended(${`tidemark task ${schema} `} || name, 0)) else true end
    )
    select locked.* from granted target
    cross join lateral (select ${triggerColumns(store)} from ${due} limit share for update skip locked) locked`;
}

interface ClaimStart {
  now: number;
  pausedGroups: string[];
  /** Exclusive tasks that run. Another claim may have begun one after `lockDue` looked, but none can once it has locked. */
  busyTasks: string[];
}

/**
 * Follows `lockDue`. The share lock makes a resume wait for this claim, which may set events of the group aside. A group that is being
 * resumed counts as resumed.
 */
export async function readClaimStart(store: Store): Promise<ClaimStart> {
  const { sql, s } = store;
  const [start] = await sql<[ClaimStart]>`
    select ${clockMs(store)}::float8 as now, to_json(array(
      select trigger_group from ${s}.qrtz_paused_trigger_grps where sched_name = ${SCHEDULER_NAME} for share skip locked
    )) as "pausedGroups", to_json(array(
      select job_name from ${s}.qrtz_fired_triggers where is_nonconcurrent
    )) as "busyTasks"`;
  return start;
}

export interface Outlook {
  /** The database's clock, with its fraction of a millisecond. */
  now: number;
  /** Whether something that was due for this claim is still waiting. */
  behind: boolean;
  /** The first time after that at which something is due. */
  next: number | null;
}

export async function readOutlook(store: Store, offer: Offer): Promise<Outlook> {
  const { sql } = store;
  const first = (range: Query): Query =>
    sql`(select next_fire_time from ${queue(store, offer)} and next_fire_time ${range} order by next_fire_time limit 1)`;
  const [outlook] = await sql<[Outlook]>`
    select count(${first(sql`between 0 and ${claimTime(store)}`)}) > 0 as behind,
      min(${first(sql`> ${claimTime(store)}`)})::float8 as next,
      (extract(epoch from clock_timestamp()) * 1000)::float8 as now
    from (${openTargets(store, offer)}) target`;
  return outlook;
}
