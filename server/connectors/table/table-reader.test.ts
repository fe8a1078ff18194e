import { sql as drizzleSql } from "drizzle-orm";
import { describe, expect, test, vi } from "vitest";
import { readAll } from "../../../test/support/connectors.ts";
import { databaseForFile } from "../../../test/support/database.ts";
import { keyRanges, tableReader } from "../public.ts";

const database = databaseForFile();
const run = (statements) => database.sql.unsafe(statements);
const read = (table, options, how = {}) => readAll(tableReader(table, options), { sql: database.work.sql, ...how });
const ids = ({ items }) => items.map((item) => item.id);
const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);

async function numbers(name, count) {
  await run(`create table ${name} (id int primary key, note text) with (autovacuum_enabled = off);
    insert into ${name} select n, 'row ' || n from generate_series(1, ${count}) n`);
}

/** Reads one chunk at each opening, so that every position passes through a stored checkpoint. */
async function readWithRestarts(table, options, size) {
  const items = [];
  for (let checkpoint: unknown; ; ) {
    const result = await read(table, options, { size, checkpoint, chunks: 1 });
    if (result.items.length === 0) return items;
    items.push(...result.items);
    checkpoint = result.checkpoint;
  }
}

test("chunks are full across pages, and the total is exact from the start", async () => {
  await numbers("paged", 4510);
  const result = await read("paged", { key: "id" }, { size: 300 });
  expect(ids(result)).toEqual(upTo(4510));
  expect(result.sizes).toEqual([...Array(15).fill(300), 10]);
  expect(result.atOpen).toEqual({ total: 4510 });
  expect(tableReader("paged", { key: "id" }).describe(result.checkpoint)).toBe("id=4510");
});

test("a big table has an estimate at once, and is read by its index even without statistics", async () => {
  await numbers("big", 120_000);
  const { sql } = database;
  const result = await read("big", { key: "id", where: ({ sql }) => sql`note <> ''` }, { sql });
  expect(result.atOpen.estimated).toBe(true);
  expect(result.atOpen.total).toBeGreaterThan(100_000);
  expect(result.reports.at(-1)).toEqual({ total: 120_000 });
  await sql.begin(async (tx) => {
    await read("big", { key: "id", where: ({ sql }) => sql`note <> ''` }, { sql: tx, chunks: 10 });
    const [{ visited }] =
      await tx`select (seq_tup_read + idx_tup_fetch)::int as visited from pg_stat_xact_user_tables where relname = 'big'`;
    expect(visited).toBeLessThan(400_000);
  });
});

test("key-precision: keys 100 µs apart and keys above 2^53 are each read once", async () => {
  await run(`create table moments (at timestamptz primary key, big bigint not null unique, u uuid not null unique, id int);
    insert into moments select '2027-01-03'::timestamptz + n * interval '100 microseconds', 9007199254740992 + n,
      lpad(n::text, 32, '0')::uuid, n from generate_series(1, 7) n`);
  for (const key of ["at", "big", "u"]) {
    expect(await readWithRestarts("moments", { key, columns: ["id"] }, 2)).toEqual(upTo(7).map((id) => ({ id })));
  }
});

test("keyset-composite: ties across a chunk boundary lose nothing", async () => {
  await run(`create table ties (name varchar(3), id int, primary key (name, id));
    insert into ties values ('a', 1), ('a', 2), ('a', 3), ('b''', 1), ('b''', 2)`);
  const items = await readWithRestarts("ties", { key: ["name", "id"] }, 2);
  expect(items.map(({ name, id }) => name + id)).toEqual(["a1", "a2", "a3", "b'1", "b'2"]);
});

test.each([
  ["repeats", "(id int not null)", "KEY_NOT_UNIQUE"],
  ["is part of a wider key", "(id int, n int, primary key (id, n))", "KEY_NOT_UNIQUE"],
  ["is unique only in some rows", "(id int not null); create unique index on weak (id) where id > 0", "KEY_NOT_UNIQUE"],
  ["has children by inheritance", "(id int primary key); create table heir () inherits (weak)", "KEY_NOT_UNIQUE"],
  ["can be NULL", "(id int unique)", "KEY_NULLABLE"],
])("null-or-equal-key: a key that %s is refused", async (_name, definition, code) => {
  await run(`drop table if exists weak cascade; create table weak ${definition}`);
  await expect(read("weak", { key: "id" })).rejects.toMatchObject({ code });
});

