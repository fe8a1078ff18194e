import type { Database, DatabaseOptions } from "../db/database.ts";
import { TidemarkError } from "../lib/errors.ts";
import type { Stored } from "../lib/json.ts";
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
  }

  /** Queues an execution, in a transaction of its own. A refusal is a TidemarkError with its `code`. */
  launch<Input, Result>(job: Job<Input, Result>, ...rest: LaunchArguments<NoInfer<Input>>): Promise<Launch<Result>>;
  async launch(job: AnyJob, params?: unknown, options: LaunchOptions = {}): Promise<Launch> {
    if (!isJob(job))
      throw new TidemarkError("invalid", "INVALID_OPTION", "launch needs the job itself, as defineJob returned it.");
    const context = { ...this.#context, config: { ...this.#context.config, jobs: [job] } };
    return executions.launchJob(context, { ...options, job: job.name, params });
  }

  /** Resolves when the execution has ended, in whichever way, following it through takeovers and hand-overs. */
  wait<Result>(
    execution: Launch<Result> | Execution,
    options: { signal?: AbortSignal } = {},
  ): Promise<Outcome<Stored<Result>>> {
    const signal = AbortSignal.any([this.#closed.signal, ...(options.signal ? [options.signal] : [])]);
    return awaitOutcome(this.#context.database, idOf(execution), { signal }) as Promise<Outcome<Stored<Result>>>;
  }

  stop(execution: Execution, request?: ActionRequest): Promise<executions.ExecutionRef> {
    return executions.stopExecution(this.#context, { ...request, id: idOf(execution) });
  }

  restart(execution: Execution, request?: ActionRequest): Promise<executions.ExecutionRef> {
    return executions.restartExecution(this.#context, { ...request, id: idOf(execution) });
  }

  recover(
    execution: Execution,
    request: ActionRequest & { reason: string; force?: boolean },
  ): Promise<executions.ExecutionRef> {
    return executions.recoverExecution(this.#context, { ...request, id: idOf(execution) });
  }

  abandon(execution: Execution, request: ActionRequest & { reason: string }): Promise<executions.ExecutionRef> {
    return executions.abandonExecution(this.#context, { ...request, id: idOf(execution) });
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

  pause(trigger: Trigger, request?: ActionRequest): Promise<triggers.TriggerRef> {
    return triggers.pauseTrigger(this.#context, { ...request, ...keyOf(trigger) });
  }

  resume(trigger: Trigger, request?: ActionRequest): Promise<triggers.TriggerRef> {
    return triggers.resumeTrigger(this.#context, { ...request, ...keyOf(trigger) });
  }

  /** Takes a trigger out of ERROR. */
  reset(trigger: Trigger, request?: ActionRequest): Promise<triggers.TriggerRef> {
    return triggers.resetTrigger(this.#context, { ...request, ...keyOf(trigger) });
  }

  fire(trigger: Trigger, request?: ActionRequest): Promise<fires.QueuedFire> {
    return fires.fireTrigger(this.#context, { ...request, ...keyOf(trigger) });
  }

  /** `from` and `to` are instants, or whole days in the trigger's zone. Both are included. */
  backfill(
    trigger: Trigger,
    request: ActionRequest & { from: string; to: string },
  ): ReturnType<typeof fires.backfillTrigger> {
    return fires.backfillTrigger(this.#context, { ...request, ...keyOf(trigger) });
  }

  /** Runs a failed, refused or lost fire again, by its id in the history. */
  rerunFire(id: number, request?: ActionRequest): Promise<fires.QueuedFire> {
    return fires.rerunFire(this.#context, { ...request, id });
  }

  /** `trigger` has a config's trigger options as plain JSON, with its job or task by name. */
  createTrigger(trigger: object, request?: ActionRequest): Promise<triggers.TriggerRef> {
    return triggers.createTrigger(this.#context, { ...request, trigger });
  }

  editTrigger(trigger: object, request?: ActionRequest): Promise<triggers.TriggerRef> {
    return triggers.editTrigger(this.#context, { ...request, trigger });
  }

  deleteTrigger(trigger: Trigger, request?: ActionRequest): Promise<triggers.TriggerRef> {
    return triggers.deleteTrigger(this.#context, { ...request, ...keyOf(trigger) });
  }

  pauseGroup(group: string, request?: ActionRequest): Promise<triggers.GroupResult> {
    return triggers.pauseGroup(this.#context, { ...request, group });
  }

  resumeGroup(group: string, request?: ActionRequest): Promise<triggers.GroupResult> {
    return triggers.resumeGroup(this.#context, { ...request, group });
  }

  pauseAll(request?: ActionRequest): Promise<triggers.GroupResult> {
    return triggers.pauseAll(this.#context, request);
  }

  resumeAll(request?: ActionRequest): Promise<triggers.GroupResult> {
    return triggers.resumeAll(this.#context, request);
  }

  drain(nodeId: string, request?: ActionRequest): Promise<{ id: string }> {
    return drainNode(this.#context, { ...request, id: nodeId });
  }

  async close(): Promise<void> {
    this.#closed.abort(new TidemarkError("unavailable", "CLIENT_CLOSED", "The client was closed."));
    await this.#context.database.close();
  }
}
