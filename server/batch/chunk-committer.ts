import type { TransactionSql } from "postgres";
import type { StepContext } from "../../db/schema/batch.ts";
import { transactionOn } from "../../db/transaction.ts";
import { matchesError } from "../../lib/retry.ts";
import type { Chunk } from "./chunk.ts";
import { type ChunkMeasurement, chunkChannel } from "./chunk-meter.ts";
import type { OpenWriter, Reader, StagedWriter, StatementWriter, TransactionWriter } from "./contracts.ts";
import type { FaultPolicy } from "./fault-policy.ts";
import type { RunningStep } from "./running-step.ts";
import { type Scan, savepoints, scanItems } from "./scan.ts";
import type { Statements, StepChange } from "./step-fence.ts";
import { NO_ITEMS, recordsOf } from "./step-rows.ts";

/** The step as a commit leaves it, for the next one to build on. */
interface Base {
  context: StepContext;
  version: number;
}

/** A chunk's first attempt, sent without waiting for the chunk before it. */
interface Flight extends Base {
  /** Resolves with the error, if there is one. */
  landed: Promise<{ error: unknown } | undefined>;
  /** It failed or will, itself or because the one before it did. */
  doomed: boolean;
}

/** Writes and commits chunks in order, with retry and scan. After one has failed for good, no later one commits. */
export class ChunkCommitter {
  readonly #step: RunningStep;
  readonly #reader: Reader<unknown>;
  readonly #writer: OpenWriter<unknown>;
  readonly #policy: FaultPolicy;
  readonly #failure = new AbortController();
  #tail: Promise<void> = Promise.resolve();
  #queue: Chunk[] = [];
  #lastFlight: Flight | undefined;
  #retriesMeasured: number;

  /** Aborts with the error of the chunk that failed. */
  readonly failed = this.#failure.signal;

