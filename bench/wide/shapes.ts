import { boolean, integer, numeric, type PgTable, pgTable, text, timestamp } from "drizzle-orm/pg-core";
import type { CsvColumns } from "tidemark";

/** After `id`, a row's columns go through these in turn. */
const KINDS = [
  {
    type: "text",
    csv: "text",
    drizzle: () => text(),
    value: (chars: number) => `left(repeat(md5(n::text) || ' ', 200), ${chars})`,
  },
  { type: "integer", csv: "integer", drizzle: () => integer(), value: () => "n % 1000" },
  { type: "numeric(12, 2)", csv: "decimal", drizzle: () => numeric(), value: () => "n % 100000 / 100.0" },
  { type: "boolean", csv: "boolean", drizzle: () => boolean(), value: () => "n % 3 = 0" },
  {
    type: "timestamptz",
    csv: "timestamp",
    drizzle: () => timestamp({ withTimezone: true }),
    value: () => "timestamptz '2026-01-01 00:00Z' + n * interval '1 second'",
  },
] as const;

export interface Shape {
  columns: number;
  /** Characters in each text column. */
  chars: number;
}

function columnsOf({ columns }: Shape): [name: string, kind: (typeof KINDS)[number]][] {
  return Array.from({ length: columns - 1 }, (_, index) => [`c${index}`, KINDS[index % KINDS.length] ?? KINDS[0]]);
}

/** The statements that make `source`, with `rows` rows, and an empty `target`. */
export function seedSql(shape: Shape, rows: number): string {
  const columns = columnsOf(shape);
  return `drop table if exists source, target;
    create table source (id integer primary key, ${columns.map(([name, { type }]) => `${name} ${type}`)});
    create table target (like source including all);
    insert into source select n, ${columns.map(([, { value }]) => value(shape.chars))} from generate_series(1, ${rows}) n`;
}

export function drizzleTable(name: string, shape: Shape): PgTable {
  const columns = columnsOf(shape).map(([key, { drizzle }]) => [key, drizzle()]);
  return pgTable(name, { id: integer().primaryKey(), ...Object.fromEntries(columns) });
}

export function csvColumns(shape: Shape): CsvColumns {
  return { id: "integer", ...Object.fromEntries(columnsOf(shape).map(([name, { csv }]) => [name, csv])) };
}
