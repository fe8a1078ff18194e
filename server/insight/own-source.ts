import postgres, { type Fragment } from "postgres";
import { SCHEDULER_NAME } from "../../db/schema/scheduler-names.ts";
import type { Store } from "../../db/store.ts";
import type { Json } from "../../lib/json.ts";
import type { Source } from "./source.ts";

/** int8 and numeric. Ids and counts stay far below 2^53. */
const NUMBER_PARSERS = { 20: Number, 1700: Number };

export function readerOn({ sql }: Pick<Store, "sql">): Source["read"] {
  return async <Row>(strings: TemplateStringsArray, ...values: unknown[]): Promise<Row[]> => {
    // These queries are short walks in index order, but their estimates can tempt the planner into compiling, parallel
    // workers or a bitmap and a sort. The batch is one transaction, so the settings end with it, behind a pooler too.
    const [, rows] = await sql.batch([
      sql`select set_config('jit', 'off', true), set_config('max_parallel_workers_per_gather', '0', true),
        set_config('enable_bitmapscan', 'off', true)`,
      sql(strings, ...(values as never[])).parsers(NUMBER_PARSERS),
    ]);
    const columns = rows.columns.map(({ name }) => [name, postgres.toCamel(name)] as const);
    return rows.map((cells) => {
      const row: Record<string, unknown> = {};
      for (const [name, key] of columns)
        row[key] = cells[name] instanceof Date ? cells[name].toISOString() : cells[name];
      return row as Row;
    });
  };
}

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

export const OWN_SOURCE = "tidemark";

/** Tidemark's own tables, through the given pool. */
export function ownSource(store: Store): Source {
  const { sql, s } = store;
  const quartz = (table: string): Fragment =>
    sql`(select * from ${s}.${sql.identifier(table)} where sched_name = ${SCHEDULER_NAME})`;
  return {
    name: OWN_SOURCE,
    sql,
    read: readerOn(store),
    tables: {
      instances: sql`${s}.batch_job_instance`,
      executions: sql`${s}.batch_job_execution`,
      params: sql`${s}.batch_job_execution_params`,
      steps: sql`${s}.batch_step_execution`,
      stepContexts: sql`${s}.batch_step_execution_context`,
      jobExecutions: sql`(select job_name, job_execution_id from ${s}.tidemark_execution)`,
      instanceDetails: sql`${s}.tidemark_instance`,
      // Without `input`, which holds secrets.
      executionDetails: sql`(
        select job_execution_id, job_version, policy, started_by, node_id, owned, queued, stop_requested_at,
          wait_reason, error
        from ${s}.tidemark_execution)`,
      stepDetails: sql`${s}.tidemark_step`,
      skips: sql`${s}.tidemark_skip`,
      sends: sql`${s}.tidemark_send`,
      logs: sql`${s}.tidemark_log`,
      nodes: sql`${s}.tidemark_node`,
      audit: sql`${s}.tidemark_audit`,
      triggers: quartz("qrtz_triggers"),
      triggerDetails: sql`${s}.tidemark_trigger`,
      fireCounts: sql`(
        select trigger_group, trigger_name, times_triggered, repeat_count from ${quartz("qrtz_simple_triggers")} c
        union all select trigger_group, trigger_name, int_prop_2, long_prop_1 from ${quartz("qrtz_simprop_triggers")} c)`,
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
    refuses: () => undefined,
  };
}
