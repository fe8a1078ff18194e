import postgres from "postgres";
import { expect, inject, onTestFinished, test } from "vitest";
import { z } from "zod";
import { upTo } from "../../test/support/engine.ts";
import { arrayReader, defineJob, definePartitioned, defineTask, tableWriter } from "../index.ts";
import { createTestDatabase, runJob, runTask } from "./index.ts";

async function database() {
  const db = await createTestDatabase({ serverUrl: inject("serverUrl") });
  onTestFinished(() => db.close());
  await db.sql`create table items (n int)`;
  const items = async () => (await db.sql`select n from items order by n`.values()).flat();
  const attempts = async () =>
    await db.sql`
      select started_by = 'takeover', s.status, write_count::int
      from tidemark.batch_step_execution s join tidemark.tidemark_execution using (job_execution_id)
      order by step_execution_id`.values();
  return { db, items, attempts };
}

const rows = (count, from = 0) => arrayReader(upTo(count).map((n) => ({ n: from + n })));
const load = (options = {}, job = {}) =>
  defineJob({
    name: "load",
    run: ({ step }) => step.chunk("load", { size: 10, reader: rows(50), writer: tableWriter("items"), ...options }),
    ...job,
  });

test.each([
  ["a pipelined writer", 2, {}],
  [
    "a function writer",
    3,
    { writer: (items, { sql }) => sql`insert into items select unnest(${items.map(({ n }) => n)}::int[])` },
  ],
])("a crash with %s lands after exactly chunk %i, and a takeover resumes it", async (_, afterChunk, options) => {
  const { db, items, attempts } = await database();
  const outcome = await runJob(db, load(options), {}, { crash: { afterChunk } });
  expect(outcome).toMatchObject({ status: "COMPLETED", result: { written: 50 } });
  expect(await items()).toEqual(upTo(50));
  expect([...(await attempts())]).toEqual([
    [false, "FAILED", afterChunk * 10],
    [true, "COMPLETED", 50 - afterChunk * 10],
  ]);
});

test("a crash shows up a writer that goes around the chunk's transaction", async () => {
  const { db, items } = await database();
  const writer = (chunk) => db.sql`insert into items select unnest(${chunk.map(({ n }) => n)}::int[])`;
  await runJob(db, load({ writer }), {}, { crash: { afterChunk: 1 } });
  expect(await items()).toHaveLength(60);
});

test("a crash in a named, partitioned step is resumed", async () => {
  const { db, items } = await database();
  const part = definePartitioned("part", { size: 5, reader: (from) => rows(20, from), writer: tableWriter("items") });
  const job = defineJob({
    name: "parts",
    partitioned: [part],
    async run({ step }) {
      await step.chunk("first", { size: 1, reader: rows(10), writer: tableWriter("items") });
      await step.partition(part, () => [10, 30]);
    },
  });
  expect((await runJob(db, job, {}, { crash: { step: "part", afterChunk: 2 } })).status).toBe("COMPLETED");
  expect(await items()).toEqual(upTo(50));
  expect(await db.sql`select from tidemark.batch_step_execution where step_name = 'first'`).toHaveLength(1);
});

test("a job with manual recovery is recovered, and a second run restarts it", async () => {
  const { db, items } = await database();
  const job = load({}, { recovery: "manual" });
  expect((await runJob(db, job, {}, { crash: { afterChunk: 1 } })).status).toBe("FAILED");
  expect((await runJob(db, job)).status).toBe("COMPLETED");
  expect(await items()).toEqual(upTo(50));
  await expect(runJob(db, job)).rejects.toMatchObject({ code: "INSTANCE_COMPLETE" });
});

test("a crash that never happens is an error", async () => {
  const { db } = await database();
  await expect(runJob(db, load(), {}, { crash: { afterChunk: 9 } })).rejects.toMatchObject({
    code: "CRASH_NOT_REACHED",
  });
});

test("runTask reports the last attempt, and only a successful one's writes stay", async () => {
  const { db, items } = await database();
  const task = defineTask({
    name: "add",
    data: z.object({ passesAt: z.int() }),
    retry: { limit: 1, backoffMs: 1 },
    async transaction({ sql, data, attempt }) {
      await sql`insert into items values (${attempt})`;
      if (attempt < data.passesAt) throw new Error("Not yet");
    },
  });
  expect(await runTask(db, task, { passesAt: 2 })).toEqual({ outcome: "succeeded", attempts: 2, error: undefined });
  expect(await runTask(db, task, { passesAt: 9 })).toMatchObject({ outcome: "failed", error: { message: "Not yet" } });
  expect(await items()).toEqual([2]);
});

test("close drops the database", async () => {
  const { db } = await database();
  await db.close();
  const sql = postgres(db.url);
  await expect(sql`select 1`.finally(() => sql.end())).rejects.toMatchObject({ code: "3D000" });
  await expect(runJob(db, load())).rejects.toThrow(/open database/);
});
