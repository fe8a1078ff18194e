import { styleText } from "node:util";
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

type Fields = Record<string, unknown>;

function describeFields(fields: Fields): string[] {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(describeField);
}

export function logLine(at: string, level: string, message: string, fields: Fields): string {
  return inert([at, level.toUpperCase().padEnd(5), message, ...describeFields(fields)].join(" "));
}

const COLOURS: Record<string, "yellow" | "red"> = { warn: "yellow", error: "red" };

function paint(style: "dim" | "yellow" | "red" | undefined, text: string): string {
  return style && process.stderr.hasColors() ? styleText(style, text, { validateStream: false }) : text;
}

/** For someone watching: the instance and the step lead the line, in place of the ids that a search would need. */
function terminalLine(at: string, level: string, message: string, fields: Fields): string {
  const { instance, step, ...rest } = fields;
  const place = instance === undefined ? "" : ` ${[instance, step].filter(Boolean).join(" › ")}`;
  const shown =
    instance === undefined ? fields : { ...rest, job: undefined, instanceId: undefined, executionId: undefined };
  const text = inert([message, ...describeFields(shown)].join(" "));
  return `${paint("dim", inert(`${at.slice(11, 19)}Z${place}`))}  ${paint(COLOURS[level], text)}`;
}

/** Plain lines on stderr, for people. */
export function textLogger(least: LogLevel): Logger {
  const format = process.stderr.isTTY ? terminalLine : logLine;
  const writer = (level: LogLevel): Logger["info"] =>
    LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(least)
      ? () => {}
      : (fields, message) => note(format(new Date().toISOString(), level, message, fields));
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
