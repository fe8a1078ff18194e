import type { InferSelectModel } from "drizzle-orm";
import type { PgTable } from "drizzle-orm/pg-core";
import type { Row } from "postgres";
import { z } from "zod";
import { TidemarkError } from "../../../lib/errors.ts";
import { durationMs, parseOptions } from "../../../lib/options.ts";
import type { OpenReader, ReadChunk, Reader, ReaderContext } from "../../batch/contracts.ts";
import { inputChanged } from "../errors.ts";
import { blankRow } from "../values/text.ts";
import { type Column, columnOf, columnsOption, tableOption } from "./catalog.ts";
import { type Codec, codecOf } from "./codec.ts";
import { type KeyRange, rangeOption } from "./key-ranges.ts";
import { Keyset, type KeyText, type Where, whereOption } from "./keyset.ts";
import { countRows, estimateRows, MAX_COUNTED } from "./table-size.ts";
import { awaitWritesUnderWay } from "./writes-under-way.ts";

export interface TableReaderOptions<Item = Row, Selected extends keyof Item = keyof Item> {
  /** One or more NOT NULL columns that include those of a unique index. Rows are read in this order. */
  key: (keyof Item & string) | readonly (keyof Item & string)[];
  where?: Where<Item>;
  /** All of them by default. */
  columns?: readonly Selected[];
  /** One of the values from `keyRanges`. */
  range?: KeyRange;
  /** How long the first start waits for transactions that are writing to the table. Ten minutes by default. */
  maxWaitMs?: number;
}

const optionsSchema = z.strictObject({
  key: columnsOption,
  where: whereOption.optional(),
  columns: columnsOption.optional(),
  range: rangeOption.optional(),
  maxWaitMs: durationMs.default(600_000),
});
type Options = z.output<typeof optionsSchema>;

/** `upTo` is the bound that the first start fixed, or null when there was no row then. */
type Checkpoint = {
  table: string;
  key: string[];
  where: string;
  after: KeyText | null;
  upTo: KeyText | null;
  read: number;
};
type TextRow = (string | null)[];

/**
 * A page is a whole number of chunks: enough to reach this many rows, unless they are very wide. Rows that wait
 * longer are copied by the garbage collector, which costs more than the queries that a larger page saves.
 */
const PAGE_ROWS = 1000;
const PAGE_CHARACTERS = 4_000_000;
const CANCEL_AFTER_MS = 250;
const HANDED_OUT: TextRow = [];

function addCharacters(sum: number, row: TextRow): number {
  let characters = sum;
  for (let index = 0; index < row.length; index++) characters += row[index]?.length ?? 0;
  return characters;
}

/**
 * The first wait lets the bound take in the writes that were under way. The second is for those that began
 * meanwhile and hold a key below the bound, which would be passed for good if they committed late.
 */
async function fixBound(keyset: Keyset, { range, maxWaitMs }: Options, signal: AbortSignal): Promise<KeyText | null> {
  const { sql, table, key } = keyset;
  await awaitWritesUnderWay(sql, table, maxWaitMs, signal);
  if (range?.upTo) return range.upTo;
  const [last] = await keyset.rows(
    sql`select ${keyset.list(key)} from ${keyset.from} order by ${keyset.list(key, " desc")} limit 1`,
  );
  await awaitWritesUnderWay(sql, table, maxWaitMs, signal);
  return (last as KeyText | undefined) ?? null;
}

async function startingPoint(keyset: Keyset, options: Options, context: ReaderContext): Promise<Checkpoint> {
  const table = keyset.table.quoted;
  const key = keyset.key.map((column) => column.name);
  const { range } = options;
  if (range && range.key.join() !== key.join()) {
    const message = `tableReader: \`range\` was made for the key (${range.key.join(", ")}), not (${key.join(", ")}).`;
    throw new TidemarkError("invalid", "INVALID_OPTION", message);
  }
  const saved = context.checkpoint as Checkpoint | undefined;
  const where = keyset.whereDigest();
  if (saved?.table === table && saved.key.join() === key.join()) {
    if (saved.read === 0 || saved.where === where) return { ...saved, where };
    throw inputChanged(
      `The step read ${table} with another \`where\` (a value from the clock stays the same only as a parameter or an earlier step's result)`,
    );
  }
  if (saved && saved.read > 0) {
    throw inputChanged(
      `The step read ${saved.table} by (${saved.key.join(", ")}) and now reads ${table} by (${key.join(", ")})`,
    );
  }
  return {
    table,
    key,
    where,
    after: range?.after ?? null,
    upTo: await fixBound(keyset, options, context.signal),
    read: 0,
  };
}

class TableReader implements OpenReader<Row> {
  readonly checkpoint: Checkpoint;
  readonly #keyset: Keyset;
  readonly #context: ReaderContext;
  /** The item's columns, then those of the key that the item lacks. */
  readonly #selected: Column[];
  readonly #keyIndexes: number[];
  readonly #names: string[];
  readonly #decoders: Codec["decode"][];
  readonly #blank: Row;
  readonly #cancel = new AbortController();
  #settings: Record<string, string> = {};
  #page: TextRow[] = [];
  #offset = 0;
  /** The page after this one, which is fetched while this one is handed out. Undefined when there is none. */
  #next: Promise<TextRow[]> | undefined;
  #limit = 0;
  #read: number;
  #total = 0;
  #estimated = false;

