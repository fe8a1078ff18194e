// Actions on a clustered Quartz's trigger. Each takes the lock that Quartz's own writes take: without it, a node that
// is firing the trigger writes its earlier copy over the change. Rows of FIRED_TRIGGERS are left to their nodes.
import { randomUUID } from "node:crypto";
import type { Fragment } from "postgres";
import type { TriggerState } from "../../db/schema/quartz.ts";
import { ALL_GROUPS, DEFAULT_GROUP, keyText, type TriggerKey } from "../../db/schema/scheduler-names.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { throwIfRefused } from "../batch/execution-facts.ts";
import { type JavaTriggerFacts, javaTriggerRefusal } from "../insight/attached/rules.ts";
import type { JavaSession } from "../insight/attached/source.ts";
import { notFound } from "../insight/source.ts";
import { type AttachedContext, performOnJava } from "./attached.ts";
import { type ActionRequest, refuseIfChanged } from "./perform.ts";

type Request = TriggerKey & ActionRequest;

interface Changed extends TriggerKey {
  state: TriggerState;
  nextFireAt: string | null;
}

/** The condition on a trigger `t`. */
function isTrigger({ sql, scheduler }: JavaSession, { group, name }: TriggerKey): Fragment {
  return sql`t.sched_name = ${scheduler} and t.trigger_name = ${name} and t.trigger_group = ${group}`;
}

/** What a trigger `t` is when nothing pauses it: one that waited would overlap a run of its non-concurrent job. */
function activeState({ sql, table }: JavaSession): Fragment {
  return sql`case when exists (
    select from ${table("fired_triggers")} f
    where f.is_nonconcurrent and (f.sched_name, f.job_name, f.job_group) = (t.sched_name, t.job_name, t.job_group))
    then 'BLOCKED' else 'WAITING' end`;
}

async function lockTrigger(session: JavaSession, key: TriggerKey): Promise<JavaTriggerFacts> {
  const { sql, table, scheduler } = session;
  const lock =
    await sql`select from ${table("locks")} where sched_name = ${scheduler} and lock_name = 'TRIGGER_ACCESS' for update`;
  if (lock.length === 0) {
    const message = `Scheduler "${scheduler}" locks in its own memory, so no change from outside is safe. Set org.quartz.jobStore.isClustered.`;
    throw new TidemarkError("refused", "NOT_CLUSTERED", message);
  }
  const isPaused = (group: string): Fragment =>
    sql`exists (select from ${table("paused_trigger_grps")} where sched_name = ${scheduler} and trigger_group = ${group})`;
  const [facts] = await sql<JavaTriggerFacts[]>`
    select trigger_state as state, ${isPaused(key.group)} as "groupPaused", ${isPaused(ALL_GROUPS)} as "allPaused"
    from ${table("triggers")} t where ${isTrigger(session, key)}`;
  if (!facts) throw notFound("trigger", keyText(key));
  return facts;
}

function act<Result extends { state?: TriggerState } & TriggerKey>(
  context: AttachedContext,
  verb: "pause" | "resume" | "fire",
  request: Request,
  change: (session: JavaSession) => Promise<Result>,
): Promise<Result> {
  const action = { action: `trigger.${verb}`, target: `trigger:${keyText(request)}`, role: "operator" } as const;
  return performOnJava(context, "quartz", action, request, async (session) => {
    const facts = await lockTrigger(session, request);
    refuseIfChanged(request, `Trigger ${keyText(request)}`, facts.state);
    throwIfRefused(javaTriggerRefusal(verb, facts));
    const result = await change(session);
    return { result, stateBefore: facts.state, stateAfter: result.state };
  });
}

async function setState(session: JavaSession, { group, name }: TriggerKey, to: Fragment): Promise<Changed> {
  const [{ state, next }] = await session.sql<[{ state: TriggerState; next: number | null }]>`
    update ${session.table("triggers")} t set trigger_state = ${to} where ${isTrigger(session, { group, name })}
    returning trigger_state as state, nullif(next_fire_time, -1)::float8 as next`;
  return { group, name, state, nextFireAt: next === null ? null : new Date(next).toISOString() };
}

/** A run in progress goes on. */
export function pauseJavaTrigger(context: AttachedContext, request: Request): Promise<Changed> {
  return act(context, "pause", request, (session) =>
    setState(session, request, session.sql`case trigger_state when 'BLOCKED' then 'PAUSED_BLOCKED' else 'PAUSED' end`),
  );
}

/** Quartz's next scan for misfires applies the trigger's instruction. */
export function resumeJavaTrigger(context: AttachedContext, request: Request): Promise<Changed> {
  return act(context, "resume", request, (session) => setState(session, request, activeState(session)));
}

/**
 * A one-shot trigger like the one that `Scheduler.triggerJob` makes, with this trigger's data. Moving the trigger's own
 * next time would not do: a node that has acquired it overwrites that. Quartz deletes the one-shot after its run.
 */
export function fireJavaTrigger(
  context: AttachedContext,
  request: Request,
): Promise<TriggerKey & { scheduledAt: string }> {
  return act(context, "fire", request, async (session) => {
    const { sql, table, scheduler } = session;
    const oneShot = `MT_${randomUUID()}`;
    const [{ at }] = await sql<[{ at: number }]>`
      insert into ${table("triggers")} (sched_name, trigger_name, trigger_group, job_name, job_group, next_fire_time,
        prev_fire_time, priority, trigger_state, trigger_type, start_time, end_time, misfire_instr, job_data)
      select sched_name, ${oneShot}, ${DEFAULT_GROUP}, job_name, job_group, due, -1, priority, ${activeState(session)},
        'SIMPLE', due, 0, 0, coalesce(job_data, '')
      from ${table("triggers")} t, floor(extract(epoch from now()) * 1000) due where ${isTrigger(session, request)}
      returning start_time::float8 as at`;
    await sql`
      insert into ${table("simple_triggers")} (sched_name, trigger_name, trigger_group, repeat_count, repeat_interval, times_triggered)
      values (${scheduler}, ${oneShot}, ${DEFAULT_GROUP}, 0, 0, 0)`;
    return { group: request.group, name: request.name, scheduledAt: new Date(at).toISOString() };
  });
}
