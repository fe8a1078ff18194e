import { setTimeout as sleep } from "node:timers/promises";
import type { TransactionSql } from "postgres";
import { isConnectionError } from "../../db/connection.ts";
import { TRANSACTION_ENDED } from "../../db/fence.ts";
import { throughOutage } from "../../db/outage.ts";
import type { Store } from "../../db/store.ts";
import { settleQueries, transactionOn } from "../../db/transaction.ts";
import { untilAborted } from "../../lib/abort.ts";
import { codeOf, TidemarkError } from "../../lib/errors.ts";
import { retryDelayMs } from "../../lib/retry.ts";
import { toStoredError } from "../../lib/stored-error.ts";
import type { SchedulerNode } from "./scheduler-node.ts";
import { type Ended, type Ending, endFires, type Fire, interrupted } from "./store/running-fires.ts";
import { preferIndexes } from "./store/sql.ts";
import { type AnyTask, parseData, type TaskContext } from "./task.ts";
import { contextFor, logFieldsOf } from "./task-context.ts";
import { boundedTransaction, isPassing } from "./transaction.ts";

/** How long a timed-out `run` has to heed its signal, at most, before its fire is ended without it. */
const UNWIND_MS = 5000;

/** Data that the schema refuses stays refused, and a task that sent COMMIT itself would repeat what it committed. */
const FINAL_CODES = new Set<string | undefined>(["INVALID_DATA", TRANSACTION_ENDED]);

/** What a task threw, which counts against its retries even if it looks like a fault of the database. */
class TaskFailure extends Error {}

/** One attempt at one fire. */
export class TaskRun {
  readonly fire: Fire;
  readonly task: AnyTask;
  readonly #node: SchedulerNode;
  #controller: AbortController | undefined;
  #timer: NodeJS.Timeout | undefined;
  #startedAt: number | undefined;
  #leftRunning = false;

  constructor(node: SchedulerNode, task: AnyTask, fire: Fire) {
    this.#node = node;
    this.task = task;
    this.fire = fire;
  }

  readonly #signal = (): AbortSignal => {
    this.#controller ??= new AbortController();
    return this.#controller.signal;
  };

  abort(reason: TidemarkError): void {
    this.#controller ??= new AbortController();
    this.#controller.abort(reason);
  }

  /** An `Ending` still has to be stored. A `transaction` task that commits has stored its own. It never rejects. */
  async run(): Promise<Ending | Ended> {
    const { task, fire } = this;
    try {
      const data = task.data || fire.payload.data !== undefined ? await parseData(task, fire.payload.data) : undefined;
      const context = contextFor(fire, data, this.#node.logger, this.#signal);
      if (task.transaction) return await this.#transact(context);
      this.#controller?.signal.throwIfAborted();
      this.#start();
      const running = Promise.resolve(task.run?.(context)).then(settleQueries);
      await (task.timeoutMs === undefined ? running : this.#withinTimeout(running, task.timeoutMs));
      return this.#success();
    } catch (error) {
      return this.#failure(error);
    } finally {
      clearTimeout(this.#timer);
    }
  }

  #start(): void {
    const { name, timeoutMs } = this.task;
    this.#startedAt = performance.now();
    if (timeoutMs === undefined) return;
    const message = `Task "${name}" took longer than its timeoutMs of ${timeoutMs}.`;
    this.#timer = setTimeout(() => this.abort(new TidemarkError("failed", "TIMEOUT", message)), timeoutMs);
  }

  /**
   * A run that ends by itself soon after its signal keeps its own outcome, so that a success is not repeated. An
   * exclusive one is waited for however long it takes, because its fire is what keeps the next run from starting.
   */
  async #withinTimeout(running: Promise<unknown>, timeoutMs: number): Promise<void> {
    const signal = this.#signal();
    await untilAborted(signal, running).catch(async (error: unknown) => {
      if (!signal.aborted) throw error;
      const gaveUp = sleep(Math.min(timeoutMs, UNWIND_MS), true, { ref: false });
      if (!(await Promise.race([running.then(() => false), gaveUp]))) return;
      this.#leftRunning = !this.task.exclusive;
      if (this.#leftRunning) throw error;
      const message = "An exclusive task ignores its signal. Its other runs wait until it ends or this node stops";
      this.#node.logger.error(logFieldsOf(this.fire), message);
      await running;
    });
  }

  async #transact(context: TaskContext<unknown>): Promise<Ending | Ended> {
    const { member, database } = this.#node;
    const bounds = { member, pool: database.work, control: database, signal: this.#signal() };
    return throughOutage(bounds.signal, () =>
      boundedTransaction(bounds, (store) => this.#commitWith(store, context)).catch((error: unknown) => {
        if (this.#startedAt === undefined || !isPassing(error)) throw error;
        // If the commit got through, the fire has ended and this is passed over.
        return interrupted(this.fire, `The task's transaction was cut off (${codeOf(error)}).`, true);
      }),
    );
  }

  async #commitWith(store: Store<TransactionSql>, context: TaskContext<unknown>): Promise<Ended> {
    const { sql, s, schema } = store;
    this.#start();
    try {
      const transaction = Object.getOwnPropertyDescriptors(transactionOn(sql, schema));
      await settleQueries(await this.task.transaction?.(Object.defineProperties(context, transaction) as never));
    } catch (cause) {
      // This fails if it is our own connection that was lost.
      if (isConnectionError(cause)) await sql`select`;
      throw new TaskFailure("", { cause });
    }
    // The check is awaited first: after a COMMIT of the task's own, each statement here would commit by itself.
    await Promise.all([sql`select ${s}.tidemark_entered()`.execute(), preferIndexes(store)]);
    this.#signal().throwIfAborted();
    const ended = await endFires(store, this.#node.member.id, [this.#success()]);
    if (ended.entries.length > 0) return ended;
    throw new TidemarkError("failed", "FIRE_ENDED", "The fire was ended elsewhere while its task ran.");
  }

  #durationMs(): number {
    const elapsed = this.#startedAt === undefined ? 0 : performance.now() - this.#startedAt;
    return Math.min(Math.round(elapsed), 2 ** 31 - 1);
  }

  #success(): Ending {
    return { fire: this.fire, outcome: "succeeded", durationMs: this.#durationMs() };
  }

  #retryDelayMs(error: unknown): number | undefined {
    if (FINAL_CODES.has(codeOf(error))) return undefined;
    try {
      return retryDelayMs(this.task.retry, error, this.fire.payload.attempts?.failed ?? 0);
    } catch {
      // A predicate that throws has not accepted the error.
      return undefined;
    }
  }

  #failure(thrown: unknown): Ending {
    const { fire } = this;
    const reason: unknown = this.#controller?.signal.reason;
    if (codeOf(reason) === "NODE_STOPPING") {
      if (this.#startedAt !== undefined) return interrupted(fire, "The node shut down while the task ran.", false);
      return interrupted({ ...fire, repeatable: true }, "The node shut down before the task began.", false);
    }
    const error = reason ?? (thrown instanceof TaskFailure ? thrown.cause : thrown);
    const failed = { fire, durationMs: this.#durationMs(), error: toStoredError(error) };
    if (this.#leftRunning)
      failed.error.message += " It did not stop when its signal aborted, and may still be running.";
    const afterMs = this.#retryDelayMs(error);
    if (afterMs === undefined) return { ...failed, outcome: "failed" };
    return { ...failed, outcome: "retried", retry: { afterMs, counts: "failed" } };
  }
}
