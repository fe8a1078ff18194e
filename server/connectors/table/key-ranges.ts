import type { InferSelectModel } from "drizzle-orm";
import type { PgTable } from "drizzle-orm/pg-core";
import type { Row, Sql } from "postgres";
import { z } from "zod";
import { parseOptions } from "../../../lib/options.ts";
import { columnsOption, tableOption } from "./catalog.ts";
import { Keyset, type KeyText, type Where, whereOption } from "./keyset.ts";
import { relationsOf } from "./writes-under-way.ts";

/** The keys above `after` and up to `upTo`. Null leaves that end open. */
export type KeyRange = { key: string[]; after: string[] | null; upTo: string[] | null };

export interface KeyRangesOptions<Item = Row> {
  key: (keyof Item & string) | readonly (keyof Item & string)[];
  /** How many ranges. A table with fewer rows gives fewer. */
  count: number;
  /** Shares out the rows that match evenly. The reader needs the same `where`. */
  where?: Where<Item>;
}

const keyText = z.array(z.string()).nullable();
export const rangeOption = z.strictObject({ key: z.array(z.string()), after: keyText, upTo: keyText });

const optionsSchema = z.strictObject({
  key: columnsOption,
  count: z.int().min(1).max(10_000),
  where: whereOption.optional(),
});

/** A larger table is sampled. This many pages put the ranges' sizes within a few percent of each other. */
const SAMPLE_PAGES_PER_RANGE = 500;

async function samplePercent({ sql, table }: Keyset, count: number): Promise<number> {
  const [size] = await sql<{ pages: number }[]>`
    select (sum(pg_relation_size(oid)) / current_setting('block_size')::int)::float8 as pages
    from (${relationsOf(sql, table)}) as relations`;
  return Math.min(100, (100 * SAMPLE_PAGES_PER_RANGE * count) / (size?.pages ?? 0));
}

async function boundaries(keyset: Keyset, count: number): Promise<KeyText[]> {
  const { sql, key } = keyset;
  // A sample of the table may hold next to none of the rows that a filter wants.
  const percent = keyset.filtered ? 100 : await samplePercent(keyset, count);
  const sample = percent < 100 ? sql`tablesample system (${percent}::float4)` : sql``;
  const rows = await keyset.rows(sql`
    select ${keyset.list(key)} from (
      select ${keyset.list(key)}, row_number() over (order by ${keyset.list(key)}) as "row number", count(*) over () as "row count"
      from ${keyset.from} ${sample} where ${keyset.where()}
    ) as ranked
    where "row number" < "row count" and "row number" * ${count}::int / "row count" > ("row number" - 1) * ${count}::int / "row count"
    order by "row number"`);
  return rows as KeyText[];
}

/**
 * Splits a table into ranges of about as many rows each, for `step.partition` and `tableReader`'s `range`. The
 * ranges meet and both ends are open, so every key belongs to exactly one, whenever its row was committed.
 */
export function keyRanges<T extends PgTable>(
  table: T,
  options: KeyRangesOptions<InferSelectModel<T>>,
): (context: { sql: Sql }) => Promise<KeyRange[]>;
export function keyRanges(table: string, options: KeyRangesOptions): (context: { sql: Sql }) => Promise<KeyRange[]>;
export function keyRanges(table: unknown, options: unknown): (context: { sql: Sql }) => Promise<KeyRange[]> {
  const name = parseOptions(tableOption, table, "keyRanges");
  const { key, count, where } = parseOptions(optionsSchema, options, "keyRanges");
  return async ({ sql }) => {
    const keyset = await Keyset.open(sql, name, key, where);
    const ends = await boundaries(keyset, count);
    const names = keyset.key.map((column) => column.name);
    return [...ends, null].map((upTo, index) => ({ key: names, after: ends[index - 1] ?? null, upTo }));
  };
}
