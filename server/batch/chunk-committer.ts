import type { Chunk } from "./chunk.ts";
import { type ChunkMeasurement, chunkChannel } from "./chunk-meter.ts";
import type { Base, ChunkTransaction } from "./chunk-transaction.ts";
import type { FaultPolicy } from "./fault-policy.ts";
import { withoutPartition } from "./partition-names.ts";
import type { RunningStep } from "./running-step.ts";
import type { ScanDepth } from "./scan.ts";
import { recordsOf } from "./step-rows.ts";

type Failure = { error: unknown } | undefined;

function failureOf(attempt: Promise<void>): Promise<Failure> {
  return attempt.then(
    () => undefined,
    (error: unknown) => ({ error }),
  );
}

/** A chunk's first attempt, sent without waiting for the chunk before it. */
interface Flight extends Base {
  landed: Promise<Failure>;
  /** It has failed, by itself or because the one before it did. */
  failed: boolean;
}

/** Commits chunks in order, with retry and scan. After one has failed for good, no later one commits. */
export class ChunkCommitter {
  readonly #step: RunningStep;
  readonly #transaction: ChunkTransaction;
  readonly #policy: FaultPolicy;
  readonly #failure = new AbortController();
  readonly #queue: Chunk[] = [];
  #tail: Promise<void> = Promise.resolve();
  #lastFlight: Flight | undefined;
  #retriesMeasured: number;

  /** Aborts with the error of the chunk that failed. */
  readonly failed = this.#failure.signal;

  constructor(step: RunningStep, transaction: ChunkTransaction, policy: FaultPolicy) {
    this.#step = step;
    this.#transaction = transaction;
    this.#policy = policy;
    this.#retriesMeasured = step.progress.retries;
  }

  get busy(): boolean {
    return this.#queue.length > 0;
  }

  /** Skips so far, those of chunks on their way included. */
  get skipped(): number {
    return this.#queue.reduce((sum, chunk) => sum + chunk.skips.length, this.#step.fence.context.counts?.skipped ?? 0);
  }

  /**
   * Whether a chunk can be sent right now. It does not follow another behind a pooler, nor while others wait for the
   * connection, which is given up whenever nothing is in flight.
   */
  get canSend(): boolean {
    if (!this.#transaction.isOneTrip || this.failed.aborted) return false;
    const { sql } = this.#step.run.engine.database.work;
    return !this.busy || (this.#lastFlight?.failed === false && sql.options.prepare && sql.stats.waiting === 0);
  }

  /** Resolves once every submitted chunk has committed, and rejects if one has failed. */
  drained(): Promise<void> {
    return this.#tail;
  }

  /** Resolves once the chunk before this one has committed, so that a caller who waits keeps two in flight. */
  submit(chunk: Chunk): Promise<void> {
    const previous = this.#tail;
    const before = this.busy ? this.#lastFlight : undefined;
    const flight = this.canSend ? this.#fly(chunk, before ?? this.#step.fence) : undefined;
    this.#lastFlight = flight;
    this.#queue.push(chunk);
    // A flight that followed a failed one has failed on its version, which says nothing about its chunk.
    this.#tail = previous.then(() => this.#land(chunk, before?.failed ? undefined : flight));
    this.#tail.catch((error: unknown) => this.#failure.abort(error));
    return previous;
  }

  #fly(chunk: Chunk, base: Base): Flight {
    const { committed, ...leaves } = this.#transaction.send(chunk, base);
    const landed = failureOf(committed).then((failure) => {
      flight.failed = failure !== undefined;
      return failure;
    });
    const flight: Flight = { ...leaves, landed, failed: false };
    return flight;
  }

  async #land(chunk: Chunk, flight: Flight | undefined): Promise<void> {
    try {
      const failure = await (flight?.landed ?? failureOf(this.#transaction.run(chunk, undefined)));
      if (failure) {
        // The flight behind this one expects the version that a repair would make, with counts that a repair changes.
        await this.#lastFlight?.landed;
        await this.#repair(chunk, failure);
      }
    } catch (error) {
      chunk.blame("write");
      this.fail(chunk);
      throw error;
    }
    this.#queue.shift();
    this.#measure(chunk, true, this.#step.progress.committed(recordsOf(this.#step.fence.context.counts)));
  }

  async #repair(chunk: Chunk, first: Failure): Promise<void> {
    let retries = 0;
    let scan: ScanDepth | undefined;
    for (let failure = first; failure; failure = await failureOf(this.#transaction.run(chunk, scan))) {
      const { error } = failure;
      if (this.#policy.isFatal(error)) throw error;
      chunk.rollbacks++;
      if (await this.#policy.backOff(error, retries)) {
        retries++;
        this.#step.progress.enter("write");
      } else if (scan !== "deferred" && this.#policy.isSkippable(error)) {
        // A skippable error gets past a scan only by coming from its commit.
        scan = scan ? "deferred" : "items";
      } else {
        if (!scan) await this.#transaction.findCulprit(chunk, error);
        throw error;
      }
    }
  }

  /** Notes what the step's record of its failure or stop is to say of this chunk. */
  fail(chunk: Chunk): void {
    chunk.rollbacks ||= 1;
    const counters = { read: chunk.read.items.length, rollbacks: chunk.rollbacks };
    this.#step.setback = { counters, at: chunk.failedAt };
    this.#measure(chunk, false, 0);
  }

  #measure(chunk: Chunk, committed: boolean, durationMs: number): void {
    if (!chunkChannel.hasSubscribers) return;
    const { run, fence, progress } = this.#step;
    const { written, filtered, rollbacks } = chunk.counters();
    chunkChannel.publish({
      job: run.job.name,
      step: withoutPartition(fence.name),
      committed,
      durationMs,
      written,
      filtered,
      skipped: chunk.skips.length,
      retries: progress.retries - this.#retriesMeasured,
      rollbacks,
    } satisfies ChunkMeasurement);
    this.#retriesMeasured = progress.retries;
  }
}
