import { AsyncLocalStorage } from "node:async_hooks";
import { batchAsMember } from "../../db/fence.ts";
import { throughOutage } from "../../db/outage.ts";
import type { StepContext, StepKind, StepPolicy } from "../../db/schema/batch.ts";
import { causeChain, TidemarkError } from "../../lib/errors.ts";
import { callback, nameOption, parseOptions } from "../../lib/options.ts";
import { fromStoredError, type StoredError } from "../../lib/stored-error.ts";
import { policyOf, runChunks } from "./chunk-step.ts";
import type { Run } from "./engine.ts";
import { digest } from "./identity.ts";
import { PARTITION_SUFFIX } from "./partition-names.ts";
import { runPartitioned } from "./partition-step.ts";
import { refuseIfRenamed } from "./renamed-step.ts";
import { Stopped } from "./run-control.ts";
import { RunningStep } from "./running-step.ts";
import { runEffect, runTransaction } from "./single-steps.ts";
import type { Partitioned, Steps, Tolerated } from "./step-api.ts";
import { markRecorded } from "./step-errors.ts";
import { chunkOptions, runOptions, type StepSettings, stepOptions } from "./step-options.ts";
import { insertSteps, NO_ITEMS, type StoredStep, selectSteps, toStoredSteps } from "./step-rows.ts";

interface StepPlan {
  kind: StepKind;
  settings: StepSettings;
  body: (step: RunningStep) => Promise<void>;
  repeatable?: boolean;
  policy?: StepPolicy;
}

/** The failures of the steps inside one `step.tolerate`, by what each one threw. */
type Tolerance = Map<unknown, StoredError>;

const stepName = nameOption().refine(
  (name) => !PARTITION_SUFFIX.test(name),
  "names that end in :partition<n> are those of partitions",
);
const stepFunction = callback<(context: unknown) => unknown>();

/** The `step` of one execution: it replays what earlier executions completed, and starts the rest. */
export class StepRunner {
  /** The first error that fails the job, whatever `run` does about it. */
  failure: { error: unknown; stored: StoredError } | undefined;
  /** Whether a stop ended a step or kept one from starting. */
  stopped = false;
  startedAny = false;
  readonly #run: Run;
  /** The steps of earlier executions that this one has yet to get to. */
  readonly #uncalled: Map<string, StoredStep>;
  readonly #runDigest: string;
  readonly #names = new Set<string>();
  readonly #open = new Set<Promise<unknown>>();
  #closed = false;
  // It slows every await on the thread, so it is switched off whenever no `tolerate` is open.
  readonly #tolerance = new AsyncLocalStorage<Tolerance>();
  #openTolerances = 0;

  constructor(run: Run, history: StoredStep[]) {
    this.#run = run;
    this.#uncalled = new Map(history.map((step) => [step.name, step]));
    this.#runDigest = digest(String(run.job.run));
  }

