import { arrayReader, defineJob, tableReader, tableWriter } from "tidemark";
import { beforeEach, expect, test } from "vitest";
import { z } from "zod";
import { engineForFile, gate, upTo } from "../../test/support/engine.ts";
import { abandonExecution, recoverExecution, restartExecution, stopExecution } from "../operations/executions.ts";

const engine = engineForFile();
const ids = async () => (await engine.sql`select id from target order by id`.values()).flat();
const insert = (items, { sql }) => sql`insert into target (id) select unnest(${items}::int[])`;
const count = async (table, name) =>
  (
    await engine.sql`select from ${engine.sql(table)} t join batch_job_instance i using (job_instance_id) where job_name = ${name}`
  ).length;

beforeEach(() => engine.sql`drop table if exists target; create table target (id int primary key)`.simple());

test("identity: the identifying parameters alone name an instance", async () => {
  const job = defineJob({
    name: "identity",
    params: z.object({ runDate: z.iso.date(), traceId: z.string().optional() }),
    identity: ["runDate"],
    run: ({ step }) => step.run("work", () => {}),
  });
  const complete = { code: "INSTANCE_COMPLETE", message: expect.stringContaining("identity runDate=2026-10-31") };
  expect((await engine.run(job, { runDate: "2026-10-31" })).status).toBe("COMPLETED");
  await expect(engine.run(job, { runDate: "2026-10-31" })).rejects.toMatchObject(complete);
  expect((await engine.run(job, { runDate: "2026-10-30" })).status).toBe("COMPLETED");
  await expect(engine.run(job, { runDate: "2026-10-31", traceId: "x" })).rejects.toMatchObject(complete);
  const keys = (await engine.sql`select job_key from batch_job_instance where job_name = 'identity'`.values()).flat();
  expect(new Set(keys).size).toBe(2);
  expect(keys).toContain("6ef7622f1ef218bdaeaa3abd3a4b8624");
  expect(await count("batch_job_execution", "identity")).toBe(2);
});

test("restart-six: a restart begins at the item after the last commit", async () => {
  let failing = true;
  const written = [];
  const job = defineJob({
    name: "six",
    run: ({ step }) =>
      step.chunk("copy", {
        size: 2,
        reader: arrayReader(upTo(6)),
        async writer(items, transaction) {
          await insert(items, transaction);
          if (failing && items.includes(3)) throw new Error("item 3");
          written.push(...items);
        },
      }),
  });
  const first = await engine.run(job);
  expect(first).toMatchObject({ status: "FAILED", message: 'In step "copy", writing records 3 to 4: Error: item 3' });
  expect(await engine.steps(first)).toMatchObject([{ status: "FAILED", counters: "4/2/1/1" }]);
  expect(await ids()).toEqual([1, 2]);
  failing = false;
  const second = await engine.run(job);
  expect(second).toMatchObject({
    instanceId: first.instanceId,
    result: { read: 6, written: 6, filtered: 0, skipped: 0 },
  });
  expect(await engine.steps(second)).toMatchObject([{ status: "COMPLETED", counters: "4/4/2/0" }]);
  expect([await ids(), written]).toEqual([upTo(6), upTo(6)]);
});

test("skip-on-write: only the item that fails is left out", async () => {
  class Unwritable extends Error {}
  const job = defineJob({
    name: "skip",
    run: ({ step }) =>
      step.chunk("copy", {
        size: 2,
        reader: arrayReader(upTo(4)),
        async writer(items, transaction) {
          await insert(items, transaction);
          if (items.includes(2)) throw new Unwritable("no");
        },
        skip: { when: [Unwritable], limit: 5 },
      }),
  });
  const outcome = await engine.run(job);
  expect(outcome.status).toBe("COMPLETED");
  expect(await engine.steps(outcome)).toMatchObject([{ counters: "4/3/2/2", skips: [0, 0, 1] }]);
  expect(await ids()).toEqual([1, 3, 4]);
});

test("completed-step-skipped: a restart returns a completed step's result without running it", async () => {
  const calls = { first: 0, second: 0 };
  const job = defineJob({
    name: "two-steps",
    async run({ step }) {
      const first = await step.transaction("first", () => ++calls.first);
      await step.run("second", () => {
        if (++calls.second === 1) throw new Error("once");
      });
      return first;
    },
  });
  expect((await engine.run(job)).status).toBe("FAILED");
  const second = await engine.run(job);
  expect([second.result, calls]).toEqual([1, { first: 1, second: 2 }]);
  expect((await engine.steps(second)).map(({ name }) => name)).toEqual(["second"]);
});

test("concurrent-launch: a running instance is not launched again", async () => {
  const held = gate();
  const job = defineJob({ name: "waits", run: ({ step }) => step.run("wait", held.pass) });
  const launched = await engine.launch(job);
  expect(launched.status).toBe("STARTING");
  await expect(engine.launch(job)).rejects.toMatchObject({ code: "ALREADY_RUNNING" });
  await held.reached;
  await expect(engine.launch(job)).rejects.toThrow(/already running/);
  held.open();
  await engine.finished(launched);
  expect(await count("batch_job_execution", "waits")).toBe(1);
});

