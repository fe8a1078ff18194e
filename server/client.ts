import { setMaxListeners } from "node:events";
import { z } from "zod";
import type { Database, DatabaseOptions } from "../db/database.ts";
import { linkSignals } from "../lib/abort.ts";
import { TidemarkError } from "../lib/errors.ts";
import type { Stored } from "../lib/json.ts";
import { parseOptions } from "../lib/options.ts";
import { type AnyJob, isJob, type Job } from "./batch/job.ts";
import { awaitOutcome, type Outcome } from "./batch/outcome.ts";
import type { Config } from "./config.ts";
import { type DelayedEvent, type EventOptions, schedule, unschedule } from "./operations/events.ts";
import * as executions from "./operations/executions.ts";
import * as fires from "./operations/fires.ts";
import { drainNode } from "./operations/nodes.ts";
import type { ActionRequest, OperationContext } from "./operations/perform.ts";
import * as triggers from "./operations/triggers.ts";
import type { AnyTask, Task } from "./scheduler/task.ts";

export interface ConnectOptions {
  /** A URL, or the same options as in a config. Default: the config's, then DATABASE_URL, then the embedded one. */
  database?: string | DatabaseOptions;
  /** Needed only to create or edit triggers, whose jobs, tasks and calendars are checked against it. */
  config?: Config;
}

/** An execution that has been queued. */
export interface Launch<Result = unknown> extends executions.ExecutionRef {
  /** For type inference only. */
  readonly "~result"?: Result;
}

export type LaunchOptions = Omit<executions.LaunchRequest, "job" | "params" | "expected">;

/** An execution's id, or anything that has one, such as what `launch` returned. */
type Execution = number | { executionId: number };

/** A trigger's name in the default group, or its group and name. */
type Trigger = string | { group?: string; name: string };

type LaunchArguments<Input> =
  | [params: Input, options?: LaunchOptions]
  | [params: Partial<Input> | undefined, options: LaunchOptions & { next: true }]
  | (Record<string, never> extends Input ? [] : never);

const text = z.string().optional();
const actionOptions = z.strictObject({ reason: text, expected: text, idempotencyKey: text });
const launchOptions = z.strictObject({ reason: text, idempotencyKey: text, redo: text, next: z.boolean().optional() });
const recoverOptions = actionOptions.extend({ force: z.boolean().optional() });
const backfillOptions = actionOptions.extend({ from: z.string(), to: z.string() });

function checked<Schema extends z.ZodType>(options: object | undefined, schema: Schema): z.output<Schema> {
  return parseOptions(schema, options ?? {}, "The call's options");
}

function idOf(execution: Execution): number {
  return typeof execution === "object" ? execution.executionId : execution;
}

function keyOf(trigger: Trigger): triggers.TriggerRequest {
  return typeof trigger === "string" ? { name: trigger } : trigger;
}

/** An application's way in. It runs no jobs or tasks itself: a `tidemark start` process does. */
export class Client {
  readonly #context: OperationContext;
  readonly #closed = new AbortController();

