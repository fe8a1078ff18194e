import { expect, test } from "vitest";
import { z } from "zod";
import { gate, startApi } from "../../test/support/api.ts";
import { defineJob, defineTask } from "../index.ts";

const FAR = "0 0 0 1 1 ? 2099";

function nightly(run = () => {}) {
  const params = z.object({ day: z.string(), key: z.string().default("default-secret") });
  return defineJob({ name: "nightly", params, identity: ["day"], secret: ["key"], run });
}

const tick = defineTask({ name: "tick", run: () => {} });

function moveBack({ database: { sql, s } }, name, ms) {
  return sql`
    update ${s}.qrtz_triggers set start_time = start_time - ${ms}, next_fire_time = (extract(epoch from now()) * 1000)::bigint - ${ms}
    where trigger_name = ${name}`;
}

test("scheduler-views: states, fire times, policies, fired triggers, check-ins and lock rows", async () => {
  const body = gate();
  const slow = defineTask({ name: "slow", run: body.pass });
  const api = await startApi({
    tasks: [slow, tick],
    triggers: [
      { name: "busy", task: slow, everyMs: 3_600_000 },
      { name: "later", task: tick, cron: "30 2 * * *", zone: "Europe/Berlin", misfire: "skip", start: "2098-01-01" },
    ],
  });
  await body.reached;
  await api.post("/triggers/DEFAULT/later/pause", { reason: "Maintenance" });
  expect((await api.get("/triggers")).items).toMatchObject([
    {
      name: "busy",
      state: "BLOCKED",
      previousFireAt: expect.any(String),
      schedule: { words: "Every hour" },
      diagnosis: null,
    },
    {
      name: "later",
      state: "PAUSED",
      nextFireAt: "2098-01-01T01:30:00.000Z",
      schedule: { kind: "cron", words: "At 02:30, starting 2098-01-01", zone: "Europe/Berlin" },
      misfire: { policy: "skip" },
      pause: { by: "token:admin", reason: "Maintenance" },
      actions: { resume: { allowed: true }, pause: { code: "ALREADY_PAUSED" }, edit: { code: "DECLARED_IN_CODE" } },
    },
  ]);
  const first = await api.get("/triggers?limit=1");
  expect((await api.get(`/triggers?limit=1&cursor=${first.nextCursor}`)).items).toMatchObject([{ name: "later" }]);
  expect((await api.get("/triggers?q=TICK&state=PAUSED")).items).toMatchObject([{ name: "later" }]);

  const nodeId = api.nodes[0].id;
  await api.until("/scheduler", {
    locks: ["STATE_ACCESS", "TRIGGER_ACCESS"],
    checkIns: [{ nodeId, stale: false }],
    firedTriggers: [{ trigger: { name: "busy" }, state: "EXECUTING", nodeId, leftover: false }],
    diagnoses: [],
  });
  body.open();
  await api.until("/fires?group=DEFAULT&name=busy", {
    items: [{ outcome: "succeeded", nodeId, target: { kind: "task", name: "slow" } }],
  });
  const { lanes } = await api.get("/timeline");
  expect(lanes).toMatchObject([{ target: { name: "slow" }, capped: false }]);
  expect(lanes[0].fires).toHaveLength(24);
  expect((await api.get("/overview")).upcoming[0]).toEqual({ ...lanes[0].fires[0], target: lanes[0].target });
});

