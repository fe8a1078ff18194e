import { keyText } from "../../db/schema/scheduler-names.ts";
import type { Logger } from "../../lib/logger.ts";
import { maskSecrets } from "../../lib/stored-error.ts";
import { safeFields, type UserLog, userLog } from "../../lib/user-log.ts";
import { attemptOf, type Fire } from "./store/running-fires.ts";
import type { TaskContext } from "./task.ts";

type Fields = Record<string, unknown>;

export function logFieldsOf(fire: Fire): Fields {
  return { task: fire.task, trigger: keyText(fire), scheduledAt: new Date(fire.scheduledAt), attempt: attemptOf(fire) };
}

/** A driver's error quotes row data, so it is never logged as it is. */
function logFor(logger: Logger, fire: Fire): UserLog {
  return userLog((level, message, fields = {}) => {
    logger[level]({ ...JSON.parse(safeFields(fields)), ...logFieldsOf(fire) }, maskSecrets(message));
  });
}

/** The costly members are made when they are first read, which most fires never do. */
export function contextFor(fire: Fire, data: unknown, logger: Logger, signal: () => AbortSignal): TaskContext<unknown> {
  const scheduledAt = new Date(fire.scheduledAt);
  return {
    data,
    scheduledAt,
    attempt: attemptOf(fire),
    get key(): string {
      return `${keyText(fire)}@${new Date(fire.scheduledAt).toISOString()}`;
    },
    get signal(): AbortSignal {
      return signal();
    },
    get log(): UserLog {
      return logFor(logger, fire);
    },
  };
}
