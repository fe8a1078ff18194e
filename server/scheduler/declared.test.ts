import { describe, expect, test } from "vitest";
import { z } from "zod";
import { gate } from "../../test/support/engine.ts";
import { clustersForFile, eventually, recordingLogger } from "../../test/support/scheduler.ts";
import { defineJob } from "../batch/job.ts";
import { schedule } from "../operations/events.ts";
import { restartExecution, stopExecution } from "../operations/executions.ts";
import { backfillTrigger, fireTrigger, previewBackfill, rerunFire } from "../operations/fires.ts";
import { createTrigger, deleteTrigger, pauseTrigger, resetTrigger, resumeTrigger } from "../operations/triggers.ts";
import { defineTask } from "./task.ts";

const newCluster = clustersForFile();
const task = defineTask({ name: "idle", run() {} });
const yearly = (month, more = {}) => ({ name: "t", task, cron: `0 0 1 ${month} *`, start: "2100-01-01", ...more });
const withTriggers = (...triggers) => ({ tasks: [task], triggers });

/** A job with a `day`, which notes each run and then does `body`. */
function dailyJob(body = (_day) => {}) {
  const days = [];
  const run = ({ params: { day } }) => {
    days.push(day);
    return body(day);
  };
  return { days, job: defineJob({ name: "load", params: z.object({ day: z.iso.date() }), identity: ["day"], run }) };
}
const threeNights = {
  cron: "30 0 * * *",
  zone: "Europe/Berlin",
  start: "2024-03-01",
  end: "2024-03-03",
  misfire: "catch-up",
};
const byDay = ({ day }) => ({ day });
const statuses = async ({ sql, s }) =>
  (await sql`select status from ${s}.batch_job_execution order by job_execution_id`.values()).flat();

