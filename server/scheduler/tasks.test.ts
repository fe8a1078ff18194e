import { once } from "node:events";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { gate } from "../../test/support/engine.ts";
import { startPooler } from "../../test/support/pooler.ts";
import { startProxy } from "../../test/support/proxy.ts";
import { clustersForFile, eventually, recordingLogger } from "../../test/support/scheduler.ts";
import { schedule } from "../operations/events.ts";
import { rerunFire } from "../operations/fires.ts";
import { pauseAll, resumeAll, resumeTrigger } from "../operations/triggers.ts";
import { onFire } from "./fire-meter.ts";
import { defineTask } from "./task.ts";

const newCluster = clustersForFile();
const now = { afterMs: 0 };

/** A cluster with a table, and a `transaction` task that writes its key there and then runs `after`. */
async function withLedger(options = {}, after = (_context) => {}, settings = {}) {
  const cluster = await newCluster(settings);
  const { sql, s } = cluster;
  await sql`create table ${s}.ledger (key text)`;
  const transaction = async (context) => {
    await context.sql`insert into ${s}.ledger values (${context.key})`;
    await after(context);
  };
  return { cluster, task: defineTask({ name: "book", transaction, ...options }), rows: () => cluster.count("ledger") };
}

describe("retries", () => {
  test("attempts share their key and data, wait out the back-off, and hold their trigger meanwhile", async () => {
    const cluster = await newCluster();
    const seen = [];
    const task = defineTask({
      name: "flaky",
      data: z.object({ n: z.number().transform(String) }),
      retry: { limit: 2, backoffMs: 40 },
      run({ key, attempt, data }) {
        seen.push({ key, attempt, data, at: performance.now() });
        if (seen.length < 3) throw new Error("not yet");
      },
    });
    const start = new Date();
    await cluster.start({
      tasks: [task],
      triggers: [{ name: "t", task, data: { n: 1 }, everyMs: 1, repeat: 1, start }],
    });
    await eventually(() => cluster.outcomes("t")).toEqual(["retried", "retried", "succeeded", "succeeded"]);
    const key = `DEFAULT/t@${start.toISOString()}`;
    expect(seen).toMatchObject([...[1, 2, 3].map((attempt) => ({ key, attempt, data: { n: "1" } })), { attempt: 1 }]);
    expect(seen[2].at - seen[0].at).toBeGreaterThanOrEqual(115);
    expect((await cluster.history()).map(({ attempt }) => attempt)).toEqual([1, 2, 3, 1]);
  });

  test("delayed-event-recheck: an event that has used up its retries stays listed, and can be run again once", async () => {
    const cluster = await newCluster();
    const seen = [];
    const run = ({ data, key }) => {
      if (seen.push([data, key]) < 3) throw new Error("down");
    };
    const task = defineTask({ name: "deliver", data: z.string(), retry: { limit: 1, backoffMs: 0 }, run });
    const node = await cluster.start({ tasks: [task] });
    await schedule(cluster.database, task, { id: "order-1", ...now, data: "a\0b" });
    await eventually(() => cluster.outcomes("order-1")).toEqual(["retried", "failed"]);
    const [retried, failed] = await cluster.history();
    await expect(rerunFire(node, { id: retried.id })).rejects.toMatchObject({ code: "FIRE_NOT_FAILED" });
    await rerunFire(node, { id: failed.id });
    await expect(rerunFire(node, { id: failed.id })).rejects.toMatchObject({ code: "ALREADY_RERUN" });
    await eventually(async () => (await cluster.history())[2]).toMatchObject({
      cause: "rerun",
      outcome: "succeeded",
      input: null,
    });
    expect(seen).toEqual(Array(3).fill(["a\0b", seen[0][1]]));
    expect([await cluster.count("qrtz_triggers"), await cluster.count("tidemark_fired")]).toEqual([0, 0]);
  });

  test("an error that `when` does not list, and data that a newer schema refuses, are not retried", async () => {
    const cluster = await newCluster();
    const picky = defineTask({
      name: "picky",
      retry: { when: [RangeError] },
      run: () => Promise.reject(new TypeError("no")),
    });
    const [older, newer] = [z.string(), z.number()].map((data) =>
      defineTask({ name: "typed", data, retry: {}, run() {} }),
    );
    await schedule(cluster.database, picky, { id: "picky", ...now });
    await schedule(cluster.database, older, { id: "typed", ...now, data: "1" });
    await cluster.start({ tasks: [picky, newer] });
    await eventually(() => cluster.outcomes()).toEqual(["failed", "failed"]);
    expect(await cluster.history("typed")).toMatchObject([{ error: { code: "INVALID_DATA" }, input: { data: "1" } }]);
  });

  test("a trigger pauses itself after failures in a row, and counts anew once resumed", async () => {
    const cluster = await newCluster();
    let runs = 0;
    const task = defineTask({ name: "ill", run: () => (++runs === 2 ? undefined : Promise.reject(new Error("ill"))) });
    const node = await cluster.start({
      tasks: [task],
      triggers: [{ name: "t", task, everyMs: 1, misfire: "catch-up", pauseAfterFailures: 2 }],
    });
    const paused = { state: "PAUSED", pausedBy: "tidemark", pauseReason: "It failed 2 times in a row." };
    await eventually(() => cluster.trigger("t")).toMatchObject(paused);
    expect(runs).toBe(4);
    await resumeTrigger(node, { name: "t" });
    await eventually(() => cluster.trigger("t")).toMatchObject(paused);
    expect(runs).toBe(6);
  });
});

