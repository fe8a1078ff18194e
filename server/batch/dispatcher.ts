import { setTimeout as sleep } from "node:timers/promises";
import { isConnectionError } from "../../db/connection.ts";
import { asMember, NODE_DEAD } from "../../db/fence.ts";
import type { Topic } from "../../db/notifications.ts";
import { Alarm } from "../../lib/alarm.ts";
import { codeOf } from "../../lib/errors.ts";
import { summarizeError, toStoredError } from "../../lib/stored-error.ts";
import { claimWork, type Holding, type Opening } from "./claims.ts";
import type { Engine } from "./engine.ts";
import { runExecution } from "./execution.ts";
import { ExecutionLog } from "./execution-log.ts";
import { interruptExecution, interruptPartition } from "./interrupt.ts";
import type { AnyJob } from "./job.ts";
import { withoutPartition } from "./partition-names.ts";
import { runPartition } from "./partition-run.ts";
import { RunControl } from "./run-control.ts";
import { toStoredSteps } from "./step-rows.ts";

const POLL_MS = 250;

interface DispatcherOptions {
  jobs: readonly AnyJob[];
  slots: { jobs: number; partitions: number };
  onlyReserved: boolean;
}

interface Running extends Holding {
  control: RunControl;
  job?: AnyJob;
  timedOut?: boolean;
}

function keyOf({ executionId, partitionId }: Holding): string {
  return `${executionId}/${partitionId ?? ""}`;
}

/** A node's claim loop for executions and partitions. What runs here follows what the database says it holds. */
export class Dispatcher {
  readonly #engine: Engine;
  readonly #options: DispatcherOptions;
  readonly #running = new Map<string, Running>();
  readonly #alarm = new Alarm();
  readonly #loop: Promise<void>;
  #draining = false;
  #closed = false;

  constructor(engine: Engine, options: DispatcherOptions) {
    this.#engine = engine;
    this.#options = options;
    engine.member.signal.addEventListener("abort", () => this.close(), { once: true });
    this.#loop = this.#run();
  }

  /** Looks for work now. */
  wake(): void {
    this.#alarm.ring();
  }

  /** Aborts an execution whose time is up. */
  expire(executionId: number, message: string): void {
    for (const work of this.#running.values()) {
      if (work.executionId !== executionId) continue;
      work.timedOut = true;
      work.control.abort(message);
    }
  }

  /** Takes nothing new, hands over what is running at its next commit, and resolves once that is done. */
  async drain(): Promise<void> {
    this.#draining = true;
    for (const work of this.#running.values()) this.#askToHandOver(work);
    this.#alarm.ring();
    await this.#loop;
  }

  /** Aborts whatever still runs. The database goes on showing it as this node's, for the takeover to settle. */
  close(): void {
    this.#closed = true;
    for (const { control } of this.#running.values()) control.abort("This node has left the cluster.");
    this.#alarm.ring();
  }

  /** A job that cannot restart gains nothing by stopping, so it has until the end of the grace period. */
  #askToHandOver({ job, control }: Running): void {
    if (this.#draining && job?.restartable) control.stop("handover");
  }

  async #run(): Promise<void> {
    const { database } = this.#engine;
    // An end elsewhere makes room only under a job's `concurrency`.
    const limited = this.#options.jobs.some(({ concurrency }) => concurrency !== undefined);
    const topics: Topic[] = limited ? ["work", "ended"] : ["work"];
    const listeners = topics.map((topic) => database.notifications.on(topic, this.#alarm.ring));
    while (!this.#closed && !(this.#draining && this.#running.size === 0)) {
      try {
        await this.#look();
      } catch (error) {
        this.#report(error, "Could not look for work");
      }
      await this.#alarm.wait(POLL_MS);
    }
    for (const stopListening of listeners) stopListening();
  }

  async #look(): Promise<void> {
    const { jobs, slots, onlyReserved } = this.#options;
    const before = [...this.#running.values()];
    const partitions = before.filter(({ partitionId }) => partitionId !== null).length;
    const { holdings, tookPartition } = await claimWork(this.#engine, {
      jobs,
      onlyReserved,
      running: before,
      executions: this.#draining ? 0 : slots.jobs - (before.length - partitions),
      partitions: this.#draining ? 0 : slots.partitions - partitions,
    });
    if (this.#closed) return;
    const held = new Set(holdings.map(keyOf));
    for (const work of before) if (!held.has(keyOf(work))) work.control.abort("It was ended from outside this node.");
    for (const { opening, ...holding } of holdings) {
      if (opening) this.#start(holding, opening);
      else if (holding.stopping) this.#running.get(keyOf(holding))?.control.stop("operator");
    }
    if (tookPartition) this.#alarm.ring();
  }

  #start(holding: Holding, opening: Opening): void {
    const work: Running = { ...holding, control: new RunControl() };
    this.#running.set(keyOf(work), work);
    void this.#perform(work, opening)
      .catch((error: unknown) => this.#giveUp(work, error))
      .finally(() => {
        this.#running.delete(keyOf(work));
        this.#alarm.ring();
      });
  }

  async #perform(work: Running, { jobName, execution, steps: rows }: Opening): Promise<void> {
    const engine = this.#engine;
    const { control, partitionId } = work;
    const job = this.#options.jobs.find(({ name }) => name === jobName);
    if (!job) return;
    work.job = job;
    if (work.stopping) control.stop("operator");
    this.#askToHandOver(work);
    const steps = toStoredSteps(rows);
    const run = { engine, job, execution, control, log: new ExecutionLog(engine, job, execution) };
    if (partitionId === null) return runExecution(run, steps);
    const [step] = steps;
    const definition = job.partitioned.find(({ name }) => withoutPartition(step?.name ?? "") === name);
    if (step && definition) await runPartition(run, definition, step);
  }

  /**
   * Work that ended without recording its end is ended from outside, unless that has already happened. It counts as
   * running until then, so that it is never started a second time.
   */
  async #giveUp(work: Running, error: unknown): Promise<void> {
    const { executionId, partitionId, control, timedOut } = work;
    const { database, member, logger } = this.#engine;
    const stored = toStoredError(error);
    if (!control.signal.aborted)
      logger.error({ executionId, error: stored }, "The engine could not go on with an execution");
    control.abort("The engine could not go on with it.");
    const interruption = {
      cause: timedOut ? "timeout" : "crash",
      holder: member.id,
      message: summarizeError(stored),
    } as const;
    while (!this.#closed) {
      try {
        return await asMember(database, { nodeId: member.id }, (store) =>
          partitionId === null
            ? interruptExecution(store, executionId, interruption)
            : interruptPartition(store, partitionId, interruption),
        );
      } catch (again) {
        this.#report(again, "Could not record the end of an execution");
        await sleep(POLL_MS);
      }
    }
  }

  /** An outage and the node's own end are reported by the heartbeat. */
  #report(error: unknown, message: string): void {
    if (this.#closed || isConnectionError(error) || codeOf(error) === NODE_DEAD) return;
    this.#engine.logger.error({ error: toStoredError(error) }, message);
  }
}
