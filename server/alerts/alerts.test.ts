import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { silentLogger } from "../../lib/logger.ts";
import { gate, giveToAbsentNode, startApi } from "../../test/support/api.ts";
import { javaDatabase } from "../../test/support/attached.ts";
import { upTo } from "../../test/support/engine.ts";
import { arrayReader, defineConfig, defineJob, defineTask } from "../index.ts";
import { startAlerts } from "./alerts.ts";
import { endOutage, noteOutage } from "./outages.ts";

/** Three nodes' alerting on one database. What the function channel receives is in `alerts`. */
async function startCluster(options, setUp = {}) {
  const alerts = [];
  const api = await startApi(
    {
      alerts: { test: { send: (alert) => void alerts.push(alert) } },
      ...options,
      monitoring: { alertIntervalMs: 100, ...options.monitoring },
    },
    setUp,
  );
  const watchers = upTo(3).map(() => startAlerts({ database: api.database, config: api.config, logger: silentLogger }));
  onTestFinished(async () => void (await Promise.all(watchers.map((watcher) => watcher.stop()))));
  const received = (expected, list = alerts) =>
    vi.waitFor(() => expect(list).toMatchObject(expected), { timeout: 30_000 });
  return { api, alerts, received };
}

function flaky(switches, name = "import") {
  return defineJob({
    name,
    params: z.object({ day: z.string() }),
    identity: ["day"],
    run() {
      if (switches.broken) throw new Error("The bank is down <!channel>");
    },
  });
}

test("a failure alerts once across the cluster, however often it recurs, and so does its recovery", async () => {
  const switches = { broken: true };
  const settings = { publicUrl: "https://jobs.example.com", environment: "production" };
  const { api, alerts, received } = await startCluster({ jobs: [flaky(switches)], console: settings });
  const { id, nodeId } = await api.run("import", { day: "monday" }, "FAILED");
  const failed = {
    kind: "failed",
    title: "import day=monday",
    nodeId,
    environment: "production",
    url: `https://jobs.example.com/executions/${id}`,
  };
  await received([{ ...failed, summary: expect.stringContaining("The bank is down") }]);
  await api.run("import", { day: "monday" }, "FAILED");
  switches.broken = false;
  await api.run("import", { day: "monday" });
  await received([failed, { kind: "recovered", incident: alerts[0].incident }]);

  // A later incident shows that nothing more came of the first.
  switches.broken = true;
  await api.run("import", { day: "tuesday" }, "FAILED");
  await received([failed, { kind: "recovered" }, { kind: "failed", title: "import day=tuesday" }]);
});

test("a webhook is retried until it takes the alert, and Slack gets text that cannot mention anyone", async () => {
  const requests = [];
  const statuses = [500, 302];
  const hook = createServer(async (request, response) => {
    requests.push({
      path: request.url,
      id: request.headers["idempotency-key"],
      team: request.headers["x-team"],
      body: await json(request),
    });
    response.writeHead(statuses.shift() ?? 200, { location: "/elsewhere" }).end();
  });
  await once(hook.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => hook.close().closeAllConnections());
  const webhook = `http://127.0.0.1:${hook.address().port}/hook`;
  const channels = {
    slack: { webhook, format: "slack", headers: { "x-team": "data-platform" } },
    hangs: { send: () => new Promise(() => {}) },
    uninterested: { webhook, on: ["stalled"] },
  };
  const { api } = await startCluster({ jobs: [flaky({ broken: true })], alerts: channels });
  await api.run("import", { day: "monday" }, "FAILED");
  const delivered = expect.objectContaining({
    channel: "slack",
    attempts: 3,
    deliveredAt: expect.any(String),
    lastError: null,
  });
  await api.until("/settings", { alerts: expect.arrayContaining([delivered]) });
  expect(requests).toEqual(upTo(3).map(() => requests[0]));
  expect(requests[0]).toMatchObject({
    path: "/hook",
    team: "data-platform",
    body: { text: expect.stringContaining("down &lt;!channel&gt;") },
  });
});

test("a stall alerts, and its end does", async () => {
  const writer = gate();
  const job = defineJob({
    name: "copy",
    run: ({ step }) => step.chunk("rows", { size: 1, reader: arrayReader([1]), writer: writer.pass }),
  });
  const { api, received } = await startCluster({ jobs: [job], monitoring: { stallAfterMs: 200 } });
  await api.launch("copy");
  await received([{ kind: "stalled", title: "copy" }]);
  writer.open();
  await received([{ kind: "stalled" }, { kind: "recovered" }]);
});