  constructor(step: RunningStep, reader: Reader<unknown>, writer: OpenWriter<unknown>, policy: FaultPolicy) {
    this.#step = step;
    this.#reader = reader;
    this.#writer = writer;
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
    if (!("statements" in this.#writer) || this.failed.aborted) return false;
    const { sql } = this.#step.run.engine.database.work;
    return !this.busy || (this.#lastFlight?.doomed === false && sql.options.prepare && sql.stats.waiting === 0);
  }

  /** Resolves once every submitted chunk has committed, and rejects if one has failed. */
  drained(): Promise<void> {
    return this.#tail;
  }

  /** Resolves once the chunk before this one has committed, so that a caller who waits keeps two in flight. */
  submit(chunk: Chunk): Promise<void> {
    const previous = this.#tail;
    const writer = this.#writer;
    const before = this.busy ? this.#lastFlight : undefined;
    const flight =
      this.canSend && "statements" in writer ? this.#fly(chunk, writer, before ?? this.#step.fence) : undefined;
    this.#lastFlight = flight;
    this.#queue.push(chunk);
    this.#tail = previous.then(() => this.#land(chunk, flight, before?.doomed === true));
    this.#tail.catch((error: unknown) => this.#failure.abort(error));
    return previous;
  }

  #change(chunk: Chunk, base: StepContext): Required<Pick<StepChange, "context" | "counters">> {
    const { checkpoint } = chunk.read;
    const counts = base.counts ?? NO_ITEMS;
    // The chunk before may have gained skips in a scan since this one was processed.
    chunk.checkSkipLimit(counts.skipped, this.#policy.skipLimit);
    const position = this.#reader.describe(checkpoint);
    return { context: { ...base, checkpoint, position, counts: chunk.addedTo(counts) }, counters: chunk.counters() };
  }

  #skipStatements(chunk: Chunk): Statements {
    return (store) => chunk.skipStatements(store, this.#step);
  }

  #fly(chunk: Chunk, writer: StatementWriter<unknown>, { context, version }: Base): Flight {
    const flight: Flight = { context, version: version + 1, doomed: false, landed: Promise.resolve(undefined) };
    const send = async (): Promise<undefined> => {
      const change = this.#change(chunk, context);
      flight.context = change.context;
      const statements: Statements = (store) => [
        ...(chunk.outputs.length > 0 ? writer.statements(chunk.outputs, store.sql) : []),
        ...chunk.skipStatements(store, this.#step),
      ];
      await this.#step.fence.commit(change, statements, version);
    };
    flight.landed = send().catch((error: unknown) => {
      flight.doomed = true;
      return { error };
    });
    return flight;
  }

  async #land(chunk: Chunk, flight: Flight | undefined, followsFailure: boolean): Promise<void> {
    try {
      const first = flight && !followsFailure ? await flight.landed : await this.#attempt(chunk, false);
      if (first) {
        // The flight behind this one expects the version that a repair would make, with counts that a repair changes.
        await this.#lastFlight?.landed;
        await this.#repair(chunk, first.error);
      }
    } catch (error) {
      chunk.blame("write");
      this.fail(chunk);
      throw error;
    }
    this.#queue.shift();
    this.#measure(chunk, true, this.#step.progress.committed(recordsOf(this.#step.fence.context.counts)));
  }

  /** Notes what the step's record of its failure or stop is to say of this chunk. */
  fail(chunk: Chunk): void {
    chunk.rollbacks ||= 1;
    this.#step.setback = {
      counters: { read: chunk.read.items.length, rollbacks: chunk.rollbacks },
      at: chunk.failedAt,
    };
    this.#measure(chunk, false, 0);
  }

  #measure(chunk: Chunk, committed: boolean, durationMs: number): void {
    if (!chunkChannel.hasSubscribers) return;
    const { run, fence, progress } = this.#step;
    const { written, filtered, rollbacks } = chunk.counters();
    chunkChannel.publish({
      job: run.job.name,
      step: fence.name.replace(/:partition\d+$/, ""),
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

  async #repair(chunk: Chunk, firstError: unknown): Promise<void> {
    let failure: { error: unknown } | undefined = { error: firstError };
    let scanning = false;
    for (let retries = 0; failure; failure = await this.#attempt(chunk, scanning)) {
      const { error } = failure;
      if (this.#policy.isFatal(error)) throw error;
      chunk.rollbacks++;
      if (await this.#policy.backOff(error, retries)) {
        retries++;
        this.#step.progress.enter("write");
      } else if (!scanning && this.#policy.isSkippable(error)) {
        scanning = true;
      } else {
        if (!scanning) await this.#findCulprit(chunk, error);
        throw error;
      }
    }
  }

  /** One transaction, after every earlier chunk's. Resolves with its error, if there is one. */
  async #attempt(chunk: Chunk, scanning: boolean): Promise<{ error: unknown } | undefined> {
    const { fence } = this.#step;
    const writer = this.#writer;
    if ("statements" in writer && !scanning) return this.#fly(chunk, writer, fence).landed;
    const { skips, rollbacks } = chunk;
    chunk.skips = [...skips];
    try {
      if ("append" in writer) await this.#appendAndCommit(chunk, writer, scanning);
      else await this.#writeAndCommit(chunk, writer, scanning);
      return undefined;
    } catch (error) {
      // What a scan found is rolled back with it.
      Object.assign(chunk, { skips, rollbacks });
      return { error };
    }
  }

  #scanFor(chunk: Chunk, write: (items: unknown[]) => Promise<void>): Scan {
    return {
      tryWrite: (from, to) => write(chunk.outputs.slice(from, to)),
      isItemError: (error) => this.#policy.isSkippable(error),
      reject: (index, error) => {
        chunk.rollbacks++;
        const skip = { ...chunk.placeOfOutput(index), phase: "write", error, item: chunk.outputs[index] } as const;
        chunk.addSkip(skip, this.#step.fence.context.counts?.skipped ?? 0, this.#policy.skipLimit);
      },
    };
  }

  async #appendAndCommit(chunk: Chunk, writer: StagedWriter<unknown>, scanning: boolean): Promise<void> {
    const { fence } = this.#step;
    let { output } = fence.context;
    const append = async (items: unknown[]): Promise<void> => {
      output = await writer.append(items, output);
    };
    if (scanning) await scanItems(chunk.outputs.length, this.#scanFor(chunk, append));
    else if (chunk.outputs.length > 0) await append(chunk.outputs);
    await fence.commit(this.#change(chunk, { ...fence.context, output }), this.#skipStatements(chunk));
  }

  #write(
    writer: StatementWriter<unknown> | TransactionWriter<unknown>,
    items: unknown[],
    sql: TransactionSql,
  ): PromiseLike<unknown> {
    if ("statements" in writer) return sql.batch(writer.statements(items, sql));
    // A copy, since the same items may be written again.
    return writer.write([...items], transactionOn(sql, this.#step.run.engine.database.schema));
  }

  #inSavepoints(
    writer: StatementWriter<unknown> | TransactionWriter<unknown>,
    sql: TransactionSql,
  ): (items: unknown[]) => Promise<void> {
    const savepoint = savepoints(sql);
    return (items) => savepoint((inner) => this.#write(writer, items, inner));
  }

  #writeAndCommit(
    chunk: Chunk,
    writer: StatementWriter<unknown> | TransactionWriter<unknown>,
    scanning: boolean,
  ): Promise<void> {
    const { fence } = this.#step;
    return fence.transact(async ({ sql }) => {
      if (scanning) await scanItems(chunk.outputs.length, this.#scanFor(chunk, this.#inSavepoints(writer, sql)));
      else if (chunk.outputs.length > 0) await this.#write(writer, chunk.outputs, sql);
      return [this.#change(chunk, fence.context), this.#skipStatements(chunk)];
    });
  }

  /**
   * Stored errors hold no values, so a failed insert is traced to its record, by a scan that always rolls back. A
   * function writer is not: it may have effects that a rollback does not undo.
   */
  async #findCulprit(chunk: Chunk, error: unknown): Promise<void> {
    const writer = this.#writer;
    const isItemError = (found: unknown): boolean => matchesError(["22", "23", "BAD_RECORD"], found);
    if (!("statements" in writer) || !isItemError(error)) return;
    const search = this.#step.fence.transact(async ({ sql }) => {
      await scanItems(chunk.outputs.length, {
        ...this.#scanFor(chunk, this.#inSavepoints(writer, sql)),
        isItemError,
        reject(index) {
          chunk.blame("write", chunk.placeOfOutput(index));
          throw error;
        },
      });
      throw error;
    });
    await search.catch(() => {});
  }
}
