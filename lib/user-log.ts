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
