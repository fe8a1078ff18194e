import { expect, test, vi } from "vitest";
import { gate, startApi } from "../../test/support/api.ts";
import { upTo } from "../../test/support/engine.ts";
import { arrayReader, defineJob, defineTask } from "../index.ts";

async function scrape(api) {
  const lines = (await api.get("/metrics", "viewer")).split("\n").filter((line) => line.startsWith("tidemark_"));
  return Object.fromEntries(
    lines.map((line) => [line.slice("tidemark_".length, line.lastIndexOf(" ")), Number(line.split(" ").at(-1))]),
  );
}

test("metrics-batch: commits, items, retries, rollbacks, backlog, estimated finish and running executions", async () => {
  const pause = gate();
  let flaky = true;
  const copy = defineJob({
    name: "copy",
    run: ({ step }) =>
      step.chunk("rows", {
        size: 20,
        reader: arrayReader(upTo(100)),
        process(id) {
          if (id === 5) throw new RangeError("bad");
          return id === 6 ? null : id;
        },
        async writer(items) {
          if (items.includes(30) && flaky) {
            flaky = false;
            throw new TypeError("passing");
          }
          if (items.includes(70)) await pause.pass();
        },
        skip: { when: [RangeError] },
        retry: { when: [TypeError], backoffMs: 1 },
      }),
  });
  const api = await startApi({ jobs: [copy] });
  const { lastCommitAt } = await api.until(`/executions/${await api.launch("copy")}`, {
    progress: { committed: 60, total: 100 },
  });
  const step = 'job_name="copy",step="rows"';
  const series = await scrape(api);
  expect(series).toMatchObject({
    [`items_total{${step},result="written"}`]: 58,
    [`items_total{${step},result="filtered"}`]: 1,
    [`items_total{${step},result="skipped"}`]: 1,
    [`chunk_duration_seconds_count{${step}}`]: 3,
    [`retries_total{${step}}`]: 1,
    [`rollbacks_total{${step}}`]: 1,
    [`last_commit_timestamp_seconds{${step}}`]: Date.parse(lastCommitAt) / 1000,
    [`step_backlog_items{${step}}`]: 40,
    'executions_running{job_name="copy",status="STARTED"}': 1,
    database_up: 1,
  });
  expect(series[`step_estimated_finish_timestamp_seconds{${step}}`]).toBeGreaterThan(Date.parse(lastCommitAt) / 1000);
});

test("metrics-labels: more executions, step names and triggers make no more series", async () => {
  let made = 0;
  const many = defineJob({
    name: "many",
    async run({ step }) {
      for (const _ of upTo(55))
        await step.chunk(`file-${made++}`, { size: 1, reader: arrayReader([1]), writer: async () => {} });
    },
  });
  const api = await startApi({ jobs: [many] });
  const seriesAfter = async (name) => {
    await api.post("/triggers", { trigger: { name, job: "many", at: new Date().toISOString() } });
    await api.until(`/triggers/DEFAULT/${name}`, { fires: [{ execution: { status: "COMPLETED" } }] });
    return Object.keys(await scrape(api)).toSorted();
  };
  const first = await seriesAfter("first");
  expect(first).toContain('items_total{job_name="many",step="(other)",result="written"}');
  expect(await seriesAfter("second")).toEqual(first);
});

test("metrics-scheduler: trigger health, and a delay that is never negative", async () => {
  const tick = defineTask({ name: "tick", run: () => {} });
  const api = await startApi({ tasks: [tick], triggers: [{ name: "hourly", task: tick, everyMs: 3_600_000 }] });
  const delay = 'fire_delay_seconds{kind="task",target="tick"}';
  // Its next slot is ahead of the clock, as an overdue one is once the clock has stepped back.
  await vi.waitFor(async () => {
    expect(await scrape(api)).toMatchObject({
      'fires_total{target="tick",outcome="succeeded"}': 1,
      'fire_lag_seconds_count{target="tick"}': 1,
      'triggers{state="WAITING"}': 1,
      'trigger_next_fire_timestamp_seconds{trigger="DEFAULT/hourly"}': expect.any(Number),
      [delay]: 0,
    });
  }, 30_000);
  await api.nodes[0].stop();
  await api.database.sql`update ${api.database.s}.qrtz_triggers set next_fire_time = next_fire_time - 7200000`;
  const late = await scrape(api);
  expect(late[delay]).toBeGreaterThanOrEqual(3600);
  expect(late['problems{code="no-scheduler"}']).toBe(1);
});
