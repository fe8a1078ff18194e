import { setTimeout as sleep } from "node:timers/promises";
import { untilAborted } from "../../lib/abort.ts";
import type { Json } from "../../lib/json.ts";
import type { OpenReader, ReadChunk, Reader } from "./contracts.ts";
import type { FaultPolicy } from "./fault-policy.ts";
import type { RunningStep } from "./running-step.ts";
import { asOutOfStep } from "./step-fence.ts";

/** A reader that ignores its signal must not keep a stopped step from ending. */
const CLOSE_LIMIT_MS = 2000;

/** A step's reader, kept one chunk ahead of the loop, and opened again where it was for a retry. */
export class ChunkInput {
  /** Where the reader is. */
  checkpoint: Json | undefined;
  readonly #step: RunningStep;
  readonly #reader: Reader<unknown>;
  readonly #size: number;
  readonly #policy: FaultPolicy;
  readonly #signal: AbortSignal;
  #current: { reader: Promise<OpenReader<unknown>>; abort: AbortController } | undefined;
  #ahead: Promise<ReadChunk<unknown> | null> | undefined;

  /** Once `signal` aborts, `open` and `next` reject with its reason, even while the reader is blocked. */
  constructor(step: RunningStep, reader: Reader<unknown>, size: number, policy: FaultPolicy, signal: AbortSignal) {
    this.checkpoint = step.fence.context.checkpoint;
    this.#step = step;
    this.#reader = reader;
    this.#size = size;
    this.#policy = policy;
    this.#signal = signal;
  }

  async #openReader(abort: AbortController): Promise<OpenReader<unknown>> {
    const { run, progress } = this.#step;
    const reader = await this.#reader.open({
      checkpoint: this.checkpoint,
      size: this.#size,
      sql: run.engine.database.work.sql,
      signal: abort.signal,
      report: (size) => progress.setSize(size),
    });
    this.checkpoint = reader.checkpoint ?? this.checkpoint;
    return reader;
  }

  async #withReader<T>(use: (reader: OpenReader<unknown>) => T | Promise<T>): Promise<T> {
    for (let retries = 0; ; retries++) {
      this.#signal.throwIfAborted();
      try {
        if (!this.#current) {
          const abort = new AbortController();
          this.#current = { abort, reader: this.#openReader(abort) };
        }
        return await use(await this.#current.reader);
      } catch (thrown) {
        this.#signal.throwIfAborted();
        await this.close();
        const error = asOutOfStep(thrown);
        if (!(await this.#policy.backOff(error, retries))) throw error;
      }
    }
  }

  async open(): Promise<void> {
    await untilAborted(
      this.#signal,
      this.#withReader(() => {}),
    );
  }

  #read(): Promise<ReadChunk<unknown> | null> {
    const reading = this.#withReader(async (reader) => {
      const chunk = await reader.read();
      if (chunk) this.checkpoint = chunk.checkpoint;
      return chunk;
    });
    // An error that was read ahead counts only once the loop gets that far.
    reading.catch(() => {});
    return reading;
  }

  async next(): Promise<ReadChunk<unknown> | null> {
    const chunk = await untilAborted(this.#signal, this.#ahead ?? this.#read());
    if (chunk) this.#ahead = this.#read();
    return chunk;
  }

  async close(): Promise<void> {
    const current = this.#current;
    this.#current = undefined;
    if (!current) return;
    current.abort.abort();
    const closed = current.reader.then(
      (reader) =>
        reader.close().catch((error: unknown) => this.#step.log("warn", "The reader did not close", { error })),
      () => {},
    );
    const limit = new AbortController();
    await Promise.race([closed, sleep(CLOSE_LIMIT_MS, undefined, limit).catch(() => {})]);
    limit.abort();
  }
}