  // The public types promise what the stored JSON is, which the engine cannot know: hence the one cast.
  readonly steps = {
    chunk: (name: string, options: unknown) =>
      this.#call(name, (subject) => {
        const settings = parseOptions(chunkOptions, options, subject);
        return { kind: "chunk", settings, policy: policyOf(settings), body: (step) => runChunks(step, settings) };
      }),
    transaction: (name: string, given: unknown, options: unknown) =>
      this.#call(name, (subject) => {
        const work = parseOptions(stepFunction, given, subject);
        const settings = parseOptions(stepOptions, options, subject);
        return { kind: "transaction", settings, body: (step) => runTransaction(step, work) };
      }),
    run: (name: string, given: unknown, options: unknown) =>
      this.#call(name, (subject) => {
        const effect = parseOptions(stepFunction, given, subject);
        const settings = parseOptions(runOptions, options, subject);
        return { kind: "run", settings, repeatable: settings.idempotent, body: (step) => runEffect(step, effect) };
      }),
    partition: (partitioned: Partitioned, plan: () => unknown) =>
      this.#call(partitioned?.name, (subject) => {
        const { job } = this.#run;
        const definition = job.partitioned.find((listed) => listed === partitioned);
        if (!definition) {
          const message = `${subject} is not listed under \`partitioned\` in job "${job.name}", so no node could run its partitions. Add it there.`;
          throw new TidemarkError("invalid", "INVALID_OPTION", message);
        }
        const { settings } = definition;
        const body = (step: RunningStep): Promise<void> => runPartitioned(step, definition, plan);
        return { kind: "partition", settings, policy: policyOf(settings), body };
      }),
    tolerate: <T>(run: () => PromiseLike<T>) => {
      const tolerated = this.#tolerate(run);
      tolerated.catch(() => {});
      return tolerated;
    },
  } as Steps;

  fail(error: unknown, stored: StoredError = this.#run.log.describe(error)): void {
    this.failure ??= { error, stored };
  }

  /** Waits until every step that was started has settled. No step starts afterwards. */
  async close(): Promise<void> {
    while (this.#open.size > 0) await Promise.allSettled(this.#open);
    this.#closed = true;
  }

  #call(name: string, plan: (subject: string) => StepPlan): Promise<unknown> {
    const tolerance = this.#tolerance.getStore();
    const settled = this.#step(name, plan, tolerance).catch((error: unknown) => {
      markRecorded(error);
      if (error instanceof Stopped) this.stopped = true;
      else if (!tolerance?.has(error)) this.fail(error);
      throw error;
    });
    this.#open.add(settled);
    // The outcome is recorded here, so a promise that `run` drops is no unhandled rejection.
    const forget = (): boolean => this.#open.delete(settled);
    settled.then(forget, forget);
    return settled;
  }

  async #step(
    name: string,
    makePlan: (subject: string) => StepPlan,
    tolerance: Tolerance | undefined,
  ): Promise<unknown> {
    const subject = `Step "${name}"`;
    this.#claimName(parseOptions(stepName, name, `${subject}: name`), subject);
    const plan = makePlan(subject);
    const earlier = this.#uncalled.get(name);
    this.#uncalled.delete(name);
    if (earlier && earlier.context.kind !== plan.kind) {
      const message = `${subject} was a step.${earlier.context.kind} in an earlier execution and is now a step.${plan.kind}. Go back to that code, or abandon this execution and redo the instance from the start.`;
      throw new TidemarkError("refused", "CHECKPOINT_MISMATCH", message);
    }
    if (earlier?.status === "COMPLETED" && !plan.settings.rerun) return resultOf(earlier.context);
    if (earlier?.status === "ABANDONED") {
      const stored = earlier.error ?? { name: "Error", message: `${subject} was abandoned.` };
      const error = fromStoredError(stored);
      tolerance?.set(error, stored);
      throw error;
    }

    if (!earlier && !plan.settings.rerun && this.#uncalled.size > 0) {
      await refuseIfRenamed({ name, kind: plan.kind, runDigest: this.#runDigest }, () => [...this.#uncalled.values()]);
    }
    this.#refuseToStart(subject, plan.settings, earlier);
    const row = await this.#insert(name, plan, earlier?.status === "COMPLETED" ? undefined : earlier);
    const { timeoutMs } = plan.settings;
    const outcome = await new RunningStep(this.#run, row).drive(plan.body, {
      timeoutMs,
      tolerated: Boolean(tolerance),
    });
    if (outcome.status === "COMPLETED") return resultOf(outcome.context);
    if (outcome.status === "STOPPED") throw new Stopped();
    if (tolerance) tolerance.set(outcome.error, outcome.stored);
    else this.fail(outcome.error, outcome.stored);
    throw outcome.error;
  }

  #claimName(name: string, subject: string): void {
    if (this.#closed) {
      throw new TidemarkError(
        "invalid",
        "EXECUTION_ENDED",
        `${subject} was called after the job's run had returned. Await every step.`,
      );
    }
    if (this.#names.has(name)) {
      const message = `${subject} is used twice in this job. A step's name is its identity, so give each its own, for instance with the loop's key in it.`;
      throw new TidemarkError("invalid", "DUPLICATE_STEP", message);
    }
    this.#names.add(name);
  }

  #refuseToStart(subject: string, { rerun, startLimit }: StepSettings, earlier: StoredStep | undefined): void {
    this.#run.control.signal.throwIfAborted();
    if (this.#run.control.stopCause) throw new Stopped();
    if (this.failure && !rerun) throw this.failure.error;
    if (startLimit !== undefined && (earlier?.starts ?? 0) >= startLimit) {
      const message = `${subject} has been started ${earlier?.starts} times in this instance, which is its startLimit. Raise the limit to try again.`;
      throw new TidemarkError("refused", "START_LIMIT_EXCEEDED", message);
    }
  }

  /**
   * The execution's row is locked first, so an interruption either comes before and is seen here, or comes after and
   * sees the new row. If an answer is lost, the repeat finds the row that the first attempt made.
   */
  async #insert(name: string, plan: StepPlan, resumed: StoredStep | undefined): Promise<StoredStep> {
    const { engine, execution, control } = this.#run;
    const { database, member } = engine;
    const { sql, s } = database;
    const { kind, repeatable = true, policy, settings } = plan;
    const placement = {
      executionId: execution.id,
      owner: { nodeId: member.id },
      repeatable,
      rerun: settings.rerun,
      runDigest: this.#runDigest,
      policy,
    };
    const isIt = sql`step.job_execution_id = ${execution.id} and step.step_name = ${name}`;
    const heldAndStarted = sql`
      select from ${s}.batch_job_execution join ${s}.tidemark_execution using (job_execution_id)
      where job_execution_id = ${execution.id} and status = 'STARTED' and owned and node_id = ${member.id}`;
    const condition = sql`exists (${heldAndStarted}) and not exists (select from ${s}.batch_step_execution step where ${isIt})`;
    const [locked, , rows] = await throughOutage(control.signal, () =>
      batchAsMember(database, { nodeId: member.id }, [
        sql`select status from ${s}.batch_job_execution where job_execution_id = ${execution.id} for no key update`,
        insertSteps(database, [resumed ?? { name, context: { kind } }], placement, condition),
        selectSteps(database, isIt),
      ]),
    );
    const [row] = toStoredSteps(rows);
    if (locked?.[0]?.status === "STOPPING") control.stop("operator");
    if (row?.status === "STARTED" && row.nodeId === member.id) {
      this.startedAny = true;
      return row;
    }
    if (control.stopCause === "operator" && !row) throw new Stopped();
    control.abort(`Execution ${execution.id} is no longer this node's.`);
    throw control.signal.reason;
  }

  async #tolerate<T>(run: () => PromiseLike<T>): Promise<Tolerated<T>> {
    const tolerance: Tolerance = new Map();
    this.#openTolerances++;
    try {
      return { ok: true, value: await this.#tolerance.run(tolerance, run) };
    } catch (error) {
      const stored = causeChain(error)
        .map((link) => tolerance.get(link))
        .find(Boolean);
      if (!stored) throw error;
      // The stored form, so that the first run and a restart see the same error.
      return { ok: false, error: fromStoredError(stored) };
    } finally {
      if (--this.#openTolerances === 0) this.#tolerance.disable();
    }
  }
}

function resultOf({ kind, counts, result }: StepContext): unknown {
  return kind === "chunk" ? { ...(counts ?? NO_ITEMS) } : result;
}