describe("triggers that launch jobs", () => {
  test("trigger-launches-batch, fired-is-not-succeeded: each slot launches its own day, whatever became of the last", async () => {
    const cluster = await newCluster();
    const { job, days } = dailyJob((day) => day === "2024-03-02" && Promise.reject(new Error("bad file")));
    await cluster.startWorker({ jobs: [job], triggers: [{ name: "t", job, ...threeNights, params: byDay }] });
    await eventually(() => statuses(cluster)).toEqual(["COMPLETED", "FAILED", "COMPLETED"]);
    expect(days).toEqual(["2024-03-01", "2024-03-02", "2024-03-03"]);
    expect(await cluster.history()).toMatchObject(
      [1, 2, 3].map((executionId) => ({ outcome: "succeeded", executionId })),
    );
    const starters = await cluster.sql`select distinct started_by from ${cluster.s}.tidemark_execution`.values();
    expect([starters.flat(), await cluster.count("tidemark_audit")]).toEqual([["trigger:DEFAULT/t"], 0]);
  });

  test("params that are the same for every slot are named as the cause of the refusal", async () => {
    const cluster = await newCluster();
    const { job } = dailyJob();
    const trigger = { name: "t", job, ...threeNights, params: { day: "2024-03-01" } };
    await cluster.startWorker({ jobs: [job], triggers: [trigger] });
    await eventually(() => cluster.outcomes()).toEqual(["succeeded", "refused", "refused"]);
    expect((await cluster.history())[1].error.message).toMatch(/already COMPLETED.* from its day or scheduledAt/);
  });

  test("without params, each slot is an instance", async () => {
    const cluster = await newCluster();
    const job = defineJob({ name: "sweep", run() {} });
    await cluster.start({ jobs: [job], triggers: [{ name: "t", job, ...threeNights, overlap: "allow" }] });
    await eventually(() => cluster.count("batch_job_instance")).toBe(3);
  });

  test("refused-launch: a slot whose params throw or whose launch is refused is recorded, and the trigger moves on", async () => {
    const cluster = await newCluster();
    const { job } = dailyJob();
    const given = {
      "2024-03-02": { day: "2024-03-01" },
      "2024-03-03": { day: "never" },
      "2024-03-04": Promise.resolve({}),
    };
    let mended = false;
    const params = ({ day }) => {
      if (day === "2024-03-05" && !mended) throw new Error("no calendar");
      return given[day] ?? { day };
    };
    const worker = await cluster.startWorker({
      jobs: [job],
      triggers: [{ name: "t", job, ...threeNights, end: "2024-03-06", params }],
    });
    const ends = async () =>
      (await cluster.history()).map(({ outcome, error }) => [outcome, error?.code ?? error?.message].join(" ").trim());
    const refusals = [
      "refused INSTANCE_COMPLETE",
      "refused INVALID_PARAMS",
      "refused INVALID_PARAMS",
      "failed no calendar",
    ];
    await eventually(ends).toEqual(["succeeded", ...refusals, "succeeded"]);
    mended = true;
    await rerunFire(worker, { id: (await cluster.history())[4].id });
    await eventually(() => statuses(cluster)).toEqual(Array(3).fill("COMPLETED"));
  });

  test("a trigger waits for its instance, also when an operator has restarted it", async () => {
    const cluster = await newCluster();
    const holds = [gate(), gate()];
    const { job, days } = dailyJob(async () => {
      await holds[days.length - 1]?.pass();
      if (days.length === 1) throw new Error("once");
    });
    const trigger = { name: "t", job, ...threeNights, end: "2024-03-02", params: byDay, pauseAfterFailures: 1 };
    const worker = await cluster.startWorker({ jobs: [job], triggers: [trigger] });
    await holds[0].reached;
    expect(await cluster.state("t")).toBe("BLOCKED");
    holds[0].open();
    await eventually(() => cluster.trigger("t")).toMatchObject({ state: "PAUSED", pauseReason: "It failed once." });
    await restartExecution(worker, { id: 1 });
    await holds[1].reached;
    expect(await resumeTrigger(worker, { name: "t" })).toMatchObject({ state: "BLOCKED" });
    holds[1].open();
    await eventually(() => days).toEqual(["2024-03-01", "2024-03-01", "2024-03-02"]);
  });

  test("stopping a run that has not begun frees its trigger for the next slot", async () => {
    const cluster = await newCluster();
    const { job } = dailyJob();
    const node = await cluster.start({ jobs: [job], triggers: [{ name: "t", job, ...threeNights, params: byDay }] });
    await eventually(() => cluster.outcomes()).toEqual(["succeeded"]);
    await stopExecution(node, { id: 1 });
    await eventually(() => cluster.history()).toMatchObject([{ executionId: 1 }, { executionId: 2 }]);
    const [first, second] = await cluster.history();
    expect(second.slot - first.slot).toBe(86_400_000);
  });

  test("a backfill runs its days in order, restarts a failed one and leaves a completed one alone", async () => {
    const cluster = await newCluster();
    const { job, days } = dailyJob(() => days.length === 2 && Promise.reject(new Error("bad file")));
    const worker = await cluster.startWorker({
      jobs: [job],
      triggers: [{ name: "t", job, ...threeNights, end: "2024-03-02", params: byDay }],
    });
    await eventually(() => statuses(cluster)).toEqual(["COMPLETED", "FAILED"]);
    const range = { name: "t", from: "2024-02-29", to: "2024-03-02" };
    expect((await previewBackfill(worker, range)).slots).toEqual([
      { scheduledAt: "2024-02-28T23:30:00.000Z", done: false, executionId: null },
      { scheduledAt: "2024-02-29T23:30:00.000Z", done: true, executionId: 1 },
      { scheduledAt: "2024-03-01T23:30:00.000Z", done: false, executionId: 2 },
    ]);
    expect(await backfillTrigger(worker, range)).toMatchObject({ slots: 3 });
    await eventually(() => days.slice(2)).toEqual(["2024-02-29", "2024-03-02"]);
    expect((await cluster.history("t")).slice(2)).toMatchObject(
      ["succeeded", "refused", "succeeded"].map((outcome) => ({ outcome, cause: "backfill" })),
    );
    expect([await cluster.count("batch_job_instance"), await cluster.count("qrtz_triggers")]).toEqual([3, 1]);
  });

  test("a trigger made at run time fills {day} into its params", async () => {
    const cluster = await newCluster();
    const { job, days } = dailyJob();
    const worker = await cluster.startWorker({ jobs: [job] });
    const trigger = { name: "t", job: "load", at: "2024-03-01T00:30", zone: "Europe/Berlin" };
    await expect(createTrigger(worker, { trigger: { ...trigger, params: { day: 1 } } })).rejects.toMatchObject({
      code: "INVALID_PARAMS",
    });
    await createTrigger(worker, { trigger: { ...trigger, params: { day: "{day}" } } });
    await eventually(() => days).toEqual(["2024-03-01"]);
  });
});

