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
import { insertStatement, keyFingerprint, list, resolveUpsert, type Upsert } from "./insert.ts";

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
  /** Makes the values of absent keys that have a `$defaultFn` or `$onUpdate` in Drizzle, which the database lacks. */
  fill: [key: string, make: () => unknown][];
  /** Columns with such a default, which must not overwrite what an existing row has. */
  insertOnly: Column[];
  /** Items can share a statement when they agree on this: the columns for which absent is not the same as NULL. */
  signature: string;
}

/** Neighbouring items that one statement writes. */
interface Run {
  items: Item[];
  shapes: Set<Shape>;
  insertOnly: Column[];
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

function shapeFor(table: Table, keys: string[], upserts: boolean): Shape {
  // PostgreSQL computes a generated column, so a row copied from a like table may bring one along.
  const columns = keys.map((key) => columnOf(table, key)).filter((column) => !column.generated);
  const fill: Shape["fill"] = [];
  const insertOnly: Column[] = [];
  for (const column of table.columns.values()) {
    const { defaultFn, onUpdateFn } = column.drizzle ?? {};
    const make = (upserts && onUpdateFn) || defaultFn || (column.hasDefault ? undefined : onUpdateFn);
    if (!make || keys.includes(column.key)) continue;
    columns.push(column);
    fill.push([column.key, make]);
    if (upserts && !onUpdateFn) insertOnly.push(column);
  }
  const decisive = columns.filter((column) => column.hasDefault || upserts).map((column) => column.quoted);
  return { keys, columns, fill, insertOnly, signature: `${decisive.sort()};${list(insertOnly)}` };
}

/** Has the effect of inserting the items one by one, in their order, in as few statements as that allows. */
class TableWriter implements StatementWriter<unknown> {
  readonly #table: Table;
  readonly #upsert: Upsert | undefined;
  readonly #codecs: Map<Column, Codec>;
  readonly #shapes = new Map<string, Shape>();
  readonly #statements = new Map<string, string>();
  #lastShape: Shape | undefined;

  constructor(table: Table, upsert: Upsert | undefined) {
    this.#table = table;
    this.#upsert = upsert;
    this.#codecs = new Map([...table.columns.values()].map((column) => [column, codecOf(table, column)]));
  }

  statements(items: unknown[], sql: Pick<Sql, "unsafe" | "typed">): PendingQuery<Row[]>[] {
    return this.#runs(items).map((run) => {
      const columns = [...new Set([...run.shapes].flatMap((shape) => shape.columns))];
      const { insertOnly } = run;
      const name = `${list(columns)};${list(insertOnly)}`;
      const text = cached(this.#statements, name, () =>
        insertStatement(this.#table, columns, this.#upsert, insertOnly),
      );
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
    for (let index = 0; index < items.length; index++) {
      let item = asRow(items[index], this.#table.name);
      const shape = this.#shapeOf(item);
      if (shape.fill.length > 0) for (const [key, make] of shape.fill) item = { ...item, [key]: make() };
      const key = this.#upsert && this.#fingerprint(item, this.#upsert.key);
      if (!run || shape.signature !== previous?.signature || (key !== undefined && run.seen.has(key))) {
        run = { items: [], shapes: new Set([shape]), insertOnly: shape.insertOnly, seen: new Set() };
        runs.push(run);
      } else if (shape !== previous) run.shapes.add(shape);
      if (key !== undefined) run.seen.add(key);
      run.items.push(item);
      previous = shape;
    }
    return runs;
  }

  #shapeOf(item: Item): Shape {
    if (this.#lastShape && hasKeys(item, this.#lastShape.keys)) return this.#lastShape;
    const keys = Object.keys(item).filter((key) => item[key] !== undefined);
    this.#lastShape = cached(this.#shapes, JSON.stringify(keys), () =>
      shapeFor(this.#table, keys, this.#upsert !== undefined),
    );
    return this.#lastShape;
  }

  /** Undefined when a part of the key is NULL or left to its default, as such rows do not meet. */
  #fingerprint(item: Item, key: Column[]): string | undefined {
    let fingerprint = "";
    for (const column of key) {
      const value = item[column.key];
      const text = value === null || value === undefined ? null : (this.#codecs.get(column) as Codec).encode(value);
      if (key.length === 1) return text === null ? undefined : keyFingerprint(column, text);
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
