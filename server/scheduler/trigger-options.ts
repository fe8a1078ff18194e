import { types } from "node:util";
import { z } from "zod";
import type { Overlap } from "../../db/schema/scheduler.ts";
import {
  ALL_GROUPS,
  BACKFILL_GROUP,
  DEFAULT_GROUP,
  EVENT_GROUP_PREFIX,
  MANUAL_GROUP,
  RETRY_GROUP,
  type TargetKind,
} from "../../db/schema/scheduler-names.ts";
import { TidemarkError } from "../../lib/errors.ts";
import type { Json, JsonObject } from "../../lib/json.ts";
import { callback, nameOption } from "../../lib/options.ts";
import { MISFIRE_POLICIES, type MisfirePolicy, SIMPLE_POLICIES } from "./time/misfire.ts";
import { zoneNamed } from "./time/zone.ts";
import { checkTiming, type TimingOptions, timingShape } from "./timing-options.ts";

/** What a trigger's `params` function is told. */
export interface Slot {
  /** The scheduled time, however late the fire is. */
  scheduledAt: Date;
  /** Its date in the trigger's zone, as YYYY-MM-DD. */
  day: string;
}

export function slotAt(time: number, zone: string): Slot {
  return { scheduledAt: new Date(time), day: zoneNamed(zone).date(time) };
}

export type InputOfTarget<Target> = Target extends { readonly "~input"?: infer Input } ? Input : unknown;

export interface TriggerOptions<Target = unknown> extends TimingOptions {
  name: string;
  group?: string;
  description?: string;
  /** Give one of `job` and `task`. */
  job?: Target;
  task?: Target;
  /** The job's parameters. Without them, `scheduledAt` joins the identity, so that each slot is an instance. */
  params?: NoInfer<InputOfTarget<Target> | ((slot: Slot) => InputOfTarget<Target>)>;
  data?: NoInfer<InputOfTarget<Target>>;
  /** What becomes of slots that are later than `misfireThresholdMs`. Default `once`. */
  misfire?: MisfirePolicy;
  /** Nothing is made up for once the trigger is later than this. */
  maxLatenessMs?: number;
  /** What a slot does while this trigger's previous run goes on. Default `wait`. */
  overlap?: Overlap;
  /** The name of a calendar in the config. */
  calendar?: string;
  /** Of triggers that are due at the same time, the highest goes first. Default 5. */
  priority?: number;
  /** The trigger pauses itself after this many of its runs have failed in a row. */
  pauseAfterFailures?: number;
}

export const DEFAULT_PRIORITY = 5;

/** `<group>/<name>` has to fit Quartz's `description` column. */
const MAX_NAME = 120;
const RESERVED_GROUPS: readonly string[] = [ALL_GROUPS, BACKFILL_GROUP, MANUAL_GROUP, RETRY_GROUP];

const groupOption = nameOption(MAX_NAME)
  .refine((group) => !group.includes("/"), "a group's name cannot hold a slash")
  .refine(
    (group) => !RESERVED_GROUPS.includes(group) && !group.startsWith(EVENT_GROUP_PREFIX),
    "this group is Tidemark's own. Choose another name",
  );

const commonShape = {
  name: nameOption(MAX_NAME),
  group: groupOption.default(DEFAULT_GROUP),
  description: nameOption(250).optional(),
  ...timingShape,
  misfire: z.enum(MISFIRE_POLICIES).default("once"),
  maxLatenessMs: z.int().min(0).optional(),
  overlap: z.enum(["wait", "skip", "allow"]).default("wait"),
  calendar: nameOption(200).optional(),
  priority: z.int32().default(DEFAULT_PRIORITY),
  pauseAfterFailures: z.int().min(1).max(1000).optional(),
  data: z.custom<Json>().optional(),
};

/** What `tidemark_trigger.definition` holds. */
export type TriggerDefinition = Omit<z.output<z.ZodObject<typeof commonShape>>, "data"> & {
  job?: string | undefined;
  task?: string | undefined;
};

/** A trigger whose options have been checked. */
export interface TriggerSettings extends TriggerDefinition {
  params?: JsonObject | ((slot: Slot) => unknown) | undefined;
  data?: Json | undefined;
}

function problemOf(trigger: TriggerSettings): string | undefined {
  const { job, task, params, data, misfire, overlap, everyMs, at } = trigger;
  if ((job === undefined) === (task === undefined)) return "give exactly one of job and task";
  if (job !== undefined && data !== undefined) return "data is for a task. A job takes params";
  if (task !== undefined && params !== undefined) return "params are for a job. A task takes data";
  if (types.isAsyncFunction(params))
    return "params cannot be async. Return plain values, and look up the rest in the job";
  if ((everyMs ?? at) === undefined && SIMPLE_POLICIES.some((policy) => policy === misfire)) {
    return `misfire "${misfire}" goes only with everyMs or at`;
  }
  if (misfire === "catch-up" && overlap === "skip") {
    return 'overlap "skip" would drop the slots that misfire "catch-up" makes up for. Use overlap "wait" to run them all, or misfire "once" to run only the latest';
  }
  return undefined;
}

function checkCombination(trigger: TriggerSettings, context: z.RefinementCtx): void {
  const problem = context.issues.length === 0 && problemOf(trigger);
  if (problem) context.addIssue(problem);
  checkTiming(trigger, context);
}

const plainParams = z.record(z.string(), z.custom<Json>());

function targetOption(maker: string): z.ZodType<string> {
  return z.object({ name: z.string() }, `expected what ${maker} returned`).transform(({ name }) => name);
}

/** A trigger in a config. */
export const declaredTriggerOptions = z
  .strictObject({
    ...commonShape,
    job: targetOption("defineJob").optional(),
    task: targetOption("defineTask").optional(),
    params: z
      .union([callback<(slot: Slot) => unknown>(), plainParams], "expected an object, or a function that returns one")
      .optional(),
  })
  .superRefine(checkCombination);

/** A trigger that an operator makes: plain JSON, with its job or task by name. */
export const runtimeTriggerOptions = z
  .strictObject({
    ...commonShape,
    job: nameOption().optional(),
    task: nameOption().optional(),
    params: plainParams.optional(),
  })
  .superRefine(checkCombination);

export interface Target {
  kind: TargetKind;
  name: string;
}

export function targetOf({ job, task }: TriggerDefinition): Target {
  return job === undefined ? { kind: "TASK", name: task as string } : { kind: "JOB", name: job };
}

/** `params` runs inside the claim, where a wait would hold up every other trigger. */
function plainResult(result: unknown): unknown {
  if (!(result instanceof Promise)) return result ?? {};
  result.catch(() => {});
  const message =
    "A trigger's params function returned a promise. Return plain values, and look up the rest in the job.";
  throw new TidemarkError("invalid", "INVALID_PARAMS", message);
}

/** A job's parameters for one slot. In plain ones, the values "{day}" and "{scheduledAt}" stand for the slot's. */
export function paramsFor(params: TriggerSettings["params"], slot: Slot): unknown {
  if (params === undefined) return undefined;
  if (typeof params === "function") return plainResult(params(slot));
  const filled = new Map<unknown, string>([
    ["{day}", slot.day],
    ["{scheduledAt}", slot.scheduledAt.toISOString()],
  ]);
  return Object.fromEntries(Object.entries(params).map(([name, value]) => [name, filled.get(value) ?? value]));
}