describe("deploys", () => {
  const nextOf = (cluster) => async () => new Date((await cluster.trigger("t")).next).toISOString().slice(0, 10);

  test("rolling-deploy: a trigger follows the newest worker that declares it, and keeps its pause", async () => {
    const cluster = await newCluster();
    const older = await cluster.start(withTriggers(yearly(3)));
    await pauseTrigger(older, { name: "t", reason: "audit" });
    const newer = await cluster.start(withTriggers(yearly(6)));
    // The older worker looks again when this one joins, and must not restore its own version.
    await cluster.start({});
    await older.drain(1000);
    expect([await nextOf(cluster)(), await cluster.trigger("t")]).toMatchObject([
      "2100-06-01",
      { state: "PAUSED", pauseReason: "audit" },
    ]);
    await older.stop();
    await cluster.start(withTriggers(yearly(9)));
    const rolledBack = await cluster.start(withTriggers(yearly(12)));
    await rolledBack.stop();
    await eventually(nextOf(cluster)).toBe("2100-09-01");
    await expect(deleteTrigger(newer, { name: "t" })).rejects.toMatchObject({ code: "DECLARED_IN_CODE" });
  });

  test("a trigger is retired once live workers define its task and none declares it, and can come back", async () => {
    const cluster = await newCluster();
    const older = await cluster.start(withTriggers(yearly(3)));
    await fireTrigger(older, { name: "t" });
    await eventually(() => cluster.outcomes("t")).toEqual(["succeeded"]);
    const newer = await cluster.start(withTriggers());
    expect(await cluster.state("t")).toBe("WAITING");
    await older.stop();
    await eventually(() => cluster.trigger("t")).toMatchObject({ state: "COMPLETE", retired: true });
    await expect(fireTrigger(newer, { name: "t" })).rejects.toMatchObject({ code: "TRIGGER_RETIRED" });
    const revived = await cluster.start(withTriggers(yearly(3)));
    expect([await cluster.trigger("t"), await cluster.outcomes("t")]).toMatchObject([
      { state: "WAITING", retired: false },
      ["succeeded"],
    ]);
    await Promise.all([newer.stop(), revived.stop()]);
    await cluster.start({});
    expect(await cluster.state("t")).toBe("WAITING");
  });

  test("a node takes only the tasks that it defines, and only the triggers whose params it knows", async () => {
    const cluster = await newCluster();
    const { job } = dailyJob();
    const other = defineTask({ name: "other", run() {} });
    const declared = { jobs: [job], tasks: [other], triggers: [{ name: "t", job, at: "2100-01-01", params: byDay }] };
    const away = await cluster.start(declared);
    await away.drain(1000);
    await cluster.rewind("t", Date.now());
    await fireTrigger(away, { name: "t" });
    await schedule(cluster.database, other, { afterMs: 0 });
    await cluster.start({ jobs: [job], tasks: [task] });
    await schedule(cluster.database, task, { id: "known", afterMs: 0 });
    await eventually(() => cluster.history()).toMatchObject([{ name: "known" }]);
    const { id } = await cluster.start(declared);
    await eventually(async () => (await cluster.history()).slice(1)).toMatchObject(Array(3).fill({ node: id }));
  });

  test("a new schedule accounts for the slots that the old one still owed", async () => {
    const cluster = await newCluster();
    await (await cluster.start(withTriggers(yearly(1)))).stop();
    await cluster.rewind("t", Date.UTC(new Date().getUTCFullYear() - 2, 0));
    await cluster.start(withTriggers(yearly(2)));
    expect(await cluster.history()).toMatchObject([{ outcome: "missed", missed: 3, reason: "changed" }]);
  });

  test("a rollback to a single time that has already fired does not fire it again", async () => {
    const cluster = await newCluster();
    for (const [index, at] of ["2024-01-01", "2024-02-01"].entries()) {
      const node = await cluster.start(withTriggers({ name: "t", task, at }));
      await eventually(() => cluster.outcomes()).toHaveLength(index + 1);
      await node.stop();
    }
    await cluster.start(withTriggers({ name: "t", task, at: "2024-01-01" }));
    expect(await cluster.trigger("t")).toMatchObject({ state: "COMPLETE", previous: Date.UTC(2024, 1) });
  });

  test("a new end or priority keeps the slots, and a config takes over a trigger made at run time", async () => {
    const cluster = await newCluster();
    const trigger = { name: "t", everyMs: 3_600_000 };
    const first = await cluster.start(withTriggers());
    await createTrigger(first, { trigger: { ...trigger, task: "idle" } });
    await eventually(() => cluster.outcomes()).toEqual(["succeeded"]);
    const before = await cluster.trigger("t");
    await cluster.start(withTriggers({ ...trigger, task, end: "2100-01-01", priority: 9 }));
    expect(await cluster.trigger("t")).toEqual(before);
    await expect(deleteTrigger(first, { name: "t" })).rejects.toMatchObject({ code: "DECLARED_IN_CODE" });
  });

  test("a changed calendar moves the triggers that use it, through its bases, and undoes no pause", async () => {
    const cluster = await newCluster();
    const calendars = (holiday) => ({ closed: { holiday }, office: { annual: ["12-25"], base: "closed" } });
    const trigger = yearly(3, { calendar: "office" });
    const first = await cluster.start({ ...withTriggers(trigger), calendars: calendars(["2100-03-01"]) });
    await createTrigger(first, { trigger: { ...trigger, name: "made", task: "idle" } });
    await pauseTrigger(first, { name: "made" });
    expect(await nextOf(cluster)()).toBe("2101-03-01");
    await cluster.start({ ...withTriggers(trigger), calendars: calendars([]) });
    expect(await nextOf(cluster)()).toBe("2100-03-01");
    expect(await cluster.trigger("made")).toMatchObject({ state: "PAUSED", next: Date.UTC(2100, 2) });
  });
});

