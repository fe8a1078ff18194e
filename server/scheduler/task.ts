import { z } from "zod";
import type { Transaction } from "../../db/transaction.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { type Json, toStored } from "../../lib/json.ts";
import { callback, nameOption, parseOptions, timeoutOption } from "../../lib/options.ts";
import { type RetryPolicy, retryOption } from "../../lib/retry.ts";
import { type InputOf, type OutputOf, type Schema, schemaOption, validate } from "../../lib/standard-schema.ts";
import type { UserLog } from "../../lib/user-log.ts";

export interface TaskContext<Data> {
  data: Data;
  /** The slot, however late the fire is. */
  scheduledAt: Date;
  /** The same on every attempt at this slot: pass it on as the idempotency key. */
  key: string;
  /** From 1. */
  attempt: number;
  /** Aborts on a timeout, at the end of a shutdown's grace period, and when the node is given up for dead. */
  signal: AbortSignal;
  /** Lines go to the node's log, with the task, the trigger and the slot. */
  log: UserLog;
}

export interface TransactionContext<Data> extends TaskContext<Data>, Transaction {}

interface CommonTaskOptions {
  name: string;
  /** At most one run at a time, across the cluster. */
  exclusive?: boolean;
  /** Default: a failure is final. */
  retry?: RetryPolicy;
  timeoutMs?: number;
}

type TaskBody<Data> =
  | {
      run: (context: TaskContext<Data>) => unknown;
      /** Whether a run that a crash interrupted may be repeated. Otherwise its fire is lost. */
      idempotent?: boolean;
      transaction?: undefined;
    }
  | {
      /** Commits together with the fire's completion, so its writes happen exactly once. */
      transaction: (context: TransactionContext<Data>) => unknown;
      run?: undefined;
    };

type TaskOptions<S extends Schema> = CommonTaskOptions & { data: S } & TaskBody<OutputOf<S>>;
type PlainTaskOptions = CommonTaskOptions & { data?: undefined } & TaskBody<undefined>;

const taskOptions = z
  .strictObject({
    name: nameOption(),
    data: schemaOption.optional(),
    run: callback<(context: TaskContext<unknown>) => unknown>().optional(),
    transaction: callback<(context: TransactionContext<unknown>) => unknown>().optional(),
    exclusive: z.boolean().default(false),
    idempotent: z.boolean().default(false),
    retry: retryOption.optional(),
    timeoutMs: timeoutOption,
  })
  .refine(({ run, transaction }) => !run !== !transaction, "give exactly one of run and transaction");

/** A task, whatever its data. */
export type AnyTask = Readonly<z.output<typeof taskOptions>>;

export interface Task<Input = unknown> extends AnyTask {
  /** For type inference only. */
  readonly "~input"?: Input;
}

const BRAND = Symbol.for("tidemark.task");

export function isTask(value: unknown): value is AnyTask {
  return typeof value === "object" && value !== null && BRAND in value;
}

/** A function that a trigger or a delayed event runs. Unlike a job, it has no steps and no instances. */
export function defineTask<S extends Schema>(options: TaskOptions<S>): Task<InputOf<S>>;
export function defineTask(options: PlainTaskOptions): Task<undefined>;
export function defineTask(options: { name: string }): Task {
  const task = { ...parseOptions(taskOptions, options, `Task "${options?.name}"`), [BRAND]: true };
  return task;
}

/** Whether an interrupted run may be repeated without asking. */
export function isRepeatable(task: AnyTask): boolean {
  return task.idempotent || task.transaction !== undefined;
}

/** What the task's function gets for this stored data. */
export async function parseData(task: AnyTask, stored: Json | undefined): Promise<unknown> {
  const subject = `Invalid data for task "${task.name}"`;
  if (task.data) return validate(task.data, stored, "INVALID_DATA", subject);
  if (stored === undefined) return undefined;
  throw new TidemarkError("invalid", "INVALID_DATA", `${subject}: it takes none. Give the task a \`data\` schema.`);
}

/** A claim reads hundreds of these at once. */
const MAX_DATA_LENGTH = 256 * 1024;

/** The data as it is stored, once the task has accepted it in that form. */
export async function prepareData(task: AnyTask, data: unknown): Promise<Json | undefined> {
  const subject = `The data for task "${task.name}"`;
  const stored = toStored(data, subject) as Json | undefined;
  if ((JSON.stringify(stored)?.length ?? 0) > MAX_DATA_LENGTH) {
    const message = `${subject} is longer than ${MAX_DATA_LENGTH} characters as JSON. Store it in a table and pass its id.`;
    throw new TidemarkError("invalid", "DATA_TOO_LARGE", message);
  }
  await parseData(task, stored);
  return stored;
}
