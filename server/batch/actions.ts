// The row changes of stop and abandon. The caller has locked the execution and checked the rules.
import { notify } from "../../db/notifications.ts";
import type { BatchStatus } from "../../db/schema/spring-batch.ts";
import type { Store } from "../../db/store.ts";
import type { StoredExecution } from "./execution-facts.ts";
import { closeExecution } from "./interrupt.ts";

/** A running execution only becomes STOPPING: its node says STOPPED, once the current chunk has ended. */
export async function requestStop(store: Store, { id, queued }: StoredExecution): Promise<BatchStatus> {
  const { sql, s } = store;
  if (queued) {
    await sql.batch([
      closeExecution(store, id, { status: "STOPPED", message: "Stopped before it began." }),
      notify(store, "ended"),
    ]);
    return "STOPPED";
  }
  await sql.batch([
    sql`
      update ${s}.batch_job_execution
      set status = 'STOPPING', version = version + 1, last_updated = timezone('utc', clock_timestamp())
      where job_execution_id = ${id}`,
    sql`update ${s}.tidemark_execution set stop_requested_at = now() where job_execution_id = ${id}`,
    notify(store, "work"),
  ]);
  return "STOPPING";
}

/** Its steps, its exit code and the reason that it failed all stay. */
export async function markAbandoned({ sql, s }: Store, id: number): Promise<void> {
  await sql.batch([
    sql`
      update ${s}.batch_job_execution
      set status = 'ABANDONED', version = version + 1, last_updated = timezone('utc', clock_timestamp())
      where job_execution_id = ${id}`,
    sql`update ${s}.tidemark_execution set wait_reason = null where job_execution_id = ${id}`,
  ]);
}
