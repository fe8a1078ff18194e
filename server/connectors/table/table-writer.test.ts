import { and, eq, gt } from "drizzle-orm";
import {
  bigint,
  customType,
  date,
  integer,
  jsonb,
  pgSchema,
  pgTable,
  point,
  text,
  timestamp,
} from "drizzle-orm/pg-core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readAll, writeRows } from "../../../test/support/connectors.ts";
import { databaseForFile } from "../../../test/support/database.ts";
import { BadRecordError, JSON_NULL, tableReader, tableWriter } from "../public.ts";

const database = databaseForFile();
let tables = 0;

async function table(columns) {
  const name = `t${++tables}`;
  await database.sql.unsafe(`create table ${name} (${columns})`);
  return {
    name,
    write: (items, options?) => writeRows(database.sql, tableWriter(name, options), items),
    rows: async (list = "*") => [...(await database.sql.unsafe(`select ${list} from ${name} order by 1`).values())],
  };
}

test("a missing or undefined key gets the default, null stays NULL, and ids follow the items' order", async () => {
  await database.sql`create domain grade as text default 'C'`;
  const { write, rows } = await table("id int generated always as identity, n int default 7, g grade, note text");
  await write([{ n: 1 }, {}, { n: undefined, note: "x" }, { n: null, g: "A" }, { n: 2 }]);
  expect(await rows()).toEqual([
    [1, 1, "C", null],
    [2, 7, "C", null],
    [3, 7, "C", "x"],
    [4, null, "A", null],
    [5, 2, "C", null],
  ]);
});

test("items that differ only in columns without a default share one statement", async () => {
  const { write, rows } = await table("a int, b int");
  expect(await write([{ a: 1 }, { b: 2, a: 2 }, { b: 3 }])).toBe(1);
  expect(await rows()).toEqual([
    [1, null],
    [2, 2],
    [null, 3],
  ]);
});

test("an identity column keeps a given value, and a generated one is computed", async () => {
  const { write, rows } = await table(
    "id int generated always as identity primary key, n int, twice int generated always as (n * 2) stored",
  );
  await write(
    [
      { id: 9, n: 1, twice: 0 },
      { id: 9, n: 2 },
    ],
    { upsert: true },
  );
  expect(await rows()).toEqual([[9, 2, 4]]);
});

test("JavaScript values go into their columns", async () => {
  const { write, rows } = await table(
    "big bigint, day date, at timestamp, doc jsonb, list jsonb, none jsonb, grid int[], bytes bytea, url text, blank int",
  );
  const at = new Date("2027-01-03T23:30:00Z");
  await write([
    {
      big: 2n ** 62n,
      day: at,
      at,
      doc: { n: 2n ** 64n },
      list: [1, "a"],
      none: JSON_NULL,
      grid: [[1], [null]],
      bytes: new Uint8Array([0, 1, 2]).subarray(1),
      url: new URL("https://example.com"),
      blank: "",
    },
  ]);
  expect(
    await rows("big, day::text, at::text, doc::text, list, none::text, grid::text, bytes::text, url, blank"),
  ).toEqual([
    [
      "4611686018427387904",
      "2027-01-03",
      "2027-01-03 23:30:00",
      '{"n": 18446744073709551616}',
      [1, "a"],
      "null",
      "{{1},{NULL}}",
      "\\x0102",
      "https://example.com/",
      null,
    ],
  ]);
});

test.each([
  ["varchar(3)", "abcd"],
  ["char(3)", "abcd"],
  ["varchar(3)[]", ["abcd"]],
  ["short", "abcd"],
  ["short[]", ["abcd"]],
  ["varbit(3)", "1010"],
])("text too long for %s is PostgreSQL's 22001", async (type, v) => {
  await database.sql`create domain short as varchar(3)`.catch(() => {});
  await expect((await table(`v ${type}`)).write([{ v }])).rejects.toMatchObject({ code: "22001" });
});

test.each([
  [{ v: { a: 1 } }],
  [{ v: ["a"] }],
  [{ v: "\ud83d" }],
  [{ v: new Date(Number.NaN) }],
  ["text"],
  [new Map([["v", 1]])],
])("an item that would be garbled is a bad record: %j", async (item) => {
  await expect((await table("v text")).write([item])).rejects.toBeInstanceOf(BadRecordError);
});

test.each([
  ["date", "03.01.2027"],
  ["date", "1/3/2027"],
  ["date", "03-Jan-27"],
  ["date", "030127"],
  ["timestamptz", "10:00 1/3/2027"],
  ["date[]", ["1/3/2027"]],
  ["date[]", "{2027-01-03,1/3/2027}"],
  ["daterange", "[2027-01-01,1/3/2027)"],
])("an ambiguous date never reaches a %s column: %j", async (type, v) => {
  await expect((await table(`v ${type}`)).write([{ v }])).rejects.toMatchObject({
    code: "AMBIGUOUS_FORMAT",
    message: expect.stringContaining("`dateFormat`"),
  });
});

test("a date that can be read in only one way is written", async () => {
  const { write, rows } = await table("v date");
  await write(["2027-01-03", "2027/1/3", "20270103", "3 Jan 2027"].map((v) => ({ v })));
  expect(await rows("distinct v::text")).toEqual([["2027-01-03"]]);
});

