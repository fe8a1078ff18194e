import { describe, expect, test } from "vitest";
import { upTo } from "../support/engine.ts";
import { springBatch, tidemark } from "./engines.ts";

/** What a report on the official tables would see, without ids and times. */
async function recordOf(sql) {
  const [executions, params, steps, output] = await Promise.all([
    sql`select job_name as job, job_key as key, dense_rank() over (order by job_instance_id)::int as instance,
          status, exit_code, end_time is not null as ended
        from batch_job_execution join batch_job_instance using (job_instance_id) order by job_execution_id`,
    sql`select parameter_name, parameter_type, parameter_value, identifying
        from batch_job_execution_params order by job_execution_id, parameter_name`,
    sql`select step_name as step, dense_rank() over (order by job_execution_id)::int as execution, status, exit_code,
          read_count::int as read, write_count::int as written, filter_count::int as filtered,
          commit_count::int as commits, rollback_count::int as rollbacks,
          array[read_skip_count, process_skip_count, write_skip_count]::int[] as skips
        from batch_step_execution order by step_execution_id`,
    sql`select step, item from output order by step, item`,
  ]);
  return { executions: [...executions], params: [...params], steps: [...steps], output: [...output] };
}

/** Plays the scenario on both engines, requires the same outcomes and rows, and returns them. */
async function onBoth(scenario, { ignoring = [] } = {}) {
  const [java, ours] = await Promise.all(
    [springBatch, tidemark].map(async (start) => {
      const engine = await start();
      const outcomes = await scenario(engine);
      const record = await recordOf(engine.sql);
      for (const step of record.steps) for (const counter of ignoring) delete step[counter];
      return { outcomes, ...record };
    }),
  );
  expect(ours).toEqual(java);
  return ours;
}

const counters = (step) => [step.read, step.written, step.commits, step.rollbacks].join("/");
const items = ({ output }) => output.map(({ item }) => item);
const WINDOW = { window: "window-A" };

describe("Spring Batch 6.0.6 and Tidemark leave the same rows", () => {
  test("identity: only identifying parameters make a new instance", async () => {
    const empty = { items: 0, chunk: 2 };
    const { outcomes, executions } = await onBoth(async ({ launch }) => [
      await launch("copyWindow", { runDate: "2026-10-31" }, empty),
      await launch("copyWindow", { runDate: "2026-10-31" }, empty),
      await launch("copyWindow", { runDate: "2026-10-30" }, empty),
      await launch("copyWindow", { runDate: "2026-10-31", traceId: "t-1" }, empty),
    ]);
    expect(outcomes).toEqual(["COMPLETED", "already complete", "COMPLETED", "already complete"]);
    expect(new Set(executions.map(({ key }) => key)).size).toBe(2);
  });

  test("identity: parameters of every type give the same key", async () => {
    const { outcomes } = await onBoth(async ({ launch }) => {
      const results = [];
      for (const rate of [1, -0.25, 0.001, 0.0001, 9_999_999, 1e7, 1.5e300]) {
        const params = { window: "Zürich 🌊", runDate: "0999-01-02", batch: -7, rate, dryRun: true, traceId: "t-1" };
        results.push(await launch("copyWindow", params, { items: 0, chunk: 2 }));
      }
      return results;
    });
    expect(outcomes).toEqual(Array(7).fill("COMPLETED"));
  });

  test("restart-six: a restart begins with the chunk that failed in the writer", async () => {
    const record = await onBoth(async ({ launch }) => [
      await launch("copyWindow", WINDOW, { items: 6, chunk: 2, failWrite: 3 }),
      await launch("copyWindow", WINDOW, { items: 6, chunk: 2 }),
    ]);
    expect(record.outcomes).toEqual(["FAILED", "COMPLETED"]);
    expect(record.steps.map(counters)).toEqual(["4/2/1/1", "4/4/2/0"]);
    expect(items(record)).toEqual(upTo(6));
  });

  test("fail-at-63: a restart goes on from the last commit", async () => {
    const record = await onBoth(async ({ launch }) => [
      await launch("copyWindow", WINDOW, { items: 100, chunk: 20, failProcess: 63 }),
      await launch("copyWindow", WINDOW, { items: 100, chunk: 20 }),
    ]);
    expect(record.outcomes).toEqual(["FAILED", "COMPLETED"]);
    expect(record.steps.map(counters)).toEqual(["80/60/3/1", "40/40/2/0"]);
    expect(items(record)).toEqual(upTo(100));
  });

  test("skip-on-write: only the bad item is left out", async () => {
    const record = await onBoth(
      ({ launch }) => launch("copyWindow", WINDOW, { items: 4, chunk: 2, failWrite: 2, skipLimit: 5 }),
      // Spring Batch scans with a transaction for each item, Tidemark with savepoints.
      { ignoring: ["commits", "rollbacks"] },
    );
    expect(record.steps).toMatchObject([{ status: "COMPLETED", read: 4, written: 3, skips: [0, 0, 1] }]);
    expect(items(record)).toEqual([1, 3, 4]);
  });

  test("completed-step-skipped: a restart runs only the step that failed", async () => {
    const { steps } = await onBoth(async ({ launch }) => [
      await launch("twoSteps", WINDOW, { failStep: "second" }),
      await launch("twoSteps", WINDOW, {}),
    ]);
    expect(steps.map(({ step, status }) => `${step} ${status}`)).toEqual([
      "first COMPLETED",
      "second FAILED",
      "second COMPLETED",
    ]);
  });

  test("stop: the current chunk commits, and a restart does the rest", async () => {
    const record = await onBoth(async ({ launch, stopWhenHeld }) => {
      const job = { items: 100, chunk: 20 };
      const [stopped] = await Promise.all([launch("copyWindow", WINDOW, { ...job, holdAt: 30 }), stopWhenHeld()]);
      return [stopped, await launch("copyWindow", WINDOW, job)];
    });
    expect(record.outcomes).toEqual(["STOPPED", "COMPLETED"]);
    expect(record.steps.map(counters)).toEqual(["40/40/2/0", "60/60/3/0"]);
    expect(items(record)).toEqual(upTo(100));
  });
});
