import { looseJson } from "./loose-json.ts";
import { MASK, maskSecrets, toStoredError } from "./stored-error.ts";

type Fields = Record<string, unknown>;

export type LogLevel = "debug" | "info" | "warn" | "error";

interface LogMethod {
  (message: string, fields?: Fields): void;
  (fields: Fields, message?: string): void;
}

/** The `log` that jobs and tasks get. The message may come first, or second as in pino. */
export type UserLog = Record<LogLevel, LogMethod>;

export function userLog(write: (level: LogLevel, message: string, fields: Fields | undefined) => void): UserLog {
  const method =
    (level: LogLevel): LogMethod =>
    (first: string | Fields, second?: string | Fields): void => {
      const [message, fields] = typeof first === "object" ? [second ?? "", first] : [first, second];
      const plain = fields === undefined || (typeof fields === "object" && !(fields instanceof Error));
      write(level, String(message), plain ? fields : { detail: fields });
    };
  return { debug: method("debug"), info: method("info"), warn: method("warn"), error: method("error") };
}

const MAX_FIELDS_LENGTH = 10_000;

/** A line's fields as JSON text, with errors in their stored form and with secrets and passwords masked. */
export function safeFields(fields: Fields, secrets: readonly string[] = []): string {
  const json = looseJson(fields, (key, value) => {
    if (/^(password|passwd|secret|token|authorization)$/i.test(key)) return MASK;
    if (value instanceof Error) return toStoredError(value, secrets);
    return typeof value === "string" ? maskSecrets(value, secrets) : value;
  });
  return json !== undefined && json.length <= MAX_FIELDS_LENGTH ? json : '{"omitted":"too long or circular"}';
}
