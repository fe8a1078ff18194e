import { TidemarkError } from "../../lib/errors.ts";
import type { Chunk, Skip } from "./chunk.ts";
import type { ChunkCommitter } from "./chunk-committer.ts";
import type { FaultPolicy } from "./fault-policy.ts";
import type { RunningStep } from "./running-step.ts";
import type { Sends } from "./sends.ts";
import type { ChunkSettings } from "./step-options.ts";

const SKIPPED = Symbol("skipped");

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | null | undefined)?.then === "function";
}

/** After a failure nothing new starts, and what is in flight ends before the error is thrown. */
async function forEachIndex(
  from: number,
  to: number,
  concurrency: number,
  visit: (index: number) => Promise<void>,
): Promise<void> {
  let next = from;
  const errors: unknown[] = [];
  const lane = async (): Promise<void> => {
    try {
      while (next < to && errors.length === 0) await visit(next++);
    } catch (error) {
      errors.push(error);
    }
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, to - from) }, lane));
  if (errors.length > 0) throw errors[0];
}

/** Takes a chunk from its items to the writer's outputs: unreadable records, `process`, then `send`. */
export class ChunkProcessor {
  readonly #step: RunningStep;
  readonly #settings: ChunkSettings;
  readonly #policy: FaultPolicy;
  readonly #committer: ChunkCommitter;
  readonly #sends: Sends | undefined;
  #asynchronous = false;

  constructor(
    step: RunningStep,
    settings: ChunkSettings,
    policy: FaultPolicy,
    committer: ChunkCommitter,
    sends: Sends | undefined,
  ) {
    this.#step = step;
    this.#settings = settings;
    this.#policy = policy;
    this.#committer = committer;
    this.#sends = sends;
  }

  /** Code that can look at the database has to see every earlier chunk committed. Other code may run ahead. */
  get mayRunAhead(): boolean {
    return !this.#asynchronous && !this.#sends;
  }

  async prepare(chunk: Chunk): Promise<void> {
    for (const bad of chunk.badRecords()) this.#skipOrFail(chunk, bad);
    const { process, send } = this.#settings;
    if (process) this.#keep(chunk, await this.#process(chunk, process), true);
    if (send && this.#sends) this.#keep(chunk, await this.#send(chunk, this.#sends, send.concurrency), false);
  }

  #skipOrFail(chunk: Chunk, skip: Skip): typeof SKIPPED {
    if (!this.#policy.isSkippable(skip.error)) {
      chunk.blame(skip.phase, skip);
      throw skip.error;
    }
    chunk.addSkip(skip, this.#committer.skipped, this.#policy.skipLimit);
    return SKIPPED;
  }

  /** The result of a call that has failed once: that of a retry, or a skip. */
  async #recover(
    chunk: Chunk,
    phase: "process" | "send",
    index: number,
    firstError: unknown,
    call: () => unknown,
  ): Promise<unknown> {
    let error = firstError;
    for (let retries = 0; await this.#policy.backOff(error, retries); retries++) {
      this.#step.progress.enter(phase);
      try {
        return await call();
      } catch (again) {
        error = again;
      }
    }
    return this.#skipOrFail(chunk, { ...chunk.placeOfOutput(index), phase, error, item: chunk.outputs[index] });
  }

  async #process(chunk: Chunk, process: NonNullable<ChunkSettings["process"]>): Promise<unknown[]> {
    const { signal, progress } = this.#step;
    const items = chunk.outputs;
    const context = { signal };
    const results: unknown[] = [];
    const recover = (index: number, error: unknown): Promise<unknown> =>
      this.#recover(chunk, "process", index, error, () => process(items[index], context));
    progress.enter("process");

    // An await for each item would cost more than most synchronous functions do.
    let firstPromise: PromiseLike<unknown> | undefined;
    while (!this.#asynchronous && results.length < items.length) {
      let result: unknown;
      try {
        result = process(items[results.length], context);
      } catch (error) {
        result = await recover(results.length, error);
      }
      if (isThenable(result)) [this.#asynchronous, firstPromise] = [true, result];
      else results.push(result);
    }
    if (firstPromise && this.#committer.busy) {
      // That call began before an earlier chunk had committed, so its result does not count.
      await Promise.allSettled([firstPromise]);
      await this.#committer.drained();
      firstPromise = undefined;
    }

    const from = results.length;
    await forEachIndex(from, items.length, this.#settings.concurrency, async (index) => {
      signal.throwIfAborted();
      try {
        results[index] = await ((index === from && firstPromise) || process(items[index], context));
      } catch (error) {
        results[index] = await recover(index, error);
      }
    });
    return results;
  }

  async #send(chunk: Chunk, sends: Sends, concurrency: number): Promise<unknown[]> {
    const items = chunk.outputs;
    const results: unknown[] = [];
    this.#step.progress.enter("send");
    const keys = items.map((item, index) => {
      try {
        return sends.keyOf(item);
      } catch (error) {
        return this.#skipOrFail(chunk, { ...chunk.placeOfOutput(index), phase: "send", error, item });
      }
    });
    await sends.recall(keys.filter((key) => key !== SKIPPED));
    await forEachIndex(0, items.length, concurrency, async (index) => {
      const key = keys[index];
      const call = async (): Promise<unknown> => (typeof key === "string" ? sends.send(key, items[index]) : SKIPPED);
      this.#step.signal.throwIfAborted();
      results[index] = await call().catch((error: unknown) => this.#recover(chunk, "send", index, error, call));
    });
    return results;
  }

  /** Makes the results the chunk's outputs, less those that were skipped or, if it `filters`, are null. */
  #keep(chunk: Chunk, results: unknown[], filters: boolean): void {
    const dropped = (result: unknown): boolean =>
      result === SKIPPED || (filters && (result === null || result === undefined));
    if (!results.some(dropped)) {
      chunk.outputs = results;
      return;
    }
    const outputs: unknown[] = [];
    const sources: number[] = [];
    for (const [index, result] of results.entries()) {
      if (filters && result === undefined) {
        chunk.blame("process", chunk.placeOfOutput(index));
        const message = "process returned undefined. Return the item to keep it, or null to filter it out.";
        throw new TidemarkError("invalid", "PROCESS_RETURNED_UNDEFINED", message);
      }
      if (filters && result === null) chunk.filtered++;
      if (dropped(result)) continue;
      outputs.push(result);
      sources.push(chunk.sources?.[index] ?? index);
    }
    chunk.outputs = outputs;
    chunk.sources = sources;
  }
}
