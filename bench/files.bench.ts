import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Bench, Sample, Suite } from "./harness/suite.ts";
import { runJob } from "./harness/tidemark.ts";

const CONFIG = fileURLToPath(new URL("./files/tidemark.config.ts", import.meta.url));
const ROWS_PER_WRITE = 10_000;

/** Ids have one width throughout, so that ten times the rows are ten times the bytes. */
function row(index: number): Record<string, string | number | boolean> {
  const id = 100_000_000 + index;
  const at = new Date(Date.UTC(2027, 0, 1) + index * 1001).toISOString();
  return {
    id,
    name: `customer ${id}`,
    quantity: index % 1000,
    amount: ((index % 100_000) / 100).toFixed(2),
    paid: index % 2 === 0,
    at,
  };
}

const FORMATS = {
  CSV: {
    extension: "csv",
    header: `${Object.keys(row(0))}\n`,
    line: (index: number) => `${Object.values(row(index))}\n`,
  },
  "JSON Lines": { extension: "jsonl", header: "", line: (index: number) => `${JSON.stringify(row(index))}\n` },
};

function* content(format: (typeof FORMATS)["CSV"], rows: number): Generator<string> {
  yield format.header;
  for (let first = 0; first < rows; first += ROWS_PER_WRITE) {
    yield Array.from({ length: ROWS_PER_WRITE }, (_, offset) => format.line(first + offset)).join("");
  }
}

/** One import, in a process and a database of its own. */
async function importFile(bench: Bench, file: string, rows: number): Promise<Sample> {
  const database = await bench.createDatabase();
  await database.sql`create table imported (
    id bigint primary key, name text, quantity int, amount numeric(12, 2), paid boolean, at timestamptz)`;
  await database.sql`checkpoint`;
  const { seconds, peakMb } = await runJob<{ seconds: number; peakMb: number }>(
    database,
    { config: CONFIG },
    "import-file",
    { file },
  );
  await database.expectRows("imported", rows);
  await database.drop();
  return { seconds, "peak MB": peakMb, "rows/s": rows / seconds };
}

export default {
  description: "Time and peak memory of importing a file, and one ten times as long",
  optional: true,
  async run(bench) {
    const sizes = bench.quick ? [10_000, 100_000] : [1_000_000, 10_000_000];
    for (const [name, format] of Object.entries(FORMATS)) {
      const fileOf = (rows: number): string => join(bench.folder, `${rows}.${format.extension}`);
      for (const rows of sizes) await writeFile(fileOf(rows), content(format, rows));
      const contenders = sizes.map((rows) => [
        `${rows.toLocaleString("en-US")} rows`,
        () => importFile(bench, fileOf(rows), rows),
      ]);
      await bench.compare(`${name} file to table, chunk 1,000`, Object.fromEntries(contenders));
      for (const rows of sizes) await rm(fileOf(rows));
    }
  },
} satisfies Suite;
