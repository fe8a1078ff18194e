import type { TransactionSql } from "postgres";
import type { StepContext } from "../../db/schema/batch.ts";
import { transactionOn } from "../../db/transaction.ts";
import { codeOf } from "../../lib/errors.ts";
import { matchesError } from "../../lib/retry.ts";
import type { Chunk } from "./chunk.ts";
import type { OpenWriter, Reader, StagedWriter, StatementWriter, TransactionWriter } from "./contracts.ts";
import type { FaultPolicy } from "./fault-policy.ts";
import type { RunningStep } from "./running-step.ts";
import { type Scan, type ScanDepth, savepoints, scanItems } from "./scan.ts";
import type { Statements, StepChange } from "./step-fence.ts";
import { NO_ITEMS } from "./step-rows.ts";

/** The step as a commit leaves it, for the next one to build on. */
export interface Base {
  context: StepContext;
  version: number;
  /** For a staged writer: resolves once `context.output` includes this chunk. */
  staged?: Promise<void> | undefined;
}

type DatabaseWriter = StatementWriter<unknown> | TransactionWriter<unknown>;

/** One attempt to write a chunk and commit it with its checkpoint, for each kind of writer. */
export class ChunkTransaction {
  readonly #step: RunningStep;
  readonly #reader: Reader<unknown>;
  readonly #writer: OpenWriter<unknown>;
  readonly #policy: FaultPolicy;

  constructor(step: RunningStep, reader: Reader<unknown>, writer: OpenWriter<unknown>, policy: FaultPolicy) {
    this.#step = step;
    this.#reader = reader;
    this.#writer = writer;
    this.#policy = policy;
  }

  /** Whether a chunk's commit is a single batch of statements, which need not wait for the answer to the one before. */
  get isOneTrip(): boolean {
    return !("write" in this.#writer);
  }

  #change(chunk: Chunk, base: StepContext): StepChange & { context: StepContext } {
    const { checkpoint } = chunk.read;
    const counts = base.counts ?? NO_ITEMS;
    // The chunk before may have gained skips in a scan since this one was processed.
    chunk.checkSkipLimit(counts.skipped, this.#policy.skipLimit);
    const position = this.#reader.describe(checkpoint);
    return { context: { ...base, checkpoint, position, counts: chunk.addedTo(counts) }, counters: chunk.counters() };
  }

  #skips(chunk: Chunk): Statements {
    return (store) => chunk.skipStatements(store, this.#step);
  }

  /** Sends a one-trip chunk on top of `base`, which may itself be on its way. Returns the base that it will leave. */
  send(chunk: Chunk, { context, version, staged }: Base): Base & { committed: Promise<void> } {
    const writer = this.#writer;
    const { outputs } = chunk;
    const sent: Base = { context, version: version + 1, staged };
    const stage = async (staging: StagedWriter<unknown>): Promise<void> => {
      await staged;
      const { output } = context;
      sent.context.output = outputs.length > 0 ? await staging.append(outputs, output) : output;
    };
    const commit = async (): Promise<void> => {
      const change = this.#change(chunk, context);
      sent.context = change.context;
      if ("append" in writer) {
        sent.staged = stage(writer);
        await sent.staged;
      }
      const statements: Statements = (store) => [
        ...("statements" in writer && outputs.length > 0 ? writer.statements(outputs, store.sql) : []),
        ...this.#skips(chunk)(store),
      ];
      await this.#step.fence.commit(change, statements, version);
    };
    return Object.assign(sent, { committed: commit() });
  }

  /** Commits the chunk after every earlier one. With `scan`, items that fail by themselves are skipped. */
  async run(chunk: Chunk, scan: ScanDepth | undefined): Promise<void> {
    const writer = this.#writer;
    if (this.isOneTrip && !scan) return this.send(chunk, this.#step.fence).committed;
    const { skips, rollbacks } = chunk;
    chunk.skips = [...skips];
    try {
      await ("append" in writer ? this.#scanStaged(chunk, writer) : this.#transact(chunk, writer, scan));
    } catch (error) {
      // What a scan found is rolled back with it.
      Object.assign(chunk, { skips, rollbacks });
      throw error;
    }
  }

  async #scanStaged(chunk: Chunk, writer: StagedWriter<unknown>): Promise<void> {
    const { fence } = this.#step;
    let { output } = fence.context;
    const append = async (items: unknown[]): Promise<void> => {
      output = await writer.append(items, output);
    };
    await scanItems(chunk.outputs.length, this.#scanFor(chunk, append));
    await fence.commit(this.#change(chunk, { ...fence.context, output }), this.#skips(chunk));
  }

  #transact(chunk: Chunk, writer: DatabaseWriter, scan: ScanDepth | undefined): Promise<void> {
    const { fence } = this.#step;
    return fence.transact(async ({ sql }) => {
      if (scan) await scanItems(chunk.outputs.length, this.#scanFor(chunk, this.#inSavepoints(writer, sql, scan)));
      else if (chunk.outputs.length > 0) await this.#write(writer, chunk.outputs, sql);
      return [this.#change(chunk, fence.context), this.#skips(chunk)];
    });
  }

  #write(writer: DatabaseWriter, items: unknown[], sql: TransactionSql): PromiseLike<unknown> {
    if ("statements" in writer) return sql.batch(writer.statements(items, sql));
    // A copy, since the same items may be written again.
    return writer.write([...items], transactionOn(sql, this.#step.run.engine.database.schema));
  }

  #inSavepoints(writer: DatabaseWriter, sql: TransactionSql, depth: ScanDepth): (items: unknown[]) => Promise<void> {
    const savepoint = savepoints(sql, depth);
    return (items) => savepoint((inner) => this.#write(writer, items, inner));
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

  /**
   * Stored errors hold no values, so a failed insert is traced to its record, by a scan that always rolls back. A
   * function writer is not: it may have effects that a rollback does not undo.
   */
  async findCulprit(chunk: Chunk, error: unknown): Promise<void> {
    const writer = this.#writer;
    if (!("statements" in writer) || !matchesError(["22", "23", "BAD_RECORD"], error)) return;
    const search = this.#step.fence.transact(async ({ sql }) => {
      await scanItems(chunk.outputs.length, {
        ...this.#scanFor(chunk, this.#inSavepoints(writer, sql, "deferred")),
        isItemError: (found) => codeOf(found) === codeOf(error),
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
