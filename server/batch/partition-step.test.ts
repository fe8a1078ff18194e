import { arrayReader, csvWriter, defineJob, definePartitioned, keyRanges, tableReader, tableWriter } from "tidemark";
import { expect, test } from "vitest";
import { engineForFile, gate, upTo } from "../../test/support/engine.ts";
import { emptyFolder } from "../../test/support/folder.ts";
import { stopExecution } from "../operations/executions.ts";

const engine = engineForFile({ worker: { partitionSlots: 2 } });
const statuses = async (outcome) => (await engine.steps(outcome)).map(({ name, status }) => `${name} ${status}`);
const jobOf = (name, partitioned, plan) =>
  defineJob({ name, partitioned: [partitioned], run: ({ step }) => step.partition(partitioned, plan) });

test("local-partitions: a restart keeps the values, reruns only what is unfinished, and counts each item once", async () => {
  await engine.sql`
    create table source (id int primary key); insert into source select generate_series(1, 300);
    create table target (id int primary key)`.simple();
  let failAt = 163;
  let plans = 0;
  const copy = definePartitioned("copy", {
    size: 20,
    reader: (range) => tableReader("source", { key: "id", range }),
    process(row) {
      if (row.id === failAt) throw new Error("bad row");
      return row;
    },
    writer: tableWriter("target"),
  });
  const job = jobOf("ranges", copy, () => ++plans && keyRanges("source", { key: "id", count: 3 }));
  const first = await engine.run(job);
  expect(first.message).toMatch(
    /1 of 3 partitions failed, the first in step "copy:partition1", processing record 6\d.*bad row/,
  );
  expect(await statuses(first)).toEqual([
    "copy FAILED",
    "copy:partition0 COMPLETED",
    "copy:partition1 FAILED",
    "copy:partition2 COMPLETED",
  ]);
  failAt = 0;
  const second = await engine.run(job);
  expect([second.result, plans]).toEqual([{ read: 300, written: 300, filtered: 0, skipped: 0 }, 1]);
  expect(await statuses(second)).toEqual(["copy COMPLETED", "copy:partition1 COMPLETED"]);
  expect((await engine.sql`select id from target order by id`.values()).flat()).toEqual(upTo(300));
});

test("a stop ends running partitions after their chunk, and waiting ones at once", async () => {
  const held = [gate(), gate()];
  const slow = definePartitioned("slow", {
    size: 1,
    reader: (index) => arrayReader([index, index]),
    process: async (index) => (await held[index]?.pass()) ?? index,
  });
  const job = jobOf("stopped", slow, () => [0, 1, 2]);
  const launched = await engine.launch(job);
  await Promise.all(held.map(({ reached }) => reached));
  await stopExecution(engine.context, { id: launched.executionId });
  for (const { open } of held) open();
  expect((await engine.finished(launched)).status).toBe("STOPPED");
  expect((await engine.steps(launched)).slice(0, 3).map(({ status, counters }) => `${status} ${counters}`)).toEqual([
    "STOPPED 0/0/0/0",
    "STOPPED 1/1/1/0",
    "STOPPED 1/1/1/0",
  ]);
  expect((await engine.run(job)).result.written).toBe(6);
});

test("a timeout ends the partitions with their step", async () => {
  const stuck = definePartitioned("stuck", {
    size: 1,
    timeoutMs: 500,
    reader: () => arrayReader([1]),
    writer: () => new Promise(() => {}),
  });
  const outcome = await engine.run(jobOf("timed", stuck, () => [0, 1, 2]));
  expect([outcome.error.code, (await engine.steps(outcome)).map(({ status }) => status)]).toEqual([
    "TIMEOUT",
    Array(4).fill("FAILED"),
  ]);
});

test("with `rerun`, a restart plans again and runs every partition", async () => {
  let plans = 0;
  const again = definePartitioned("again", { size: 5, rerun: true, reader: (count) => arrayReader(upTo(count)) });
  const job = defineJob({
    name: "rerun",
    partitioned: [again],
    async run({ step }) {
      const { read } = await step.partition(again, () => (++plans === 1 ? [1, 1, 1] : [2, 3]));
      if (plans === 1) throw new Error("once");
      return read;
    },
  });
  await engine.run(job);
  expect((await engine.run(job)).result).toBe(5);
});

test("no values complete at once, and mistakes are named", async () => {
  const empty = definePartitioned("empty", { size: 1, reader: () => arrayReader([]) });
  expect((await engine.run(jobOf("none", empty, () => []))).result.read).toBe(0);
  expect((await engine.run(jobOf("many", empty, () => upTo(10_001)))).message).toMatch(/at most 10,000 values/);
  const unlisted = defineJob({ name: "unlisted", run: ({ step }) => step.partition(empty, () => [1]) });
  expect((await engine.run(unlisted)).message).toMatch(/not listed under `partitioned`/);
  const shared = definePartitioned("shared", {
    size: 1,
    reader: () => arrayReader([{}]),
    writer: csvWriter(`${emptyFolder()}/out.csv`),
  });
  expect((await engine.run(jobOf("file", shared, () => [1, 2]))).message).toMatch(/cannot share a file/);
});

test("a send keeps its key when a redo puts its item in another partition", async () => {
  const keys = new Set();
  const send = { key: String, run: (_id, { key }) => void keys.add(key) };
  const charge = definePartitioned("charge", { size: 5, reader: arrayReader, send });
  const plans = [
    [[1, 2], [3]],
    [[1], [2, 3]],
  ];
  const job = jobOf("charged", charge, () => plans.shift());
  await engine.run(job);
  expect([(await engine.run(job, {}, { redo: "again" })).result.written, keys.size]).toEqual([3, 3]);
});