describe("timeouts", () => {
  test("a run is told to stop, and one that never ends still fails", async () => {
    const cluster = await newCluster();
    const signals = [];
    const run = ({ signal }) => new Promise(() => signals.push(signal));
    const task = defineTask({ name: "hang", timeoutMs: 30, run });
    await cluster.start({ tasks: [task] });
    await schedule(cluster.database, task, [now, now]);
    await eventually(() => cluster.history()).toMatchObject(
      Array(2).fill({ outcome: "failed", error: { code: "TIMEOUT" } }),
    );
    expect(signals.map(({ reason }) => reason.code)).toEqual(["TIMEOUT", "TIMEOUT"]);
    expect((await cluster.history())[0].error.message).toMatch(/timeoutMs of 30\. .*may still be running/);
  });

  test("an exclusive run that ignores its signal keeps the next one waiting until it ends", async () => {
    const cluster = await newCluster();
    const hold = gate();
    const events = [];
    async function run() {
      if (events.push("begun") === 1) await hold.pass();
      events.push("ended");
    }
    const task = defineTask({ name: "deaf", exclusive: true, timeoutMs: 30, run });
    const other = defineTask({ name: "other", run() {} });
    const logger = recordingLogger();
    await cluster.start({ tasks: [task, other] }, { logger });
    await schedule(cluster.database, task, [now, now]);
    await eventually(() => logger.lines.map(({ message }) => message).join()).toContain("ignores its signal");
    await schedule(cluster.database, other, now);
    await eventually(() => cluster.outcomes()).toEqual(["succeeded"]);
    expect(events).toEqual(["begun"]);
    hold.open();
    await eventually(() => cluster.outcomes()).toEqual(Array(3).fill("succeeded"));
    expect(events).toEqual(["begun", "ended", "begun", "ended"]);
  });

  test("a transaction is rolled back, even in the middle of a long statement", async () => {
    const { cluster, task, rows } = await withLedger({ timeoutMs: 200 }, ({ sql }) => sql`select pg_sleep(600)`);
    await cluster.start({ tasks: [task] });
    await schedule(cluster.database, task, now);
    await eventually(() => cluster.history()).toMatchObject([{ outcome: "failed", error: { code: "TIMEOUT" } }]);
    await cluster.sql.begin((sql) => sql`lock table ${cluster.s}.ledger nowait`);
    expect(await rows()).toBe(0);
  });
});