test("a checkpoint of another table or key is refused", async () => {
  await numbers("first", 3);
  await numbers("second", 3);
  const { checkpoint } = await read("first", { key: "id" }, { size: 1, chunks: 1 });
  await expect(read("second", { key: "id" }, { checkpoint })).rejects.toMatchObject({ code: "INPUT_CHANGED" });
});

test.each([
  ["values", { note: "a" }, { note: "b" }],
  ["a fragment's value", ({ sql }) => sql`id < ${9}`, ({ sql }) => sql`id < ${8}`],
  ["a fragment's text", ({ sql }) => sql`id < ${9}`, ({ sql }) => sql`id > ${9}`],
  ["a bigint", ({ sql }) => sql`id < ${9n}`, ({ sql }) => sql`id < ${8n}`],
  ["a Date", ({ sql }) => sql`now() > ${new Date(1)}`, ({ sql }) => sql`now() > ${new Date(2)}`],
  ["a Drizzle condition", drizzleSql`id < ${9}`, drizzleSql`id < ${8}`],
  ["none", { note: "a" }, undefined],
])("a restart refuses another `where` once a row has been read: %s", async (_name, before, after) => {
  await run(`drop table if exists picked; create table picked (id int primary key, note text);
    insert into picked values (1, 'b'), (2, 'a'), (3, 'b'), (4, 'a')`);
  const readBy = (where, how) => read("picked", { key: "id", where }, how);
  const { checkpoint } = await readBy(before, { size: 1, chunks: 1 });
  expect(ids(await readBy(before, { checkpoint }))).toContain(4);
  await expect(readBy(after, { checkpoint })).rejects.toMatchObject({ code: "INPUT_CHANGED" });

  const untouched = await readBy(after, { chunks: 0 });
  const corrected = await readBy(before, { checkpoint: untouched.checkpoint, size: 1, chunks: 1 });
  expect(corrected.checkpoint).toEqual(checkpoint);
});

test("a `where` that is only laid out differently is the same", async () => {
  await numbers("laid_out", 2);
  const restart = async (before, after) => {
    const { checkpoint } = await read("laid_out", { key: "id", where: before }, { size: 1, chunks: 1 });
    return ids(await read("laid_out", { key: "id", where: after }, { checkpoint }));
  };
  expect(await restart({ id: 1, note: "row 1" }, { note: "row 1", id: 1 })).toEqual([]);
  expect(
    await restart(
      ({ sql }) => sql`id > 0`,
      ({ sql }) => sql`\n  id\n  > 0\n`,
    ),
  ).toEqual([2]);
});

test.each(["view", "materialized view"])("a %s is refused as what it is, with a way out", async (kind) => {
  const name = kind.replace(" ", "_");
  await run(`create ${kind} a_${name} as select 1 as id`);
  if (kind !== "view") await run(`create unique index on a_${name} (id)`);
  await expect(read(`a_${name}`, { key: "id" })).rejects.toThrow(/is a view.*`where`.*defineReader/);
});

test("a table that was empty at the first start stays so", async () => {
  await numbers("vacant", 0);
  const { checkpoint, atOpen } = await read("vacant", { key: "id" });
  await run("insert into vacant values (1)");
  expect(atOpen).toEqual({ total: 0 });
  expect(ids(await read("vacant", { key: "id" }, { checkpoint }))).toEqual([]);
});

test("a slow filter holds up neither the start nor the close", async () => {
  await numbers("slow", 3);
  const { atOpen } = await read(
    "slow",
    { key: "id", where: ({ sql }) => sql`pg_sleep(600 + id) is not null` },
    { chunks: 0 },
  );
  expect(atOpen.estimated).toBe(true);
  expect(
    await run("select from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'"),
  ).toHaveLength(0);
});

