import { expect, test } from "vitest";
import { attachApi } from "../support/attached.ts";
import { javaSystem } from "./java.ts";

const zone = "Asia/Kathmandu";
const job = { job: "copyWindow", "param.window": "A", items: 100, chunk: 20 };

async function writtenOnce(sql) {
  expect(await sql`select count(*)::int from output`).toEqual([{ count: 100 }]);
}

test("a running job shows its counters and checkpoint, stops when asked, and Java restarts it", async () => {
  const { url, sql, peer } = await javaSystem({ zone });
  const java = await attachApi({ url, zone, operate: true });
  const ended = peer.call("batch.launch", { ...job, holdAt: 50 });
  const path = `/executions/${(await peer.next("held")).execution}`;
  const running = await java.get(path);
  expect(running).toMatchObject({
    status: "STARTED",
    progress: { committed: 40, position: "item 40" },
    steps: [{ counters: { written: 40, commits: 2 } }],
  });
  expect(Math.abs(Date.parse(running.now) - Date.parse(running.lastCommitAt))).toBeLessThan(60_000);
  expect((await java.get(`${path}/checkpoints`)).items[0].context).toMatchObject({ "numbers.read.count": 40 });

  expect(await java.post(`${path}/stop`)).toMatchObject({ status: "STOPPING" });
  await peer.call("batch.release");
  expect(await ended).toMatchObject({ status: "STOPPED" });
  expect(await java.get(path)).toMatchObject({ status: "STOPPED", progress: { committed: 60 } });
  expect(await peer.call("batch.launch", job)).toMatchObject({ status: "COMPLETED" });
  await writtenOnce(sql);
});

test("a killed job is recovered, and Java restarts it from its checkpoint", async () => {
  const { url, sql, peer, startPeer } = await javaSystem({ zone });
  const java = await attachApi({ url, zone, operate: true });
  const killed = expect(peer.call("batch.launch", { ...job, holdAt: 50 })).rejects.toThrow("The JVM ended");
  const path = `/executions/${(await peer.next("held")).execution}`;
  await peer.kill();
  await killed;
  const next = startPeer();
  expect(await next.call("batch.launch", job)).toEqual({ refused: "JobExecutionAlreadyRunningException" });

  await java.until(path, { status: "STARTED", actions: { recover: { allowed: true } } });
  await java.post(`${path}/recover`, { reason: "its JVM was killed" });
  const { execution, status } = await next.call("batch.launch", job);
  expect(status).toBe("COMPLETED");
  expect((await java.get(`/executions/${execution}`)).progress).toMatchObject({ resumedAt: 40, committed: 100 });
  await writtenOnce(sql);
});

test("Java refuses to restart an abandoned execution", async () => {
  const { url, peer } = await javaSystem({ zone });
  const java = await attachApi({ url, zone, operate: true });
  const { execution } = await peer.call("batch.launch", { ...job, failProcess: 63 });
  await java.post(`/executions/${execution}/abandon`, { reason: "obsolete" });
  expect(await peer.call("batch.launch", job)).toEqual({ refused: "JobInstanceAlreadyCompleteException" });
});

test("a trigger on a two-node Quartz cluster is paused, fired and resumed", async () => {
  const { url, peer, startPeer } = await javaSystem({ zone });
  const settings = { scheduler: "orders", "org.quartz.scheduler.idleWaitTime": 1000 };
  await peer.call("quartz.sample", { ...settings, node: "node-a" });
  await Promise.all([
    peer.call("quartz.start", { ...settings, node: "node-a" }),
    startPeer().call("quartz.start", { ...settings, node: "node-b" }),
  ]);
  const java = await attachApi({ url, zone, operate: true });
  await java.until("/nodes", { items: [{ state: "alive" }, { state: "alive" }] });
  const tick = "/triggers/DEFAULT/tick";
  await java.until(tick, { previousFireAt: expect.any(String) });

  await java.post(`${tick}/pause`);
  const { previousFireAt } = await java.get(tick);
  // Quartz deletes a one-shot once it has run. Three of them, one after another, outlast several of tick's slots.
  for (const name of ["once", "nightly", "tick"]) {
    await java.post(`/triggers/DEFAULT/${name}/fire`);
    await java.until("/triggers?q=MT_", { items: [] });
  }
  await java.until(tick, { onResume: { fires: expect.toSatisfy((fires) => fires >= 2) } });
  expect(await java.get(tick)).toMatchObject({ state: "PAUSED", previousFireAt });

  await java.post(`${tick}/resume`);
  await java.until(tick, { previousFireAt: expect.toSatisfy((at) => at > previousFireAt) });
});

test("fire now runs the trigger's job in Java", async () => {
  const { url, peer } = await javaSystem({ zone });
  const node = { scheduler: "orders", node: "node-a", "org.quartz.scheduler.idleWaitTime": 1000 };
  await peer.call("quartz.sample", node);
  await peer.call("quartz.start", node);
  const java = await attachApi({ url, operate: true });
  const { scheduledAt } = await java.post("/triggers/DEFAULT/once/fire");
  expect(await peer.next("fired", { scheduledAt: String(Date.parse(scheduledAt)) })).toMatchObject({
    job: "report",
    trigger: expect.stringMatching(/^MT_/),
  });
});
