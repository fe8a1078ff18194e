// A trigger's definition as a form holds it, and back. The server checks the result.
import type { TriggerDefinition } from "../../server/http/api-types.ts";

export const KINDS = {
  cron: "Cron expression",
  everyMs: "Fixed period",
  interval: "Calendar interval",
  daily: "Daily window",
  at: "Once",
};
export type Kind = keyof typeof KINDS;

export const WEEKDAYS = ["MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"];

const UNIT_MS: Record<string, number> = { hour: 3_600_000, minute: 60_000, second: 1000, millisecond: 1 };
const CLOCK_UNITS = ["second", "minute", "hour"];

export const UNITS: Record<Kind, string[]> = {
  cron: [],
  at: [],
  everyMs: ["millisecond", ...CLOCK_UNITS],
  daily: CLOCK_UNITS,
  interval: [...CLOCK_UNITS, "day", "week", "month", "year"],
};

export interface Draft {
  name: string;
  group: string;
  /** `job:<name>` or `task:<name>`. */
  target: string;
  kind: Kind;
  cron: string;
  at: string;
  every: string;
  unit: string;
  from: string;
  to: string;
  days: string[];
  zone: string;
  misfire: string;
  overlap: NonNullable<TriggerDefinition["overlap"]>;
  calendar: string;
  /** JSON text: a job's parameters or a task's data. */
  input: string;
}

interface Stepping {
  every?: number;
  unit?: string;
  from?: string;
  to?: string;
  days?: string[];
}

function steppingOf({ everyMs, interval, daily }: TriggerDefinition): Stepping {
  if (everyMs === undefined) return interval ?? daily ?? {};
  const [unit, size = 1] = Object.entries(UNIT_MS).find(([, ms]) => everyMs % ms === 0) ?? [];
  return { every: everyMs / size, unit };
}

export function draftOf(definition: TriggerDefinition): Draft {
  const { name, group = "DEFAULT", job, task, cron = "", at = "", zone = "UTC", calendar = "" } = definition;
  const { every = 1, unit = "hour", from = "00:00", to = "23:59:59", days = WEEKDAYS } = steppingOf(definition);
  const input = definition.params ?? definition.data;
  return {
    ...{ name, group, cron, at, zone, calendar, unit, from, to, days },
    target: job === undefined ? (task === undefined ? "" : `task:${task}`) : `job:${job}`,
    kind: (Object.keys(KINDS) as Kind[]).find((kind) => definition[kind] !== undefined) ?? "cron",
    every: String(every),
    misfire: definition.misfire ?? "once",
    overlap: definition.overlap ?? "wait",
    input: input === undefined ? "" : JSON.stringify(input),
  };
}

function timingOf({ kind, cron, at, every: count, unit, from, to, days }: Draft): Partial<TriggerDefinition> {
  const every = Number(count) || 0;
  const timings = {
    cron,
    at,
    everyMs: every * (UNIT_MS[unit] ?? 0),
    interval: { every, unit },
    daily: { every, unit, from, to, days },
  };
  return { [kind]: timings[kind] };
}

/**
 * Options that the form has no field for are kept from `base`, where they still apply.
 * @throws SyntaxError if the input is not JSON.
 */
export function definitionOf(draft: Draft, base: TriggerDefinition): TriggerDefinition {
  const { name, group, kind, zone, misfire, overlap, calendar } = draft;
  const {
    job: _j,
    task: _t,
    params: _p,
    data: _d,
    cron: _c,
    everyMs: _e,
    interval: _i,
    daily: _w,
    at: _a,
    ...kept
  } = base;
  const isTask = draft.target.startsWith("task:");
  return {
    ...kept,
    ...(kind !== "everyMs" && kind !== "daily" && { repeat: undefined }),
    ...(kind === "at" && { start: undefined, end: undefined }),
    ...{ name, group, zone, misfire, overlap },
    ...timingOf(draft),
    calendar: calendar || undefined,
    [isTask ? "task" : "job"]: draft.target.replace(/^\w+:/, ""),
    [isTask ? "data" : "params"]: draft.input.trim() === "" ? undefined : JSON.parse(draft.input),
  };
}
