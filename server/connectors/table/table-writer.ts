import type { InferInsertModel } from "drizzle-orm";
import type { PgTable } from "drizzle-orm/pg-core";
import type { PendingQuery, Row, Sql } from "postgres";
import { z } from "zod";
import { UNKNOWN_OID } from "../../../db/drizzle.ts";
import { parseOptions } from "../../../lib/options.ts";
import type { StatementWriter, Writer } from "../../batch/contracts.ts";
import { asRow } from "../values/text.ts";
import { type Column, columnOf, columnsOption, describeTable, type Table, tableOption } from "./catalog.ts";
import { arrayLiteral, type Codec, codecOf, subjectOf } from "./codec.ts";
import { insertStatement, keyFingerprint, resolveUpsert, type Upsert } from "./insert.ts";

export interface TableWriterOptions<Key extends string = string> {
  /**
   * Updates the row that has the item's key instead of failing: `true` for the primary key, or the columns of a
   * unique index. `update` lists what may be overwritten; `[]` leaves such a row alone.
   */
  upsert?: boolean | Key | readonly Key[] | { key?: Key | readonly Key[]; update?: readonly Key[] };
}

const optionsSchema = z.strictObject({
  upsert: z
    .union([
      z.boolean(),
      columnsOption,
      z.strictObject({ key: columnsOption.optional(), update: z.array(z.string()).optional() }),
    ])
    .optional(),
});

type Item = Record<string, unknown>;

/** The keys that an item gives, and what follows from them. */
interface Shape {
  keys: string[];
  columns: Column[];
  /** Items can share a statement when they agree on this: the columns for which absent is not the same as NULL. */
  signature: string;
}

/** Neighbouring items that one statement writes. */
interface Run {
  items: Item[];
  shapes: Set<Shape>;
  /** The upsert keys so far: PostgreSQL lets a statement change a row only once. */
  seen: Set<string>;
}

/** Items that differ in many optional keys have more shapes than are worth keeping. */
const MAX_CACHED = 1000;

function cached<Value>(cache: Map<string, Value>, key: string, make: () => Value): Value {
  let value = cache.get(key);
  if (value === undefined) {
    if (cache.size >= MAX_CACHED) cache.clear();
    value = make();
    cache.set(key, value);
  }
  return value;
}

function hasKeys(item: Item, keys: string[]): boolean {
  let count = 0;
  for (const key in item) if (item[key] !== undefined && key !== keys[count++]) return false;
  return count === keys.length;
}

/** Has the effect of inserting the items one by one, in their order, in as few statements as that allows. */
class TableWriter implements StatementWriter<unknown> {
  readonly #table: Table;
  readonly #upsert: Upsert | undefined;
  readonly #codecs: Map<Column, Codec>;
  /** Drizzle's `$defaultFn` and `$onUpdate`, which the database knows nothing of. */
  readonly #clientDefaults: [key: string, make: () => unknown][] = [];
  readonly #shapes = new Map<string, Shape>();
  readonly #statements = new Map<string, string>();
  #lastShape: Shape | undefined;

  constructor(table: Table, upsert: Upsert | undefined) {
    this.#table = table;
    this.#upsert = upsert;
    this.#codecs = new Map([...table.columns.values()].map((column) => [column, codecOf(table, column)]));
    for (const { key, drizzle } of table.columns.values()) {
      const make = drizzle?.defaultFn ?? (drizzle?.default === undefined ? drizzle?.onUpdateFn : undefined);
      if (make) this.#clientDefaults.push([key, make]);
    }
  }

  statements(items: unknown[], sql: Pick<Sql, "unsafe" | "typed">): PendingQuery<Row[]>[] {
    return this.#runs(items).map((run) => {
      const columns = [...new Set([...run.shapes].flatMap((shape) => shape.columns))];
      const name = columns.map((column) => column.quoted).join();
      const text = cached(this.#statements, name, () => insertStatement(this.#table, columns, this.#upsert));
      const values =
        columns.length > 0 ? columns.map((column) => this.#literal(column, run.items)) : [`${run.items.length}`];
      const parameters = values.map((value) => sql.typed(value, UNKNOWN_OID));
      return sql.unsafe<Row[]>(text, parameters as never[], { prepare: true });
    });
  }

  #runs(items: unknown[]): Run[] {
    const runs: Run[] = [];
    let run: Run | undefined;
    let previous: Shape | undefined;
    for (const given of items) {
      const item = this.#withClientDefaults(asRow(given, this.#table.name));
      const shape = this.#shapeOf(item);
      const key = this.#upsert && this.#fingerprint(item, this.#upsert.key);
      if (!run || shape.signature !== previous?.signature || (key !== undefined && run.seen.has(key))) {
        run = { items: [], shapes: new Set([shape]), seen: new Set() };
        runs.push(run);
      } else if (shape !== previous) run.shapes.add(shape);
      if (key !== undefined) run.seen.add(key);
      run.items.push(item);
      previous = shape;
    }
    return runs;
  }

  #withClientDefaults(item: Item): Item {
    let filled = item;
    for (const [key, make] of this.#clientDefaults) if (item[key] === undefined) filled = { ...filled, [key]: make() };
    return filled;
  }

  #shapeOf(item: Item): Shape {
    if (this.#lastShape && hasKeys(item, this.#lastShape.keys)) return this.#lastShape;
    const keys = Object.keys(item).filter((key) => item[key] !== undefined);
    this.#lastShape = cached(this.#shapes, JSON.stringify(keys), () => {
      // PostgreSQL computes a generated column, so a row copied from a like table may bring one along.
      const columns = keys.map((key) => columnOf(this.#table, key)).filter((column) => !column.generated);
      const decisive = columns.filter((column) => column.hasDefault || this.#upsert).map((column) => column.quoted);
      return { keys, columns, signature: decisive.sort().join() };
    });
    return this.#lastShape;
  }

  /** Undefined when a part of the key is NULL or left to its default, as such rows do not meet. */
  #fingerprint(item: Item, key: Column[]): string | undefined {
    let fingerprint = "";
    for (const column of key) {
      const value = item[column.key];
      const text = value === null || value === undefined ? null : (this.#codecs.get(column) as Codec).encode(value);
      if (text === null && key.length === 1) return undefined;
      fingerprint += `${text === null ? "" : keyFingerprint(column, text)}\0`;
    }
    return fingerprint;
  }

  #literal(column: Column, items: Item[]): string {
    const { key } = column;
    const codec = this.#codecs.get(column) as Codec;
    return arrayLiteral(items.length, (index) => (items[index] as Item)[key], codec, subjectOf(this.#table, column));
  }
}

/** Inserts each item as a row, in the chunk's transaction. A key that is missing or undefined gets the default. */
export function tableWriter<T extends PgTable>(
  table: T,
  options?: TableWriterOptions<keyof T["_"]["columns"] & string>,
): Writer<InferInsertModel<T>>;
export function tableWriter(table: string, options?: TableWriterOptions): Writer<object>;
export function tableWriter(table: unknown, options: unknown = {}): Writer<object> {
  const name = parseOptions(tableOption, table, "tableWriter");
  const { upsert } = parseOptions(optionsSchema, options, "tableWriter");
  return {
    kind: "table",
    async open({ sql }) {
      const described = await describeTable(sql, name);
      return new TableWriter(described, upsert ? resolveUpsert(described, upsert) : undefined);
    },
  };
}
