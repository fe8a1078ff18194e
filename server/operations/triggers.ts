import type { Session } from "../../db/database.ts";
import { notify } from "../../db/notifications.ts";
import type { TriggerState } from "../../db/schema/quartz.ts";
import {
  ALL_GROUPS,
  DEFAULT_GROUP,
  keyText,
  SCHEDULER_NAME,
  type TriggerKey,
} from "../../db/schema/scheduler-names.ts";
import type { Store } from "../../db/store.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { nameOption, parseOptions } from "../../lib/options.ts";
import { isStorableText, storableText } from "../../lib/text.ts";
import { throwIfRefused } from "../batch/execution-facts.ts";
import { planLaunch } from "../batch/launch.ts";
import { type Config, findJob } from "../config.ts";
import { checkTarget, findTask } from "../scheduler/config.ts";
import { isDeclared } from "../scheduler/declared.ts";
import { type TriggerAction, triggerRefusal } from "../scheduler/rules.ts";
import { isEventGroup, isOneShotGroup, parsePayload } from "../scheduler/store/payload.ts";
import { lockTriggerAccess } from "../scheduler/store/sql.ts";
import { restate, setPause } from "../scheduler/store/states.ts";
import { NO_TIME } from "../scheduler/store/stored-trigger.ts";
import { findTrigger, recordOf, removeTrigger, type StoredTrigger, saveTriggers } from "../scheduler/store/triggers.ts";
import { prepareData } from "../scheduler/task.ts";
import { paramsFor, runtimeTriggerOptions, slotAt, type TriggerSettings } from "../scheduler/trigger-options.ts";
import { type Action, type ActionRequest, type OperationContext, perform, refuseIfChanged } from "./perform.ts";

export interface TriggerRequest extends ActionRequest {
  /** Default `DEFAULT`. */
  group?: string | undefined;
  name: string;
}

export interface TriggerRef extends TriggerKey {
  /** `NONE` once it has been deleted. */
  state: TriggerState | "NONE";
  nextFireAt: string | null;
}

export function keyOf({ group = DEFAULT_GROUP, name }: TriggerRequest): TriggerKey {
  return { group, name };
}

export async function requireTrigger(store: Store, key: TriggerKey, lock: "lock" | "read"): Promise<StoredTrigger> {
  const stored = isStorableText(keyText(key)) ? await findTrigger(store, key, lock) : undefined;
  if (stored) return stored;
  const message = `There is no trigger "${key.name}" in group ${key.group}. \`tidemark triggers list\` shows them all; one from a config is stored when \`tidemark start\` first runs.`;
  throw new TidemarkError("not-found", "UNKNOWN_TRIGGER", message);
}

async function refOf(store: Store, key: TriggerKey): Promise<TriggerRef> {
  const row = (await findTrigger(store, key, "read"))?.row;
  const nextFireAt = row && row.next !== NO_TIME ? new Date(row.next).toISOString() : null;
  return { group: key.group, name: key.name, state: row?.state ?? "NONE", nextFireAt };
}

/** Runs `change` on the locked trigger, if the action is allowed. */
export function actOnTrigger<Result>(
  context: OperationContext,
  verb: TriggerAction,
  request: TriggerRequest,
  change: (session: Session, stored: StoredTrigger) => Promise<Result>,
): Promise<Result> {
  const key = keyOf(request);
  const action: Action = { action: `trigger.${verb}`, target: `trigger:${keyText(key)}`, role: "operator" };
  return perform(context, action, request, async (session) => {
    await lockTriggerAccess(session);
    const stored = await requireTrigger(session, key, "lock");
    const { facts } = stored;
    // A busy trigger is blocked and freed all the time, which is no change to the operator.
    const steady = (state: string): string => (state === "BLOCKED" ? "WAITING" : state.replace("_BLOCKED", ""));
    const expected = request.expected && steady(request.expected);
    refuseIfChanged({ expected }, `Trigger "${key.name}"`, steady(facts.state));
    const undeclared = verb === "delete" && !(await isDeclared(session, key));
    throwIfRefused(triggerRefusal(verb, { ...facts, undeclared }));
    const result = await change(session, stored);
    return { result, stateBefore: facts.state, stateAfter: (await refOf(session, key)).state };
  });
}