test("scheduler-diagnosis: leftovers, stale check-ins, missing locks, no next fire time, orphans and no scheduler", async () => {
  const api = await startApi({ tasks: [tick] }, { worker: false });
  const { sql, s } = api.database;
  for (const name of ["a-error", "b-empty", "c-orphan", "d-late", "e-late"]) {
    await api.post("/triggers", { trigger: { name, task: "tick", cron: FAR } });
    await moveBack(api, name, 120_000);
  }
  await sql`update ${s}.qrtz_triggers set trigger_state = 'ERROR' where trigger_name = 'a-error'`;
  await sql`update ${s}.qrtz_triggers set next_fire_time = -1 where trigger_name = 'b-empty'`;
  await sql`update ${s}.qrtz_triggers set trigger_state = 'ACQUIRED' where trigger_name = 'c-orphan'`;
  await sql`delete from ${s}.qrtz_locks`;
  await sql`insert into ${s}.qrtz_scheduler_state values ('tidemark', 'gone', 1000, 500)`;
  await sql`insert into ${s}.qrtz_fired_triggers values ('tidemark', 'entry', 'other', 'DEFAULT', 'gone', 1000, 1000, 5, 'ACQUIRED')`;

  const codes = (diagnoses) => diagnoses.map(({ code }) => code);
  expect(codes((await api.get("/scheduler")).diagnoses)).toEqual(["locks-missing", "node-silent", "trigger-orphaned"]);
  const expected = ["trigger-error", "trigger-no-next-fire", "trigger-orphaned", "no-scheduler"];
  expect(codes((await api.get("/triggers")).items.map(({ diagnosis }) => diagnosis))).toEqual([
    ...expected,
    "no-scheduler",
  ]);
  const overview = await api.get("/overview");
  expect(codes(overview.problems.map(({ diagnosis }) => diagnosis)).toSorted()).toEqual(expected.toSorted());
  expect(overview.health.fireLagMs).toBeGreaterThanOrEqual(120_000);
});

test("scheduler-diagnosis: a long BLOCKED points to the run behind it", async () => {
  const body = gate();
  const job = nightly(body.pass);
  const slow = defineTask({ name: "slow", run: body.pass });
  const api = await startApi({
    jobs: [job],
    tasks: [slow],
    triggers: [
      { name: "job", job, everyMs: 50, params: ({ scheduledAt }) => ({ day: scheduledAt.toISOString() }) },
      { name: "task", task: slow, everyMs: 50 },
    ],
    monitoring: { stallAfterMs: 100 },
  });
  const blocked = await api.until("/triggers/DEFAULT/job", {
    state: "BLOCKED",
    diagnosis: { code: "trigger-blocked" },
  });
  expect(blocked.diagnosis.next.link).toEqual({ kind: "execution", id: blocked.runningExecutionId });
  expect((await api.get(`/executions/${blocked.runningExecutionId}`)).trigger).toEqual({
    group: "DEFAULT",
    name: "job",
  });
  const { diagnosis } = await api.until("/triggers/DEFAULT/task", { diagnosis: { code: "trigger-blocked" } });
  expect(diagnosis.evidence).toContainEqual({ label: "State", value: "EXECUTING" });
});

test("a backfill that waits for its running fire is blocked by that run, and its trigger is not", async () => {
  const body = gate();
  const slow = defineTask({ name: "slow", run: body.pass });
  const api = await startApi({ tasks: [slow], triggers: [{ name: "yearly", task: slow, cron: "0 0 1 1 *" }] });
  await api.post("/triggers/DEFAULT/yearly/backfill", { from: "2023-01-01", to: "2025-01-01" });
  await body.reached;
  const link = { kind: "node", id: api.nodes[0].id };
  expect((await api.get("/triggers")).items).toMatchObject([
    { origin: "backfill", state: "BLOCKED", diagnosis: { code: "trigger-blocked", next: { link } } },
    { name: "yearly", state: "WAITING", diagnosis: null },
  ]);
  expect((await api.get("/problems")).items).toEqual([]);
});

test("a launch's preview takes given parameters over those of `next`, as the launch does", async () => {
  const params = z.object({ day: z.string() });
  const job = defineJob({ name: "daily", params, identity: ["day"], next: () => ({ day: "tuesday" }), run() {} });
  const api = await startApi({ jobs: [job] });
  await api.run("daily", { day: "monday" });
  const request = { next: true, params: { day: "monday" } };
  expect(await api.post("/jobs/daily/launch-preview", request)).toMatchObject({ code: "INSTANCE_COMPLETE" });
  expect((await api.send("POST", "/jobs/daily/launch", { body: request })).code).toBe("INSTANCE_COMPLETE");
});

