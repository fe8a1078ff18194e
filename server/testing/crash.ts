// A crash at an exact point. Chunks are pipelined, so a signal from this side would land a chunk or two late. A
// trigger holds the commit that follows chunk n, and the node is then declared dead. The rest is the real takeover.
import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "../../db/database.ts";
import type { Sighting } from "../cluster/judge.ts";
import { markDead } from "../cluster/takeover.ts";

export const POLL_MS = 10;

export interface CrashPoint {
  afterChunk: number;
  step?: string | undefined;
}

/** Holds only executions that `startedBy` launched, so the one that resumes runs free. */
export async function armCrash(database: Database, startedBy: string, { afterChunk, step }: CrashPoint): Promise<void> {
  await database.transaction(async ({ sql, s }) => {
    await sql`
      select pg_advisory_xact_lock(hashtextextended('tidemark crash', 0));
      create table if not exists ${s}.crash_point (started_by text, step text, after_chunk bigint);
      create or replace function ${s}.hold_commit() returns trigger language plpgsql as $$
      declare
        held text;
      begin
        select c.started_by into held
        from ${s}.crash_point c join ${s}.tidemark_execution x using (started_by), ${s}.tidemark_step d
        where x.job_execution_id = old.job_execution_id and d.step_execution_id = old.step_execution_id
          and d.kind = 'chunk' and d.node_id = current_setting('tidemark.node', true) and old.commit_count >= c.after_chunk
          and (c.step is null or c.step in (old.step_name, regexp_replace(old.step_name, ':partition[0-9]+$', '')));
        if found then
          perform pg_advisory_xact_lock_shared(${s}.tidemark_lock_key(held, 0));
          perform pg_sleep('infinity');
        end if;
        return new;
      end $$;
      create or replace trigger hold_commit before update of version on ${s}.batch_step_execution
        for each row execute function ${s}.hold_commit()`.simple();
    await sql`insert into ${s}.crash_point values (${startedBy}, ${step ?? null}, ${afterChunk})`;
  });
}

interface Held extends Sighting {
  executionId: number;
}

/** Resolves with the execution that crashed once it has been taken over, or with nothing if `ended` aborts first. */
export async function crashWhenHeld(
  database: Database,
  startedBy: string,
  ended: AbortSignal,
): Promise<number | undefined> {
  const { sql, s } = database;
  let crashed: Held | undefined;
  while (!crashed) {
    if (ended.aborted) return undefined;
    await sleep(POLL_MS);
    const [held] = await sql<Held[]>`
      select x.job_execution_id::float8 as "executionId", n.id, n.beat, n.beat_interval_ms as "beatIntervalMs", true as present
      from ${s}.tidemark_execution x join ${s}.tidemark_node n on n.id = x.node_id
      where x.started_by = ${startedBy} and exists (select from ${s}.tidemark_lock_holders(${s}.tidemark_lock_key(${startedBy}, 0)))`;
    if (held && (await markDead(database, { ...held, cause: "killed" }))) crashed = held;
  }
  while (!ended.aborted) {
    const [node] = await sql`select settled_at from ${s}.tidemark_node where id = ${crashed.id}`;
    if (node?.settled_at) break;
    await sleep(POLL_MS);
  }
  return crashed.executionId;
}
