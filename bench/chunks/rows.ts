import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { BenchDatabase } from "../harness/suite.ts";

const COLUMNS = `id bigint primary key, name text not null, quantity integer not null, price numeric(12, 2) not null,
  active boolean not null, created_at timestamptz not null`;

/** What every contender makes of a source row. */
export const TRANSFORMED = "id, upper(name), quantity + 1, price, active, created_at";

/** Creates `source` with `rows` rows, and an empty `target` of the same shape. */
export async function seed({ sql }: BenchDatabase, rows: number): Promise<void> {
  await sql.unsafe(
    `drop table if exists source, target; create table source (${COLUMNS}); create table target (${COLUMNS})`,
  );
  await sql`
    insert into source
    select n, 'customer ' || left(md5(n::text), 16), n % 1000, n % 100000 / 100.0, n % 3 = 0,
      timestamptz '2026-01-01 00:00Z' + n * interval '1 second'
    from generate_series(1, ${rows}::int) n`;
  await sql`vacuum freeze analyze source`;
}

/** Writes `source` as CSV, with a header. */
export async function exportCsv({ sql }: BenchDatabase, file: string): Promise<void> {
  const rows = await sql`copy (select * from source order by id) to stdout (format csv, header)`.readable();
  await pipeline(rows, createWriteStream(file));
}

/** Empties `target` and flushes the last run's pages, so that each run starts alike. */
export async function resetTarget({ sql }: BenchDatabase): Promise<void> {
  await sql`truncate target`;
  await sql`checkpoint`;
}

/** Throws unless `target` holds exactly `expression` of each source row. */
export async function checkTarget(database: BenchDatabase, rows: number, expression = TRANSFORMED): Promise<void> {
  await database.expectRows("target", rows);
  await database.expectRows(`(select ${expression} from source except all table target) missing`, 0);
}
