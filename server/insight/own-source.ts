import type { Fragment } from "postgres";
import { SCHEDULER_NAME } from "../../db/schema/scheduler-names.ts";
import type { Store } from "../../db/store.ts";
import type { Json } from "../../lib/json.ts";
import { OWN_SOURCE } from "./config.ts";
import { readerOn } from "./reader.ts";
import { fireCountsIn, type Source } from "./source.ts";

/**
 * The queries are short walks in index order, but their estimates can tempt the planner into compiling, parallel
 * workers or a bitmap and a sort.
 */
const PLANNER_SETTINGS = { jit: "off", max_parallel_workers_per_gather: "0", enable_bitmapscan: "off" };

/** Undefined for damaged text, which must not keep the console from showing the rest. */
function parseStored<Value>(stored: string | Buffer | null): Value | undefined {
  try {
    return JSON.parse(String(stored)) ?? undefined;
  } catch {
    return undefined;
  }
}

function decodeContext(text: string): ReturnType<Source["decodeContext"]> {
  const value = parseStored<Json>(text);
  if (value === undefined) return { format: "text", ok: false, reason: "The stored context is not JSON." };
  return { format: "JSON", ok: true, value };
}

/** Tidemark's own tables, through the given pool. */
export function ownSource(store: Store): Source {
  const { sql, s } = store;
  const quartz = (table: string): Fragment =>
    sql`(select * from ${s}.${sql.identifier(table)} where sched_name = ${SCHEDULER_NAME})`;
  return {
    name: OWN_SOURCE,
    attached: false,
    indexed: true,
    zone: "UTC",
    sql,
    read: readerOn(sql, PLANNER_SETTINGS),
    tables: {
      instances: sql`${s}.batch_job_instance`,
      executions: sql`${s}.batch_job_execution`,
      params: sql`${s}.batch_job_execution_params`,
      steps: sql`${s}.batch_step_execution`,
      stepContexts: sql`${s}.batch_step_execution_context`,
      jobContexts: sql`(select * from ${s}.batch_job_execution_context where false)`,
      jobExecutions: sql`(select job_name, job_execution_id from ${s}.tidemark_execution)`,
      instanceDetails: sql`${s}.tidemark_instance`,
      // Without `input`, which holds secrets.
      executionDetails: sql`(
        select job_execution_id, job_version, policy, started_by, node_id, owned, queued, stop_requested_at,
          wait_reason, error
        from ${s}.tidemark_execution)`,
      // Read only in order to mask them.
      secrets: sql`(
        select job_execution_id, input -> name as value
        from ${s}.tidemark_execution, jsonb_array_elements_text(policy -> 'secret') name where input -> name is not null)`,
      stepDetails: sql`${s}.tidemark_step`,
      skips: sql`${s}.tidemark_skip`,
      sends: sql`${s}.tidemark_send`,
      logs: sql`${s}.tidemark_log`,
      nodes: sql`${s}.tidemark_node`,
      triggers: quartz("qrtz_triggers"),
      triggerDetails: sql`${s}.tidemark_trigger`,
      fireCounts: fireCountsIn(sql, (table) => quartz(`qrtz_${table}`)),
      targets: quartz("qrtz_job_details"),
      firedTriggers: quartz("qrtz_fired_triggers"),
      fires: sql`${s}.tidemark_fire`,
      calendars: quartz("qrtz_calendars"),
      pausedGroups: quartz("qrtz_paused_trigger_grps"),
      checkIns: quartz("qrtz_scheduler_state"),
      locks: quartz("qrtz_locks"),
    },
    backendsOf: (nodeId, part) => sql`${s}.tidemark_lock_holders(${s}.tidemark_lock_key(${nodeId}, ${part}))`,
    decodeContext,
    decodeJobData: (bytes) => parseStored(bytes) ?? {},
    decodeCalendar: (bytes) => parseStored(bytes) ?? [],
    describeSteps: (rows) => rows,
    describeTrigger: (row) => row,
    refuses: () => undefined,
  };
}