  /** Use `connect()`. */
  constructor(database: Database, config: Config) {
    this.#context = { database, config, actor: { name: "client", role: "admin" } };
    setMaxListeners(0, this.#closed.signal);
  }

  /** Queues an execution, in a transaction of its own. A refusal is a TidemarkError with its `code`. */
  launch<Input, Result>(job: Job<Input, Result>, ...rest: LaunchArguments<NoInfer<Input>>): Promise<Launch<Result>>;
  async launch(job: AnyJob, params?: unknown, options: LaunchOptions = {}): Promise<Launch> {
    if (!isJob(job))
      throw new TidemarkError("invalid", "INVALID_OPTION", "launch needs the job itself, as defineJob returned it.");
    const context = { ...this.#context, config: { ...this.#context.config, jobs: [job] } };
    return executions.launchJob(context, { ...checked(options, launchOptions), job: job.name, params });
  }

  /** Resolves when the execution has ended, in whichever way, following it through takeovers and hand-overs. */
  wait<Result>(
    execution: Launch<Result> | Execution,
    options: { signal?: AbortSignal } = {},
  ): Promise<Outcome<Stored<Result>>> {
    const { signal, release } = linkSignals(this.#closed.signal, ...(options.signal ? [options.signal] : []));
    return awaitOutcome(this.#context.database, idOf(execution), { signal }).finally(release) as Promise<
      Outcome<Stored<Result>>
    >;
  }

  async stop(execution: Execution, request?: ActionRequest): Promise<executions.ExecutionRef> {
    return executions.stopExecution(this.#context, { ...checked(request, actionOptions), id: idOf(execution) });
  }

  async restart(execution: Execution, request?: ActionRequest): Promise<executions.ExecutionRef> {
    return executions.restartExecution(this.#context, { ...checked(request, actionOptions), id: idOf(execution) });
  }

  async recover(
    execution: Execution,
    request: ActionRequest & { reason: string; force?: boolean },
  ): Promise<executions.ExecutionRef> {
    return executions.recoverExecution(this.#context, { ...checked(request, recoverOptions), id: idOf(execution) });
  }

  async abandon(execution: Execution, request: ActionRequest & { reason: string }): Promise<executions.ExecutionRef> {
    return executions.abandonExecution(this.#context, { ...checked(request, actionOptions), id: idOf(execution) });
  }

  /** Runs the task once, at a time or after a delay. With `tx`, only if that transaction commits. */
  schedule<Data>(
    task: Task<Data>,
    event: DelayedEvent<NoInfer<Data>> & EventOptions,
    options?: EventOptions,
  ): Promise<{ id: string }>;
  schedule<Data>(
    task: Task<Data>,
    events: readonly DelayedEvent<NoInfer<Data>>[],
    options?: EventOptions,
  ): Promise<{ id: string }[]>;
  schedule(task: Task<unknown>, events: object, options?: EventOptions): Promise<unknown> {
    return schedule(this.#context.database, task, events as DelayedEvent, options);
  }

  /** Resolves with whether the event was still waiting. */
  unschedule(task: AnyTask, event: { id: string } & EventOptions, options?: EventOptions): Promise<boolean> {
    return unschedule(this.#context.database, task, event, options);
  }

  async pause(trigger: Trigger, request?: ActionRequest): Promise<triggers.TriggerRef> {
    return triggers.pauseTrigger(this.#context, { ...checked(request, actionOptions), ...keyOf(trigger) });
  }

  async resume(trigger: Trigger, request?: ActionRequest): Promise<triggers.TriggerRef> {
    return triggers.resumeTrigger(this.#context, { ...checked(request, actionOptions), ...keyOf(trigger) });
  }

  /** Takes a trigger out of ERROR. */
  async reset(trigger: Trigger, request?: ActionRequest): Promise<triggers.TriggerRef> {
    return triggers.resetTrigger(this.#context, { ...checked(request, actionOptions), ...keyOf(trigger) });
  }

  async fire(trigger: Trigger, request?: ActionRequest): Promise<fires.QueuedFire> {
    return fires.fireTrigger(this.#context, { ...checked(request, actionOptions), ...keyOf(trigger) });
  }

  /** `from` and `to` are instants, or whole days in the trigger's zone. Both are included. */
  async backfill(
    trigger: Trigger,
    request: ActionRequest & { from: string; to: string },
  ): ReturnType<typeof fires.backfillTrigger> {
    return fires.backfillTrigger(this.#context, { ...checked(request, backfillOptions), ...keyOf(trigger) });
  }

  /** Runs a failed, refused or lost fire again, by its id in the history. */
  async rerunFire(id: number, request?: ActionRequest): Promise<fires.QueuedFire> {
    return fires.rerunFire(this.#context, { ...checked(request, actionOptions), id });
  }

  /** `trigger` has a config's trigger options as plain JSON, with its job or task by name. */
  async createTrigger(trigger: object, request?: ActionRequest): Promise<triggers.TriggerRef> {
    return triggers.createTrigger(this.#context, { ...checked(request, actionOptions), trigger });
  }

  async editTrigger(trigger: object, request?: ActionRequest): Promise<triggers.TriggerRef> {
    return triggers.editTrigger(this.#context, { ...checked(request, actionOptions), trigger });
  }

  async deleteTrigger(trigger: Trigger, request?: ActionRequest): Promise<triggers.TriggerRef> {
    return triggers.deleteTrigger(this.#context, { ...checked(request, actionOptions), ...keyOf(trigger) });
  }

  async pauseGroup(group: string, request?: ActionRequest): Promise<triggers.GroupResult> {
    return triggers.pauseGroup(this.#context, { ...checked(request, actionOptions), group });
  }

  async resumeGroup(group: string, request?: ActionRequest): Promise<triggers.GroupResult> {
    return triggers.resumeGroup(this.#context, { ...checked(request, actionOptions), group });
  }

  async pauseAll(request?: ActionRequest): Promise<triggers.GroupResult> {
    return triggers.pauseAll(this.#context, checked(request, actionOptions));
  }

  async resumeAll(request?: ActionRequest): Promise<triggers.GroupResult> {
    return triggers.resumeAll(this.#context, checked(request, actionOptions));
  }

  async drain(nodeId: string, request?: ActionRequest): Promise<{ id: string }> {
    return drainNode(this.#context, { ...checked(request, actionOptions), id: nodeId });
  }

  async close(): Promise<void> {
    this.#closed.abort(new TidemarkError("unavailable", "CLIENT_CLOSED", "The client was closed."));
    await this.#context.database.close();
  }
}