describe("transaction tasks", () => {
  test.each([
    ["throws", () => Promise.reject(new Error("no")), undefined],
    ["swallows an SQL error", ({ sql }) => sql`select 1 / 0`.catch(() => {}), "22012"],
    ["sends ROLLBACK", ({ sql }) => sql`rollback`, "TM003"],
    [
      "cannot reach another service",
      () => Promise.reject(Object.assign(new Error("mail"), { code: "ECONNREFUSED" })),
      "ECONNREFUSED",
    ],
  ])("one that %s fails, and leaves no row", async (_, after, code) => {
    const { cluster, task, rows } = await withLedger({}, after);
    await cluster.start({ tasks: [task] });
    await schedule(cluster.database, task, now);
    await eventually(() => cluster.outcomes()).toEqual(["failed"]);
    expect([await rows(), (await cluster.history())[0].error.code]).toEqual([0, code]);
  });

  test("one that returns a list of queries has them run, as in sql.begin", async () => {
    const { cluster, rows } = await withLedger();
    const transaction = ({ sql }) => ["a", "b"].map((key) => sql`insert into ${cluster.s}.ledger values (${key})`);
    const task = defineTask({ name: "list", transaction });
    await cluster.start({ tasks: [task] });
    await schedule(cluster.database, task, now);
    await eventually(() => cluster.outcomes()).toEqual(["succeeded"]);
    expect(await rows()).toBe(2);
  });

  test("one whose connection is ended runs again, and writes once", async () => {
    const { cluster, task, rows } = await withLedger(
      {},
      ({ sql, attempt }) => attempt === 1 && sql`select pg_terminate_backend(pg_backend_pid())`,
    );
    await cluster.start({ tasks: [task] });
    await schedule(cluster.database, task, now);
    await eventually(() => cluster.outcomes()).toEqual(["retried", "succeeded"]);
    expect(await rows()).toBe(1);
  });

  test("pooler-settings: behind PgBouncer, without notifications, an event is found by polling", async () => {
    const { cluster, task, rows } = await withLedger({ exclusive: true });
    const pooler = await startPooler(cluster.url);
    onTestFinished(pooler.close);
    const triggers = [{ name: "t", task, everyMs: 10, repeat: 2 }];
    await cluster.start({ tasks: [task], triggers }, { connection: { url: pooler.url, prepare: false } });
    await eventually(rows).toBe(3);
    await schedule(cluster.database, task, now);
    await eventually(() => cluster.outcomes()).toEqual(Array(4).fill("succeeded"));
  });
});

describe("lost connections", () => {
  test.each([
    ["after it has reached the server", (bytes, link) => link.server.write(bytes)],
    ["before it has", () => {}],
  ])("fire-state-atomic: when a COMMIT's connection is lost %s, each slot still runs once", async (_, pass) => {
    const { cluster, task, rows } = await withLedger();
    const proxy = await startProxy(cluster.url);
    onTestFinished(proxy.close);
    const keys = [];
    const plain = defineTask({ name: "plain", run: ({ key }) => void keys.push(key) });
    const triggers = [task, plain].map((each) => ({
      name: each.name,
      task: each,
      everyMs: 1,
      repeat: 5,
      misfire: "catch-up",
    }));
    // Text that only one kind of transaction sends, and how many of its commits are still to be hit.
    const toHit = { EXECUTING: 2, ledger: 2, '"name":"plain","jobName"': 2 };
    const kinds = new Map();
    proxy.intercept((bytes, link) => {
      const kind = Object.keys(toHit).find((text) => bytes.includes(text)) ?? kinds.get(link);
      kinds.set(link, bytes.includes("commit\0") ? undefined : kind);
      if (!bytes.includes("commit\0") || !toHit[kind]) return false;
      toHit[kind]--;
      pass(bytes, link);
      // The server is not told, so a transaction that has not got its COMMIT stays open with its locks.
      link.dropping = true;
      link.client.destroy();
      return true;
    });
    await cluster.start({ tasks: [task, plain], triggers }, { connection: { url: proxy.url, prepare: false } });
    const ended = async () => (await cluster.outcomes()).filter((outcome) => outcome !== "retried");
    await eventually(ended).toEqual(Array(12).fill("succeeded"));
    expect([await rows(), keys.length, new Set(keys).size, await cluster.count("qrtz_fired_triggers")]).toEqual([
      6, 6, 6, 0,
    ]);
    expect(Object.values(toHit)).toEqual([0, 0, 0]);
  });

  test("half-open-work: storing the config's triggers is tried again when its connection goes silent", async () => {
    const cluster = await newCluster();
    const proxy = await startProxy(cluster.url);
    onTestFinished(proxy.close);
    let silenced = false;
    proxy.intercept((bytes, link) => {
      if (silenced || !bytes.includes("qrtz_job_details")) return false;
      silenced = link.dropping = true;
      return true;
    });
    const task = defineTask({ name: "idle", run() {} });
    const triggers = [{ name: "t", task, at: "2024-01-01" }];
    await cluster.start({ tasks: [task], triggers }, { connection: { url: proxy.url, prepare: false } });
    await eventually(() => cluster.outcomes()).toEqual(["succeeded"]);
    expect(silenced).toBe(true);
  });

  test("a claim that the database refuses moves nothing and runs nothing", async () => {
    const cluster = await newCluster();
    const { sql, s } = cluster;
    let runs = 0;
    const task = defineTask({ name: "count", run: () => void runs++ });
    await sql`alter table ${s}.qrtz_fired_triggers add constraint full_disk check (false)`;
    const logger = recordingLogger();
    const start = new Date();
    await cluster.start({ tasks: [task], triggers: [{ name: "t", task, everyMs: 3_600_000, start }] }, { logger });
    await eventually(() => logger.lines.map(({ message }) => message)).toContain("A claim failed");
    expect([runs, (await cluster.trigger("t")).next]).toEqual([0, start.getTime()]);
    await sql`alter table ${s}.qrtz_fired_triggers drop constraint full_disk`;
    await eventually(() => cluster.outcomes()).toEqual(["succeeded"]);
    expect(runs).toBe(1);
  });
});

