import { existsSync, mkdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { createPool } from "../../db/connection.ts";
import { gate, giveToAbsentNode, startApi } from "../../test/support/api.ts";
import { upTo } from "../../test/support/engine.ts";
import { emptyFolder } from "../../test/support/folder.ts";
import { arrayReader, csvWriter, defineJob } from "../index.ts";

const monitoring = { stallAfterMs: 200 };

/** 100 items in chunks of 20, with the given stages. */
function copy(stages, options = {}) {
  return defineJob({
    name: "copy",
    params: z.object({ window: z.string().default("A") }),
    identity: ["window"],
    run: ({ step }) =>
      step.chunk("rows", { size: 20, reader: arrayReader(upTo(100)), writer: async () => {}, ...stages }),
    ...options,
  });
}

const waitAt = (id, { pass }) => ({ writer: async (items) => items.includes(id) && pass() });

const failAt = (id, switches = { on: true }) => ({
  process(item) {
    if (switches.on && item === id) throw new Error("The switch is on");
    return item;
  },
});

function evidenceOf({ diagnosis }) {
  return Object.fromEntries(diagnosis.evidence.map(({ label, value }) => [label, value]));
}

test("a step blocked by a row lock is diagnosed with the blocking backend's pid", async () => {
  const writer = (items, { sql }) => sql`update account set balance = balance + 1 where id = any(${items}::int[])`;
  const api = await startApi({ jobs: [copy({ writer })], monitoring });
  await api.database.sql`create table account as select id, 0 as balance from generate_series(1, 100) id`;
  const rival = createPool(api.database.settings.url, { max: 1, connection: { application_name: "month-end" } });
  onTestFinished(() => rival.end({ timeout: 0 }));
  await rival`begin`;
  const [{ pid }] =
    await rival`select pg_backend_pid() as pid from account where id = 50 and 'row data' <> '' for update`;

  const path = `/executions/${await api.launch("copy")}`;
  const blocked = await api.until(path, { diagnosis: { code: "blocked" }, progress: { committed: 40 } });
  expect(blocked.diagnosis.summary).toContain(`Blocked by backend ${pid} (month-end)`);
  expect(evidenceOf(blocked)).toMatchObject({
    "Blocking backend": `${pid}`,
    Query: expect.stringContaining("row data"),
  });
  expect(JSON.stringify(await api.get(path, "operator"))).not.toContain("row data");
  // The admin's reading of the overview is not shared with a viewer.
  expect(JSON.stringify(await api.until("/overview", { problems: [{ diagnosis: { code: "blocked" } }] }))).toContain(
    "row data",
  );
  expect(JSON.stringify(await api.get("/overview", "viewer"))).not.toContain("row data");

  await rival`commit`;
  await api.until(path, { status: "COMPLETED", diagnosis: null });
});

test("heartbeat-beside-commit: a live heartbeat with an old commit reads as stalled", async () => {
  const writer = gate();
  const api = await startApi({ jobs: [copy(waitAt(70, writer))], monitoring });
  const path = `/executions/${await api.launch("copy")}`;
  await writer.reached;
  const summary = expect.stringMatching(/^Alive but not committing: step "rows" has been in the writer for/);
  const stalled = await api.until(path, {
    diagnosis: { code: "stalled", tone: "warn", summary },
    progress: { committed: 60 },
  });
  expect(stalled.heartbeatAt > stalled.lastCommitAt).toBe(true);
  expect(stalled.progress.etaMs).toBeNull();
  expect(stalled.actions).toMatchObject({ recover: { code: "OWNER_ALIVE" }, forceRecover: { allowed: true } });
  expect((await api.get(path, "operator")).actions.forceRecover).toMatchObject({ code: "FORBIDDEN" });
  expect(await api.post(`${path}/recover`, { reason: "It hangs", force: true })).toMatchObject({ status: "FAILED" });
});

test("heartbeat-beside-commit: a missing heartbeat is not taken as proof that work has stopped", async () => {
  const api = await startApi({ jobs: [copy({})] }, { worker: false });
  const id = await api.launch("copy");
  await giveToAbsentNode(api, id, 5000);
  const { diagnosis, status, heartbeatAt, now } = await api.get(`/executions/${id}`);
  expect(status).toBe("STARTED");
  expect(Date.parse(now) - Date.parse(heartbeatAt)).toBeGreaterThanOrEqual(5000);
  expect(diagnosis).toMatchObject({ code: "node-silent", summary: expect.stringContaining("it may still be working") });
  expect((await api.get("/nodes")).items).toMatchObject([{ id: "gone", state: "silent", executions: [{ id }] }]);
});

test("a run that is not stalled offers no forced recovery", async () => {
  const writer = gate();
  const api = await startApi({ jobs: [copy(waitAt(1, writer))] });
  const id = await api.launch("copy");
  await writer.reached;
  expect(await api.get(`/executions/${id}`)).toMatchObject({
    diagnosis: null,
    actions: { forceRecover: { code: "NOT_STALLED" } },
  });
});

test("diagnose-starts-over: other parameters are a new instance, and the two are compared", async () => {
  const switches = { on: true };
  const api = await startApi({ jobs: [copy(failAt(63, switches))] });
  const failed = await api.run("copy", { window: "A" }, "FAILED");
  switches.on = false;
  const other = await api.run("copy", { window: "a" });
  expect(other.diagnosis).toMatchObject({
    code: "starts-over",
    next: { link: { kind: "instance", id: failed.instanceId } },
  });
  expect(Object.values(evidenceOf(other))).toEqual(["window=a", "window=A (FAILED)"]);
  expect((await api.run("copy", { window: "A" })).diagnosis).toBeNull();
});

test("diagnose-starts-over: a rerun step begins at zero, and its progress is not counted twice", async () => {
  let attempts = 0;
  const twice = defineJob({
    name: "twice",
    async run({ step }) {
      await step.chunk("rows", { size: 20, reader: arrayReader(upTo(100)), writer: async () => {}, rerun: true });
      if (++attempts === 1) throw new Error("Once");
    },
  });
  const api = await startApi({ jobs: [twice] });
  await api.run("twice", {}, "FAILED");
  expect(await api.run("twice", {})).toMatchObject({
    progress: { committed: 100, resumedAt: 0 },
    diagnosis: { code: "starts-over", summary: expect.stringContaining("rerun") },
  });
});

test("diagnose-key-conflict: a restart meets rows that were committed apart from the checkpoint", async () => {
  const switches = { on: true };
  async function writer(items) {
    await api.database.sql`insert into copied select unnest(${items}::int[])`;
    if (switches.on && items.includes(63)) throw new Error("After its own commit");
  }
  const api = await startApi({ jobs: [copy({ writer })] });
  await api.database.sql`create table copied (id int primary key)`;
  expect((await api.run("copy", {}, "FAILED")).diagnosis.code).toBe("failed");
  switches.on = false;
  const again = await api.run("copy", {}, "FAILED");
  expect(again.diagnosis).toMatchObject({
    code: "key-conflict",
    next: { action: null, text: expect.stringContaining("Verify the rows") },
  });
  expect(evidenceOf(again).Checkpoint).toBe("item 60");
});

test("diagnose-stuck-started: once its node is known to have ended, the next step is to recover", async () => {
  const api = await startApi(
    { jobs: [copy({}, { recovery: "manual" })], worker: { heartbeatMs: 100 } },
    { worker: false },
  );
  const id = await api.launch("copy");
  await giveToAbsentNode(api, id, 5000);
  await api.addNode();
  const stuck = await api.until(`/executions/${id}`, {
    status: "STARTED",
    diagnosis: { code: "node-dead", next: { action: "recover" } },
  });
  expect(evidenceOf(stuck)).toMatchObject({ Process: "42 on elsewhere", "Database sessions": "ended" });
  expect(stuck.actions).toMatchObject({ recover: { allowed: true }, restart: { code: "ALREADY_RUNNING" } });
  expect((await api.get("/nodes")).takeovers).toMatchObject([
    { nodeId: "gone", cause: "killed", tookMs: expect.any(Number) },
  ]);

  await api.post(`/executions/${id}/recover`, { reason: "Its host is gone", expected: "STARTED" });
  expect(await api.get(`/executions/${id}`)).toMatchObject({
    status: "FAILED",
    actions: { restart: { allowed: true } },
  });
});

test("diagnose-stuck-stopping: it says what the chunk is waiting in", async () => {
  const writer = gate();
  const api = await startApi({ jobs: [copy(waitAt(30, writer))], monitoring });
  const path = `/executions/${await api.launch("copy")}`;
  await writer.reached;
  await api.post(`${path}/stop`);
  const summary = expect.stringMatching(/^Stop requested .* ago; the current chunk has not ended: .* in the writer/);
  await api.until(path, { status: "STOPPING", diagnosis: { code: "stuck-stopping", tone: "warn", summary } });
  writer.open();
  await api.until(path, { status: "STOPPED", diagnosis: null });
});

test("diagnose-no-output: the write, filter, skip and rollback counts are compared", async () => {
  const end = gate();
  async function process(id) {
    if (id === 41) await end.pass();
    if (id === 7) throw new RangeError("bad");
    return null;
  }
  const api = await startApi({ jobs: [copy({ process, skip: { when: [RangeError] } })] });
  const path = `/executions/${await api.launch("copy")}`;
  await end.reached;
  const running = await api.get(path);
  expect(running.diagnosis).toMatchObject({ code: "no-output", tone: "warn", next: { link: { tab: "skips" } } });
  expect(evidenceOf(running)).toMatchObject({ Read: "40", Written: "0", Filtered: "39", Skipped: "1" });
});

function exporter(file, stages = {}) {
  const rows = upTo(100).map((id) => ({ id }));
  return (step) => step.chunk("export", { size: 20, reader: arrayReader(rows), writer: csvWriter(file), ...stages });
}

test("diagnose-no-file: a completed job whose export was tolerated has no file, and says why", async () => {
  const file = join(emptyFolder(), "out.csv");
  const work = exporter(file, { process: (row) => (row.id === 63 ? Promise.reject(new Error("Bad row")) : row) });
  const api = await startApi({
    jobs: [defineJob({ name: "report", run: async ({ step }) => void (await step.tolerate(() => work(step))) })],
  });
  expect((await api.run("report", {})).diagnosis).toMatchObject({
    code: "no-file",
    summary: expect.stringContaining('"export"'),
  });
  expect(existsSync(file)).toBe(false);
});

test("diagnose-no-file: publishing that fails is restartable, and the restart only publishes", async () => {
  const file = join(emptyFolder(), "out.csv");
  function process(row) {
    if (row.id === 100) mkdirSync(file, { recursive: true });
    return row;
  }
  const api = await startApi({
    jobs: [defineJob({ name: "report", run: ({ step }) => exporter(file, { process })(step) })],
  });
  expect((await api.run("report", {}, "FAILED")).diagnosis).toMatchObject({
    code: "no-file",
    next: { action: "restart" },
  });
  rmdirSync(file);
  expect(await api.run("report", {})).toMatchObject({ diagnosis: null, steps: [{ counters: { read: 0 } }] });
  expect(existsSync(file)).toBe(true);
});

test("an unclaimed execution says whether it lacks a node, a slot or its turn", async () => {
  const writer = gate();
  const jobs = [copy(waitAt(1, writer), { concurrency: 1 }), defineJob({ name: "other", run: () => {} })];
  const api = await startApi({ jobs, monitoring, worker: { jobSlots: 1 } }, { worker: false });
  const first = await api.launch("copy");
  await api.until(`/executions/${first}`, {
    diagnosis: { code: "unclaimed", tone: "bad", summary: 'No live node has job "copy".' },
  });
  await api.addNode();
  await writer.reached;
  await api.until(`/executions/${await api.launch("copy", { window: "B" })}`, {
    diagnosis: { code: "unclaimed", next: { link: { id: first } } },
  });
  await api.until(`/executions/${await api.launch("other")}`, {
    diagnosis: { summary: expect.stringContaining("all slots are busy") },
  });
});

test("an UNKNOWN execution names the chunk in doubt, and one that waits for an operator says why", async () => {
  const api = await startApi({ jobs: [copy(failAt(63))] });
  const { sql, s } = api.database;
  const { id } = await api.run("copy", {}, "FAILED");
  await sql`update ${s}.tidemark_execution set wait_reason = 'effect-interrupted'`;
  await sql`insert into ${s}.tidemark_send select job_instance_id, 'rows', 'order-63', false from ${s}.batch_job_instance`;
  expect(await api.get(`/executions/${id}`)).toMatchObject({
    diagnosis: { code: "waiting-for-operator" },
    sendsInDoubt: [{ key: "order-63" }],
  });
  expect((await api.get(`/executions/${id}`, "viewer")).sendsInDoubt).toEqual([{ step: "rows", key: null }]);
  expect((await api.get(`/executions/${id}/restart-preview`)).mayRepeat).toEqual([
    "1 send that may already have arrived.",
  ]);

  await sql`update ${s}.batch_job_execution set status = 'UNKNOWN'`;
  expect((await api.get(`/executions/${id}`)).diagnosis.summary).toBe("The outcome of chunk 4 is unconfirmed.");
});
