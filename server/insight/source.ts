import type { Fragment } from "postgres";
import type { Queryable } from "../../db/connection.ts";
import { TidemarkError } from "../../lib/errors.ts";
import type { Json, JsonObject } from "../../lib/json.ts";
import type { Config } from "../config.ts";
import { type Actor, hasRole, type Role } from "../operations/perform.ts";
import type { Calendar } from "../scheduler/time/calendar.ts";
import type { Decoded } from "./java/decode.ts";
import type { Availability, Refusal } from "./views/common.ts";

export type TableName =
  | "instances"
  | "executions"
  | "params"
  | "steps"
  | "stepContexts"
  | "jobExecutions"
  | "instanceDetails"
  | "executionDetails"
  | "stepDetails"
  | "skips"
  | "sends"
  | "logs"
  | "nodes"
  | "audit"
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
  /** For building fragments. */
  readonly sql: Queryable;
  /** Runs a query. Column names come in camel case, whole numbers as numbers and timestamps as ISO text. */
  read<Row>(strings: TemplateStringsArray, ...values: unknown[]): Promise<Row[]>;
  /**
   * Tables or subqueries with the columns of Tidemark's own, and times in UTC. One that the source lacks is empty.
   * `jobExecutions` pairs `job_name` with `job_execution_id` in whatever way is cheapest to walk.
   */
  readonly tables: Readonly<Record<TableName, Fragment>>;
  /** The pids of the backends that work for a node: in a step's transaction, or with -1 on its heartbeat. */
  backendsOf(nodeId: Fragment, part: Fragment): Fragment;
  decodeContext(text: string): Decoded & { format: string };
  decodeJobData(bytes: Buffer | null): { params?: JsonObject; data?: Json };
  decodeCalendar(bytes: Buffer): Calendar;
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

/** An expression for a time as the API writes it, for use inside JSON. */
export function isoText({ sql }: Source, instant: Fragment): Fragment {
  return sql`to_char(${instant} at time zone 'utc', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
}

export function availability(
  { source, actor }: Reader,
  action: string,
  byState: Refusal | undefined,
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
