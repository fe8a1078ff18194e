import { eq } from "drizzle-orm";
import { bigint, pgTable, text, timestamp } from "drizzle-orm/pg-core";
import {
  arrayReader,
  BadRecordError,
  csvReader,
  csvWriter,
  definePartitioned,
  defineReader,
  type JobContext,
  jsonLinesReader,
  jsonLinesWriter,
  type KeyRange,
  keyRanges,
  type Reader,
  tableReader,
  tableWriter,
} from "tidemark";
import { expectTypeOf } from "vitest";

declare const step: JobContext<unknown>["step"];
declare function itemOf<Item>(reader: Reader<Item>): Item;

const orders = pgTable("orders", {
  id: bigint({ mode: "number" }).primaryKey(),
  name: text().notNull(),
  placedAt: timestamp("placed_at"),
});

// CSV rows follow their columns.
expectTypeOf(itemOf(csvReader("in.csv", { delimiter: ";" }))).toEqualTypeOf<Record<string, string>>();
const typed = csvReader("in.csv", {
  columns: {
    id: { type: "integer", required: true },
    name: { type: "text", header: "Name" },
    price: "decimal",
    paid: "boolean",
    day: "date",
    at: "timestamp",
  },
});
expectTypeOf(itemOf(typed)).toEqualTypeOf<{
  id: number;
  name: string | null;
  price: string | null;
  paid: boolean | null;
  day: string | null;
  at: Date | null;
}>();
// @ts-expect-error There is no such type.
csvReader("in.csv", { columns: { id: "int" } });
// @ts-expect-error A format needs columns.
csvReader("in.csv", { decimal: "," });

// Drizzle tables type their items, keys and conditions.
expectTypeOf(itemOf(tableReader(orders, { key: "id", where: eq(orders.name, "a") }))).toEqualTypeOf<{
  id: number;
  name: string;
  placedAt: Date | null;
}>();
expectTypeOf(itemOf(tableReader(orders, { key: "id", columns: ["name"] }))).toEqualTypeOf<{ name: string }>();
// @ts-expect-error Keys are property names.
tableReader(orders, { key: "placed_at" });
// @ts-expect-error A name is text.
tableReader(orders, { key: "id", where: { name: 1 } });
// @ts-expect-error There is no such column.
tableWriter(orders, { upsert: "nope" });

// A table by name takes a stated row type, and any of the three kinds of condition but text.
expectTypeOf(itemOf(tableReader<{ id: string }>("orders", { key: "id" }))).toEqualTypeOf<{ id: string }>();
tableReader("orders", { key: ["day", "id"], where: ({ sql }) => sql`day = ${"2027-01-03"}` });
// @ts-expect-error Text cannot keep values apart from SQL.
tableReader("orders", { key: "id", where: "day = 1" });

// A generator's items and checkpoints are inferred.
const pages = defineReader({
  start: { page: 0 },
  async *read({ checkpoint }) {
    expectTypeOf(checkpoint).toEqualTypeOf<{ page: number }>();
    yield { items: [{ sku: "a" }], checkpoint: { page: checkpoint.page + 1 } };
  },
});
expectTypeOf(itemOf(pages)).toEqualTypeOf<{ sku: string }>();
const bare = defineReader(async function* ({ checkpoint = 0 }: { checkpoint?: number }) {
  yield { items: ["a"], checkpoint: checkpoint + 1 };
});
expectTypeOf(itemOf(bare)).toEqualTypeOf<string>();
// @ts-expect-error A checkpoint must be like `start`.
defineReader({ start: 0, read: () => [{ items: [1], checkpoint: "next" }] });

// Readers and writers fit together in a step.
await step.chunk("a", { size: 1, reader: tableReader(orders, { key: "id" }), writer: tableWriter(orders) });
await step.chunk("b", { size: 1, reader: tableReader("orders", { key: "id" }), writer: csvWriter("out.csv") });
await step.chunk("c", { size: 1, reader: jsonLinesReader("in.jsonl"), writer: tableWriter("orders") });
await step.chunk("d", { size: 1, reader: arrayReader([1]), writer: jsonLinesWriter("out.jsonl") });
await step.chunk("e", {
  size: 1,
  reader: typed,
  process: ({ id, name, at }) => ({ id, name: name ?? "", placedAt: at }),
  writer: tableWriter(orders, { upsert: "id" }),
  skip: { when: [BadRecordError] },
});
await step.chunk("f", {
  size: 1,
  reader: csvReader("in.csv", { columns: { id: "integer" } }),
  writer: async (items) => expectTypeOf(items).toEqualTypeOf<{ id: number | null }[]>(),
});
// @ts-expect-error The name may be null, and the table's may not.
await step.chunk("g", { size: 1, reader: typed, writer: tableWriter(orders) });
// @ts-expect-error A row is an object.
await step.chunk("h", { size: 1, reader: arrayReader([1]), writer: tableWriter("orders") });

const copy = definePartitioned("copy", {
  size: 1,
  reader: (range: KeyRange) => tableReader(orders, { key: "id", range }),
  writer: tableWriter(orders),
});
await step.partition(copy, () => keyRanges(orders, { key: "id", count: 8 }));
