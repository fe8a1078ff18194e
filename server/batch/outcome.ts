import type { Database } from "../../db/database.ts";
import { throughOutage } from "../../db/outage.ts";
import type { BatchStatus } from "../../db/schema/spring-batch.ts";
import type { Store } from "../../db/store.ts";
import { Alarm } from "../../lib/alarm.ts";
import type { Json } from "../../lib/json.ts";
import type { StoredError } from "../../lib/stored-error.ts";
import { watchForEnd } from "./end-watcher.ts";
import { isAutomatic, unknownExecution } from "./execution-facts.ts";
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

async function readOutcome({ sql, s }: Store, executionId: number): Promise<Outcome> {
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

const ATTENTIVE_MS = 100;
/** The watcher tells of an end. This only notices an execution that was deleted. */
const RELAXED_MS = 30_000;

/** The execution that a takeover or a hand-over queued to go on from this one. It commits with this one's end. */
async function successorOf({ sql, s }: Store, { executionId, instanceId }: Outcome): Promise<number | undefined> {
  const [next] = await sql<{ id: number; startedBy: string }[]>`
    select job_execution_id::float8 as id, started_by as "startedBy"
    from ${s}.batch_job_execution join ${s}.tidemark_execution using (job_execution_id)
    where job_instance_id = ${instanceId} and job_execution_id > ${executionId} order by job_execution_id limit 1`;
  return next && isAutomatic(next) ? next.id : undefined;
}

interface Following {
  signal?: AbortSignal | undefined;
  /** Called at each look that finds it running. */
  whileRunning?: (outcome: Outcome) => Promise<void>;
}

/** Resolves once the execution has ended, or the last one that went on from it by itself. */
export async function awaitOutcome(
  database: Database,
  executionId: number,
  { signal, whileRunning }: Following = {},
): Promise<Outcome> {
  const alarm = new Alarm();
  let current = executionId;
  const look = async (): Promise<Outcome | undefined> => {
    const outcome = await readOutcome(database, current);
    if (isRunning(outcome.status)) return whileRunning?.(outcome).then(() => undefined);
    const next = outcome.status === "COMPLETED" ? undefined : await successorOf(database, outcome);
    if (next === undefined) return outcome;
    current = next;
    return look();
  };
  signal?.addEventListener("abort", alarm.ring);
  try {
    for (;;) {
      const outcome = await throughOutage(signal, look);
      if (outcome) return outcome;
      const stopWatching = watchForEnd(database, current, alarm.ring);
      await alarm.wait(whileRunning ? ATTENTIVE_MS : RELAXED_MS);
      stopWatching();
    }
  } finally {
    signal?.removeEventListener("abort", alarm.ring);
  }
}
