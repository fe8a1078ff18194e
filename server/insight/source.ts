import type { Fragment } from "postgres";
import type { Queryable } from "../../db/connection.ts";
import { TidemarkError } from "../../lib/errors.ts";
import type { Json, JsonObject } from "../../lib/json.ts";
import type { Refusal } from "../batch/rules.ts";
import type { Config } from "../config.ts";
import { type Actor, hasRole, type Role } from "../roles.ts";
import type { Calendar } from "../scheduler/time/calendar.ts";
import type { Decoded } from "./java/decode.ts";
import type { StepRow } from "./step-facts.ts";
import type { TriggerRow } from "./trigger-facts.ts";
import type { Availability } from "./views/common.ts";

export type TableName =
  | "instances"
  | "executions"
  | "params"
  | "steps"
  | "stepContexts"
  | "jobContexts"
  | "jobExecutions"
  | "instanceDetails"
  | "executionDetails"
  | "secrets"
  | "stepDetails"
  | "skips"
  | "sends"
  | "logs"
  | "nodes"
  | "triggers"
  | "triggerDetails"
  | "fireCounts"
  | "targets"
  | "firedTriggers"
  | "fires"
  | "calendars"
  | "pausedGroups"
  | "checkIns"
  | "locks";

/** A database that the console shows. Nothing outside it knows its version, prefix or zone. */
export interface Source {
  readonly name: string;
  /** A Java system's. Its jobs' code is elsewhere, and it records only what the official tables hold. */
  readonly attached: boolean;
  /** Whether it is sure to have Tidemark's indexes, which the read models otherwise must not count on. */
  readonly indexed: boolean;
  /** Of the times in Spring Batch's tables. If it is not known, they are read as stored: with no `Z`. */
  readonly zone: string | null;
  /** For building fragments. */
  readonly sql: Queryable;
  /** Runs a query. Column names come in camel case, whole numbers as numbers and timestamps as ISO text. */
  read<Row>(strings: TemplateStringsArray, ...values: unknown[]): Promise<Row[]>;
  /**
   * Tables or subqueries with the columns of Tidemark's own. One that the source lacks is empty.
   * `jobExecutions` pairs `job_name` with `job_execution_id` in whatever way is cheapest to walk.
   */
  readonly tables: Readonly<Record<TableName, Fragment>>;
  /** The pids of the backends that work for a node: in a step's transaction, or with -1 on its heartbeat. */
  backendsOf(nodeId: Fragment, part: Fragment): Fragment;
  decodeContext(text: string): Decoded & { format: string };
  decodeJobData(ofTrigger: Buffer | null, ofTarget: Buffer | null): { params?: JsonObject; data?: Json };
  /** Undefined if it cannot be read. */
  decodeCalendar(bytes: Buffer): Calendar | undefined;
  /** These fill in what can be worked out from the rows as they are stored. */
  describeSteps(rows: StepRow[]): StepRow[];
  describeTrigger(row: TriggerRow): TriggerRow;
  /** Why this source does not take an action, such as `execution.restart`, whatever the object's state. */
  refuses(action: string): Refusal | undefined;
}

/** Who reads, from where, and with which definitions. */
export interface Reader {
  source: Source;
  config: Config;
  actor: Actor;
}

export async function databaseTime(source: Source): Promise<string> {
  const [row] = await source.read<{ now: string }>`select now()`;
  return (row as { now: string }).now;
}

/** An expression for an instant as Spring Batch's tables would hold it. */
export function wallTime({ sql, zone }: Source, instant: Fragment): Fragment {
  return sql`(${instant} at time zone ${zone ?? "UTC"}::text)`;
}

/** The subquery `fireCounts`, given the rows of each of Quartz's tables. */
export function fireCountsIn(sql: Queryable, rowsOf: (table: string) => Fragment): Fragment {
  return sql`(
    select trigger_group, trigger_name, times_triggered, repeat_count from ${rowsOf("simple_triggers")} c
    union all select trigger_group, trigger_name, int_prop_2, long_prop_1 from ${rowsOf("simprop_triggers")} c)`;
}

/** An expression for a time as the API writes it, for use inside JSON. */
export function isoText({ sql }: Source, instant: Fragment): Fragment {
  return sql`to_char(${instant} at time zone 'utc', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
}

export function availability(
  { source, actor }: Reader,
  action: string,
  byState: { code: string; message: string } | undefined,
  role: Role = "operator",
): Availability {
  const byRole = hasRole(actor, role) ? undefined : { code: "FORBIDDEN", message: `This needs the ${role} role.` };
  const refusal = source.refuses(action) ?? byRole ?? byState;
  return refusal ? { allowed: false, code: refusal.code, message: refusal.message } : { allowed: true };
}

export function notFound(kind: string, name: string | number): TidemarkError {
  const message = `There is no ${kind} ${JSON.stringify(name)}. Retention may have removed it.`;
  return new TidemarkError("not-found", `UNKNOWN_${kind.toUpperCase()}` as Uppercase<string>, message);
}
