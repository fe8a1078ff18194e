import postgres from "postgres";
import { expect, inject, onTestFinished, test } from "vitest";
import { startCluster } from "../support/cluster.ts";
import { upTo } from "../support/engine.ts";
import { startPooler } from "../support/pooler.ts";
import { createLab, eventually, forTest, HEARTBEAT_MS } from "./lab.ts";

/** More looks than it takes to give up on a silent node, after the grace that follows an outage. */
const PAST_THE_GRACE = 60 + 4;
const POOLED = { database: { prepare: false } };
const lostDatabase = (node) => node.waitFor("log", ({ message }) => message.startsWith("Lost the database"));

test("db-restart, uneven-return: after a restart and after a crash, no node is dead and the same execution goes on", async () => {
  const cluster = await forTest(startCluster());
  // The pooled node returns 20 beats after the direct one, well past the 14 after which it would be dead.
  const pooler = await forTest(startPooler(cluster.url, { server_login_retry: (20 * HEARTBEAT_MS) / 1000 }));
  const lab = await createLab({ url: cluster.url });
  const node = await lab.node({ traps: { "written 21": "hold", "written 61": "hold" } });
  const launched = await lab.launch("import");
  await node.trapped("written 21");
  const pooled = await lab.node({ url: pooler.url, ...POOLED });

  await cluster.stop();
  node.release("written 21");
  await Promise.all([lostDatabase(node), lostDatabase(pooled)]);
  await cluster.start();
  await node.trapped("written 61");
  await lab.beats(pooled, 2);

  await cluster.crash();
  node.release("written 61");
  await cluster.start();
  await lab.beats(node, PAST_THE_GRACE);
  await lab.expectImported(launched, ["COMPLETED"]);
  expect(await lab.deadNodes()).toEqual([]);
});

test('with flush: "step", a crash of PostgreSQL loses chunks together with their checkpoint, and never a completed step', async () => {
  // The WAL writer would otherwise flush them within 200 ms.
  const cluster = await forTest(startCluster({ wal_writer_delay: "10s" }));
  const lab = await createLab({ url: cluster.url });
  const { node, launched } = await lab.trap("unflushed", "written 61", "hold");
  expect(await lab.rows()).toEqual(upTo(60));
  node.freeze();
  await cluster.crash().then(cluster.start);
  const [{ rows, counted }] = await eventually(
    () => lab.sql`select (select count(*) from imported) as rows, write_count as counted from batch_step_execution`,
  );
  expect(rows).toBe(counted);
  node.release("written 61");
  node.thaw();
  await lab.settled(launched);
  await cluster.crash().then(cluster.start);
  await eventually(() => lab.rows());
  await lab.expectImported(launched, ["COMPLETED"]);
});

test("async-failover, database-failover: on a replica that lacks three chunks, the step goes on from the replica's checkpoint", async () => {
  const cluster = await forTest(startCluster({ fsync: "off" }));
  const admin = postgres(cluster.url, { max: 1, onnotice: () => {} });
  onTestFinished(() => admin.end());
  await admin`create database live`;
  const offline = async (change) => {
    await admin`alter database live allow_connections false`;
    await admin`select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = 'live'`;
    for (const statement of change) await admin.unsafe(statement);
    await admin`alter database live allow_connections true`;
  };
  const lab = await createLab({ url: Object.assign(new URL(cluster.url), { pathname: "/live" }).href });
  const node = await lab.node({ traps: { "written 31": "hold", "written 61": "hold" } });
  const launched = await lab.launch("import");
  await node.trapped("written 31");
  await offline(["create database replica template live"]);
  await node.trapped("written 61");
  await offline(["alter database live rename to lost", "alter database replica rename to live"]);
  await eventually(() => lab.rows());
  await lab.expectImported(launched, ["COMPLETED"]);
});

test("a step waits while the server refuses it a new connection, although the node's others still answer", async () => {
  const lab = await createLab();
  const admin = postgres(inject("serverUrl"), { max: 1 });
  onTestFinished(() => admin.end());
  const allow = (allowed) =>
    admin.unsafe(`alter database ${new URL(lab.url).pathname.slice(1)} allow_connections ${allowed}`);
  const { node, launched } = await lab.trap("import", "written 41", "hold");
  await allow(false);
  await lab.sql`select tidemark_end_sessions(tidemark_lock_key(${node.id}, 1))`;
  await lab.beats(node, 25);
  await allow(true);
  await lab.expectImported(launched, ["COMPLETED"]);
});

test("pooler-settings, find-sessions: through PgBouncer the results are the same, and a takeover ends only the dead node's transactions", async () => {
  const lab = await createLab();
  const { url } = await forTest(startPooler(lab.url));
  const { node, launched } = await lab.trap("import", "written 41", "hold", {
    url,
    worker: { jobSlots: 1 },
    ...POOLED,
  });
  const other = await lab.trap("other", "other", "hold", { url, ...POOLED });
  const backend = () => lab.sql`select tidemark_lock_holders(tidemark_lock_key(${other.node.id}, 2)) as pid`;
  // The writer is called while the transaction's first statements are still on their way.
  await eventually(async () => expect(await backend()).toHaveLength(1));
  const [before] = await backend();
  node.freeze();
  await lab.expectImported(launched, ["FAILED", "COMPLETED"]);
  expect([...(await backend())]).toEqual([before]);
  other.node.release("other");
  expect((await lab.settled(other.launched)).status).toBe("COMPLETED");

  for (const job of ["partitioned", "pipelined"]) {
    await lab.sql`truncate imported`;
    await lab.expectImported(await lab.launch(job), ["COMPLETED"]);
  }
  expect((await lab.settled(await lab.launch("scan"))).error.code).toBe("23505");
  expect((await lab.settled(await lab.launch("sends", { idempotent: false }))).result.written).toBe(6);
  expect(other.node.messages.filter(({ level }) => level === "error").map(({ job }) => job)).toEqual(["scan", "scan"]);
});

test("pool-full: a node keeps its heartbeat while PgBouncer has no connection to give", async () => {
  const lab = await createLab();
  const { url } = await forTest(startPooler(lab.url, { default_pool_size: 3 }));
  const [pooled, direct] = await Promise.all([lab.node({ url, ...POOLED }), lab.node()]);
  const hog = postgres(url, { prepare: false });
  onTestFinished(() => hog.end({ timeout: 0 }));
  // The heartbeat has one connection. These take the other two, and one more waits for any that comes free.
  const taken = upTo(3).map(async () => (await hog.reserve())`begin`.catch(() => {}));
  await Promise.any(taken);
  await lab.beats(direct, 30);
  await lab.beats(pooled, 1);
  expect(await lab.deadNodes()).toEqual([]);
});
