import { type Command, InvalidArgumentError, Option } from "commander";
import { TidemarkError } from "../../lib/errors.ts";

export const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** The options that every command takes. */
export interface GlobalOptions {
  config?: string;
  json?: boolean;
  embedded?: boolean;
  logLevel?: LogLevel;
}

/** A parser for commander. */
export function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    const range = max === Number.MAX_SAFE_INTEGER ? "" : ` from ${min} to ${max}`;
    throw new InvalidArgumentError(`Expected a whole number${range}.`);
  };
}

/** A parser for commander. A time must name its zone, since the machine's is never assumed; a day is a UTC day. */
export function instant(text: string): string {
  const [, day, time] = /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/.exec(text) ?? [];
  // Date rolls 30 February over into March.
  const parsed = day && new Date(day).toJSON()?.startsWith(day) ? new Date(time ? text : day).toJSON() : null;
  if (parsed) return parsed;
  throw new InvalidArgumentError("Expected a day such as 2026-10-31, or a time such as 2026-10-31T02:30+01:00.");
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError("Expected JSON.");
  }
}

/** A job's parameters, from `name=value` arguments. */
export function parseAssignments(assignments: readonly string[]): Record<string, string> {
  const params = new Map<string, string>();
  for (const [index, assignment] of assignments.entries()) {
    const split = assignment.indexOf("=");
    const name = assignment.slice(0, Math.max(split, 0));
    // The argument itself may be a secret, so the message gives only its place.
    const problem = name === "" ? `Parameter ${index + 1} is not name=value` : `Parameter "${name}" is given twice`;
    if (name === "" || params.has(name)) {
      const message = `${problem}. Write each one once, as in day=2026-10-31 note="two words".`;
      throw new TidemarkError("invalid", "INVALID_OPTION", message);
    }
    params.set(name, assignment.slice(split + 1));
  }
  return Object.fromEntries(params);
}

export function hostOption(): Option {
  return new Option("--host <address>", "the console's address").env("TIDEMARK_HOST").default("127.0.0.1");
}

export function portOption(): Option {
  return new Option("--port <number>", "the console's port; 0 takes a free one")
    .env("TIDEMARK_PORT")
    .argParser(wholeNumber(0, 65_535))
    .default(4100);
}

export function reasonOption(): Option {
  return new Option("--reason <text>", "why, for the audit log");
}

export function limitOption(rows: number): Option {
  return new Option("--limit <n>", "the most rows to print").argParser(wholeNumber(1, 100_000)).default(rows);
}

export function roleOption(): Option {
  return new Option("--role <role>", "what it may do").choices(["viewer", "operator", "admin"]);
}

export interface LaunchOptions {
  next?: boolean;
  redo?: string;
}

export function launchCommand(parent: Command, name: string): Command {
  return parent
    .command(name)
    .argument("<job>", "the job's name")
    .argument("[params...]", "its parameters, as name=value")
    .option("--next", "take the parameters of the job's next instance")
    .option("--redo <reason>", "run a completed instance again, as a new one");
}
