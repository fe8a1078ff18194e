import { describe, expect, test } from "vitest";
import { z } from "zod";
import { gate, startApi } from "../../test/support/api.ts";
import { upTo } from "../../test/support/engine.ts";
import { arrayReader, defineJob, definePartitioned, defineReader } from "../index.ts";

class BadItem extends Error {
  name = "BadItem";
}

/** 100 items in chunks of 20. Processing `switches.failAt` fails, and the `skipped` items are skipped. */
function copyWindow(switches) {
  return defineJob({
    name: "copyWindow",
    params: z.object({ window: z.string(), note: z.string().optional() }),
    identity: ["window"],
    async run({ step, log }) {
      log.info("Copying");
      await step.run("prepare", () => "ready");
      await step.chunk("copyRows", {
        size: 20,
        reader: arrayReader(upTo(100).map((id) => ({ id, email: `person${id}@example.com` }))),
        process(item) {
          if (item.id === switches.failAt) throw new Error("The switch is on");
          if (switches.skipped?.includes(item.id)) throw new BadItem(`=HYPERLINK("x") in ${item.email}`);
          return item;
        },
        writer: async () => {},
        skip: { when: [BadItem], limit: 10 },
      });
      return { copied: true };
    },
  });
}

async function failAt63(switches = {}, setUp = {}) {
  switches.failAt = 63;
  const api = await startApi({ jobs: [copyWindow(switches)] }, setUp);
  const failed = await api.run("copyWindow", { window: "A", note: "first" }, "FAILED");
  async function restart() {
    switches.failAt = undefined;
    const { executionId } = await api.post(`/executions/${failed.id}/restart`);
    return api.until(`/executions/${executionId}`, { status: "COMPLETED" });
  }
  return { api, failed, restart };
}

describe("progress", () => {
  test("progress-five-counts: scanned, committed, skipped, failed and remaining are apart", async () => {
    const { failed } = await failAt63({ skipped: [5, 61] });
    // The skip of item 61 was rolled back with its chunk.
    expect(failed.progress).toMatchObject({
      scanned: 80,
      committed: 60,
      written: 59,
      skipped: 1,
      failed: 20,
      remaining: 40,
    });
  });

  test("progress-fixed-input: 60 of 100 after the failure, and the restart carries on from there", async () => {
    const { api, failed, restart } = await failAt63();
    expect(failed.progress).toMatchObject({ committed: 60, total: 100, percent: 60, position: "item 60", etaMs: null });
    expect(failed.steps[1].counters).toMatchObject({ read: 80, written: 60, commits: 3, rollbacks: 1 });
    const done = await restart();
    expect(done.progress).toMatchObject({ committed: 100, total: 100, percent: 100, resumedAt: 60, failed: 0 });
    expect(done.restartMarks).toEqual([60]);
    expect(done.steps[1].samples.map(({ committed }) => committed)).toEqual([60, 80, 100]);
    expect(await api.get(`/executions/${failed.id}`)).toMatchObject({ progress: { committed: 60 }, diagnosis: null });
  });

  test("progress-growing-input: a running total and a backlog, and no percentage", async () => {
    const more = gate();
    const reader = defineReader(async function* () {
      for (const page of upTo(3)) yield { items: upTo(10), checkpoint: page, backlog: 500 + page };
      await more.pass();
    });
    const drain = defineJob({
      name: "drain",
      run: ({ step }) => step.chunk("rows", { size: 10, reader, writer: async () => {} }),
    });
    const api = await startApi({ jobs: [drain] });
    const { progress } = await api.until(`/executions/${await api.launch("drain")}`, {
      progress: { committed: 30, backlog: 503 },
    });
    expect(progress).toMatchObject({ total: null, percent: null, remaining: 503 });
    expect(progress.etaMs).toBe(Math.round((503 / progress.ratePerSecond) * 1000));
  });

  test("a partitioned step adds its partitions up, over restarts too", async () => {
    let broken = true;
    const part = definePartitioned("part", {
      size: 10,
      reader: (value) => arrayReader(upTo(50).map((id) => value * 100 + id)),
      process(id) {
        if (id === 105) throw new BadItem("bad");
        if (broken && id === 235) throw new Error("broken");
        return id;
      },
      writer: async () => {},
      skip: { when: [BadItem] },
    });
    const spread = defineJob({
      name: "spread",
      partitioned: [part],
      run: ({ step }) => step.partition(part, () => [1, 2]),
    });
    const api = await startApi({ jobs: [spread], worker: { partitionSlots: 1 } });
    const failed = await api.run("spread", {}, "FAILED");
    expect(failed.progress).toMatchObject({ committed: 80, total: 100, totalEstimated: false, skipped: 1 });
    expect(failed.steps).toMatchObject([{ partitions: { total: 2, completed: 1, failed: 1 } }]);

    broken = false;
    const done = await api.run("spread", {});
    expect(done.progress).toMatchObject({ committed: 100, total: 100, written: 99, resumedAt: 80 });
    expect(done.steps).toMatchObject([{ partitions: { total: 2, completed: 2, failed: 0 } }]);
    const { items } = await api.get(`/executions/${done.id}/partitions?step=part`);
    expect(items.toSorted((a, b) => a.index - b.index)).toMatchObject([
      { value: 1, executionId: failed.id, progress: { committed: 50 } },
      { value: 2, executionId: done.id, progress: { committed: 50, resumedAt: 30 } },
    ]);
    expect((await api.get(`/executions/${done.id}/skips`)).items).toMatchObject([
      { item: "105", executionId: failed.id },
    ]);
  });
});