function changeTrigger(
  context: OperationContext,
  verb: TriggerAction,
  request: TriggerRequest,
  change: (session: Session, stored: StoredTrigger) => Promise<unknown>,
): Promise<TriggerRef> {
  return actOnTrigger(context, verb, request, async (session, stored) => {
    await change(session, stored);
    return refOf(session, stored.row);
  });
}

function reasonOf({ reason }: ActionRequest): string | null {
  return reason === undefined ? null : storableText(reason, 2000);
}

/** A run in progress goes on. The pause survives deploys. */
export async function pauseTrigger(context: OperationContext, request: TriggerRequest): Promise<TriggerRef> {
  const pause = { by: context.actor.name, reason: reasonOf(request) };
  return changeTrigger(context, "pause", request, (session) => setPause(session, keyOf(request), pause));
}

/** The trigger's misfire policy then decides about the slots that passed meanwhile. */
export async function resumeTrigger(context: OperationContext, request: TriggerRequest): Promise<TriggerRef> {
  return changeTrigger(context, "resume", request, async (session) => {
    await setPause(session, keyOf(request), undefined);
    await notify(session, "triggers");
  });
}

/** Stores a trigger in ERROR anew, from its definition. */
export async function resetTrigger(context: OperationContext, request: TriggerRequest): Promise<TriggerRef> {
  return changeTrigger(context, "reset", request, (session, stored) => {
    const { facts, definition, row } = stored;
    const declared = facts.origin === "code" && context.config.triggers.find((each) => keyText(each) === keyText(row));
    const payload = declared ? recordOf(declared, "code").payload : parsePayload(row.jobData);
    return saveTriggers(session, [{ record: { origin: facts.origin, definition, payload }, stored }]);
  });
}

async function checkedTrigger(config: Config, options: unknown): Promise<TriggerSettings> {
  const trigger = parseOptions(runtimeTriggerOptions, options, "The trigger");
  checkTarget(config, trigger, `Trigger "${trigger.name}"`);
  if (trigger.task !== undefined) await prepareData(findTask(config, trigger.task), trigger.data);
  if (trigger.job !== undefined && trigger.params) {
    await planLaunch(findJob(config, trigger.job), paramsFor(trigger.params, slotAt(Date.now(), trigger.zone)));
  }
  return trigger;
}

async function saveRuntime(
  session: Session,
  trigger: TriggerSettings,
  stored: StoredTrigger | undefined,
): Promise<void> {
  const [next] = await saveTriggers(session, [{ record: recordOf(trigger, "runtime"), stored }]);
  if (next !== undefined) return;
  const message = `Trigger "${trigger.name}" would never fire. Check its schedule, its end and its calendar.`;
  throw new TidemarkError("invalid", "NEVER_FIRES", message);
}

interface DefinitionRequest extends ActionRequest {
  /** A trigger's options as plain JSON, with its job or task by name. */
  trigger: unknown;
}

export async function createTrigger(context: OperationContext, request: DefinitionRequest): Promise<TriggerRef> {
  const trigger = await checkedTrigger(context.config, request.trigger);
  const action: Action = { action: "trigger.create", target: `trigger:${keyText(trigger)}`, role: "operator" };
  return perform(context, action, request, async (session) => {
    await lockTriggerAccess(session);
    if (await findTrigger(session, trigger, "read")) {
      const message = `Group ${trigger.group} already has a trigger "${trigger.name}". Edit that one, or choose another name.`;
      throw new TidemarkError("refused", "TRIGGER_EXISTS", message);
    }
    await saveRuntime(session, trigger, undefined);
    const result = await refOf(session, trigger);
    return { result, stateAfter: result.state };
  });
}