const alwaysFails = (name, options = {}) =>
  defineJob({ name, ...options, run: ({ step }) => step.run("fail", () => Promise.reject(new Error("always"))) });

test("abandon-blocks: an abandoned instance never restarts", async () => {
  const job = alwaysFails("abandoned");
  const { executionId: id } = await engine.run(job);
  expect((await abandonExecution(engine.context, { id, reason: "given up" })).status).toBe("ABANDONED");
  await expect(engine.launch(job)).rejects.toMatchObject({ code: "INSTANCE_COMPLETE", message: /already complete/ });
  await expect(restartExecution(engine.context, { id })).rejects.toMatchObject({ code: "INSTANCE_COMPLETE" });
});

test("recover-unsticks: an execution that is left STARTED can be recovered and restarted", async () => {
  const job = alwaysFails("stuck", { recovery: "manual" });
  const { executionId: id } = await engine.run(job);
  await engine.sql`update batch_job_execution set status = 'STARTED', end_time = null where job_execution_id = ${id}`;
  await expect(engine.launch(job)).rejects.toThrow(/already running.*recover execution/);
  await recoverExecution(engine.context, { id, reason: "stuck" });
  expect((await engine.finished({ executionId: id })).status).toBe("FAILED");
  const restarted = await restartExecution(engine.context, { id });
  expect(restarted.executionId).toBeGreaterThan(id);
  expect(await engine.finished(restarted)).toMatchObject({ status: "FAILED", error: { message: "always" } });
});

test("chunk-has-transaction, writer-joins-transaction: a rollback undoes the chunk's writes, and only those", async () => {
  await engine.sql`create table elsewhere (id int)`;
  const job = defineJob({
    name: "rollback",
    run: ({ step }) =>
      step.chunk("copy", {
        size: 3,
        reader: arrayReader(upTo(9)),
        async writer(items, { sql }) {
          for (const id of items) {
            if (id === 6) throw new Error("part-way");
            await sql`insert into target values (${id})`;
            await engine.sql`insert into elsewhere values (${id})`;
          }
        },
      }),
  });
  expect((await engine.run(job)).status).toBe("FAILED");
  expect(await ids()).toEqual([1, 2, 3]);
  expect((await engine.sql`select id from elsewhere order by id`.values()).flat()).toEqual(upTo(5));
});

const copyWindow = (name, visit) =>
  defineJob({
    name,
    params: z.object({ window: z.string(), failAt: z.int().optional() }),
    identity: ["window"],
    run: ({ params, step }) =>
      step.chunk("copyRows", {
        size: 20,
        reader: tableReader("source", { key: "id" }),
        process: ({ id }) => visit(id, params),
        writer: tableWriter("target"),
      }),
  });
const createSource = () =>
  engine.sql`
  create table if not exists source (id int primary key);
  insert into source select generate_series(1, 100) on conflict do nothing`.simple();

test.each([
  ["synchronous", (item) => item],
  ["asynchronous", (item) => Promise.resolve(item)],
])("fail-at-63, atomic-checkpoint, identity-excludes-switches, no-implicit-run-id: %s process", async (name, give) => {
  await createSource();
  const seen = [];
  const job = copyWindow(name, (id, { failAt }) => {
    seen.push(id);
    if (id === failAt) throw new Error("switched on");
    return give({ id });
  });
  const first = await engine.run(job, { window: "window-A", failAt: 63 });
  expect(first.error).toMatchObject({ message: "switched on", at: 'step "copyRows", processing record 63' });
  expect(await engine.steps(first)).toMatchObject([
    { status: "FAILED", counters: "80/60/3/1", total: 100, context: { position: "id=60", counts: { written: 60 } } },
  ]);
  expect(await ids()).toEqual(upTo(60));

  seen.length = 0;
  const second = await engine.run(job, { window: "window-A" });
  expect(second).toMatchObject({ status: "COMPLETED", instanceId: first.instanceId });
  expect(await engine.steps(second)).toMatchObject([{ counters: "40/40/2/0" }]);
  expect([seen[0], await ids()]).toEqual([61, upTo(100)]);
});

test("cooperative-stop, resume-after-stop: the current chunk commits, no other begins, and nothing is undone", async () => {
  await createSource();
  const held = gate();
  const job = copyWindow("stopped", async (id) => {
    if (id === 30) await held.pass();
    return { id };
  });
  const launched = await engine.launch(job, { window: "window-stop" });
  await held.reached;
  expect((await stopExecution(engine.context, { id: launched.executionId })).status).toBe("STOPPING");
  held.open();
  expect((await engine.finished(launched)).status).toBe("STOPPED");
  expect(await engine.steps(launched)).toMatchObject([{ status: "STOPPED", counters: "40/40/2/0" }]);
  expect((await engine.run(job, { window: "window-stop" })).result.written).toBe(100);
  expect(await ids()).toEqual(upTo(100));
});
