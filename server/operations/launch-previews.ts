// What a launch would do, in words. These read through the engine's own rules and change nothing.
import { isTidemarkError } from "../../lib/errors.ts";
import type { JsonObject } from "../../lib/json.ts";
import { findTarget, type LaunchPlan, planLaunch } from "../batch/launch.ts";
import { launchRefusal, purgedRefusal, redoRefusal } from "../batch/rules.ts";
import { findJob } from "../config.ts";
import type { Reader } from "../insight/source.ts";
import { findTrigger, type TriggerFacts } from "../insight/trigger-facts.ts";
import { loadTriggerInput, maskParams } from "../insight/triggers.ts";
import type { LaunchPreview } from "../insight/views/batch.ts";
import type { TriggerKey } from "../insight/views/common.ts";
import type { SlotPreview } from "../insight/views/scheduler.ts";
import { paramsFor, slotAt } from "../scheduler/trigger-options.ts";
import { type LaunchRequest, planFor } from "./executions.ts";
import { previewBackfill } from "./fires.ts";
import type { OperationContext } from "./perform.ts";

type Context = Reader & OperationContext;

const PREVIEWED_SLOTS = 100;

async function describePlan(
  { database }: Context,
  makePlan: () => Promise<LaunchPlan>,
  redo = false,
): Promise<LaunchPreview> {
  let plan: LaunchPlan;
  try {
    plan = await makePlan();
  } catch (error) {
    if (!isTidemarkError(error)) throw error;
    return {
      outcome: error.kind === "refused" ? "refused" : "invalid",
      code: error.code,
      message: error.message,
      instanceId: null,
    };
  }
  const target = await findTarget(database, plan);
  if (!target) {
    return redo
      ? {
          outcome: "refused",
          code: "NOTHING_TO_REDO",
          message: "No instance has these parameters, so there is nothing to redo.",
          instanceId: null,
        }
      : { outcome: "new", code: null, message: "This starts a new instance.", instanceId: null };
  }
  const { instanceId, latest } = target;
  const launchRefused = latest ? launchRefusal(latest) : purgedRefusal(plan.job.name, instanceId);
  const refusal = redo ? latest && redoRefusal(latest) : launchRefused;
  if (refusal) return { outcome: "refused", ...refusal, instanceId };
  return redo
    ? {
        outcome: "new",
        code: null,
        message: `This redoes instance ${instanceId} from the start, as a new instance.`,
        instanceId,
      }
    : {
        outcome: "restart",
        code: null,
        message: `This restarts instance ${instanceId}, which is ${latest?.status}, from its checkpoint.`,
        instanceId,
      };
}

export function describeLaunch(context: Context, request: LaunchRequest): Promise<LaunchPreview> {
  // An unknown job is an error, and not an outcome.
  findJob(context.config, request.job);
  return describePlan(context, () => planFor(context, request), request.redo !== undefined);
}

async function slotDescriber(
  context: Context,
  trigger: TriggerFacts,
): Promise<(scheduledAt: string) => Promise<SlotPreview>> {
  const { group, name, jobName, origin } = trigger;
  const declared =
    origin === "code" ? context.config.triggers.find((each) => each.group === group && each.name === name) : undefined;
  const source = declared?.params ?? (await loadTriggerInput(context.source, trigger)).params;
  return async (scheduledAt) => {
    if (trigger.jobGroup === "TASK") {
      const wait = origin === "attached" ? " Quartz finds it within its idleWaitTime, 30 s by default." : "";
      return {
        scheduledAt,
        params: null,
        outcome: "new",
        message: `This runs task "${jobName}".${wait}`,
        instanceId: null,
      };
    }
    const at = new Date(scheduledAt);
    let params: JsonObject | null = null;
    const { outcome, message, instanceId } = await describePlan(context, async () => {
      const given = paramsFor(source, slotAt(at.getTime(), trigger.definition.zone));
      const plan = await planLaunch(findJob(context.config, jobName), given, at);
      params = maskParams(context, jobName, plan.input);
      return plan;
    });
    return { scheduledAt, params, outcome, message, instanceId };
  };
}

export async function describeFireNow(context: Context, key: TriggerKey): Promise<SlotPreview> {
  const trigger = await findTrigger(context.source, key, 0);
  return (await slotDescriber(context, trigger))(trigger.now);
}

export async function describeBackfill(
  context: Context,
  request: TriggerKey & { from: string; to: string },
): Promise<{ count: number; items: SlotPreview[] }> {
  const describe = await slotDescriber(context, await findTrigger(context.source, request, 0));
  const { slots } = await previewBackfill(context, request);
  const items: SlotPreview[] = [];
  // One at a time, since these use the engine's connections.
  for (const { scheduledAt, done } of slots.slice(0, PREVIEWED_SLOTS)) {
    const slot = await describe(scheduledAt);
    items.push(
      done && slot.outcome !== "refused"
        ? { ...slot, outcome: "refused", message: "This slot has succeeded, and is left alone." }
        : slot,
    );
  }
  return { count: slots.length, items };
}