test("metrics-scheduler: alerts name the trigger and the node; one that pauses itself waits for an operator", async () => {
  const sync = defineTask({ name: "sync", run: () => Promise.reject(new Error("Timed out")) });
  const { api, alerts, received } = await startCluster({
    tasks: [sync],
    triggers: [{ name: "often", task: sync, everyMs: 150, pauseAfterFailures: 4 }],
  });
  await vi.waitFor(() => expect(alerts).toHaveLength(2), 30_000);
  await received(
    [
      {
        kind: "failed",
        title: "often",
        nodeId: api.nodes[0].id,
        summary: expect.stringContaining("Timed out"),
      },
      { kind: "waiting", title: "often", summary: expect.stringContaining("It paused itself") },
    ],
    alerts.toSorted((a, b) => a.kind.localeCompare(b.kind)),
  );
});

test("a run of refused slots is one incident, which the next success ends", async () => {
  const job = flaky({ broken: false });
  let day = "monday";
  const { api, received } = await startCluster({
    jobs: [job],
    triggers: [{ name: "often", job, everyMs: 100, params: () => ({ day }) }],
  });
  await received([{ kind: "slot", summary: expect.stringContaining("was refused") }]);
  await api.until("/fires?outcome=refused&limit=5", { nextCursor: expect.any(String) });
  await api.post("/triggers/DEFAULT/often/pause");
  day = "tuesday";
  await api.post("/triggers/DEFAULT/often/fire");
  await received([{ kind: "slot" }, { kind: "recovered", summary: "Its latest fire succeeded." }]);
});

test("a job with no success within its period alerts until it has one", async () => {
  const monitoring = { successWithinMs: { import: 3_600_000 } };
  const { api, received } = await startCluster({ jobs: [flaky({ broken: false })], monitoring });
  await api.run("import", { day: "monday" });
  await api.database.sql`update ${api.database.s}.batch_job_execution set end_time = end_time - interval '27 hours'`;
  await received([{ kind: "no-success", summary: "Last success 27 h ago; expected within 60 min." }]);
  await api.run("import", { day: "tuesday" });
  await received([{ kind: "no-success" }, { kind: "recovered" }]);
});

test("an execution that resumes by itself after its node died is recovered, not failed", async () => {
  const { api, alerts } = await startCluster(
    { jobs: [flaky({ broken: false })], worker: { heartbeatMs: 100 } },
    { worker: false },
  );
  await giveToAbsentNode(api, await api.launch("import", { day: "monday" }), 0);
  await api.addNode();
  const resumed = { kind: "recovered", nodeId: "gone", summary: expect.stringContaining("resumed by itself") };
  await vi.waitFor(() => expect(alerts).toContainEqual(expect.objectContaining(resumed)), 30_000);
  expect(alerts.map(({ kind }) => kind)).not.toContain("failed");
});

test("an attached source that cannot be read alerts once, whether or not it was ever open, and so does its return", async () => {
  const { readerUrl, sql } = await javaDatabase("spring-batch-5.2.6");
  await sql`update batch_job_execution set status = 'COMPLETED'`;
  const role = sql(new URL(readerUrl).username);
  await sql`alter role ${role} nologin`;
  const { alerts, received } = await startCluster(
    { sources: { java: { url: readerUrl } }, monitoring: { stallAfterMs: 200 } },
    { worker: false },
  );
  const away = { kind: "unreachable", source: "java", summary: expect.stringContaining("not permitted to log in") };
  await received([away]);
  await sql`alter role ${role} login`;
  const back = { kind: "recovered", incident: alerts[0].incident };
  await received([away, back]);
  await sql`revoke select on batch_job_execution from ${role}`;
  await received([away, back, { kind: "unreachable", summary: expect.stringContaining("permission denied") }]);
  expect(JSON.stringify(alerts)).not.toContain("hunter2");
});

test("a source that another node still reads is no outage, however long one node fails", async () => {
  const api = await startApi({ alerts: { test: { send() {} } } }, { worker: false });
  const { database, config } = api;
  const fail = () => noteOutage(database, config, "java", new Error("No route"));
  const age = () => database.sql`update ${database.s}.tidemark_incident set opened_at = opened_at - interval '1 hour'`;
  await fail();
  await age();
  await endOutage(database, config, "java");
  await fail();
  expect((await api.get("/settings")).alerts).toEqual([]);
  await age();
  await Promise.all([fail(), fail()]);
  expect((await api.get("/settings")).alerts).toMatchObject([{ kind: "unreachable" }]);
});

test("a channel needs one destination, and a webhook keeps credentials out of its URL", () => {
  expect(() => defineConfig({ alerts: { ops: { webhook: undefined } } })).toThrow("give either `webhook` or `send`");
  expect(() => defineConfig({ alerts: { ops: { webhook: "file:///tmp/x" } } })).toThrow(
    "expected an http or https URL",
  );
  expect(() => defineConfig({ alerts: { ops: { webhook: "https://a:b@example.com" } } })).toThrow(
    "put credentials in `headers`",
  );
});
