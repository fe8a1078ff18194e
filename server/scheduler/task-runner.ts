import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { TidemarkError } from "../../lib/errors.ts";
import { toStoredError } from "../../lib/stored-error.ts";
import { publishFires } from "./fire-meter.ts";
import type { SchedulerNode } from "./scheduler-node.ts";
import { type Ended, type Ending, endFires, type Fire } from "./store/running-fires.ts";
import { preferIndexes } from "./store/sql.ts";
import type { AnyTask } from "./task.ts";
import { logFieldsOf } from "./task-context.ts";
import { TaskRun } from "./task-run.ts";
import { briefTransaction, isPassing } from "./transaction.ts";

const MAX_ENDINGS = 1000;
const RETRY_MS = 250;

/** Runs a node's task fires. A fire keeps its slot until its end is stored, and ends are stored in batches. */
export class TaskRunner {
  readonly #node: SchedulerNode;
  readonly #onEnded: (dueAt: number) => void;
  readonly #running = new Set<TaskRun>();
  readonly #endings: Ending[] = [];
  #stopping: TidemarkError | undefined;
  #storing = false;
  #busy = 0;
  #transactions = 0;
  #onIdle: (() => void)[] = [];

  /** `onEnded` is told of freed slots, and of when something that was freed with them is due. */
  constructor(node: SchedulerNode, onEnded: (dueAt: number) => void) {
    this.#node = node;
    this.#onEnded = onEnded;
  }

  get freeSlots(): number {
    return this.#node.slots - this.#busy;
  }

  /** Enough to keep the work pool busy between two claims. More would only wait here while another node is idle. */
  get freeTransactions(): number {
    return Math.max(0, 2 * this.#node.database.settings.poolSize - this.#transactions);
  }

  start(task: AnyTask, fire: Fire): void {
    const run = new TaskRun(this.#node, task, fire);
    if (this.#stopping) run.abort(this.#stopping);
    this.#busy++;
    if (task.transaction) this.#transactions++;
    this.#running.add(run);
    void run.run().then((end) => {
      this.#running.delete(run);
      if (task.transaction) this.#transactions--;
      if ("entries" in end) this.#ended(1, end);
      else this.#queue(end);
    });
  }

  #queue(ending: Ending): void {
    const { fire, outcome, error } = ending;
    if (error)
      this.#node.logger[outcome === "retried" ? "warn" : "error"](
        { ...logFieldsOf(fire), outcome, error },
        "A task failed",
      );
    this.#endings.push(ending);
    if (!this.#storing) void this.#storeEndings();
  }

  async #storeEndings(): Promise<void> {
    const { member, database, logger } = this.#node;
    this.#storing = true;
    await nextTurn();
    for (let size = MAX_ENDINGS; this.#endings.length > 0 && !member.signal.aborted; ) {
      const batch = this.#endings.splice(0, size);
      try {
        const [, ended] = await briefTransaction(member, database, (store) =>
          Promise.all([preferIndexes(store).execute(), endFires(store, member.id, batch)]),
        );
        this.#ended(batch.length, ended);
        size = MAX_ENDINGS;
      } catch (error) {
        this.#endings.push(...batch);
        if (!isPassing(error) && !member.signal.aborted) {
          logger.error({ error: toStoredError(error), fires: batch.length }, "Could not store the end of fires");
          // Smaller batches get past an ending that the database refuses.
          size = Math.ceil(batch.length / 2);
        }
        await sleep(RETRY_MS);
      }
    }
    this.#storing = false;
  }

  #ended(count: number, { entries, dueAt }: Ended): void {
    this.#busy -= count;
    publishFires(entries);
    this.#onEnded(dueAt);
    if (this.#busy === 0) for (const resolve of this.#onIdle.splice(0)) resolve();
  }

  /** Resolves when every fire has ended and been stored. */
  idle(): Promise<void> {
    return this.#busy === 0 ? Promise.resolve() : new Promise((resolve) => this.#onIdle.push(resolve));
  }

  /** Also the fires of a claim that is still under way, which are then handed over without being begun. */
  abortAll(): void {
    this.#stopping = new TidemarkError(
      "unavailable",
      "NODE_STOPPING",
      "The node is stopping, or has been given up for dead.",
    );
    for (const run of this.#running) run.abort(this.#stopping);
  }
}
