import { describe, expect, test } from "vitest";
import { gate } from "../../test/support/engine.ts";
import { clustersForFile, eventually } from "../../test/support/scheduler.ts";
import { findTrigger } from "../scheduler/store/triggers.ts";
import { defineTask } from "../scheduler/task.ts";
import { forecastLateness } from "../scheduler/time/misfire.ts";
import { schedule } from "./events.ts";
import { backfillTrigger, fireTrigger, previewBackfill } from "./fires.ts";
import {
  createTrigger,
  deleteTrigger,
  editTrigger,
  pauseAll,
  pauseGroup,
  pauseTrigger,
  resetTrigger,
  resumeAll,
  resumeGroup,
  resumeTrigger,
} from "./triggers.ts";

const newCluster = clustersForFile();
const task = defineTask({ name: "idle", run() {} });
const later = (name, more = {}) => ({ trigger: { name, task: "idle", at: "2100-01-01", ...more } });
const codeOf = (promise) =>
  promise.then(
    () => "done",
    ({ code }) => code,
  );

describe("pausing", () => {
  test("pause-all: nothing is claimed until the resume, which leaves other pauses standing", async () => {
    const cluster = await newCluster();
    const node = await cluster.start({ tasks: [task] });
    for (const request of [later("own"), later("grouped", { group: "reports" }), later("plain")])
      await createTrigger(node, request);
    await pauseTrigger(node, { name: "own" });
    await pauseGroup(node, { group: "reports" });
    expect(await pauseAll(node, { reason: "maintenance" })).toEqual({ triggers: 1 });
    expect(await createTrigger(node, later("new", { at: new Date() }))).toMatchObject({ state: "PAUSED" });
    await schedule(cluster.database, task, { afterMs: 0 });
    // A scheduler that starts and drains has made one whole claim.
    await (await cluster.start({ tasks: [task] })).stop();
    expect(await cluster.history()).toEqual([]);
    const refusals = [fireTrigger(node, { name: "plain" }), resumeTrigger(node, { name: "plain" }), pauseAll(node)];
    expect(await Promise.all(refusals.map(codeOf))).toEqual(["ALL_PAUSED", "ALL_PAUSED", "ALREADY_PAUSED"]);
    await resumeAll(node);
    await eventually(() => cluster.outcomes()).toEqual(["succeeded", "succeeded"]);
    expect(await Promise.all(["own", "grouped", "plain"].map(cluster.state))).toEqual(["PAUSED", "PAUSED", "WAITING"]);
  });

  test("a paused group holds its later triggers, and a task's events are a group", async () => {
    const cluster = await newCluster();
    const node = await cluster.start({ tasks: [task] });
    for (const group of ["reports", "EVENT:idle"]) await pauseGroup(node, { group, reason: "why" });
    await createTrigger(node, later("t", { group: "reports", at: new Date() }));
    await schedule(cluster.database, task, { id: "event", afterMs: 0 });
    await eventually(() => cluster.state("event")).toBe("PAUSED");
    expect([await codeOf(resumeTrigger(node, { group: "reports", name: "t" })), await cluster.history()]).toEqual([
      "GROUP_PAUSED",
      [],
    ]);
    for (const group of ["reports", "EVENT:idle"]) await resumeGroup(node, { group });
    await eventually(() => cluster.outcomes()).toEqual(["succeeded", "succeeded"]);
    expect(await cluster.count("tidemark_group_pause")).toBe(0);
  });

  test.each([
    ["once", { missed: 4, fires: 1 }],
    ["skip", { missed: 5, fires: 0 }],
    ["catch-up", { missed: 0, fires: 5 }],
  ])("under %s, a resume does what its preview said", async (misfire, expected) => {
    const cluster = await newCluster();
    const node = await cluster.start({ tasks: [task] });
    await createTrigger(node, {
      trigger: { name: "t", task: "idle", everyMs: 3_600_000, start: "2100-01-01", misfire },
    });
    await pauseTrigger(node, { name: "t" });
    await cluster.rewind("t", Date.now() - 4.5 * 3_600_000);
    const { decoded } = await findTrigger(cluster.database, { group: "DEFAULT", name: "t" }, "read");
    const preview = forecastLateness(decoded.position, { policy: decoded.policy, thresholdMs: 60_000 }, Date.now());
    expect(preview).toMatchObject(expected);
    await resumeTrigger(node, { name: "t" });
    await eventually(() => cluster.trigger("t")).toMatchObject({
      state: "WAITING",
      next: preview.next,
    });
    const history = await cluster.history();
    expect({ missed: history[0].missed ?? 0, fires: history.filter(({ missed }) => !missed).length }).toEqual(expected);
  });

  test("pause-or-edit: a pause and an edit during a run both stand when it ends", async () => {
    const cluster = await newCluster();
    const hold = gate();
    const slow = defineTask({ name: "idle", run: hold.pass });
    const node = await cluster.start({ tasks: [slow] });
    await createTrigger(node, { trigger: { name: "t", task: "idle", everyMs: 10 } });
    await hold.reached;
    expect(await pauseTrigger(node, { name: "t", expected: "WAITING" })).toMatchObject({ state: "PAUSED_BLOCKED" });
    expect(await editTrigger(node, later("t"))).toMatchObject({ state: "PAUSED_BLOCKED" });
    hold.open();
    await eventually(() => cluster.trigger("t")).toMatchObject({ state: "PAUSED", next: Date.UTC(2100, 0) });
  });

  test("pause-or-edit: no claim on two busy nodes overwrites a pause or a new schedule", async () => {
    const cluster = await newCluster();
    const [node] = await Promise.all([1, 2].map(() => cluster.start({ tasks: [task] }, { connection: {} })));
    const busy = { trigger: { name: "t", task: "idle", everyMs: 1, misfire: "catch-up" } };
    await createTrigger(node, busy);
    for (let round = 0; round < 15; round++) {
      const fired = await cluster.count("tidemark_fire");
      await eventually(() => cluster.count("tidemark_fire")).toBeGreaterThan(fired + 1);
      const pauses = round % 2 === 0;
      const { nextFireAt } = await (pauses ? pauseTrigger(node, { name: "t" }) : editTrigger(node, later("t")));
      await eventually(() => cluster.count("qrtz_fired_triggers")).toBe(0);
      expect(await cluster.trigger("t")).toMatchObject({
        state: pauses ? "PAUSED" : "WAITING",
        next: Date.parse(nextFireAt),
      });
      await (pauses ? resumeTrigger(node, { name: "t" }) : editTrigger(node, busy));
    }
    const slots = (await cluster.history()).map(({ slot }) => slot);
    expect(new Set(slots).size).toBe(slots.length);
  });
});