describe("views", () => {
  test("completed-with-skips: the skips and their records are shown, but not to viewers", async () => {
    const { api, restart } = await failAt63({ skipped: [5, 30, 70] });
    const done = await restart();
    expect(done).toMatchObject({
      skipped: 3,
      diagnosis: { code: "completed-with-skips", next: { link: { tab: "skips" } } },
    });

    const first = await api.get(`/executions/${done.id}/skips?limit=2`, "operator");
    expect(first).toMatchObject({ steps: [{ skipped: 3, limit: 10 }], groups: [{ errorName: "BadItem", count: 3 }] });
    const second = await api.get(`/executions/${done.id}/skips?limit=2&cursor=${first.nextCursor}`, "operator");
    expect([...first.items, ...second.items].map(({ item }) => JSON.parse(item).id)).toEqual([5, 30, 70]);
    expect(second.nextCursor).toBeNull();

    const hidden = await api.get(`/executions/${done.id}/skips`, "viewer");
    expect(hidden).toMatchObject({ itemsHidden: true, items: [{ position: 5 }, { position: 30 }, { position: 70 }] });
    expect(JSON.stringify(hidden)).not.toContain("example.com");

    const lines = (await api.get(`/executions/${done.id}/skips.csv`)).trimEnd().split("\r\n");
    expect(lines).toHaveLength(4);
    expect(lines[1]).toContain(`,"'=HYPERLINK(""x"") in person5@example.com",`);
  });

  test("log-fields: lines name the job, window, instance, execution, step and position, and no item", async () => {
    const lines = [];
    const write = (fields, message) => lines.push({ ...fields, message });
    const logger = { debug: write, info: write, warn: write, error: write };
    const { api, failed } = await failAt63({ skipped: [5] }, { logger });
    expect(lines).toContainEqual(
      expect.objectContaining({
        job: "copyWindow",
        instance: "copyWindow window=A",
        instanceId: failed.instanceId,
        executionId: failed.id,
        step: "copyRows",
        position: "item 60",
      }),
    );
    const stored = await api.get(`/executions/${failed.id}/logs`, "viewer");
    expect(stored.items).toContainEqual(expect.objectContaining({ level: "info", message: "Copying" }));
    expect(JSON.stringify([lines, stored])).not.toContain("example.com");
    const { items: errors } = await api.get(`/executions/${failed.id}/logs?level=error`);
    expect(new Set(errors.map(({ level }) => level))).toEqual(new Set(["error"]));
  });

  test("history-by-instance: one id gives every attempt, across nodes", async () => {
    const { api, failed, restart } = await failAt63();
    await api.nodes[0].stop();
    const second = await api.addNode();
    const done = await restart();
    expect(await api.get(`/instances/${failed.instanceId}`)).toMatchObject({
      label: "window=A",
      result: { copied: true },
      restartMarks: [60],
      executions: [
        {
          id: failed.id,
          attempt: 1,
          status: "FAILED",
          nodeId: failed.nodeId,
          progress: { resumedAt: 0, committed: 60 },
        },
        {
          id: done.id,
          attempt: 2,
          status: "COMPLETED",
          nodeId: second.id,
          progress: { resumedAt: 60, committed: 100 },
        },
      ],
    });
    expect(failed.nodeId).not.toBe(second.id);
  });

  test("batch-views: instances, executions, steps, checkpoints and the job's grid", async () => {
    const { api, failed, restart } = await failAt63();
    expect(failed).toMatchObject({
      exitCode: "FAILED",
      exitMessage: expect.stringContaining("The switch is on"),
      startedBy: "token:admin",
    });
    expect(failed.params).toMatchObject([
      { name: "note", identifying: false },
      { name: "window", value: "A", identifying: true },
    ]);
    expect([failed.createdAt, failed.startedAt, failed.lastCommitAt, failed.endedAt]).toEqual(
      [failed.createdAt, failed.startedAt, failed.lastCommitAt, failed.endedAt].filter(Boolean).toSorted(),
    );
    expect((await api.get(`/executions/${failed.id}/checkpoints`)).items).toMatchObject([
      { step: "prepare", sentence: "A restart passes over this step." },
      { step: "copyRows", sentence: "A restart continues after item 60.", context: { checkpoint: { position: 60 } } },
    ]);

    const done = await restart();
    expect(done.steps).toMatchObject([
      { name: "prepare", executionId: failed.id },
      { name: "copyRows", executionId: done.id },
    ]);
    expect(done.currentStep).toEqual({ name: "copyRows", number: 2, of: 2 });
    expect((await api.get("/instances")).items).toMatchObject([
      { job: "copyWindow", key: expect.stringMatching(/^[0-9a-f]{32}$/), latest: { id: done.id, attempts: 2 } },
    ]);
    expect(await api.get("/jobs/copyWindow")).toMatchObject({
      runs: [
        { status: "COMPLETED", items: 40 },
        { status: "FAILED", items: 60 },
      ],
      lastSuccessAt: done.endedAt,
      steps: [{ name: "prepare" }, { name: "copyRows", policy: { size: 20, skipLimit: 10 } }],
      grid: [{ items: 100, attempts: 2, cells: [{ starts: 1 }, { starts: 2, status: "COMPLETED" }] }],
    });
    const overview = await api.get("/overview");
    expect(overview).toMatchObject({ problems: [], running: [], hasExecutions: true, health: { workers: 1 } });
    expect(overview.hours).toHaveLength(24);
    expect(overview.hours.reduce((total, hour) => total + hour.completed * 10 + hour.failed, 0)).toBe(11);
    expect((await api.get(`/search?q=${failed.id}`)).items.map(({ ref }) => ref.kind)).toContain("execution");
  });

  test("triage-order: is it new, why refused, which step, how far, and what a rerun repeats", async () => {
    const { api, failed, restart } = await failAt63();
    const preview = (textParams) => api.post("/jobs/copyWindow/launch-preview", { textParams });
    expect(await preview({ window: "B" })).toMatchObject({ outcome: "new" });
    expect(await preview({ window: "A" })).toMatchObject({ outcome: "restart", instanceId: failed.instanceId });
    expect(await preview({ windw: "A" })).toMatchObject({ outcome: "invalid", code: "INVALID_PARAMS" });
    expect(failed).toMatchObject({
      failedAt: { step: "copyRows", chunk: 4 },
      error: { message: expect.stringContaining("The switch is on") },
    });
    expect(await api.get(`/executions/${failed.id}/restart-preview`)).toMatchObject({
      refusal: null,
      passesOver: ["prepare"],
      resumes: [{ step: "copyRows", committed: 60, remaining: 40 }],
      mayRepeat: [],
    });
    expect((await api.get("/problems")).items).toMatchObject([
      {
        title: "copyWindow window=A",
        status: "FAILED",
        diagnosis: { next: { action: "restart" } },
        availability: { allowed: true },
      },
    ]);

    await restart();
    expect(await preview({ window: "A" })).toMatchObject({ outcome: "refused", code: "INSTANCE_COMPLETE" });
    expect(await api.send("POST", `/executions/${failed.id}/restart`)).toMatchObject({
      status: 409,
      code: "INSTANCE_COMPLETE",
    });
    expect((await api.get(`/executions/${failed.id}/events`)).items).toMatchObject([
      { action: "execution.restart", outcome: "refused", result: { code: "INSTANCE_COMPLETE" } },
      { action: "execution.restart", outcome: "done", actor: "token:admin" },
      { action: "job.launch" },
    ]);
  });
});
