import { describe, expect, test } from "vitest";
import { gate } from "../../test/support/engine.ts";
import { clustersForFile, eventually } from "../../test/support/scheduler.ts";
import { defineTask } from "../scheduler/task.ts";
import { schedule } from "./events.ts";
import { backfillTrigger, rerunFire } from "./fires.ts";
import { createTrigger, pauseGroup, pauseTrigger, resumeGroup, resumeTrigger } from "./triggers.ts";

const newCluster = clustersForFile();
const slot = "2024-01-01";
const thatSlot = { name: "t", from: slot, to: slot };

/** A node whose trigger `t` runs a task with these options, by default for the one past slot. */
async function withTask(options, timing = { at: slot }) {
  const cluster = await newCluster();
  const config = { tasks: [defineTask({ name: "work", ...options })] };
  const node = await cluster.start(config);
  await createTrigger(node, { trigger: { name: "t", task: "work", ...timing } });
  return { cluster, node, config };
}

describe("a task's slot is not run twice", () => {
  const inProgress = { outcome: "refused", error: { code: "SLOT_IN_PROGRESS" } };

  test("by a backfill while it runs", async () => {
    const { pass, reached } = gate();
    let runs = 0;
    const { cluster, node } = await withTask({ run: () => ++runs === 1 && pass() }, { at: slot, overlap: "allow" });
    await reached;
    await backfillTrigger(node, thatSlot);
    await eventually(() => cluster.count("tidemark_fire")).toBe(1);
    expect(await cluster.history()).toMatchObject([inProgress]);
  });

  test("by a backfill while it waits for a retry", async () => {
    const retry = { backoffMs: 600_000, maxBackoffMs: 600_000 };
    const { cluster, node } = await withTask({ retry, run: () => Promise.reject(new Error("down")) });
    await eventually(() => cluster.outcomes()).toEqual(["retried"]);
    await backfillTrigger(node, thatSlot);
    await eventually(() => cluster.count("tidemark_fire")).toBe(2);
    expect((await cluster.history())[1]).toMatchObject(inProgress);
  });

  test("by backfills of one range that are claimed together, on one node or on two", async () => {
    const keys = [];
    const yearly = { cron: "0 0 1 1 *", start: "2100-01-01", overlap: "allow" };
    const { cluster, node, config } = await withTask({ run: ({ key }) => keys.push(key) }, yearly);
    await cluster.start(config, { slots: 1 });
    await pauseGroup(node, { group: "BACKFILL" });
    for (let copy = 0; copy < 3; copy++) await backfillTrigger(node, { name: "t", from: "2015-01-01", to: slot });
    await resumeGroup(node, { group: "BACKFILL" });
    await eventually(() => cluster.count("tidemark_fire")).toBe(30);
    expect([keys.length, new Set(keys).size]).toEqual([10, 10]);
  });

  test("by a rerun of its failure once a backfill has filled it", async () => {
    let runs = 0;
    const { cluster, node } = await withTask({ run: () => ++runs === 1 && Promise.reject(new Error("down")) });
    await eventually(() => cluster.outcomes()).toEqual(["failed"]);
    await backfillTrigger(node, thatSlot);
    await eventually(() => cluster.outcomes()).toEqual(["failed", "succeeded"]);
    await rerunFire(node, { id: (await cluster.history())[0].id });
    await eventually(() => cluster.count("tidemark_fire")).toBe(3);
    expect([runs, (await cluster.history())[2].error?.code]).toEqual([2, "SLOT_COMPLETE"]);
  });
});

describe("a backfill and its trigger do not hold each other", () => {
  test("the trigger is free while the backfill runs", async () => {
    const { pass, reached } = gate();
    const { cluster, node } = await withTask({ run: pass }, { cron: "0 0 1 1 *", start: "2100-01-01" });
    const { backfill } = await backfillTrigger(node, { name: "t", from: "2020-01-01", to: slot });
    await reached;
    for (const key of [{ name: "t" }, backfill]) {
      await pauseTrigger(node, key);
      await resumeTrigger(node, key);
    }
    expect([await cluster.state("t"), await cluster.state(backfill.name)]).toEqual(["WAITING", "BLOCKED"]);
  });

  test("the backfill goes on while the trigger runs", async () => {
    const { pass, reached } = gate();
    const run = ({ scheduledAt }) => scheduledAt >= new Date(slot) && pass();
    const { cluster, node } = await withTask({ run }, { cron: "0 0 1 1 *", start: slot, misfire: "catch-up" });
    await reached;
    const { backfill } = await backfillTrigger(node, { name: "t", from: "2022-01-01", to: "2023-01-01" });
    await pauseTrigger(node, { name: "t" });
    await eventually(() => cluster.state(backfill.name)).toBeUndefined();
    await eventually(() => cluster.outcomes()).toEqual(["succeeded", "succeeded"]);
  });
});

test.each(["fails", "is taken over"])(
  "a rerun of an event with the longest names is retried when it %s",
  async (how) => {
    const cluster = await newCluster();
    const { pass, reached } = gate();
    let runs = 0;
    const run = () => {
      if (++runs === 3 && how !== "fails") return pass();
      if (runs <= 3) throw new Error("down");
    };
    const task = defineTask({ name: "t".repeat(100), idempotent: true, retry: { limit: 1, backoffMs: 0 }, run });
    const node = await cluster.start({ tasks: [task] });
    await schedule(cluster.database, task, { id: "e".repeat(200), afterMs: 0 });
    await eventually(() => cluster.outcomes()).toEqual(["retried", "failed"]);
    await rerunFire(node, { id: (await cluster.history())[1].id });
    if (how !== "fails") {
      await reached;
      await node.giveUp();
      await cluster.start({ tasks: [task] });
    }
    await eventually(() => cluster.outcomes()).toEqual(["retried", "failed", "retried", "succeeded"]);
  },
);
