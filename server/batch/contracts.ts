import type { PendingQuery, Row, Sql } from "postgres";
import type { Transaction } from "../../db/transaction.ts";
import type { Json } from "../../lib/json.ts";

export type { Transaction };

/** How much input there is. A fixed input has a `total`, a growing one a `backlog`. */
export interface InputSize {
  /** All records of the input, those committed by earlier executions and unreadable ones included. */
  total?: number;
  estimated?: boolean;
  backlog?: number;
}

export interface ReaderContext {
  /** The last committed checkpoint, or undefined on the instance's first start. */
  checkpoint: Json | undefined;
  /** Records per chunk. */
  size: number;
  /** The pool, outside any transaction: reading runs ahead of the commits. */
  sql: Sql;
  /** Aborts when the engine no longer wants what is being opened or read. */
  signal: AbortSignal;
  /** May be called at any time; the latest report stands. */
  report(size: InputSize): void;
}

/** A record that could not be read. It takes a place in its chunk, and the step's `skip` decides on it. */
export interface BadRecord {
  /** How many of the chunk's items precede it. */
  index: number;
  /** Its message names the place and the way out, and holds none of the record's data. */
  error: Error;
  line?: number;
  /** The record as found; only the skip record keeps it. */
  raw?: unknown;
}

export interface ReadChunk<Item> {
  items: Item[];
  bad?: BadRecord[];
  /** The line on which each item begins, for inputs that have lines. */
  lines?: ArrayLike<number>;
  /** The position after this chunk. Never changed once returned: it is stored later, with the chunk's commit. */
  checkpoint: Json;
}

export interface OpenReader<Item> {
  /** Stored before the first chunk, so that what the first start fixed (a bound, a checksum) outlives a failure. */
  readonly checkpoint: Json | undefined;
  /**
   * The next chunk, or null at the end. Calls never overlap. After a throw the reader is closed, and a retry
   * opens it again at the last checkpoint that it returned.
   */
  read(): Promise<ReadChunk<Item> | null>;
  /** Called once, after `signal` has aborted, and possibly while a read is still pending. */
  close(): Promise<void>;
}

export interface Reader<Item> {
  /** Stored with the checkpoint: a restart refuses a checkpoint of another kind. */
  readonly kind: string;
  open(context: ReaderContext): Promise<OpenReader<Item>>;
  /** A checkpoint in a few words that can follow "continues after": `id=612400`, `line 61`. */
  describe(checkpoint: Json): string;
}

export interface WriterContext {
  /** What `append` returned for the last committed chunk, or undefined on the instance's first start. */
  state: Json | undefined;
  /** The pool, outside any transaction. */
  sql: Sql;
  /** Unique to this step of this instance, the same across its restarts, and safe in a file name. */
  scope: string;
  signal: AbortSignal;
}

/** The fast path: the statements, the checkpoint and the commit travel in one round trip. */
export interface StatementWriter<Item> {
  /** Builds unsent queries on `sql`. May throw for a bad item, and may be called again for the same items. */
  statements(items: Item[], sql: Pick<Sql, "unsafe" | "typed">): PendingQuery<Row[]>[];
}

/** Writes inside the chunk's transaction. */
export interface TransactionWriter<Item> {
  write(items: Item[], transaction: Transaction): PromiseLike<unknown>;
}

/** Writes outside the database. What counts as written is the state that commits with the checkpoint. */
export interface StagedWriter<Item> {
  /**
   * Durably adds `items` after `state`, dropping whatever an earlier call left beyond it, and returns the new
   * state. `state` is the context's, or one that this writer returned since the last commit or for it. Calls never overlap.
   */
  append(items: Item[], state: Json | undefined): Promise<Json>;
  /** Makes the output visible, after the last chunk's commit. A crash can make a later execution repeat it. */
  publish(state: Json | undefined): Promise<void>;
  close(): Promise<void>;
}

export type OpenWriter<Item> = StatementWriter<Item> | TransactionWriter<Item> | StagedWriter<Item>;

/** The engine never passes an empty list of items. */
export interface Writer<in Item> {
  /** Stored with a staged writer's state: a restart refuses a state of another kind. */
  readonly kind: string;
  readonly open: (context: WriterContext) => Promise<OpenWriter<Item>>;
}
