import { z } from "zod";
import { keyText } from "../../db/schema/scheduler-names.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { toStored } from "../../lib/json.ts";
import { durationMs, nameOption, suggestion } from "../../lib/options.ts";
import type { JsonSchema } from "../../lib/standard-schema.ts";
import { type CalendarOptions, calendarOptions, findCalendar } from "./calendar-options.ts";
import { type AnyTask, isTask } from "./task.ts";
import { slotAfter } from "./time/timeline.ts";
import { scheduleOf } from "./timing-options.ts";
import { declaredTriggerOptions, type TriggerOptions, type TriggerSettings, targetOf } from "./trigger-options.ts";

/** The scheduler's options in `defineConfig`. `Targets` is inferred: each trigger's job or task, in order. */
export interface SchedulerOptions<Targets extends readonly unknown[] = readonly unknown[]> {
  tasks?: readonly AnyTask[];
  triggers?: { readonly [Index in keyof Targets]: TriggerOptions<Targets[Index]> };
  calendars?: Record<string, CalendarOptions>;
  /** How late a slot may be before its trigger's `misfire` policy decides. Default 60,000. */
  misfireThresholdMs?: number;
}

/** Their checks, spread into the config's strict object. */
export const schedulerOptions = {
  tasks: z.array(z.custom<AnyTask>(isTask, "expected a task from defineTask")).default([]),
  triggers: z.array(declaredTriggerOptions).default([]),
  calendars: z.record(nameOption(200), calendarOptions).default({}),
  misfireThresholdMs: durationMs.int().min(100).default(60_000),
};

/** The part of a config that the scheduler reads. */
export interface SchedulerConfig extends z.output<z.ZodObject<typeof schedulerOptions>> {
  jobs: readonly { name: string; paramsJsonSchema?: JsonSchema }[];
}

export function declaredTriggerKeys({ triggers }: SchedulerConfig): string[] {
  return triggers.map(keyText);
}

export function findTask({ tasks }: Pick<SchedulerConfig, "tasks">, name: string): AnyTask {
  const task = tasks.find((candidate) => candidate.name === name);
  if (task) return task;
  const hint =
    suggestion(
      name,
      tasks.map((candidate) => candidate.name),
    ) || " Add it to tasks in the config.";
  throw new TidemarkError("not-found", "UNKNOWN_TASK", `There is no task "${name}".${hint}`);
}

function refuse(message: string): never {
  throw new TidemarkError("invalid", "INVALID_OPTION", message);
}

function refuseRepeats(kind: string, names: string[]): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) refuse(`The config has two ${kind} named "${name}". Rename one.`);
    seen.add(name);
  }
}

export function checkTarget({ jobs, tasks }: SchedulerConfig, trigger: TriggerSettings, subject: string): void {
  const { kind, name } = targetOf(trigger);
  const noun = kind.toLowerCase();
  const listed = (kind === "JOB" ? jobs : tasks).some((target) => target.name === name);
  if (!listed) refuse(`${subject}: ${noun} "${name}" is not among the config's ${noun}s. Add it there.`);
  if (kind !== "JOB" || trigger.params !== undefined) return;
  const required = jobs.find((job) => job.name === name)?.paramsJsonSchema?.required as string[] | undefined;
  const missing = required?.filter((parameter) => parameter !== "scheduledAt") ?? [];
  if (missing.length > 0) refuse(`${subject}: job "${name}" needs ${missing.join(", ")}. Give the trigger params.`);
}

function checkTrigger(config: SchedulerConfig, trigger: TriggerSettings): void {
  const subject = `Trigger "${trigger.name}"`;
  checkTarget(config, trigger, subject);
  toStored(trigger.data, `${subject}: data`);
  const calendar = trigger.calendar === undefined ? [] : findCalendar(config.calendars, trigger.calendar, subject);
  const schedule = scheduleOf(trigger, 0);
  // Without a start, only these two kinds have times that are known before the trigger is stored. One whose times
  // are all in the past is accepted, because a config must not stop loading as the days go by.
  const known = (trigger.start ?? trigger.at ?? trigger.cron ?? trigger.daily) !== undefined;
  if (known && slotAfter({ schedule, calendar, zone: trigger.zone }, -1) === undefined) {
    throw new TidemarkError("invalid", "NEVER_FIRES", `${subject} would never fire. Check its schedule and calendar.`);
  }
}

/** The checks that span several options. */
export function checkSchedulerConfig(config: SchedulerConfig): void {
  refuseRepeats(
    "tasks",
    config.tasks.map(({ name }) => name),
  );
  refuseRepeats("triggers", declaredTriggerKeys(config));
  for (const name of Object.keys(config.calendars)) findCalendar(config.calendars, name, `Calendar "${name}"`);
  for (const trigger of config.triggers) checkTrigger(config, trigger);
}
