import { integer, jsonb, numeric, pgTable, text, timestamp } from "drizzle-orm/pg-core";
import { expect, test } from "vitest";
import { databaseForFile } from "../test/support/database.ts";
import { migration } from "./schema/migration.ts";

const database = databaseForFile({ schema: "elsewhere" });
const things = pgTable("things", {
  id: integer(),
  at: timestamp({ withTimezone: true }),
  doc: jsonb(),
  tags: text().array(),
  prices: numeric().array(),
});

test("Drizzle and postgres.js share a transaction, each with its own types", async () => {
  await database.sql`create table things (id int, at timestamptz, doc jsonb, tags text[], prices numeric[])`;
  const row = { id: 1, at: new Date(1e12), doc: { a: [1] }, tags: ['a"b', "c"], prices: ["1.50"] };
  await database.transaction(async ({ sql, db }) => {
    await db.insert(things).values(row);
    await sql`insert into things ${sql(row)}`;
    await expect(db.transaction((inner) => inner.delete(things).then(() => inner.rollback()))).rejects.toThrow();
    expect(await db.select().from(things)).toEqual([row, row]);
    expect([...(await sql`select * from things`)]).toEqual([row, row]);
  });
});

test("Tidemark's tables resolve to the configured schema", async () => {
  expect(await database.db.select({ version: migration.version }).from(migration)).toEqual([{ version: 1 }]);
});