describe("writes under way", () => {
  /** Leaves an insert uncommitted until the returned function is called. */
  async function openInsert(statement) {
    const session = await database.sql.reserve();
    await session.unsafe(`begin; ${statement}`);
    return () => session`commit`.finally(() => session.release());
  }

  test.each([
    ["a table", "late", "create table late (id int primary key)", "late"],
    [
      "a partition",
      "parted",
      "create table parted (id int primary key) partition by range (id); create table part partition of parted default",
      "part",
    ],
  ])("late-low-key: a low key that commits late into %s is read", async (_name, table, create, target) => {
    await run(create);
    const commit = await openInsert(`insert into ${target} values (1)`);
    await run(`insert into ${table} values (2)`);
    const reading = read(table, { key: "id" });
    const polling = () =>
      database.sql`select from pg_stat_activity where datname = current_database() and state = 'idle' and query like '%RowExclusiveLock%' and query_start > (select max(xact_start) from pg_stat_activity where datname = current_database() and state = 'idle in transaction')`;
    await vi.waitFor(async () => expect(await polling()).not.toHaveLength(0), { timeout: 30_000 });
    await commit();
    expect(ids(await reading)).toEqual([1, 2]);
  });

  test("the wait has a limit, and names who is writing", async () => {
    await numbers("busy", 1);
    const commit = await openInsert("insert into busy values (2)");
    await expect(read("busy", { key: "id", maxWaitMs: 30 }).finally(commit)).rejects.toThrow(/written by pid \d+/);
  });
});

describe("where", () => {
  test("values stay values, and a condition cannot reach past the key's bounds", async () => {
    await numbers("notes", 5);
    const text = "'; drop table notes; --";
    await database.sql`update notes set note = case id when 2 then ${text} end where id in (2, 3)`;
    const matching = async (where) => (await readWithRestarts("notes", { key: "id", where }, 1)).map((item) => item.id);
    expect(await matching({ note: text })).toEqual([2]);
    expect(await matching({ note: null, id: 3 })).toEqual([3]);
    expect(await matching(({ sql }) => sql`note = ${text} or id = ${5} -- remark`)).toEqual([2, 5]);
  });

  test("text, undefined and a misspelt column are refused", async () => {
    await numbers("strict", 1);
    expect(() => tableReader("strict", { key: "id", where: "id = 1" })).toThrow("expected values such as");
    await expect(read("strict", { key: "id", where: () => "id = 1" })).rejects.toThrow("must return a fragment");
    await expect(read("strict", { key: "id", where: { note: undefined } })).rejects.toThrow("undefined");
    await expect(read("strict", { key: "id", where: { nte: 1 } })).rejects.toThrow('Did you mean "note"');
  });
});

describe("keyRanges", () => {
  const readRanges = (table, ranges, key = "id") =>
    Promise.all(ranges.map(async (range) => ids(await read(table, { key, range }))));

  test("shares skewed keys out evenly, and covers rows that came later at either end", async () => {
    await run(
      "create table skewed (id bigint primary key); insert into skewed select n * n * n from generate_series(1, 100) n",
    );
    const ranges = JSON.parse(JSON.stringify(await keyRanges("skewed", { key: "id", count: 4 })(database)));
    await run("insert into skewed values (-1), (2000000)");
    const parts = await readRanges("skewed", ranges);
    expect(parts.map((part) => part.length)).toEqual([26, 25, 25, 26]);
    expect(parts.flat()).toEqual((await run("select id from skewed order by id")).map((row) => row.id));
  });

  test.each([
    [0, 1],
    [3, 3],
  ])("%i rows give %i ranges", async (rows, expected) => {
    await numbers(`few${rows}`, rows);
    const ranges = await keyRanges(`few${rows}`, { key: "id", count: 8 })(database);
    expect(ranges).toHaveLength(expected);
    expect((await readRanges(`few${rows}`, ranges)).flat()).toEqual(upTo(rows));
  });

  test("samples a large table", async () => {
    await run(`create table wide (id int primary key, pad text) with (fillfactor = 10);
      insert into wide select n, repeat('x', 700) from generate_series(1, 3000) n`);
    const parts = await readRanges("wide", await keyRanges("wide", { key: "id", count: 2 })(database));
    expect(parts.flat()).toEqual(upTo(3000));
    expect(Math.abs(parts[0].length - 1500)).toBeLessThan(400);
  });

  test("a range of another key is refused", async () => {
    await run("create table two (id int primary key, other int not null unique)");
    const [range] = await keyRanges("two", { key: "other", count: 2 })(database);
    await expect(read("two", { key: "id", range })).rejects.toThrow("was made for the key (other)");
  });
});