describe("firing by hand", () => {
  test("fire now runs a paused trigger once for each request, and leaves its schedule alone", async () => {
    const cluster = await newCluster();
    const node = await cluster.start({ tasks: [task] });
    await createTrigger(node, later("t"));
    await pauseTrigger(node, { name: "t" });
    const request = { name: "t", idempotencyKey: "click" };
    const [first, repeat] = await Promise.all([fireTrigger(node, request), fireTrigger(node, request)]);
    await eventually(() => cluster.history()).toMatchObject([
      { name: "t", cause: "manual", slot: Date.parse(first.scheduledAt) },
    ]);
    expect([repeat, await cluster.count("qrtz_triggers")]).toEqual([first, 1]);
    expect(await cluster.trigger("t")).toMatchObject({ state: "PAUSED", next: Date.UTC(2100, 0), previous: -1 });
  });

  test("a task's backfill passes over the slots that have succeeded, and stops short of the future", async () => {
    const cluster = await newCluster();
    const node = await cluster.start({ tasks: [task] });
    await createTrigger(node, { trigger: { name: "t", task: "idle", cron: "0 0 1 1 *", misfire: "skip" } });
    const year = new Date().getUTCFullYear();
    await backfillTrigger(node, { name: "t", from: `${year - 1}-01-01`, to: `${year - 1}-01-01` });
    await eventually(() => cluster.outcomes("t")).toEqual(["succeeded"]);
    const range = { name: "t", from: `${year - 2}-01-01`, to: "2100-01-01" };
    expect((await previewBackfill(node, range)).slots.map(({ done }) => done)).toEqual([false, true, false]);
    await backfillTrigger(node, range);
    await eventually(() => cluster.outcomes("t")).toEqual(["succeeded", "succeeded", "refused", "succeeded"]);
  });
});

test("each action is audited, and a refused or malformed one changes nothing", async () => {
  const cluster = await newCluster();
  const context = cluster.contextFor({ tasks: [task] });
  const viewer = { ...context, actor: { name: "guest", role: "viewer" } };
  const t = { name: "t" };
  await createTrigger(context, { trigger: { ...t, task: "idle", cron: "* * * * * ?" } });
  const attempts = [
    ["FORBIDDEN", () => pauseTrigger(viewer, t)],
    ["TRIGGER_EXISTS", () => createTrigger(context, later("t"))],
    ["NOT_PAUSED", () => resumeTrigger(context, t)],
    ["NOT_IN_ERROR", () => resetTrigger(context, t)],
    ["STATUS_CHANGED", () => fireTrigger(context, { ...t, expected: "PAUSED" })],
    ["NOTHING_TO_BACKFILL", () => backfillTrigger(context, { ...t, from: "2100-01-01", to: "2100-01-02" })],
    ["RANGE_TOO_LARGE", () => backfillTrigger(context, { ...t, from: "2024-01-01", to: "2024-01-02" })],
    ["INVALID_OPTION", () => backfillTrigger(context, { ...t, from: "yesterday", to: "2024-01-02" })],
    ["UNKNOWN_TRIGGER", () => pauseTrigger(context, { name: "t\0" })],
    ["UNKNOWN_CALENDAR", () => createTrigger(context, later("u", { calendar: "none" }))],
    ["NEVER_FIRES", () => editTrigger(context, { trigger: { ...t, task: "idle", cron: "0 0 30 2 *" } })],
    ["INVALID_DATA", () => createTrigger(context, later("u", { data: 1 }))],
    ["INVALID_OPTION", () => createTrigger(context, later("u", { task: "unknown" }))],
    ["INVALID_OPTION", () => createTrigger(context, later("u", { group: "RETRY" }))],
  ];
  for (const [code, attempt] of attempts) expect(await codeOf(attempt()), String(attempt)).toBe(code);
  expect([
    await cluster.count("qrtz_triggers"),
    await cluster.count("qrtz_cron_triggers"),
    await cluster.state("t"),
  ]).toEqual([1, 1, "WAITING"]);
  expect(await deleteTrigger(context, { ...t, reason: "done with it" })).toMatchObject({ state: "NONE" });
  const audit =
    await cluster.sql`select action, outcome, state_before, state_after from ${cluster.s}.tidemark_audit order by id`.values();
  expect([audit[0], audit.at(-1), audit.length]).toEqual([
    ["trigger.create", "done", null, "WAITING"],
    ["trigger.delete", "done", "WAITING", "NONE"],
    8,
  ]);
});
