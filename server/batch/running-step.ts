import { setMaxListeners } from "node:events";
import { batchAsMember } from "../../db/fence.ts";
import { throughOutage } from "../../db/outage.ts";
import type { StepContext } from "../../db/schema/batch.ts";
import { linkSignals, untilAborted } from "../../lib/abort.ts";
import { causeChain, TidemarkError } from "../../lib/errors.ts";
import { type StoredError, summarizeError } from "../../lib/stored-error.ts";
import type { Run } from "./engine.ts";
import { digest } from "./identity.ts";
import { withoutPartition } from "./partition-names.ts";
import { Stopped } from "./run-control.ts";
import { type Counters, OutOfStep, type Statements, StepFence } from "./step-fence.ts";
import { StepProgress } from "./step-progress.ts";
import { recordsOf, type StoredStep } from "./step-rows.ts";

/** Connections lost in a row with no commit between them, although the database answered each time. */
const MAX_LOSSES = 10;
/** How long the watchdog leaves this thread to notice a step's timeout by itself. */
const WATCHDOG_DELAY_MS = 2000;

type StepOutcome =
  | { status: "COMPLETED"; context: StepContext }
  /** `open`: for a hand-over, which ends the row in the transaction that queues its successor. */
  | { status: "STOPPED"; open: boolean }
  | { status: "FAILED"; error: unknown; stored: StoredError };

/** A step row that this node holds, from its start to the record of how it ended. */
export class RunningStep {
  readonly run: Run;
  readonly fence: StepFence;
  readonly progress: StepProgress;
  /** Aborts on the step's timeout, and when the work is no longer this node's. */
  readonly signal: AbortSignal;
  /** What was done after the last commit, and where it failed. It is stored if the step ends there. */
  setback: { counters?: Counters; at?: string } = {};
  /** Sent ahead of the record of a failure or a stop. */
  beforeEnd: Statements = () => [];
  readonly #abort: ReturnType<typeof linkSignals>;

  constructor(run: Run, stored: StoredStep) {
    this.run = run;
    this.#abort = linkSignals(run.control.signal);
    this.signal = this.#abort.signal;
    setMaxListeners(0, this.signal);
    this.fence = new StepFence(run, stored, this.signal);
    this.progress = new StepProgress(run.engine, stored.id, recordsOf(stored.context.counts));
  }

  /** The same for this step on every execution of the instance, and of its redos, which may divide it differently. */
  get effectKey(): string {
    return digest(this.run.execution.effectScope, withoutPartition(this.fence.name));
  }

  /** `error` is whatever was thrown, which need not be an Error and may be an item. */
  log(level: "info" | "warn" | "error", message: string, { error, ...fields }: Record<string, unknown> = {}): void {
    const { name, context } = this.fence;
    this.run.log.write(
      level,
      message,
      { position: context.position, ...fields, error: error && this.run.log.describe(error) },
      name,
    );
  }

  /** The statements that go with the step's completion. */
  readonly completion: Statements = (store) => [this.progress.statement(store, {})];

  /** Completes a step whose work is already behind it. */
  async complete(context: StepContext, counters: Counters = {}, statements?: Statements): Promise<void> {
    this.signal.throwIfAborted();
    await this.fence.end({ status: "COMPLETED", context, counters }, (store) => [
      ...(statements?.(store) ?? []),
      ...this.completion(store),
    ]);
  }

  /** Runs `attempt` again, from what is stored, each time that a connection is lost under it. */
  async untilCompleted(attempt: () => Promise<void>): Promise<void> {
    let losses = 0;
    while (this.fence.status !== "COMPLETED") {
      const before = recordsOf(this.fence.context.counts);
      try {
        await attempt();
      } catch (error) {
        if (!(error instanceof OutOfStep)) throw error;
        this.signal.throwIfAborted();
        await this.fence.resync();
        // A server that is full, or being swapped, refuses new connections while the engine's own still answer.
        await throughOutage(this.signal, () => this.run.engine.database.work.sql`select`);
        losses = recordsOf(this.fence.context.counts) > before ? 0 : losses + 1;
        if (losses >= MAX_LOSSES) {
          const message = `The database connection was lost ${losses} times in a row at the same place. Look in PostgreSQL's log for what ends it.`;
          throw new TidemarkError("failed", "CONNECTION_KEEPS_FAILING", message, { cause: error.cause });
        }
        this.setback = {};
        this.log("warn", "Lost the database connection; going on from the stored checkpoint", { error: error.cause });
      }
    }
  }

  #startTimer(timeoutMs: number | undefined): () => void {
    if (timeoutMs === undefined) return () => {};
    const message = `Step "${this.fence.name}" did not end within its timeoutMs of ${timeoutMs}.`;
    const callOff = this.run.engine.watchdog(this.run.execution.id, timeoutMs + WATCHDOG_DELAY_MS, message);
    const timer = setTimeout(() => {
      callOff();
      this.#abort.abort(new TidemarkError("failed", "TIMEOUT", message));
    }, timeoutMs);
    return () => {
      callOff();
      clearTimeout(timer);
    };
  }

  /** Runs `body`, which completes the step or throws. Rejects only if the work is no longer this node's. */
  async drive(
    body: (step: RunningStep) => Promise<void>,
    { timeoutMs, tolerated = false }: { timeoutMs?: number | undefined; tolerated?: boolean },
  ): Promise<StepOutcome> {
    const stopTimer = this.#startTimer(timeoutMs);
    this.log("info", this.fence.context.position ? "Step resumed" : "Step started");
    try {
      await untilAborted(this.signal, body(this)).finally(stopTimer);
    } catch (error) {
      this.run.control.signal.throwIfAborted();
      // A timeout leaves the body behind, perhaps in a transaction or with its last commit on the way.
      if (this.signal.aborted) await this.fence.resync();
      if (this.fence.status !== "COMPLETED") {
        const stopped = causeChain(error).some((link) => link instanceof Stopped);
        return await (stopped ? this.#recordStop() : this.#recordFailure(error, tolerated));
      }
    } finally {
      this.progress.close();
      this.#abort.release();
    }
    this.log("info", "Step completed", { ...this.fence.context.counts });
    return { status: "COMPLETED", context: this.fence.context };
  }

  async #recordStop(): Promise<StepOutcome> {
    const { control, engine } = this.run;
    const statements: Statements = (store) => [...this.beforeEnd(store), this.progress.statement(store, {})];
    const open = control.stopCause === "handover";
    if (open) {
      const { database, member } = engine;
      await throughOutage(control.signal, () => batchAsMember(database, { nodeId: member.id }, statements(database)));
    } else {
      await this.fence.end({ status: "STOPPED", counters: this.setback.counters }, statements);
    }
    this.log("info", "Step stopped");
    return { status: "STOPPED", open };
  }

  async #recordFailure(error: unknown, tolerated: boolean): Promise<StepOutcome> {
    const { counters, at } = this.setback;
    const stored = { ...this.run.log.describe(error), at: `step "${this.fence.name}"${at ? `, ${at}` : ""}` };
    const message = summarizeError(stored);
    await this.fence.end(
      {
        status: tolerated ? "ABANDONED" : "FAILED",
        counters: { ...counters, rollbacks: counters?.rollbacks || 1 },
        message,
      },
      (store) => [...this.beforeEnd(store), this.progress.statement(store, { error: stored })],
    );
    this.log("error", `Step failed. ${message}`);
    return { status: "FAILED", error, stored };
  }
}