test("misfire-log: a misfire is logged, and is a row with the count missed and the policy", async () => {
  const lines = [];
  const write = (fields, message) => lines.push(JSON.stringify({ ...fields, message }));
  const logger = { debug: write, info: write, warn: write, error: write };
  const api = await startApi({ tasks: [tick] }, { worker: false, logger });
  const start = new Date(Date.now() - 5.5 * 3_600_000).toISOString();
  await api.post("/triggers", {
    trigger: { name: "hourly", task: "tick", interval: { every: 1, unit: "hour" }, misfire: "skip", start },
  });
  await api.database.sql`update ${api.database.s}.qrtz_triggers set next_fire_time = start_time`;
  await api.post("/triggers/DEFAULT/hourly/pause");
  expect((await api.get("/triggers/DEFAULT/hourly")).onResume).toMatchObject({
    missed: 6,
    fires: 0,
  });
  await api.post("/triggers/DEFAULT/hourly/resume");
  await api.addNode();
  const message = '6 slots missed: a misfire, under the policy "skip".';
  await api.until("/fires?outcome=missed", {
    items: [{ scheduledAt: start, firedAt: null, missed: { count: 6 }, message }],
  });
  expect(lines.filter((line) => /hourly/.test(line) && /tick/.test(line) && /skip/.test(line))).not.toEqual([]);
});

test("pause-all: one call pauses all scheduling, and another resumes it", async () => {
  const api = await startApi(
    { tasks: [tick], triggers: [{ name: "often", task: tick, everyMs: 50 }] },
    { worker: false },
  );
  await api.post("/scheduler/pause", { reason: "Release" }, "operator");
  await api.addNode();
  await api.until("/triggers", {
    items: [{ state: "PAUSED", diagnosis: { summary: "Paused with all scheduling." }, fires: [] }],
  });
  expect(await api.get("/overview")).toMatchObject({ health: { schedulingPaused: true }, upcoming: [] });
  await api.post("/scheduler/resume", {}, "operator");
  await api.until("/fires?limit=1", { items: [{ outcome: "succeeded" }] });
});

test("a fire and its job's outcome are apart, and a want of success is noticed", async () => {
  const job = nightly(() => Promise.reject(new Error("Down")));
  const api = await startApi({
    jobs: [job],
    triggers: [{ name: "daily", job, everyMs: 86_400_000, params: { day: "{day}" } }],
    monitoring: { successWithinMs: { nightly: 1 } },
  });
  await api.until("/triggers/DEFAULT/daily", {
    state: "WAITING",
    fires: [{ outcome: "succeeded", execution: { status: "FAILED" } }],
    diagnosis: null,
  });
  const { sql, s } = api.database;
  await sql`update ${s}.tidemark_trigger set changed_at = now() - interval '3 days'`;
  await sql`update ${s}.qrtz_triggers set start_time = start_time - 3 * 86400000`;
  const { items } = await api.get("/problems");
  expect(items.map(({ key }) => key).toSorted()).toEqual([
    "failed execution:1",
    "no-success job:nightly",
    "no-success trigger:DEFAULT/daily",
  ]);
});

test("a trigger's secret is masked everywhere, and survives an edit that sends the mask back", async () => {
  const keys = [];
  const api = await startApi({ jobs: [nightly(({ params }) => void keys.push(params.key))] });
  const path = `/triggers/DEFAULT/${encodeURIComponent("a/b %?")}`;
  await api.post("/triggers", {
    trigger: { name: "a/b %?", job: "nightly", cron: FAR, params: { day: "{day}", key: "hunter2-hunter2" } },
  });
  const { definition } = await api.get(path);
  expect(definition.params).toEqual({ day: "{day}", key: "***" });
  expect(await api.send("PUT", path, { body: { trigger: { ...definition, priority: 9 } } })).toMatchObject({
    status: 200,
  });
  expect(await api.get(`${path}/fire-preview`)).toMatchObject({ outcome: "new", params: { key: "***" } });
  await api.post(`${path}/fire`);
  await api.until("/executions", { items: [{ status: "COMPLETED" }] });
  expect(keys).toEqual(["hunter2-hunter2"]);
  expect(await api.get(`${path}/fire-preview`)).toMatchObject({ outcome: "refused" });
  for (const page of [
    path,
    "/triggers",
    "/fires",
    "/audit",
    "/executions/1",
    "/instances/1",
    "/jobs/nightly",
    "/settings",
  ]) {
    expect(JSON.stringify(await api.get(page)), page).not.toMatch(/hunter2|default-secret/);
  }
});

