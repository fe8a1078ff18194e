import { describe, expect, test } from "vitest";
import { notify } from "../../db/notifications.ts";
import { gate } from "../../test/support/engine.ts";
import { clustersForFile, eventually, recordingLogger } from "../../test/support/scheduler.ts";
import { schedule } from "../operations/events.ts";
import { pauseTrigger } from "../operations/triggers.ts";
import { defineTask } from "./task.ts";
import { DAY, floorTo, HOUR, MINUTE, SECOND } from "./time/zone.ts";

const newCluster = clustersForFile();

/** A task that notes the slot of each run. */
function noting(options = {}, body = async (_context) => {}) {
  const slots = [];
  const run = (context) => {
    slots.push(context.scheduledAt.getTime());
    return body(context);
  };
  return { slots, task: defineTask({ name: "note", run, ...options }) };
}

const ago = (ms) => new Date(Date.now() - ms);
const fromNow = (ms) => ago(-ms);

describe("persistence and the cluster", () => {
  test("schedule-persists: a waiting trigger outlives its scheduler", async () => {
    const cluster = await newCluster();
    const { task } = noting();
    const options = { tasks: [task], triggers: [{ name: "later", task, at: fromNow(HOUR) }] };
    await (await cluster.start(options)).stop(0);
    const before = await cluster.trigger("later");
    await cluster.start(options);
    expect(await cluster.count("qrtz_job_details")).toBe(1);
    expect(await cluster.trigger("later")).toEqual(before);
    expect(before).toMatchObject({ state: "WAITING", next: options.triggers[0].at.getTime() });
  });

  test("cluster-fires-once, cluster-membership, one-scheduler: nodes that start together share one trigger", async () => {
    const cluster = await newCluster();
    const { task, slots } = noting();
    const options = { tasks: [task], triggers: [{ name: "soon", task, at: fromNow(700) }] };
    const workers = await Promise.all([cluster.startWorker(options), cluster.startWorker(options)]);
    await eventually(() => cluster.outcomes()).toEqual(["succeeded"]);
    await eventually(() => cluster.count("qrtz_scheduler_state")).toBe(2);
    const locks = await cluster.sql`select lock_name from ${cluster.s}.qrtz_locks order by 1`.values();
    expect(locks.flat()).toEqual(["STATE_ACCESS", "TRIGGER_ACCESS"]);
    await Promise.all(workers.map(({ node }) => node.stop()));
    await (await cluster.start(options)).stop();
    expect([slots.length, await cluster.count("qrtz_triggers"), await cluster.state("soon")]).toEqual([
      1,
      1,
      "COMPLETE",
    ]);
  });

  test("scheduler-schema, epoch-fire-times, acquire-index: Quartz's tables, with an index for what is due", async () => {
    const { sql, database } = await newCluster();
    const tables = await sql`select from pg_tables where schemaname = ${database.schema} and tablename like 'qrtz%'`;
    const types = await sql`
      select distinct data_type from information_schema.columns
      where table_schema = ${database.schema} and table_name like 'qrtz%' and column_name like '%time'`.values();
    const [{ indexdef }] =
      await sql`select indexdef from pg_indexes where schemaname = ${database.schema} and indexname = 'qrtz_triggers_due'`;
    expect([tables.length, types.flat()]).toEqual([11, ["bigint"]]);
    expect(indexdef).toMatch(/\(sched_name, .*next_fire_time.*\) WHERE .*trigger_state.*'WAITING'/);
  });

  test("each kind of trigger is stored in Quartz's columns, and fires from them", async () => {
    const cluster = await newCluster();
    const { sql, s } = cluster;
    const { task } = noting();
    const common = { task, zone: "Europe/Berlin", start: "2024-01-01T09:00", misfire: "catch-up" };
    const daily = { every: 15, unit: "minute", from: "09:00", to: "17:30", days: ["MON", "TUE", "WED", "THU", "FRI"] };
    const triggers = [
      { ...common, name: "cron", cron: "0 9 * * mon", end: "2024-01-08" },
      { ...common, name: "simple", everyMs: 1000, repeat: 1 },
      { ...common, name: "interval", interval: { every: 2, unit: "week" }, end: "2024-01-20" },
      { ...common, name: "daily", daily, repeat: 1 },
    ];
    await cluster.start({ tasks: [task], triggers });
    await eventually(() => cluster.count("tidemark_fire")).toBe(8);
    const after = async (name) =>
      (await cluster.history(name)).map(({ slot }) => slot - Date.parse("2024-01-01T08:00:00Z"));
    expect(await Promise.all(triggers.map(({ name }) => after(name)))).toEqual([
      [0, 7 * DAY],
      [0, SECOND],
      [0, 14 * DAY],
      [0, 15 * MINUTE],
    ]);
    const rows = async (table) =>
      (await sql`select * from ${s}.${sql.identifier(table)} order by 2`.values()).map((row) => row.slice(3).join("|"));
    expect(await rows("qrtz_cron_triggers")).toEqual(["0 0 9 ? * MON|Europe/Berlin"]);
    expect(await rows("qrtz_simple_triggers")).toEqual(["1|1000|2"]);
    expect(await rows("qrtz_simprop_triggers")).toEqual([
      "MINUTE|2,3,4,5,6|9,0,0,17,30,0|15|2|1|0|||false|false",
      "WEEK|Europe/Berlin||2|2|0|0|||true|false",
    ]);
    expect(await cluster.trigger("cron")).toMatchObject({ state: "COMPLETE", next: -1, instruction: -1 });
  });

  test("zone-mismatch: neither the process's zone nor the session's shifts a slot", async () => {
    const cluster = await newCluster();
    const { task, slots } = noting();
    const options = {
      tasks: [task],
      triggers: [{ name: "t", task, cron: "0 2 * * *", start: "2024-05-01", end: "2024-05-01" }],
    };
    const zone = process.env.TZ;
    process.env.TZ = "Asia/Shanghai";
    try {
      await cluster.start(options, { connection: { url: `${cluster.url}?TimeZone=America/Lima` } });
      await eventually(() => cluster.history()).toMatchObject([{ slot: Date.parse("2024-05-01T02:00:00Z") }]);
      expect(slots).toEqual([Date.parse("2024-05-01T02:00:00Z")]);
    } finally {
      if (zone === undefined) delete process.env.TZ;
      else process.env.TZ = zone;
    }
  });

  test("acquire-once: due triggers go by time, then by priority, across tasks", async () => {
    const cluster = await newCluster();
    const order = [];
    const [a, b] = ["a", "b"].map((name) =>
      defineTask({ name, run: ({ key }) => void order.push(key.split(/[/@]/)[1]) }),
    );
    const [early, late] = [ago(2000), ago(1000)];
    const triggers = [
      { name: "fourth", task: a, at: late, priority: 1 },
      { name: "second", task: b, at: late, priority: 9 },
      { name: "third", task: a, at: late },
      { name: "first", task: a, at: early, priority: 1 },
    ];
    await cluster.start({ tasks: [a, b], triggers }, { slots: 1 });
    await eventually(() => cluster.count("tidemark_fire")).toBe(4);
    expect(order).toEqual(["first", "second", "third", "fourth"]);
    expect(await cluster.trigger("first")).toMatchObject({ state: "COMPLETE", previous: early.getTime(), next: -1 });
  });

  test("a node that is woken again and again fires nothing early, and advances from the slot", async () => {
    const cluster = await newCluster();
    const early = [];
    const { task, slots } = noting(
      {},
      ({ scheduledAt }) => Date.now() < scheduledAt.getTime() && early.push(scheduledAt),
    );
    const start = fromNow(300);
    await cluster.start({ tasks: [task], triggers: [{ name: "t", task, everyMs: 50, repeat: 4, start }] });
    await eventually(() => notify(cluster.database, "triggers").then(() => slots.length)).toBe(5);
    expect([slots.map((slot) => slot - start.getTime()), early]).toEqual([[0, 50, 100, 150, 200], []]);
  });

  test("shutdown-waits, graceful-shutdown: a drain takes nothing new and returns after the run has ended", async () => {
    const cluster = await newCluster();
    const hold = gate();
    const { task, slots } = noting({}, hold.pass);
    const node = await cluster.start({ tasks: [task], triggers: [{ name: "t", task, everyMs: 10 }] });
    await hold.reached;
    const drained = node.drain(60_000).then(() => cluster.outcomes());
    await schedule(cluster.database, task, { afterMs: 0 });
    hold.open();
    expect([await drained, slots.length]).toEqual([["succeeded"], 1]);
  });
});

