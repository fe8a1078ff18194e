// Creates step rows, and reads what earlier ones left for a restart.
import type { Row } from "postgres";
import type { ItemCounts, StepContext, StepPolicy } from "../../db/schema/batch.ts";
import type { BatchStatus } from "../../db/schema/spring-batch.ts";
import type { Query, Store } from "../../db/store.ts";
import { TidemarkError } from "../../lib/errors.ts";
import type { StoredError } from "../../lib/stored-error.ts";
import { HANDED_OVER } from "./rules.ts";

export const NO_ITEMS: ItemCounts = { read: 0, written: 0, filtered: 0, skipped: 0 };

/** How many records of its input a step has put behind it. */
export function recordsOf({ written, filtered, skipped }: ItemCounts = NO_ITEMS): number {
  return written + filtered + skipped;
}

export interface StoredStep {
  id: number;
  name: string;
  version: number;
  status: BatchStatus;
  nodeId: string | null;
  context: StepContext;
  /** How many of the rows that were asked for have this name, less those that were handed over. */
  starts: number;
  total: number | null;
  error: StoredError | null;
  rerun: boolean;
  runDigest: string | null;
}

/** The newest row of each step name among the rows `step` that meet the condition. Read it with `toStoredSteps`. */
export function selectSteps({ sql, s }: Store, condition: Query): Query {
  return sql`
    select step.step_execution_id::float8 as id, step_name as name, version::float8, status, node_id as "nodeId",
      coalesce(serialized_context, short_context) as context, starts, total::float8, error, rerun,
      run_digest as "runDigest"
    from (
      select distinct on (step_name) step.*, count(*) filter (where exit_message is distinct from ${HANDED_OVER}) over (partition by step_name)::int as starts
      from ${s}.batch_step_execution step where ${condition}
      order by step_name, step_execution_id desc
    ) step
    join ${s}.tidemark_step using (step_execution_id)
    join ${s}.batch_step_execution_context using (step_execution_id)`;
}

export function toStoredSteps(rows: readonly Row[] = []): StoredStep[] {
  return rows.map((row) => ({ ...row, context: JSON.parse(row.context) }) as StoredStep);
}

export function inInstance({ sql, s }: Store, instanceId: number | Query): Query {
  return sql`step.job_execution_id = any(array(
    select job_execution_id from ${s}.batch_job_execution where job_instance_id = ${instanceId}))`;
}

const MAX_CONTEXT_LENGTH = 10_000_000;

export function contextText(stepName: string, context: StepContext): string {
  const text = JSON.stringify(context);
  if (text.length <= MAX_CONTEXT_LENGTH) return text;
  const message = `The result or checkpoint of step "${stepName}" is longer than 10,000,000 characters as JSON. Put the data in a table and return its key.`;
  throw new TidemarkError("invalid", "CONTEXT_TOO_LARGE", message);
}

interface NewStep {
  name: string;
  context: StepContext;
  total?: number | null | undefined;
}

interface StepPlacement {
  executionId: number;
  /** The node that starts the step now, or the `partition` step under which it waits for one. */
  owner: { nodeId: string } | { parentId: number; resumes: number };
  repeatable: boolean;
  rerun: boolean;
  runDigest?: string;
  policy?: StepPolicy | undefined;
}

/** Inserts those of the steps for which `condition` holds; it may refer to their `name`. */
export function insertSteps(
  store: Store,
  steps: NewStep[],
  { executionId, owner, repeatable, rerun, runDigest, policy }: StepPlacement,
  condition: Query = store.sql`true`,
): Query {
  const { sql, s } = store;
  const rows = steps.map(({ name, context, total }) => ({
    name,
    kind: context.kind,
    context: contextText(name, context),
    resumed_at: recordsOf(context.counts),
    total,
  }));
  const [nodeId, parentId, resumes] =
    "nodeId" in owner ? [owner.nodeId, null, 0] : [null, owner.parentId, owner.resumes];
  const started = nodeId !== null;
  return sql`
    with new as (
      select nextval(format('%I.batch_step_execution_seq', ${store.schema}::text)) as id, step.*,
        timezone('utc', clock_timestamp()) as at
      from json_to_recordset(${JSON.stringify(rows)}::text::json)
        as step(name text, kind text, context text, resumed_at bigint, total bigint)
      where ${condition}
    ), official as (
      insert into ${s}.batch_step_execution (
        step_execution_id, version, step_name, job_execution_id, create_time, start_time, status, commit_count,
        read_count, filter_count, write_count, read_skip_count, write_skip_count, process_skip_count, rollback_count,
        exit_code, exit_message, last_updated)
      select id, 0, name, ${executionId}, at, case when ${started} then at end, ${started ? "STARTED" : "STARTING"},
        0, 0, 0, 0, 0, 0, 0, 0, 'EXECUTING', '', at
      from new
    ), contexts as (
      insert into ${s}.batch_step_execution_context (step_execution_id, short_context, serialized_context)
      select id, ${s}.tidemark_short_context(context), ${s}.tidemark_long_context(context) from new
    )
    insert into ${s}.tidemark_step (
      step_execution_id, kind, node_id, parent_id, resumes, repeatable, rerun, run_digest, policy, resumed_at, total,
      phase, phase_since)
    select id, kind, ${nodeId}, ${parentId}, ${resumes}, ${repeatable}, ${rerun}, ${runDigest ?? null},
      ${JSON.stringify(policy) ?? null}::text::jsonb, resumed_at, total,
      case kind when 'chunk' then 'read' when 'partition' then 'partitions' else 'run' end, now()
    from new`;
}
