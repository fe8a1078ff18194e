import type { Logger } from "../../../lib/logger.ts";
import { type StoredError, summarizeError } from "../../../lib/stored-error.ts";
import { LOG_LEVELS, type LogLevel } from "../options.ts";
import { inert, note } from "./output.ts";

function describeField([name, value]: [string, unknown]): string {
  const shown =
    name === "error" && (value as StoredError | null)?.message ? summarizeError(value as StoredError) : value;
  const bare = typeof shown === "bigint" || (typeof shown === "string" && /^[^\s"]+$/.test(shown));
  return `${name}=${bare ? shown : JSON.stringify(shown)}`;
}

export function logLine(at: string, level: string, message: string, fields: Record<string, unknown>): string {
  const present = Object.entries(fields).filter(([, value]) => value !== undefined);
  return inert([at, level.toUpperCase().padEnd(5), message, ...present.map(describeField)].join(" "));
}

/** Plain lines on stderr, for people. */
export function textLogger(least: LogLevel): Logger {
  const writer = (level: LogLevel): Logger["info"] =>
    LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(least)
      ? () => {}
      : (fields, message) => note(logLine(new Date().toISOString(), level, message, fields));
  return { debug: writer("debug"), info: writer("info"), warn: writer("warn"), error: writer("error") };
}

/** One JSON object a line on stderr, for log collectors. */
export async function jsonLogger(level: LogLevel): Promise<Logger> {
  const { pino } = await import("pino");
  return pino<never>(
    { level, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    { write: (line) => note(inert(line.trimEnd())) },
  );
}
