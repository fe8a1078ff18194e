// The parts of exports that will never be finished. They lie on disk, so each worker clears those that it can see.
import { rm } from "node:fs/promises";
import type { StepContext } from "../../db/schema/batch.ts";
import type { Store } from "../../db/store.ts";
import { foldersHolding, type PartOf } from "../connectors/file/leftover-parts.ts";
import { instanceEnded } from "./rules.ts";

/** An instance can complete without one of its exports, too: the step was tolerated, or a restart went another way. */
export async function leftoverFolders(store: Store, now: Date): Promise<string[]> {
  const { sql, s } = store;
  const rows = await sql<{ context: string }[]>`
    select coalesce(serialized_context, short_context) as context
    from ${s}.batch_step_execution step
    join ${s}.batch_step_execution_context using (step_execution_id)
    join ${s}.batch_job_execution e using (job_execution_id)
    where step.status in ('FAILED', 'STOPPED', 'ABANDONED') and coalesce(serialized_context, short_context) like '%.part"%'
      and ${instanceEnded(store, sql`e.job_instance_id`, now)}`;
  const outputs = rows.map(({ context }) => (JSON.parse(context) as StepContext).output as Partial<PartOf> | undefined);
  return foldersHolding(outputs.filter((output): output is PartOf => typeof output?.path === "string"));
}

/** Tries every folder, and returns the errors of those that it could not remove. */
export async function removeFolders(folders: readonly string[]): Promise<unknown[]> {
  const results = await Promise.allSettled(folders.map((folder) => rm(folder, { recursive: true, force: true })));
  return results.flatMap((result) => (result.status === "rejected" ? [result.reason] : []));
}