describe("settling a node's fires", () => {
  test("a node that was given up for dead commits nothing more, and its transaction runs elsewhere", async () => {
    const hold = gate();
    const { cluster, task, rows } = await withLedger({}, ({ attempt }) => attempt === 1 && hold.pass());
    const options = { tasks: [task], triggers: [{ name: "t", task, everyMs: 3_600_000 }] };
    const logger = recordingLogger();
    const frozen = await cluster.start(options, { logger });
    await hold.reached;
    expect(await frozen.giveUp()).toBe(1);
    expect(await cluster.state("t")).toBe("BLOCKED");
    const survivor = await cluster.start(options);
    await eventually(() => cluster.history()).toMatchObject([
      { outcome: "retried", node: frozen.id },
      { outcome: "succeeded", node: survivor.id, attempt: 2 },
    ]);
    hold.open();
    await eventually(() => logger.lines.map(({ error }) => error?.code)).toContain("FIRE_ENDED");
    expect([await rows(), await cluster.state("t")]).toEqual([1, "WAITING"]);
  });

  test("a run that is not idempotent is lost, is told to stop, and frees its trigger", async () => {
    const cluster = await newCluster();
    const hold = gate();
    let signal: AbortSignal;
    const run = (context) => {
      signal = context.signal;
      return hold.pass();
    };
    const task = defineTask({ name: "pay", data: z.number(), exclusive: true, retry: {}, run });
    const node = await cluster.start({ tasks: [task], triggers: [{ name: "t", task, data: 7, everyMs: 3_600_000 }] });
    await hold.reached;
    const settled = await Promise.all([node.giveUp("killed"), node.giveUp("killed")]);
    node.abort();
    expect([settled.sort(), signal.aborted, await cluster.state("t")]).toEqual([[0, 1], true, "WAITING"]);
    expect(await cluster.history()).toMatchObject([
      { outcome: "lost", error: { code: "EFFECT_INTERRUPTED" }, input: { data: 7 } },
    ]);
  });

  test("a dead node's ACQUIRED row goes, and its trigger waits again", async () => {
    const cluster = await newCluster();
    const { sql, s } = cluster;
    const task = defineTask({ name: "idle", run() {} });
    const node = await cluster.start({ tasks: [task], triggers: [{ name: "t", task, at: "2100-01-01" }] });
    await node.drain(30_000);
    await sql`update ${s}.qrtz_triggers set trigger_state = 'ACQUIRED'`;
    await sql`insert into ${s}.qrtz_fired_triggers values ('tidemark', 'e', 't', 'DEFAULT', ${node.id}, 0, 0, 5, 'ACQUIRED')`;
    await node.giveUp();
    expect([await cluster.count("qrtz_fired_triggers"), await cluster.state("t"), await cluster.history()]).toEqual([
      0,
      "WAITING",
      [],
    ]);
  });

  test("poison: a task is repeated after three deaths and lost after the fourth, and hand-overs do not count", async () => {
    const cluster = await newCluster();
    let runs = 0;
    const run = ({ signal }) => {
      runs++;
      return once(signal, "abort").then(() => signal.throwIfAborted());
    };
    const task = defineTask({ name: "poison", idempotent: true, run });
    await schedule(cluster.database, task, now);
    for (const [index, end] of ["drain", "left", "killed", "silent", "killed", "killed"].entries()) {
      const node = await cluster.start({ tasks: [task] });
      await eventually(() => runs).toBe(index + 1);
      await (end === "drain" ? node.stop(0) : node.giveUp(end));
      node.abort();
    }
    expect(await cluster.outcomes()).toEqual([...Array(5).fill("retried"), "lost"]);
    expect([(await cluster.history())[5].error.code, await cluster.count("qrtz_triggers")]).toEqual(["NO_PROGRESS", 0]);
  });

  test("pausing everything during a recovery leaves no paused group behind, and the next recovery runs", async () => {
    const cluster = await newCluster();
    const holds = [gate(), gate(), gate(), gate()];
    let runs = 0;
    const task = defineTask({ name: "again", idempotent: true, run: () => holds[runs++].pass() });
    const crash = async (hold) => {
      const doomed = await cluster.start({ tasks: [task] });
      await schedule(cluster.database, task, now);
      await hold.reached;
      await doomed.giveUp();
      doomed.abort();
      return cluster.start({ tasks: [task] });
    };
    const node = await crash(holds[0]);
    await holds[1].reached;
    await pauseAll(node);
    holds[1].open();
    await node.stop();
    await resumeAll(node);
    expect(await cluster.count("qrtz_paused_trigger_grps")).toBe(0);
    await crash(holds[2]);
    holds[3].open();
    await eventually(() => cluster.outcomes()).toEqual(["retried", "succeeded", "retried", "succeeded"]);
  });
});