describe("damage", () => {
  test("a trigger that cannot be read goes to ERROR and holds up no other, and a reset stores it anew", async () => {
    const cluster = await newCluster();
    const { sql, s } = cluster;
    const damages = {
      data: sql`update ${s}.qrtz_triggers set job_data = '\\xaced0005' where trigger_name in ('data', 'event')`,
      child: sql`delete from ${s}.qrtz_cron_triggers where trigger_name = 'child'`,
      text: sql`update ${s}.qrtz_cron_triggers set cron_expression = 'soon' where trigger_name = 'text'`,
      zone: sql`update ${s}.qrtz_cron_triggers set time_zone_id = 'Mars' where trigger_name = 'zone'`,
      calendar: sql`update ${s}.qrtz_triggers set calendar_name = 'gone' where trigger_name = 'calendar'`,
    };
    const names = Object.keys(damages);
    const options = withTriggers(...[...names, "healthy"].map((name) => yearly(1, { name })));
    await (await cluster.start(options)).stop();
    await schedule(cluster.database, task, { id: "event", afterMs: 0 });
    await Promise.all(Object.values(damages));
    for (const name of [...names, "healthy"]) await cluster.rewind(name, Date.now());
    const node = await cluster.start({ tasks: [task], triggers: options.triggers });
    await eventually(() => cluster.outcomes("healthy")).toEqual(["succeeded"]);
    expect(await cluster.history("event")).toMatchObject([{ outcome: "failed", error: { code: "TRIGGER_DAMAGED" } }]);
    for (const name of names.slice(1)) {
      expect(await cluster.trigger(name)).toMatchObject({ state: "ERROR", error: { message: expect.any(String) } });
      await resetTrigger(node, { name });
      expect(await cluster.trigger(name)).toMatchObject({ state: "WAITING", error: null, next: Date.UTC(2100, 0) });
    }
    // Its data differed from the config's, so the start had already replaced it.
    expect(await cluster.state("data")).toBe("WAITING");
  });

  test.each(["BLOCKED", "ACQUIRED"])(
    "a %s trigger that no run explains is reported, freed and fires",
    async (state) => {
      const cluster = await newCluster();
      const logger = recordingLogger();
      await cluster.start(withTriggers(yearly(1)), { logger });
      await cluster.sql`update ${cluster.s}.qrtz_triggers set trigger_state = ${state}, next_fire_time = ${Date.now()}`;
      await eventually(() => cluster.outcomes()).toEqual(["succeeded"]);
      expect(await cluster.sql`select action, target from ${cluster.s}.tidemark_audit`).toMatchObject([
        { action: "trigger.repair", target: "trigger:DEFAULT/t" },
      ]);
      expect(logger.lines).toContainEqual(expect.objectContaining({ level: "warn", trigger: "DEFAULT/t" }));
    },
  );

  test("a trigger that another transaction has locked delays no other, and fires once when it is let go", async () => {
    const cluster = await newCluster();
    const options = withTriggers({ name: "held", task, at: "2100-01-01" });
    await (await cluster.start(options)).stop();
    await cluster.rewind("held", Date.now());
    await cluster.sql.begin(async (sql) => {
      await sql`select from ${cluster.s}.qrtz_triggers for update`;
      await Promise.all([cluster.start(options), cluster.start(options)]);
      await schedule(cluster.database, task, { id: "free", afterMs: 50 });
      await eventually(() => cluster.history()).toMatchObject([{ name: "free" }]);
    });
    await eventually(() => cluster.outcomes("held")).toEqual(["succeeded"]);
    expect(await cluster.state("held")).toBe("COMPLETE");
  });
});
