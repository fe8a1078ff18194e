import type { Sql } from "postgres";
import type { ItemCounts } from "../../db/schema/batch.ts";
import type { Stored } from "../../lib/json.ts";
import type { ErrorMatcher, RetryPolicy } from "../../lib/retry.ts";
import type { Reader, Transaction, Writer } from "./contracts.ts";

export interface StepOptions {
  /** Runs again on a restart even if it completed, and may start after another step has failed. */
  rerun?: boolean;
  /** How often the step may start in one instance. */
  startLimit?: number;
  timeoutMs?: number;
}

export interface SkipPolicy {
  /** Tried on the error and on each of its causes. */
  when: readonly ErrorMatcher[];
  /** Skips allowed over all executions of the instance. Default 10. */
  limit?: number;
}

export interface EffectContext {
  /** The same on every attempt, restart and redo: pass it on as the idempotency key. */
  key: string;
  signal: AbortSignal;
}

export interface Send<Item, Result> {
  /** Names the effect. Items of one step with the same key are sent once. */
  key: (item: Item) => string;
  run: (item: Item, context: EffectContext) => Result;
  /** Whether a send that was cut off may be repeated without asking an operator. */
  idempotent?: boolean;
  /** Sends in flight at once. Default 1. */
  concurrency?: number;
}

export type WriterFunction<Item> = (items: Item[], transaction: Transaction) => PromiseLike<unknown>;

declare const noSend: unique symbol;
type NoSend = typeof noSend;

/** What `process` may return. `undefined` is left out: it is nearly always a forgotten `return`. */
export type ProcessResult = NonNullable<unknown> | null;

type Kept<Processed> = NonNullable<Awaited<Processed>>;
type Written<Processed, Sent> = [Sent] extends [never]
  ? never
  : [Sent] extends [NoSend]
    ? Kept<Processed>
    : Stored<Awaited<Sent>>;

// TypeScript first checks a call without its unannotated callbacks, using the type parameters' defaults. So it also
// infers which options were given, and a stage that is still to be inferred stands as `never`, which any writer takes.
export type OptionName = keyof ChunkOptions<never, never, never>;
export type DefaultProcessed<Given, Item> = "process" extends Given ? never : Item & {};
export type DefaultSent<Given> = "send" extends Given ? never : NoSend;

/** What happens to a chunk once it is read. */
interface ChunkStages<Item, Processed, Sent> extends StepOptions {
  /** Records per transaction. */
  size: number;
  /** Return null to filter the item out. It may be called again for the same item. */
  process?: (item: NoInfer<Item>, context: { signal: AbortSignal }) => Processed;
  send?: Send<Kept<NoInfer<Processed>>, Sent>;
  writer?: Writer<NoInfer<Written<Processed, Sent>>> | WriterFunction<NoInfer<Written<Processed, Sent>>>;
  skip?: SkipPolicy;
  /** Applies to each read, each item and each write by itself. */
  retry?: RetryPolicy;
  /**
   * With "step", chunks commit without waiting for the disk, and the step's end does. A crash of PostgreSQL then loses
   * the last chunks together with their checkpoint, and they are done again. Only for effects in the database.
   */
  flush?: "chunk" | "step";
  /** Calls of an asynchronous `process` in flight at once. Items keep their order. Default 1. */
  concurrency?: number;
}

export interface ChunkOptions<Item, Processed, Sent> extends ChunkStages<Item, Processed, Sent> {
  reader: Reader<Item>;
}

export interface PartitionedOptions<Value, Item, Processed, Sent> extends ChunkStages<Item, Processed, Sent> {
  reader: (value: Value) => Reader<Item>;
}

/** A chunk step that runs once for each value, on any node. */
export interface Partitioned<Value = never> {
  readonly name: string;
  readonly "~value"?: (value: Value) => void;
}

/** The values themselves, or a function that finds them in the database, as `keyRanges` returns. */
export type PartitionPlan<Value> = readonly Value[] | ((context: { sql: Sql }) => PromiseLike<readonly Value[]>);

export type Tolerated<T> =
  { ok: true; value: T; error?: undefined } | { ok: false; value?: undefined; error: Error & { code?: string } };

/** A step that completed in an earlier execution does not run again: it returns what it stored. */
export interface Steps {
  /** Reads, processes and writes in chunks. Each chunk commits together with the reader's checkpoint. */
  chunk<
    Item,
    Given extends OptionName = never,
    Processed extends ProcessResult = DefaultProcessed<Given, Item>,
    Sent = DefaultSent<Given>,
  >(name: string, options: ChunkOptions<Item, Processed, Sent> & { [Option in Given]?: unknown }): Promise<ItemCounts>;

  /** What `run` does through `sql` or `db` commits together with the step's completion, so exactly once. */
  transaction<T>(
    name: string,
    run: (transaction: Transaction & { signal: AbortSignal }) => T,
    options?: StepOptions,
  ): Promise<Stored<Awaited<T>>>;

  /**
   * An effect outside the database. `signal` aborts on a stop or a timeout: throw then, since returning means done.
   * If its node dies meanwhile, only an `idempotent` step is repeated without an operator.
   */
  run<T>(
    name: string,
    run: (context: EffectContext) => T,
    options?: StepOptions & { idempotent?: boolean },
  ): Promise<Stored<Awaited<T>>>;

  /** Stores the values once, and runs `partitioned` for each of them on whichever nodes have free slots. */
  partition<Value>(
    partitioned: Partitioned<Value>,
    plan: () => PartitionPlan<NoInfer<Value>> | PromiseLike<PartitionPlan<NoInfer<Value>>>,
  ): Promise<ItemCounts>;

  /** A step that fails inside is ABANDONED, and the job goes on. A restart sees the same outcome. */
  tolerate<T>(run: () => PromiseLike<T>): Promise<Tolerated<T>>;
}