  constructor(keyset: Keyset, columns: Column[], checkpoint: Checkpoint, context: ReaderContext) {
    this.checkpoint = checkpoint;
    this.#keyset = keyset;
    this.#context = context;
    this.#selected = [...new Set([...columns, ...keyset.key])];
    this.#keyIndexes = keyset.key.map((column) => this.#selected.indexOf(column));
    this.#names = columns.map((column) => column.key);
    this.#decoders = columns.map((column) => codecOf(keyset.table, column).decode);
    this.#blank = blankRow(this.#names);
    this.#read = checkpoint.read;
  }

  async start(range: KeyRange | undefined): Promise<void> {
    const keyset = this.#keyset;
    const { after, upTo, read } = this.checkpoint;
    const left = upTo ? await countRows(keyset, keyset.between(after, upTo)) : 0;
    const many = left !== undefined && left > MAX_COUNTED;
    // Without statistics the planner expects few rows between two bounds, and would sort all that remain for each page.
    if (many || !keyset.filtered) this.#settings = { enable_sort: "off" };
    this.#estimated = many || left === undefined;
    const whole = keyset.between(range?.after ?? null, range?.upTo ?? null);
    this.#report(Math.max(read + (left ?? 0), this.#estimated ? await estimateRows(keyset, whole) : 0));
    if (upTo) this.#fetch(after, this.#context.size);
  }

  async read(): Promise<ReadChunk<Row> | null> {
    if (this.#offset >= this.#page.length) await this.#turnPage();
    const rows = this.#page.slice(this.#offset, this.#offset + this.#context.size);
    // The driver's query holds the page too, so rows die young only if they are taken out of it.
    this.#page.fill(HANDED_OUT, this.#offset, this.#offset + rows.length);
    this.#offset += rows.length;
    this.#read += rows.length;
    if (!this.#next && this.#offset >= this.#page.length) {
      this.#estimated = false;
      this.#report(this.#read);
    } else if (this.#read > this.#total) this.#report(this.#read);
    const last = rows.at(-1);
    if (!last) return null;
    const checkpoint = { ...this.checkpoint, after: this.#keyOf(last), read: this.#read };
    return { items: rows.map((row) => this.#item(row)), checkpoint };
  }

  /** A page that is nearly there is left to arrive, since cancelling takes a connection of its own. */
  async close(): Promise<void> {
    const timer = setTimeout(() => this.#cancel.abort(), CANCEL_AFTER_MS);
    await this.#next?.catch(() => {});
    clearTimeout(timer);
  }

  #report(total: number): void {
    this.#total = total;
    this.#context.report(this.#estimated ? { total, estimated: true } : { total });
  }

  async #turnPage(): Promise<void> {
    const page = (await this.#next) ?? [];
    this.#page = page;
    this.#offset = 0;
    this.#next = undefined;
    const last = page.at(-1);
    if (!last || page.length < this.#limit) return;
    this.#context.signal.throwIfAborted();
    const characters = page.reduce(addCharacters, 1);
    const { size } = this.#context;
    const rows = Math.min(PAGE_ROWS, (PAGE_CHARACTERS * page.length) / characters);
    this.#fetch(this.#keyOf(last), Math.ceil(rows / size) * size);
  }

  #fetch(after: KeyText | null, limit: number): void {
    const keyset = this.#keyset;
    const query = keyset.sql`
      select ${keyset.list(this.#selected)} from ${keyset.from}
      where ${keyset.where()} and ${keyset.between(after, this.checkpoint.upTo)}
      order by ${keyset.list(keyset.key)} limit ${limit}`;
    this.#limit = limit;
    this.#next = keyset.rows(query.signal(this.#cancel.signal), this.#settings);
    // Its failure is thrown when the page is needed, and means nothing if the step ends first.
    this.#next.catch(() => {});
  }

  #keyOf(row: TextRow): KeyText {
    return this.#keyIndexes.map((index) => row[index] as string);
  }

  #item(row: TextRow): Row {
    const names = this.#names;
    const decoders = this.#decoders;
    const item = { ...this.#blank };
    for (let index = 0; index < names.length; index++) {
      const text = row[index] as string | null;
      if (text !== null) item[names[index] as string] = (decoders[index] as Codec["decode"])(text);
    }
    return item;
  }
}

/** Reads a table in key order, up to the highest key that it had at the instance's first start. */
export function tableReader<T extends PgTable, Selected extends keyof InferSelectModel<T> = keyof InferSelectModel<T>>(
  table: T,
  options: TableReaderOptions<InferSelectModel<T>, Selected>,
): Reader<Pick<InferSelectModel<T>, Selected>>;
export function tableReader<Item extends object = Row>(table: string, options: TableReaderOptions): Reader<Item>;
export function tableReader(table: unknown, given: unknown): Reader<Row> {
  const name = parseOptions(tableOption, table, "tableReader");
  const options = parseOptions(optionsSchema, given, "tableReader");
  return {
    kind: "table",
    describe(checkpoint) {
      const { key, after } = checkpoint as Checkpoint;
      return after ? key.map((column, index) => `${column}=${after[index]}`).join(", ") : "the start";
    },
    async open(context) {
      const keyset = await Keyset.open(context.sql, name, options.key, options.where);
      const columns = options.columns?.map((key) => columnOf(keyset.table, key)) ?? [...keyset.table.columns.values()];
      const reader = new TableReader(keyset, columns, await startingPoint(keyset, options, context), context);
      await reader.start(options.range);
      return reader;
    },
  };
}
