import type { Database } from "../../db/database.ts";
import type { Member } from "../../db/fence.ts";
import type { JsonObject } from "../../lib/json.ts";
import type { Logger } from "../../lib/logger.ts";
import type { ExecutionLog } from "./execution-log.ts";
import type { AnyJob } from "./job.ts";
import type { RunControl } from "./run-control.ts";

/**
 * Fails an execution from another thread once the time is up, so that it works even while user code blocks this
 * one. Returns the function that calls it off.
 */
export type Watchdog = (executionId: number, afterMs: number, message: string) => () => void;

/** What a node lends to the work that it runs. */
export interface Engine {
  database: Database;
  member: Member;
  logger: Logger;
  watchdog: Watchdog;
}

export interface ClaimedExecution {
  id: number;
  instanceId: number;
  /** `copyWindow window=A` */
  instanceName: string;
  input: JsonObject;
  effectScope: string;
}

/** This node's part in an execution: its `run` function, or one of its partitions. */
export interface Run {
  engine: Engine;
  job: AnyJob;
  execution: ClaimedExecution;
  control: RunControl;
  log: ExecutionLog;
}