describe("misfires", () => {
  /** Stores the triggers as a node would have before an outage, without firing them. */
  async function afterOutage(options, nextOf) {
    const cluster = await newCluster();
    const future = options.triggers.map((trigger) => ({ ...trigger, start: fromNow(DAY) }));
    await (await cluster.start({ ...options, triggers: future })).stop();
    for (const { name } of future) await cluster.rewind(name, nextOf(name));
    return { cluster, options: { ...options, triggers: future } };
  }
  /** A cron expression whose slots are `period` apart, with the last one `sinceMs` ago: no test meets the next by chance. */
  function everyMinutes(period, sinceMs) {
    const latest = floorTo(Date.now() - sinceMs, SECOND);
    const date = new Date(latest);
    return { latest, cron: `${date.getUTCSeconds()} ${date.getUTCMinutes() % period}/${period} * * * ?` };
  }

  test("misfire-cron, misfire-per-trigger, misfire-log: fire-once-now fires once and do-nothing does not", async () => {
    const { task, slots } = noting();
    const { cron, latest } = everyMinutes(10, 5 * MINUTE);
    const triggers = ["once", "skip", "smart"].map((misfire) => ({ name: misfire, task, cron, misfire }));
    const { cluster, options } = await afterOutage(
      { tasks: [task], triggers, misfireThresholdMs: 2000 },
      () => latest - 10 * MINUTE,
    );
    const logger = recordingLogger();
    await cluster.start(options, { logger });
    await eventually(() => cluster.count("tidemark_fire")).toBe(5);
    expect(slots).toEqual([latest, latest]);
    expect(await cluster.history("skip")).toMatchObject([
      { outcome: "missed", missed: 2, missedUntil: latest, reason: "skip" },
    ]);
    expect(await cluster.outcomes("once")).toEqual(["missed", "succeeded"]);
    const stored = await Promise.all(triggers.map(({ name }) => cluster.trigger(name)));
    expect(stored).toMatchObject([1, 2, 0].map((instruction) => ({ instruction, next: latest + 10 * MINUTE })));
    expect(logger.lines).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ message: "Triggers misfired", triggers: 3 }),
        expect.objectContaining({ level: "warn", trigger: "DEFAULT/skip", job: "note", policy: "skip", missed: 2 }),
        expect.objectContaining({ level: "debug", trigger: "DEFAULT/once", job: "note", policy: "once" }),
      ]),
    );
  });

  test("outage-twelve-minutes, restart-drill, misfire-one-node: one node makes one catch-up, and the marks stay", async () => {
    const { task, slots } = noting();
    const { cron, latest } = everyMinutes(5, 2 * MINUTE);
    const { cluster, options } = await afterOutage(
      { tasks: [task], triggers: [{ name: "t", task, cron }] },
      () => latest - 10 * MINUTE,
    );
    const nodes = await Promise.all([1, 2, 3].map(() => cluster.start(options)));
    await eventually(() => cluster.outcomes()).toEqual(["missed", "succeeded"]);
    await Promise.all(nodes.map((node) => node.drain(30_000)));
    expect([slots, (await cluster.history())[0].missed]).toEqual([[latest], 2]);
    expect(await cluster.trigger("t")).toMatchObject({ state: "WAITING", next: latest + 5 * MINUTE, instruction: 1 });
    expect(await cluster.count("qrtz_fired_triggers")).toBe(0);
  });

  test("misfire-simple: now-with-existing-count fires once at once, and its repeats follow from there", async () => {
    const cluster = await newCluster();
    const { task, slots } = noting();
    const trigger = {
      name: "t",
      task,
      everyMs: 10_000,
      repeat: 2,
      start: ago(10 * MINUTE),
      misfire: "now-with-existing-count",
    };
    const startedAt = Date.now();
    const node = await cluster.start({ tasks: [task], triggers: [trigger] });
    await eventually(() => cluster.outcomes()).toEqual(["missed", "succeeded"]);
    await node.stop();
    expect(slots[0]).toBeGreaterThanOrEqual(startedAt);
    expect((await cluster.trigger("t")).next).toBe(slots[0] + 10_000);
    const counts =
      await cluster.sql`select repeat_count::int, times_triggered::int from ${cluster.s}.qrtz_simple_triggers`.values();
    expect(counts[0]).toEqual([2, 1]);
  });

  test("fast-simple-restart: under smart, a counted trigger goes on from now with the repeats it has not made", async () => {
    const cluster = await newCluster();
    const { task, slots } = noting();
    const trigger = { name: "t", task, everyMs: 100, repeat: 1000, start: ago(10 * MINUTE), misfire: "smart" };
    await cluster.start({ tasks: [task], triggers: [trigger] });
    await eventually(() => slots.length).toBeGreaterThanOrEqual(3);
    expect(slots.slice(0, 3).map((slot) => slot - slots[0])).toEqual([0, 100, 200]);
    expect((await cluster.sql`select repeat_count::int as n from ${cluster.s}.qrtz_simple_triggers`)[0].n).toBe(1000);
  });

  test("misfire-ignore: catch-up runs all 20 missed slots in order, each with its own time", async () => {
    const cluster = await newCluster();
    const { task, slots } = noting();
    const [start, end] = [ago(5 * MINUTE), ago(SECOND)];
    await cluster.start({
      tasks: [task],
      triggers: [{ name: "t", task, everyMs: 15_000, start, end, misfire: "catch-up" }],
    });
    await eventually(() => cluster.count("tidemark_fire")).toBe(20);
    expect(slots).toEqual(Array.from({ length: 20 }, (_, index) => start.getTime() + index * 15_000));
  });

  test("misfire-threshold: slots that are late by less than the threshold each fire once", async () => {
    const cluster = await newCluster();
    const { task } = noting();
    const start = ago(35_000);
    await cluster.start({
      tasks: [task],
      triggers: [{ name: "t", task, everyMs: 15_000, repeat: 2, start, misfire: "skip" }],
    });
    await eventually(() => cluster.outcomes()).toEqual(["succeeded", "succeeded", "succeeded"]);
    const [first] = await cluster.history();
    expect(first.lagMs).toBeGreaterThanOrEqual(35_000);
  });

  test("misfire-window: inside the window one fire is made up for, and beyond it none", async () => {
    const { task } = noting();
    const common = { task, cron: "0/10 * * * * ?", maxLatenessMs: 30_000 };
    const triggers = [
      { ...common, name: "inside" },
      { ...common, name: "beyond" },
    ];
    const mark = floorTo(Date.now(), 10_000);
    const { cluster, options } = await afterOutage({ tasks: [task], triggers, misfireThresholdMs: 2000 }, (name) =>
      name === "inside" ? mark - 10_000 : mark - 10 * MINUTE,
    );
    await cluster.start(options);
    await eventually(async () => (await cluster.outcomes("inside")).slice(0, 2)).toEqual(["missed", "succeeded"]);
    const [[dropped, ...later], [, madeUp]] = await Promise.all([cluster.history("beyond"), cluster.history("inside")]);
    expect(dropped).toMatchObject({ outcome: "missed", reason: "max-lateness", missedUntil: madeUp.slot });
    expect(later.filter(({ slot }) => slot <= madeUp.slot)).toEqual([]);
  });

  test("a year of missed one-second slots is one row of history", async () => {
    const cluster = await newCluster();
    const { task } = noting();
    const trigger = {
      name: "t",
      task,
      cron: "* * * * * ?",
      zone: "America/New_York",
      start: "2025-01-01",
      end: "2025-12-31",
    };
    await cluster.start({ tasks: [task], triggers: [trigger] });
    await eventually(() => cluster.history()).toMatchObject([
      { missed: 365 * 86_400 - 1 },
      { slot: Date.parse("2026-01-01T04:59:59Z") },
    ]);
  });
});

