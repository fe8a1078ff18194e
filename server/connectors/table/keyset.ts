import { createHash } from "node:crypto";
import { is, SQL } from "drizzle-orm";
import { PgDialect } from "drizzle-orm/pg-core";
import type { PendingQuery, Row, Sql } from "postgres";
import { z } from "zod";
import { UNKNOWN_OID } from "../../../db/drizzle.ts";
import { TidemarkError } from "../../../lib/errors.ts";
import { stringifyJson } from "../values/exact-json.ts";
import { type Column, columnOf, describeTable, type Table, type TableName } from "./catalog.ts";
import { codecOf } from "./codec.ts";

export type Fragment = PendingQuery<Row[]>;

/** A key's columns as the server's text, which loses neither a microsecond nor a digit. */
export type KeyText = string[];

/** Values that columns must equal, a postgres.js fragment, or a Drizzle condition. Values travel as parameters. */
export type Where<Item = Row> = Partial<Item> | ((context: { sql: Sql }) => Fragment) | SQL;

export const whereOption = z.custom<Where>(
  (where) =>
    typeof where === "function" ||
    is(where, SQL) ||
    (where !== null && Object.getPrototypeOf(where ?? 0) === Object.prototype),
  "expected values such as { day }, a function such as ({ sql }) => sql`day = …`, or a Drizzle condition",
);

function drizzleFragment(sql: Sql, table: Table, condition: SQL): Fragment {
  const renamed = [...table.columns.values()].some((column) => column.drizzle && column.drizzle.name !== column.name);
  const dialect = new PgDialect(renamed ? { casing: "snake_case" } : undefined);
  // No statement can hold a NUL, so it marks the parameters' places.
  dialect.escapeParam = (): string => "\0";
  const query = dialect.sqlToQuery(condition);
  const strings = query.sql.split("\0");
  const values = query.params.map((value) => (typeof value === "object" ? value : sql.typed(value, UNKNOWN_OID)));
  return sql(Object.assign(strings, { raw: strings }), ...(values as never[]));
}

/** A table, a key that puts its rows in one order, and the rows that are wanted. */
export class Keyset {
  readonly sql: Sql;
  readonly table: Table;
  readonly key: Column[];
  readonly #where: Where | undefined;

  private constructor(sql: Sql, table: Table, key: Column[], where: Where | undefined) {
    this.sql = sql;
    this.table = table;
    this.key = key;
    this.#where = where;
  }

  /** Refuses a key that can repeat or be NULL: paging by it would pass over rows. */
  static async open(sql: Sql, name: TableName, keyNames: string[], where: Where | undefined): Promise<Keyset> {
    const table = await describeTable(sql, name);
    if (table.isView) {
      const message = `${table.name} is a view, so nothing assures that its key is unique and not NULL, and rows could be passed over. Read the table under it with \`where\` and \`columns\`, copy it to a table in an earlier step, or page through it with defineReader.`;
      throw new TidemarkError("invalid", "KEY_NOT_UNIQUE", message);
    }
    const key = keyNames.map((keyName) => columnOf(table, keyName));
    const subject = `The key (${keyNames.join(", ")}) of ${table.name}`;
    const names = key.map((column) => column.name);
    if (!table.uniqueKeys.some(({ columns }) => columns.every((column) => names.includes(column)))) {
      const message = `${subject} is not covered by a unique index, so rows with equal keys could be passed over. Add the primary key's columns to \`key\`, or create a unique index.`;
      throw new TidemarkError("invalid", "KEY_NOT_UNIQUE", message);
    }
    const nullable = key.find((column) => !column.notNull);
    if (nullable) {
      const message = `${subject} may be NULL in "${nullable.name}", and such rows would be passed over. Make the column NOT NULL, or choose another key.`;
      throw new TidemarkError("invalid", "KEY_NULLABLE", message);
    }
    return new Keyset(sql, table, key, where);
  }

  get from(): Fragment {
    return this.sql.unsafe(this.table.quoted);
  }

  get filtered(): boolean {
    return this.#where !== undefined;
  }

  list(columns: Column[], suffix = ""): Fragment {
    return this.sql.unsafe(columns.map((column) => column.quoted + suffix).join(", "));
  }

  /** The user's condition. The line break ends a `--` comment in it. */
  where(): Fragment {
    const { sql, table } = this;
    const where = this.#where;
    if (where === undefined) return sql`true`;
    if (is(where, SQL)) return sql`(${drizzleFragment(sql, table, where)}\n)`;
    if (typeof where === "function") {
      const fragment: unknown = where({ sql });
      if (fragment instanceof Promise && "describe" in fragment) return sql`(${fragment as Fragment}\n)`;
      const message = "`where` must return a fragment made with its `sql` tag, and must not be async.";
      throw new TidemarkError("invalid", "INVALID_OPTION", message);
    }
    return Object.keys(where)
      .sort()
      .reduce((all, name) => sql`${all} and ${this.#equals(name, (where as Row)[name])}`, sql`true`);
  }

  /** Stands for the condition's text and values without showing them. Spacing does not count. */
  whereDigest(): string {
    const { text, parameters } = this.where();
    const words = text.match(/'[^']*'|"[^"]*"|\w+|\S/g);
    return createHash("sha256")
      .update(stringifyJson([words, parameters]))
      .digest("hex")
      .slice(0, 16);
  }

  /** Keys above `after` and up to `upTo`. */
  between(after: KeyText | null, upTo: KeyText | null): Fragment {
    const { sql } = this;
    const above = after ? sql`(${this.list(this.key)}) > (${this.#values(after)})` : sql`true`;
    return upTo ? sql`${above} and (${this.list(this.key)}) <= (${this.#values(upTo)})` : above;
  }

  /**
   * The query's rows as the server's text. The settings last for this query alone: they fix the forms that the
   * codecs read, and have each query planned for its own bounds.
   */
  async rows(query: Fragment, settings: Record<string, string> = {}): Promise<(string | null)[][]> {
    const { sql } = this;
    const all = {
      datestyle: "ISO",
      extra_float_digits: "1",
      bytea_output: "hex",
      plan_cache_mode: "force_custom_plan",
      jit: "off",
      ...settings,
    };
    const [, rows] = await sql.batch([
      sql`select set_config(key, value, true) from json_each_text(${JSON.stringify(all)}::text::json)`,
      query.parsers(serverText).values() as unknown as Fragment,
    ]);
    return rows as unknown as (string | null)[][];
  }

  #equals(name: string, value: unknown): Fragment {
    const { sql, table } = this;
    const column = columnOf(table, name);
    if (value === undefined) {
      const message = `\`where\` has undefined for "${name}". Leave the key out to read every row, or give null.`;
      throw new TidemarkError("invalid", "INVALID_OPTION", message);
    }
    if (value === null) return sql`${this.list([column])} is null`;
    return sql`${this.list([column])} = ${this.#value(column, codecOf(table, column).encode(value))}`;
  }

  #value(column: Column, text: string | null): Fragment {
    const { sql } = this;
    return sql`${sql.typed(text, UNKNOWN_OID)}::${sql.unsafe(column.type.cast)}`;
  }

  #values(key: KeyText): Fragment {
    return this.key
      .map((column, index) => this.#value(column, key[index] as string))
      .reduce((all, value) => this.sql`${all}, ${value}`);
  }
}

function serverText(): null {
  return null;
}