/** Replaces the definition. A pause stays, and so does the next fire time if the timing is the same. */
export async function editTrigger(context: OperationContext, request: DefinitionRequest): Promise<TriggerRef> {
  const trigger = await checkedTrigger(context.config, request.trigger);
  const { group, name } = trigger;
  return changeTrigger(context, "edit", { ...request, group, name }, (session, stored) =>
    saveRuntime(session, trigger, stored),
  );
}

/** Its history stays, and a run in progress goes on. */
export async function deleteTrigger(context: OperationContext, request: TriggerRequest): Promise<TriggerRef> {
  return changeTrigger(context, "delete", request, removeTrigger);
}

interface GroupRequest extends ActionRequest {
  /** `EVENT:<task>` stands for a task's delayed events. */
  group: string;
}

export interface GroupResult {
  /** How many triggers with a schedule changed their state. */
  triggers: number;
}

function actOnGroup(
  context: OperationContext,
  verb: "pause" | "resume",
  request: GroupRequest,
  change: (session: Session) => Promise<boolean>,
): Promise<GroupResult> {
  const { group } = request;
  const isAll = group === ALL_GROUPS;
  const action: Action = isAll
    ? { action: `scheduler.${verb}`, target: "scheduler:all", role: "operator" }
    : { action: `group.${verb}`, target: `group:${group}`, role: "operator" };
  return perform(context, action, request, async (session) => {
    await lockTriggerAccess(session);
    if (!(await change(session))) {
      const [code, state] =
        verb === "pause" ? (["ALREADY_PAUSED", "already"] as const) : (["NOT_PAUSED", "not"] as const);
      throw new TidemarkError("refused", code, `${isAll ? "Scheduling" : `Group ${group}`} is ${state} paused.`);
    }
    const changed = await restate(session, { group });
    await notify(session, "triggers");
    return { result: { triggers: changed.length } };
  });
}

function checkGroup(group: string): void {
  parseOptions(nameOption(200), group, "The group");
  if (!isOneShotGroup(group) || isEventGroup(group)) return;
  throw new TidemarkError(
    "invalid",
    "INVALID_OPTION",
    `Group ${group} is Tidemark's own. Pause all scheduling instead.`,
  );
}

/** Triggers that are later stored in the group begin paused. */
export async function pauseGroup(context: OperationContext, request: GroupRequest): Promise<GroupResult> {
  const { group } = request;
  checkGroup(group);
  return actOnGroup(context, "pause", request, async ({ sql, s }) => {
    const { count } = await sql`
      with paused as (
        insert into ${s}.qrtz_paused_trigger_grps (sched_name, trigger_group) values (${SCHEDULER_NAME}, ${group})
        on conflict do nothing returning trigger_group
      )
      insert into ${s}.tidemark_group_pause (trigger_group, paused_by, reason)
      select trigger_group, ${context.actor.name}, ${reasonOf(request)} from paused`;
    return count > 0;
  });
}

/** A trigger that was paused by itself stays paused. */
export async function resumeGroup(context: OperationContext, request: GroupRequest): Promise<GroupResult> {
  const { group } = request;
  checkGroup(group);
  return actOnGroup(context, "resume", request, async ({ sql, s }) => {
    const [{ count }] = await sql.batch([
      sql`delete from ${s}.qrtz_paused_trigger_grps where sched_name = ${SCHEDULER_NAME} and trigger_group = ${group}`,
      sql`delete from ${s}.tidemark_group_pause where trigger_group = ${group}`,
      sql`
        update ${s}.qrtz_triggers set trigger_state = 'WAITING'
        where ${isEventGroup(group)} and trigger_state = 'PAUSED' and trigger_group = ${group}`,
    ]);
    return count > 0;
  });
}

/** Nothing more is claimed: no trigger, event, retry or manual fire. Runs in progress go on. */
export function pauseAll(context: OperationContext, request: ActionRequest = {}): Promise<GroupResult> {
  return pauseGroup(context, { ...request, group: ALL_GROUPS });
}

/** Triggers and groups that were paused by themselves stay paused. */
export function resumeAll(context: OperationContext, request: ActionRequest = {}): Promise<GroupResult> {
  return resumeGroup(context, { ...request, group: ALL_GROUPS });
}
