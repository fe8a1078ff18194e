// Delayed events belong to the application, not to an operator, so they have no role and no audit entry.
import { randomUUID } from "node:crypto";
import { sql as drizzleSql, type SQL } from "drizzle-orm";
import { z } from "zod";
import { EVENT_GROUP_PREFIX } from "../../db/schema/scheduler-names.ts";
import type { Store } from "../../db/store.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { nameOption, parseOptions } from "../../lib/options.ts";
import {
  type OneShot,
  type PortableStatement,
  removeOneShot,
  runPortable,
  storeOneShots,
  textOf,
} from "../scheduler/store/one-shots.ts";
import { type AnyTask, isTask, prepareData, type Task } from "../scheduler/task.ts";
import { DAY } from "../scheduler/time/zone.ts";
import { instantOf, instantOption } from "../scheduler/timing-options.ts";
import { DEFAULT_PRIORITY } from "../scheduler/trigger-options.ts";

/** An open transaction of postgres.js, node-postgres or Drizzle, on Tidemark's database. */
export type CallerTransaction =
  | { unsafe(text: string, values: never[]): PromiseLike<unknown> }
  | { execute(query: SQL): PromiseLike<unknown> }
  | { query(text: string, values: string[]): PromiseLike<unknown> };

export interface EventOptions {
  /** The change commits or rolls back with this transaction. */
  tx?: CallerTransaction | undefined;
}

export type DelayedEvent<Data = unknown> = {
  /** Scheduling an id that is still waiting replaces it. Default: a random one. */
  id?: string;
  priority?: number;
} & ({ at: Date | string; afterMs?: undefined } | { afterMs: number; at?: undefined }) &
  (undefined extends Data ? { data?: Data } : { data: Data });

const MAX_EVENTS = 10_000;
const idOption = nameOption(200);
const txOption = z.custom<CallerTransaction>().optional();
const callOptions = z.strictObject({ tx: txOption });
const unscheduleOptions = z.strictObject({ id: idOption, tx: txOption });

const eventOptions = z
  .strictObject({
    id: idOption.default(() => randomUUID()),
    at: instantOption.optional(),
    afterMs: z
      .number()
      .min(0)
      .max(36_525 * DAY)
      .optional(),
    priority: z.int32().default(DEFAULT_PRIORITY),
    data: z.unknown().optional(),
  })
  .refine(({ at, afterMs }) => (at === undefined) !== (afterMs === undefined), "give exactly one of at and afterMs");

/** Returns the number of rows. Drizzle is asked before node-postgres, because it has a `query` of its own. */
async function execute(
  database: Store,
  tx: CallerTransaction | undefined,
  statement: PortableStatement,
): Promise<number> {
  const { before, parameter, after } = statement;
  const has = <Name extends string>(name: Name): boolean =>
    typeof (tx as Record<Name, unknown> | null)?.[name] === "function";
  let result: unknown;
  if (tx === undefined) result = await runPortable(database, statement);
  else if (has("unsafe") && "unsafe" in tx) result = await tx.unsafe(textOf(statement), [parameter as never]);
  else if (has("execute") && "execute" in tx)
    result = await tx.execute(drizzleSql`${drizzleSql.raw(before)}${parameter}${drizzleSql.raw(after)}`);
  else if (has("query") && "query" in tx) result = await tx.query(textOf(statement), [parameter]);
  else
    throw new TidemarkError(
      "invalid",
      "INVALID_OPTION",
      "tx must be a transaction of postgres.js, node-postgres or Drizzle.",
    );
  return (Array.isArray(result) ? result : (result as { rows: unknown[] }).rows).length;
}

function groupOf(task: AnyTask): string {
  if (isTask(task)) return EVENT_GROUP_PREFIX + task.name;
  throw new TidemarkError("invalid", "INVALID_OPTION", "An event needs the task itself, as defineTask returned it.");
}

async function oneShotOf(task: AnyTask, event: unknown): Promise<OneShot> {
  const group = groupOf(task);
  const { id, at, afterMs, priority, data } = parseOptions(eventOptions, event, `An event for task "${task.name}"`);
  const due = at === undefined ? { afterMs: Math.ceil(afterMs ?? 0) } : { at: instantOf(at, "UTC") };
  return {
    group,
    name: id,
    kind: "TASK",
    jobName: task.name,
    ...due,
    priority,
    payload: { data: await prepareData(task, data) },
  };
}

/** Runs the task once, at a time or after a delay, however late a worker gets to it. A list is stored in one statement. */
export function schedule<Data>(
  database: Store,
  task: Task<Data>,
  event: DelayedEvent<NoInfer<Data>> & EventOptions,
  options?: EventOptions,
): Promise<{ id: string }>;
export function schedule<Data>(
  database: Store,
  task: Task<Data>,
  events: readonly DelayedEvent<NoInfer<Data>>[],
  options?: EventOptions,
): Promise<{ id: string }[]>;
export async function schedule(
  database: Store,
  task: AnyTask,
  given: object,
  options: EventOptions = {},
): Promise<unknown> {
  const { tx = parseOptions(callOptions, options, "schedule").tx, ...single } = (
    Array.isArray(given) ? {} : (given ?? {})
  ) as EventOptions;
  const events: unknown[] = Array.isArray(given) ? given : [single];
  if (events.length > MAX_EVENTS) {
    throw new TidemarkError(
      "invalid",
      "TOO_MANY_EVENTS",
      `One call schedules at most ${MAX_EVENTS} events, not ${events.length}. Split the list.`,
    );
  }
  const shots = await Promise.all(events.map((event) => oneShotOf(task, event)));
  // Of two with one id, the later replaces the earlier, as it would in a second call.
  const distinct = [...new Map(shots.map((shot) => [shot.name, shot])).values()];
  await execute(database, tx, storeOneShots(database.schema, distinct));
  const ids = shots.map(({ name }) => ({ id: name }));
  return Array.isArray(given) ? ids : ids[0];
}

/** Returns whether the event was still waiting. One that has begun to run, or is between attempts, goes on. */
export async function unschedule(
  database: Store,
  task: AnyTask,
  event: { id: string } & EventOptions,
  options: EventOptions = {},
): Promise<boolean> {
  const group = groupOf(task);
  const { id, tx = parseOptions(callOptions, options, "unschedule").tx } = parseOptions(
    unscheduleOptions,
    event,
    "unschedule",
  );
  return (await execute(database, tx, removeOneShot(database.schema, { group, name: id }))) > 0;
}