test("a task's log names its fire and hides a driver's row data, and each end is measured", async () => {
  const { cluster, task } = await withLedger({}, async ({ sql, log }) => {
    await sql
      .savepoint((inner) => inner`select ${"4111 1111"}::text::int`)
      .catch((error) => log.warn("Odd", { error }));
  });
  const measured = [];
  onTestFinished(onFire((fire) => measured.push(fire)));
  const logger = recordingLogger();
  await cluster.start({ tasks: [task] }, { logger });
  await schedule(cluster.database, task, { id: "e", ...now });
  await eventually(() => measured).toMatchObject([
    { name: "e", jobName: "book", cause: "event", outcome: "succeeded", count: 1 },
  ]);
  const line = logger.lines.find(({ message }) => message === "Odd");
  expect(line).toMatchObject({ task: "book", trigger: "EVENT:book/e", error: { code: "22P02" } });
  expect(JSON.stringify(line)).not.toContain("4111");
});

test("a run that returns a list of promises ends when they have, and fails if one does", async () => {
  const cluster = await newCluster();
  const task = defineTask({ name: "list", run: async () => [1, 2].map(() => Promise.reject(new Error("down"))) });
  await cluster.start({ tasks: [task] });
  await schedule(cluster.database, task, now);
  await eventually(() => cluster.count("tidemark_fire")).toBe(1);
  expect(await cluster.history()).toMatchObject([{ outcome: "failed", error: { message: "down" } }]);
});

test("a fire whose claim commits after a shutdown's grace period is handed over without being begun", async () => {
  const cluster = await newCluster();
  const { sql, s } = cluster;
  const attempts = [];
  const task = defineTask({ name: "mail", run: ({ attempt }) => attempts.push(attempt) });
  const node = await cluster.start({ tasks: [task] });
  await sql.begin(async (tx) => {
    await tx`lock table ${s}.tidemark_fired in share mode`;
    await schedule(cluster.database, task, now);
    await eventually(
      () => tx`select from pg_locks where not granted and pg_backend_pid() = any(pg_blocking_pids(pid))`,
    ).toHaveLength(1);
    await node.drain(0);
  });
  await eventually(() => cluster.count("tidemark_fire")).toBe(1);
  expect(attempts).toEqual([]);
  await cluster.start({ tasks: [task] });
  await eventually(() => cluster.outcomes()).toEqual(["retried", "succeeded"]);
});

test("an error whose message is not text fails its fire, and not the node", async () => {
  const cluster = await newCluster();
  const run = () => Promise.reject(Object.assign(new Error(), { message: ["from a response"] }));
  const task = defineTask({ name: "odd", run });
  await cluster.start({ tasks: [task] });
  await schedule(cluster.database, task, now);
  await eventually(() => cluster.outcomes()).toEqual(["failed"]);
});

test("a backlog that two claims drain at once fills the node's slots and no more, and runs each event once", async () => {
  const cluster = await newCluster();
  const keys = [];
  const held = gate();
  const task = defineTask({
    name: "held",
    run({ key }) {
      keys.push(key);
      return held.pass();
    },
  });
  await schedule(cluster.database, task, Array(3000).fill(now));
  await cluster.start({ tasks: [task] }, { slots: 900 });
  await eventually(() => keys.length).toBeGreaterThanOrEqual(900);
  expect(await cluster.count("qrtz_fired_triggers")).toBe(900);
  held.open();
  await eventually(() => cluster.count("tidemark_fire")).toBe(3000);
  expect([keys.length, new Set(keys).size]).toEqual([3000, 3000]);
});
