import { drizzle as onPg } from "drizzle-orm/node-postgres";
import { drizzle as onPostgresJs } from "drizzle-orm/postgres-js";
import pg from "pg";
import postgres from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { clustersForFile, eventually } from "../../test/support/scheduler.ts";
import { defineTask } from "../scheduler/task.ts";
import { schedule, unschedule } from "./events.ts";

const newCluster = clustersForFile();

function expiring(then = (_context) => {}) {
  const seen = [];
  const run = (context) => {
    seen.push(context.data);
    return then(context);
  };
  return {
    seen,
    task: defineTask({ name: "expire", data: z.object({ id: z.number(), note: z.string().optional() }), run }),
  };
}

test("delayed-event, plain-job-data: an event waits as plain JSON, outlives a restart and runs once, however late", async () => {
  const cluster = await newCluster();
  const { task, seen } = expiring();
  const data = { id: 7, note: "华东 'a' \"b\" \\ $1" };
  const first = await cluster.start({ tasks: [task] });
  const { id } = await schedule(cluster.database, task, { afterMs: 30 * 60_000, data });
  await first.stop();
  const [{ job_data: stored }] = await cluster.sql`select job_data from ${cluster.s}.qrtz_triggers`;
  expect(JSON.parse(stored)).toEqual({ data });
  await cluster.rewind(id, Date.parse("2020-01-01"));
  await cluster.start({ tasks: [task] });
  await eventually(() => cluster.history()).toMatchObject([
    { group: "EVENT:expire", name: id, cause: "event", outcome: "succeeded" },
  ]);
  expect([seen, await cluster.count("qrtz_triggers"), await cluster.count("qrtz_simple_triggers")]).toEqual([
    [data],
    0,
    0,
  ]);
});

test("scheduling an id again replaces it, and a run may schedule its own id", async () => {
  const cluster = await newCluster();
  const { database } = cluster;
  const { task, seen } = expiring(
    ({ data }) => data.id === 3 && schedule(database, task, { id: "a", afterMs: 0, data: { id: 4 } }),
  );
  await schedule(database, task, { id: "a", at: "2100-01-01", data: { id: 1 } });
  await schedule(
    database,
    task,
    [2, 3].map((id) => ({ id: "a", afterMs: 0, data: { id } })),
  );
  await cluster.start({ tasks: [task] });
  await eventually(() => cluster.outcomes("a")).toEqual(["succeeded", "succeeded"]);
  expect([seen, await unschedule(database, task, { id: "a" })]).toEqual([[{ id: 3 }, { id: 4 }], false]);
});

function pgClient(url) {
  const pool = new pg.Pool({ connectionString: url, max: 1 });
  onTestFinished(() => pool.end());
  return pool;
}

function postgresJsClient(url) {
  const sql = postgres(url, { transform: postgres.camel });
  onTestFinished(() => sql.end());
  return sql;
}

async function inPgTransaction(pool, work) {
  const client = await pool.connect();
  await client.query("begin");
  const done = work(client);
  await client.query(
    await done.then(
      () => "commit",
      () => "rollback",
    ),
  );
  client.release();
  return done;
}

test.each([
  ["postgres.js", (url, work) => postgresJsClient(url).begin(work)],
  ["node-postgres", (url, work) => inPgTransaction(pgClient(url), work)],
  ["Drizzle on postgres.js", (url, work) => onPostgresJs(postgresJsClient(url)).transaction(work)],
  ["Drizzle on node-postgres", (url, work) => onPg(pgClient(url)).transaction(work)],
])("an event commits and rolls back with a transaction of %s", async (_, transact) => {
  const cluster = await newCluster();
  const { database, url } = cluster;
  const { task } = expiring();
  const event = (id) => ({ id, at: "2100-01-01", data: { id: 1 } });
  const waiting = async () => (await cluster.sql`select trigger_name from ${cluster.s}.qrtz_triggers`.values()).flat();
  await schedule(database, task, event("old"));
  const swap = async (tx) => {
    await schedule(database, task, event("new"), { tx });
    const found = [
      await unschedule(database, task, { id: "old", tx }),
      await unschedule(database, task, { id: "none" }, { tx }),
    ];
    expect([found, await waiting()]).toEqual([[true, false], ["old"]]);
  };
  await expect(transact(url, (tx) => swap(tx).then(() => Promise.reject(new Error("undo"))))).rejects.toThrow("undo");
  expect(await waiting()).toEqual(["old"]);
  await transact(url, swap);
  expect(await waiting()).toEqual(["new"]);
});

test("an event that is due soon notifies the nodes when it commits", async () => {
  const cluster = await newCluster();
  const { task } = expiring();
  let notices = 0;
  onTestFinished(cluster.database.notifications.on("triggers", () => notices++));
  const notified = async () => {
    await schedule(cluster.database, task, { afterMs: 100, data: { id: 1 } });
    return notices;
  };
  await eventually(notified).toBeGreaterThan(0);
});

test("a bad event is refused with its cause, and stores nothing", async () => {
  const cluster = await newCluster();
  const { task } = expiring();
  const data = { id: 1 };
  const cases = [
    [{ data }, /exactly one of at and afterMs/],
    [{ data, afterMs: -1 }, /afterMs/],
    [{ data, at: new Date(Number.NaN) }, /at: expected a Date/],
    [{ data, after: 5 }, /Did you mean "afterMs"/],
    [{ data, afterMs: 0, id: "a\0" }, /without control characters/],
    [{ data: { id: "1" }, afterMs: 0 }, /Invalid data for task "expire": id/],
    [{ data: { id: 1n }, afterMs: 0 }, /cannot be stored as JSON/],
    [{ data: { id: 1, note: "x".repeat(300_000) }, afterMs: 0 }, /pass its id/],
    [{ data, afterMs: 0, tx: {} }, /tx must be a transaction/],
    [[{ data, afterMs: 0 }, { afterMs: 0 }], /Invalid data/],
    [Array(10_001).fill({ data, afterMs: 0 }), /at most 10000 events/],
  ];
  for (const [event, message] of cases) await expect(schedule(cluster.database, task, event)).rejects.toThrow(message);
  await expect(schedule(cluster.database, "expire", { afterMs: 0 })).rejects.toThrow(/as defineTask returned it/);
  expect(await cluster.count("qrtz_triggers")).toBe(0);
});