test("an unknown key or table is named with its nearest match", async () => {
  await database.sql.unsafe(
    'create schema "Sales"; create table "Sales"."Order ""Lines""" ("Unit $1" int); create table "Orders" (unit_price int)',
  );
  const write = (name, item) => writeRows(database.sql, tableWriter(name), [item]);
  await write('"Sales"."Order ""Lines"""', { "Unit $1": 1 });
  await expect(write('"Orders"', { unitPrice: 1 })).rejects.toThrow(
    'has no column "unitPrice". Did you mean "unit_price"?',
  );
  await expect(write("Orders", {})).rejects.toThrow(`double quotes, as in SQL: '"Orders"'`);
  await expect(write("x; drop table y", {})).rejects.toMatchObject({ code: "TABLE_NOT_FOUND" });
});

describe("upsert", () => {
  test("a chunk has the effect of its items one by one, whatever keys repeat or are missing", async () => {
    const { name, write, rows } = await table("id int primary key, a int default -1, b int");
    const value = fc.option(fc.nat(9));
    const item = fc.record({ id: fc.nat(3), a: value, b: value }, { requiredKeys: ["id"] });
    await fc.assert(
      fc.asyncProperty(fc.array(item, { minLength: 1 }), async (items) => {
        await database.sql.unsafe(`delete from ${name}`);
        await write(items, { upsert: true });
        const expected = [];
        for (const next of items) expected[next.id] = { id: 0, a: -1, b: null, ...expected[next.id], ...next };
        expect(await rows()).toEqual(expected.filter(Boolean).map(Object.values));
      }),
      { numRuns: 40 },
    );
  });

  test.each([
    ["int", 1, "01"],
    ["numeric", "1.50", 1.5],
    ["uuid", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "A0EEBC999C0B4EF8BB6D6BB9BD380A11"],
    ["date", "2027-1-3", new Date("2027-01-03")],
    ["timestamptz", "2027-01-03 01:00:00+01", new Date("2027-01-03")],
    ["char(3)", "a", "a "],
  ])("two spellings of one %s key are one row", async (type, first, second) => {
    const { write, rows } = await table(`k ${type} unique, n int`);
    await write(
      [
        { k: first, n: 1 },
        { k: second, n: 2 },
      ],
      { upsert: "k" },
    );
    expect(await rows("n")).toEqual([[2]]);
  });

  test("`update` limits what is overwritten, and NULL keys never meet", async () => {
    const { write, rows } = await table("a int, b int, kept int, n int, unique (a, b)");
    await write(
      [
        { a: 1, b: 1, kept: 1, n: 1 },
        { a: 1, b: 1, kept: 2, n: 2 },
      ],
      { upsert: { key: ["b", "a"], update: ["n"] } },
    );
    await write(
      [
        { a: 1, b: 1, n: 3 },
        { a: 2, b: null },
        { a: 2, b: null },
      ],
      { upsert: { key: ["a", "b"], update: [] } },
    );
    expect(await rows()).toEqual([
      [1, 1, 1, 2],
      [2, null, null, null],
      [2, null, null, null],
    ]);
  });

  test("needs a unique index", async () => {
    const { write } = await table("a int");
    await expect(write([{ a: 1 }], { upsert: true })).rejects.toThrow("has no primary key");
    await expect(write([{ a: 1 }], { upsert: "a" })).rejects.toThrow("no unique index on exactly (a)");
  });
});

describe("Drizzle tables", () => {
  test("work by property names, with Drizzle's types and client defaults", async () => {
    const { sql } = database;
    await sql.unsafe(`create schema shop; create table shop.orders (order_id bigint primary key, placed_at timestamptz, due date,
      doc jsonb, ids bigint[], place point, words text, token text, unmapped int)`);
    const words = customType({
      dataType: () => "text",
      toDriver: (list) => list.join(" "),
      fromDriver: (value) => value.split(" "),
    });
    const orders = pgSchema("shop").table("orders", {
      id: bigint("order_id", { mode: "bigint" }).primaryKey(),
      placedAt: timestamp({ withTimezone: true }),
      due: date({ mode: "date" }),
      doc: jsonb(),
      ids: bigint({ mode: "number" }).array(),
      place: point({ mode: "xy" }),
      words: words(),
      token: text().$defaultFn(() => "made"),
    });
    const item = {
      id: 2n ** 60n,
      placedAt: new Date(1),
      due: new Date(0),
      doc: "123",
      ids: [1, 2],
      place: { x: 1, y: 2 },
      words: ["a", "b"],
    };
    await writeRows(sql, tableWriter(orders, { upsert: "id" }), [item, { id: 1n }]);
    const where = and(gt(orders.id, 1n), eq(orders.placedAt, new Date(1)));
    expect((await readAll(tableReader(orders, { key: "id", where }), { sql })).items).toEqual([
      { ...item, token: "made" },
    ]);
  });

  test("a client default does not overwrite an existing row, and $onUpdate does", async () => {
    const { name, rows } = await table("sku text primary key, token int, touched int");
    let calls = 0;
    const declared = pgTable(name, {
      sku: text(),
      token: integer().$defaultFn(() => ++calls),
      touched: integer().$onUpdate(() => ++calls),
    });
    await writeRows(database.sql, tableWriter(declared, { upsert: true }), [{ sku: "a" }, { sku: "a" }]);
    expect(await rows()).toEqual([["a", 1, 4]]);
  });

  test("refuse to round a bigint that is declared as a number", async () => {
    const { name, write } = await table("id int primary key, n bigint");
    await write([{ id: 1, n: "9007199254740993" }]);
    const declared = pgTable(name, { id: integer(), n: bigint({ mode: "number" }) });
    await expect(readAll(tableReader(declared, { key: "id" }), database)).rejects.toMatchObject({
      code: "INEXACT_NUMBER",
    });
  });
});
