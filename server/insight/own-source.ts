import postgres, { type Fragment } from "postgres";
import { SCHEDULER_NAME } from "../../db/schema/scheduler-names.ts";
import type { Store } from "../../db/store.ts";
import type { Source } from "./source.ts";

/** int8 and numeric. Ids and counts stay far below 2^53. */
const NUMBER_PARSERS = { 20: Number, 1700: Number };

export function readerOn({ sql }: Pick<Store, "sql">): Source["read"] {
  return async <Row>(strings: TemplateStringsArray, ...values: unknown[]): Promise<Row[]> => {
    const rows = await sql(strings, ...(values as never[]))
      .parsers(NUMBER_PARSERS)
      .values();
    const names = rows.columns.map((column) => postgres.toCamel(column.name));
    return rows.map((cells) => {
      const row: Record<string, unknown> = {};
      names.forEach((name, index) => {
        const cell: unknown = cells[index];
        row[name] = cell instanceof Date ? cell.toISOString() : cell;
      });
      return row as Row;
    });
  };
}

function decodeContext(text: string): ReturnType<Source["decodeContext"]> {
  try {
    return { format: "JSON", ok: true, value: JSON.parse(text) };
  } catch {
    return { format: "text", ok: false, reason: "The stored context is not JSON." };
  }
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
        select trigger_group, trigger_name, times_triggered from ${quartz("qrtz_simple_triggers")} c
        union all select trigger_group, trigger_name, int_prop_2 from ${quartz("qrtz_simprop_triggers")} c)`,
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
    decodeJobData: (bytes) => JSON.parse(bytes?.toString() || "{}"),
    decodeCalendar: (bytes) => JSON.parse(bytes.toString()),
    refuses: () => undefined,
  };
}
