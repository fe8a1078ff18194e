import postgres from "postgres";
import { describe, expect, onTestFinished, test } from "vitest";
import { databaseForFile } from "../test/support/database.ts";
import { createEmptyDatabase } from "../test/support/server.ts";
import batchLayout from "../test/vectors/batch/tables.json";
import quartzLayout from "../test/vectors/quartz/tables.json";
import { databaseOptions, openDatabase } from "./database.ts";

const open = (url, options = {}) => openDatabase({ ...databaseOptions.parse(options), url });

async function emptyDatabase() {
  const { url, drop } = await createEmptyDatabase();
  const sql = postgres(url, { onnotice: () => {} });
  onTestFinished(() => sql.end().then(drop));
  return { url, sql };
}

describe("the official tables", () => {
  const database = databaseForFile();
  const tablesLike = async (pattern) =>
    (await database.sql`select tablename from pg_tables where tablename like ${pattern}`.values()).flat().sort();
  const columnsOf = (table) => database.sql`
    select attname as name, format_type(atttypid, atttypmod) as type, not attnotnull as nullable, atthasdef
    from pg_attribute where attrelid = ${table}::text::regclass and attnum > 0 order by attnum`;
  const keysOf = async (table) =>
    Object.fromEntries(
      await database.sql`
        select conname, pg_get_constraintdef(oid) from pg_constraint
        where conrelid = ${table}::text::regclass and contype <> 'n'`.values(),
    );
  const expectColumns = async (table, columns) =>
    expect([...(await columnsOf(table))]).toEqual(
      columns.map(({ name, type, nullable }) => ({ name, type, nullable, atthasdef: false })),
    );

  test("batch-schema: Spring Batch 6's 6 tables and 3 sequences, column for column", async () => {
    const { tables, sequences } = batchLayout.v6;
    expect(await tablesLike("batch\\_%")).toEqual(Object.keys(tables).sort());
    for (const [table, { columns, constraints }] of Object.entries(tables)) {
      await expectColumns(table, columns);
      expect(await keysOf(table)).toEqual(Object.fromEntries(constraints.map((key) => [key.name, key.definition])));
    }
    const found = await database.sql`
      select sequencename as name, data_type::text as type, start_value as start, min_value as min, max_value as max,
        increment_by::int as increment, cycle, cache_size::int as cache
      from pg_sequences where sequencename like 'batch%' order by 1`;
    expect([...found]).toEqual(sequences);
  });

  test("scheduler-schema: Quartz's 11 tables, column for column", async () => {
    expect(await tablesLike("qrtz\\_%")).toEqual(Object.keys(quartzLayout.tables).sort());
    for (const [table, { columns, primaryKey, foreignKeys }] of Object.entries(quartzLayout.tables)) {
      await expectColumns(table, columns);
      const keys = { [primaryKey.name]: `PRIMARY KEY (${primaryKey.columns.join(", ")})` };
      for (const key of foreignKeys) {
        keys[key.name] =
          `FOREIGN KEY (${key.columns.join(", ")}) REFERENCES ${key.references}(${key.referencedColumns.join(", ")})`;
      }
      expect(await keysOf(table)).toEqual(keys);
    }
  });

  test("everything else is named tidemark_*", async () => {
    const others = await database.sql`
      select tablename from pg_tables where schemaname = 'public' and tablename !~ '^(batch|qrtz|tidemark)_'`;
    expect([...others]).toEqual([]);
  });
});

test("schema-migration: nodes that start together migrate once", async () => {
  const { url, sql } = await emptyDatabase();
  const opened = await Promise.all(Array.from({ length: 6 }, () => open(url)));
  await Promise.all(opened.map((database) => database.close()));
  expect((await sql`select version from tidemark_migration`.values()).flat()).toEqual([1]);
});

test("refuses a schema that a newer release migrated", async () => {
  const { url, sql } = await emptyDatabase();
  await (await open(url)).close();
  await sql`insert into tidemark_migration (version, name) values (99, 'later')`;
  await expect(open(url)).rejects.toMatchObject({ code: "SCHEMA_TOO_NEW", message: expect.stringContaining("99") });
});

test("leaves a Java system's tables alone, and runs beside them in another schema", async () => {
  const { url, sql } = await emptyDatabase();
  await sql`create table qrtz_locks (sched_name text)`;
  await expect(open(url)).rejects.toThrow(/qrtz_locks.*tidemark attach.*schema/);
  await (await open(url, { schema: 'Odd "name"' })).close();
  expect((await sql`select tablename from pg_tables where schemaname = 'public'`.values()).flat()).toEqual([
    "qrtz_locks",
  ]);
});

test("an unreachable database is named without its password", async () => {
  const { url } = await emptyDatabase();
  const missing = new URL(url);
  missing.pathname = "/no_such_database";
  const error = await open(`${missing.href}${missing.search ? "&" : "?"}password=hunter2`).catch((caught) => caught);
  expect(error.code).toBe("DATABASE_UNREACHABLE");
  expect(error.message).not.toContain("hunter2");
});