describe("failures and overlap", () => {
  test("failure-not-retried: a task that throws neither adds a fire nor holds its trigger back", async () => {
    const cluster = await newCluster();
    const { task, slots } = noting({}, () => Promise.reject(new Error("broken")));
    const triggers = [
      { name: "one", task, at: new Date() },
      { name: "three", task, everyMs: 20, repeat: 2 },
    ];
    const node = await cluster.start({ tasks: [task], triggers });
    await eventually(() => cluster.count("tidemark_fire")).toBe(4);
    await node.stop();
    expect([slots.length, await cluster.outcomes("one"), await cluster.outcomes("three")]).toEqual([
      4,
      ["failed"],
      Array(3).fill("failed"),
    ]);
    expect(await cluster.history("one")).toMatchObject([{ node: node.id, error: { message: "broken" } }]);
    expect(await cluster.count("qrtz_triggers")).toBe(2);
  });

  test("non-concurrent-blocks, non-concurrent-states: an exclusive task blocks its other triggers", async () => {
    const cluster = await newCluster();
    const hold = gate();
    const { task, slots } = noting({ exclusive: true }, hold.pass);
    const triggers = [
      { name: "a", task, at: ago(2) },
      { name: "b", task, at: ago(1) },
      { name: "paused", task, at: fromNow(DAY) },
    ];
    const node = await cluster.start({ tasks: [task], triggers });
    await hold.reached;
    await pauseTrigger(node, { name: "paused" });
    expect([await cluster.state("b"), await cluster.state("paused"), slots.length]).toEqual([
      "BLOCKED",
      "PAUSED_BLOCKED",
      1,
    ]);
    hold.open();
    await eventually(() => cluster.outcomes()).toEqual(["succeeded", "succeeded"]);
    expect(await cluster.state("paused")).toBe("PAUSED");
  });

  test("exclusive-claim: triggers and events that are due at one instant, on three nodes, run one at a time", async () => {
    const cluster = await newCluster();
    let [running, most] = [0, 0];
    const { task } = noting({ exclusive: true }, async () => {
      most = Math.max(most, ++running);
      await cluster.sql`select pg_sleep(0.003)`;
      running--;
    });
    const at = fromNow(500);
    const triggers = Array.from({ length: 10 }, (_, index) => ({ name: `t${index}`, task, at, overlap: "allow" }));
    await Promise.all([1, 2, 3].map(() => cluster.start({ tasks: [task], triggers }, { connection: {} })));
    await schedule(cluster.database, task, Array(30).fill({ at }));
    await eventually(() => cluster.outcomes()).toEqual(Array(40).fill("succeeded"));
    expect(most).toBe(1);
  });

  test("overlap wait holds the next slot, and allow does not", async () => {
    const cluster = await newCluster();
    const hold = gate();
    const { task, slots } = noting({}, hold.pass);
    const triggers = ["wait", "allow"].map((overlap) => ({ name: overlap, task, everyMs: 10, repeat: 2, overlap }));
    await cluster.start({ tasks: [task], triggers });
    await eventually(() => cluster.state("allow")).toBe("COMPLETE");
    await eventually(() => slots.length).toBe(4);
    expect(await cluster.state("wait")).toBe("BLOCKED");
    hold.open();
    await eventually(() => cluster.outcomes()).toEqual(Array(6).fill("succeeded"));
  });

  test("overlap skip records the slots that passed during the run as missed", async () => {
    const cluster = await newCluster();
    const { task, slots } = noting({}, () => slots.length === 1 && cluster.sql`select pg_sleep(0.25)`);
    await cluster.start({ tasks: [task], triggers: [{ name: "t", task, everyMs: 100, overlap: "skip" }] });
    await eventually(async () => (await cluster.outcomes()).slice(0, 3)).toEqual(["succeeded", "missed", "succeeded"]);
    const [first, missed, next] = await cluster.history();
    expect([missed.reason, missed.slot, next.slot]).toEqual([
      "overlap",
      first.slot + 100,
      first.slot + 100 * (missed.missed + 1),
    ]);
    expect(missed.missed).toBeGreaterThanOrEqual(2);
  });
});
