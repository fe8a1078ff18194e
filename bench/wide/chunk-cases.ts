import { join } from "node:path";
import {
  arrayReader,
  csvReader,
  csvWriter,
  defineReader,
  jsonLinesReader,
  jsonLinesWriter,
  type Reader,
  type Steps,
  type Transaction,
  tableReader,
  tableWriter,
  type Writer,
} from "tidemark";
import { csvColumns, drizzleTable, type Shape } from "./shapes.ts";

export type Row = Record<string, unknown>;

export interface Input {
  step: Steps;
  shape: Shape;
  folder: string;
  /** The rows of `source`, already in memory. */
  items: Row[];
}

interface ChunkCase {
  /** A slow path gets this part of the rows. */
  share?: number;
  /** Whether it fills `target`. */
  inserts?: boolean;
  run(input: Input): Promise<{ read: number }>;
}

/** Sixty columns of this many rows stay under PostgreSQL's 65,535 parameters. */
const size = 1000;

async function discard(): Promise<void> {}

function reading(reader: (input: Input) => Reader<unknown>): ChunkCase {
  return { run: (input) => input.step.chunk("case", { size, reader: reader(input), writer: discard }) };
}

function writing(
  writer: (input: Input) => Writer<Row> | ((items: Row[], tx: Transaction) => PromiseLike<unknown>),
): ChunkCase {
  return {
    run: (input) => input.step.chunk<Row>("case", { size, reader: arrayReader(input.items), writer: writer(input) }),
  };
}

function inserting(writer: Parameters<typeof writing>[0], share?: number): ChunkCase {
  return { ...writing(writer), inserts: true, share };
}

function processing(process: (row: Row) => Row | Promise<Row>, concurrency?: number): ChunkCase {
  return {
    run: ({ step, items }) =>
      step.chunk("case", { size, reader: arrayReader(items), process, concurrency, writer: discard }),
  };
}

function sending(concurrency: number): ChunkCase {
  const send = { key: (row: Row) => String(row.id), run: async (row: Row) => String(row.id), concurrency };
  return {
    share: 0.02,
    run: ({ step, items }) => step.chunk("case", { size, reader: arrayReader(items), send, writer: discard }),
  };
}

function generated({ items }: Input): Reader<Row> {
  return defineReader({
    name: "slices",
    start: 0,
    async *read({ checkpoint }) {
      for (let at = checkpoint; at < items.length; at += size)
        yield { items: items.slice(at, at + size), checkpoint: at + size };
    },
  });
}

/** Each has one stage at work: the others read from memory and write nothing. File readers read the writers' files. */
export const CHUNK_CASES: Record<string, ChunkCase> = {
  tableWriter: inserting(() => tableWriter("target")),
  "tableWriter, Drizzle table": inserting(({ shape }) => tableWriter(drizzleTable("target", shape))),
  "tableWriter, upsert": inserting(() => tableWriter("target", { upsert: true })),
  "function writer, sql": inserting(
    () =>
      (items, { sql }) =>
        sql`insert into target ${sql(items)}`,
    0.2,
  ),
  "function writer, db": inserting(({ shape }) => {
    const table = drizzleTable("target", shape);
    return (items, { db }) => db.insert(table).values(items);
  }, 0.2),
  csvWriter: writing(({ folder }) => csvWriter(join(folder, "rows.csv"))),
  "csvWriter, gzip": writing(({ folder }) => csvWriter(join(folder, "rows.csv.gz"))),
  jsonLinesWriter: writing(({ folder }) => jsonLinesWriter(join(folder, "rows.jsonl"))),
  tableReader: reading(() => tableReader("source", { key: "id" })),
  "tableReader, Drizzle table": reading(({ shape }) => tableReader(drizzleTable("source", shape), { key: "id" })),
  csvReader: reading(({ folder }) => csvReader(join(folder, "rows.csv"))),
  "csvReader, typed": reading(({ folder, shape }) =>
    csvReader(join(folder, "rows.csv"), { columns: csvColumns(shape) }),
  ),
  "csvReader, gzip": reading(({ folder }) => csvReader(join(folder, "rows.csv.gz"))),
  jsonLinesReader: reading(({ folder }) => jsonLinesReader(join(folder, "rows.jsonl"))),
  arrayReader: reading(({ items }) => arrayReader(items)),
  defineReader: reading(generated),
  "process, sync": processing((row) => row),
  "process, async": processing(async (row) => row),
  "process, async, 16 at once": processing(async (row) => row, 16),
  send: sending(1),
  "send, 16 at once": sending(16),
};
