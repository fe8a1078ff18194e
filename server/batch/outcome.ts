import type { Database } from "../../db/database.ts";
import { throughOutage } from "../../db/outage.ts";
import type { BatchStatus } from "../../db/schema/spring-batch.ts";
import type { Store } from "../../db/store.ts";
import { Alarm } from "../../lib/alarm.ts";
import type { Json } from "../../lib/json.ts";
import type { StoredError } from "../../lib/stored-error.ts";
import { unknownExecution } from "./execution-facts.ts";
import { isRunning } from "./rules.ts";

export interface Outcome<Result = Json> {
  executionId: number;
  instanceId: number;
  status: BatchStatus;
  /** The official EXIT_MESSAGE: why it failed or stopped. */
  message: string;
  /** What `run` returned, once it has completed. */
  result: Result | undefined;
  error: StoredError | undefined;
}

export async function readOutcome({ sql, s }: Store, executionId: number): Promise<Outcome> {
  const [row] = await sql`
    select job_instance_id::float8 as instance_id, status, exit_message, error,
      case when status = 'COMPLETED' then result::text end as result
    from ${s}.batch_job_execution
    join ${s}.tidemark_execution using (job_execution_id)
    left join ${s}.tidemark_instance using (job_instance_id)
    where job_execution_id = ${executionId}`;
  if (!row) throw unknownExecution(executionId);
  return {
    executionId,
    instanceId: row.instance_id,
    status: row.status,
    message: row.exit_message,
    result: row.result === null ? undefined : JSON.parse(row.result),
    error: row.error ?? undefined,
  };
}

const POLL_MS = 250;

/** Resolves once the execution has ended. */
export async function awaitOutcome(database: Database, executionId: number, signal?: AbortSignal): Promise<Outcome> {
  const alarm = new Alarm();
  const stopListening = database.notifications.on("ended", alarm.ring);
  try {
    for (;;) {
      const outcome = await throughOutage(signal, () => readOutcome(database, executionId));
      if (!isRunning(outcome.status)) return outcome;
      await alarm.wait(POLL_MS);
    }
  } finally {
    stopListening();
  }
}