test("a backfill's preview says which instances exist", async () => {
  const job = nightly();
  const api = await startApi({
    jobs: [job],
    triggers: [{ name: "daily", job, cron: "30 2 * * *", params: ({ day }) => ({ day }) }],
  });
  const { instanceId } = await api.run("nightly", { day: "2025-03-02" });
  expect(await api.get("/triggers/DEFAULT/daily/backfill-preview?from=2025-03-01&to=2025-03-03")).toMatchObject({
    count: 3,
    items: [{ outcome: "new", params: { day: "2025-03-01" } }, { outcome: "refused", instanceId }, { outcome: "new" }],
  });
  expect(await api.post("/triggers/DEFAULT/daily/backfill", { from: "2025-03-01", to: "2025-03-03" })).toMatchObject({
    count: 3,
  });
  const outcomes = [
    { outcome: "succeeded" },
    { outcome: "refused", actions: { rerun: { allowed: true } } },
    { outcome: "succeeded" },
  ];
  await api.until("/fires?group=DEFAULT&name=daily", { items: outcomes });
  const ofJob = await api.get("/fires?job=nightly&limit=2");
  const rest = await api.get(`/fires?job=nightly&cursor=${ofJob.nextCursor}`);
  expect([...ofJob.items, ...rest.items].map(({ id }) => id)).toEqual([3, 2, 1]);
  for (const job of ["nightl", "nightlz"]) expect((await api.get(`/fires?job=${job}`)).items).toEqual([]);
  expect((await api.get("/fires?job=nightly&outcome=refused")).items).toHaveLength(1);
  const { nextCursor } = await api.get("/fires?group=DEFAULT&name=daily&limit=2");
  expect((await api.get(`/fires?group=DEFAULT&name=daily&cursor=${nextCursor}`)).items).toMatchObject([
    { scheduledAt: "2025-03-01T02:30:00.000Z" },
  ]);
});

test("a draft's preview marks gaps and excluded days, and puts errors beside their fields", async () => {
  const calendars = { closed: { holiday: ["2098-03-31"], annual: ["12-25"] } };
  const api = await startApi({ tasks: [tick], calendars });
  const trigger = {
    name: "draft",
    task: "tick",
    cron: "30 2 * * *",
    zone: "Europe/Berlin",
    calendar: "closed",
    start: "2098-03-29",
  };
  expect((await api.post("/triggers/preview", { trigger })).upcoming.slice(0, 4)).toEqual([
    { at: "2098-03-29T01:30:00.000Z", note: null },
    { at: "2098-03-30T01:00:00.000Z", note: "gap" },
    { at: "2098-03-31T00:30:00.000Z", note: "excluded" },
    { at: "2098-04-01T00:30:00.000Z", note: null },
  ]);
  expect((await api.post("/triggers/preview", { trigger: { ...trigger, cron: "61 * * * *" } })).errors).toMatchObject([
    { field: "cron" },
  ]);
  expect((await api.post("/triggers/preview", { trigger: { ...trigger, calendar: "closd" } })).errors).toMatchObject([
    { field: "calendar" },
  ]);
  await api.post("/triggers", { trigger });
  expect((await api.get("/calendars?year=2098")).items).toMatchObject([
    { name: "closed", excludedDays: ["2098-03-31", "2098-12-25"], triggers: [{ name: "draft" }] },
  ]);
});
