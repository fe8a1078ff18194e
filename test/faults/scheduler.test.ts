import postgres from "postgres";
import { expect, test } from "vitest";
import { schedule } from "../../server/operations/events.ts";
import { pauseAll, resumeAll } from "../../server/operations/triggers.ts";
import { startPooler } from "../support/pooler.ts";
import { createEmptyDatabase } from "../support/server.ts";
import { createLab, eventually, forTest } from "./lab.ts";
import { tasks } from "./scheduler-config.ts";

async function schedulerLab(url = undefined) {
  const lab = await createLab({ url, config: new URL("scheduler-config.ts", import.meta.url) });
  const { sql } = lab;
  await sql`create table ticks (slot timestamptz)`;
  const ticks = async () => (await sql`select slot from ticks order by 1`.values()).flat().map(Number);
  return {
    ...lab,
    ticks,
    moreTicks: async (count) => {
      const from = (await ticks()).length;
      await eventually(async () => expect((await ticks()).length).toBeGreaterThanOrEqual(from + count));
    },
    outcomes: async (name) =>
      (await sql`select outcome from tidemark_fire where job_name = ${name} order by id`.values()).flat(),

    /** From the first slot to the last, each either ran once or lies in one row of missed slots. */
    async expectEverySlot(everyMs) {
      const [ran, missed] = await sql.begin("isolation level repeatable read", (tx) => [
        tx`select slot from ticks`.values(),
        tx`select generate_series(scheduled_at, missed_until, ${everyMs} * interval '1 ms') from tidemark_fire where outcome = 'missed'`.values(),
      ]);
      const slots = [...ran, ...missed]
        .flat()
        .map(Number)
        .sort((a, b) => a - b);
      expect(slots).toEqual(slots.map((_, index) => slots[0] + index * everyMs));
      return { ran: ran.length, missed: missed.length };
    },
  };
}

const every = (everyMs, options = {}) => ({ TRIGGER: JSON.stringify({ everyMs, ...options }) });

test("kill-during-fire: a killed node's tasks run again if that is safe, and are recorded as lost if not", async () => {
  const lab = await schedulerLab();
  const node = await lab.node({ traps: { tick: "hold", safe: "hold", unsafe: "hold" } });
  for (const task of Object.values(tasks)) await schedule(lab.database, task, { afterMs: 0 });
  await Promise.all(Object.keys(tasks).map(node.trapped));
  const survivor = await lab.node();
  await node.kill();
  await eventually(async () =>
    expect(await Promise.all(Object.keys(tasks).map(lab.outcomes))).toEqual([
      ["retried", "succeeded"],
      ["retried", "succeeded"],
      ["lost"],
    ]),
  );
  const [first, again] = await Promise.all(
    [node, survivor].map(({ waitFor }) => waitFor("effect", ({ name }) => name === "safe")),
  );
  expect([again.key, (await lab.ticks()).length]).toEqual([first.key, 1]);
});

test("a task whose node was frozen past the limit commits nothing when it thaws", async () => {
  const lab = await schedulerLab();
  const node = await lab.node({ traps: { tick: "hold" } });
  await schedule(lab.database, tasks.tick, { afterMs: 0 });
  await node.trapped("tick");
  await lab.node();
  node.freeze();
  await eventually(async () => expect(await lab.outcomes("tick")).toEqual(["retried", "succeeded"]));
  node.release("tick");
  node.thaw();
  await node.waitFor("log", ({ message }) => message.includes("given up for dead"));
  await node.stop();
  expect([await lab.outcomes("tick"), (await lab.ticks()).length]).toEqual([["retried", "succeeded"], 1]);
});

test("cluster-takeover: a dead node's state row and acquired fire are removed, and its trigger waits again", async () => {
  const lab = await schedulerLab();
  const env = { TRIGGER: JSON.stringify({ cron: "0 0 1 1 *" }) };
  const [dead] = await Promise.all([lab.node({ env }), lab.node({ env })]);
  dead.freeze();
  await lab.sql.batch([
    lab.sql`
      insert into qrtz_fired_triggers (sched_name, entry_id, trigger_name, trigger_group, instance_name, fired_time, sched_time, priority, state)
      values ('tidemark', 'held', 'ticks', 'DEFAULT', ${dead.id}, 0, 0, 5, 'ACQUIRED')`,
    lab.sql`update qrtz_triggers set trigger_state = 'ACQUIRED'`,
  ]);
  await dead.kill();
  await eventually(async () => {
    const [found] = await lab.sql`
      select (select count(*)::int from qrtz_scheduler_state) as nodes, (select count(*)::int from qrtz_fired_triggers) as fired,
        trigger_state as state from qrtz_triggers`;
    expect(found).toEqual({ nodes: 1, fired: 0, state: "WAITING" });
  });
});

test("cluster-rejoin: with nodes killed and started again, one node handles each misfire, and no slot is doubled or lost", async () => {
  const lab = await schedulerLab();
  const env = { ...every(100), MISFIRE_THRESHOLD_MS: "300" };
  const [a, b] = await Promise.all([lab.node({ env }), lab.node({ env })]);
  await lab.moreTicks(3);
  await a.kill();
  await lab.moreTicks(3);
  await b.kill();
  await lab.sql`select pg_sleep(0.5)`;
  await Promise.all([lab.node({ env }), lab.node({ env })]);
  await eventually(async () => expect(await lab.deadNodes()).toHaveLength(2));
  await lab.moreTicks(5);
  await eventually(async () => expect((await lab.expectEverySlot(100)).missed).toBeGreaterThan(0));
});

test("clock-skew, pooler-settings: nodes whose clocks are wrong, one behind PgBouncer, fire each slot once and none early", async () => {
  const lab = await schedulerLab();
  const { url } = await forTest(startPooler(lab.url));
  const fast = await lab.node({ env: { ...every(50), SKEW_MS: "300" } });
  await lab.moreTicks(5);
  const slow = { env: { ...every(50), SKEW_MS: "-200" }, url, database: { prepare: false } };
  const pooled = await lab.node(slow);
  await fast.stop();
  await lab.moreTicks(10);
  await lab.node({ env: { ...every(50), SKEW_MS: "500" } });
  await pooled.stop();
  await lab.moreTicks(5);
  expect((await lab.expectEverySlot(50)).missed).toBe(0);
  expect(await lab.sql`select from tidemark_fire where fired_at < scheduled_at`).toHaveLength(0);
  expect(pooled.messages.filter(({ event }) => event === "log")).toEqual([]);
});

test("restart-drill: a trigger set ten minutes back catches up once after a restart, and keeps its marks", async () => {
  const lab = await schedulerLab();
  const env = { TRIGGER: JSON.stringify({ cron: "0 0/5 * * * ?" }) };
  const node = await lab.node({ env });
  await pauseAll(lab.context);
  await node.stop();
  await lab.sql`delete from ticks`;
  const [{ due }] = await lab.sql`
    update qrtz_triggers set next_fire_time = next_fire_time - 900000, start_time = start_time - 900000
    returning next_fire_time::float8 as due`;
  await resumeAll(lab.context);
  await lab.node({ env });
  await eventually(async () => expect(await lab.outcomes("tick")).toContain("succeeded"));
  const [{ next, ahead }] = await lab.sql`
    select next_fire_time::float8 as next, next_fire_time > prev_fire_time as ahead from qrtz_triggers`;
  const ticks = await lab.ticks();
  // The catch-up is for the latest missed slot. A regular slot may have come due since.
  expect(ticks[0]).toBeGreaterThanOrEqual(due + 600_000);
  expect([new Set(ticks).size, next % 300_000, ahead]).toEqual([ticks.length, 0, true]);
  expect(await lab.sql`select from qrtz_fired_triggers where state = 'ACQUIRED'`).toHaveLength(0);
});

test("clock-step: the database's clock moves an hour each way, and no node dies and no slot fires twice", async () => {
  const { url, name, drop } = await createEmptyDatabase();
  await forTest(Promise.resolve({ close: drop }));
  // The search path puts these before PostgreSQL's own. A sequence is seen at once, even inside a transaction.
  const setup = postgres(url, { max: 1 });
  await setup.unsafe("create schema shifted; create sequence shifted.hours minvalue -1 start 0");
  for (const clock of ["now", "clock_timestamp", "statement_timestamp", "transaction_timestamp"]) {
    await setup.unsafe(`create function shifted.${clock}() returns timestamptz language sql
      return pg_catalog.${clock}() + (select last_value from shifted.hours) * interval '1 hour'`);
  }
  await setup.unsafe(`alter database ${name} set search_path = public, shifted, pg_catalog`).finally(() => setup.end());

  const lab = await schedulerLab(url);
  const shift = (hours) => lab.sql`select setval('shifted.hours', ${hours})`;
  const [node] = await Promise.all([lab.node({ env: every(100) }), lab.node({ env: every(100) })]);
  await lab.moreTicks(3);
  await shift(1);
  await lab.beats(node, 16);
  await lab.moreTicks(3);
  await shift(0);
  await lab.beats(node, 16);
  await shift(1);
  await lab.moreTicks(3);
  expect((await lab.expectEverySlot(100)).missed).toBeGreaterThan(35_000);
  expect(await lab.deadNodes()).toEqual([]);
});

test("cross-site-clock-skew: nodes whose clocks are hours apart take nobody for dead, and fire each slot once", async () => {
  const lab = await schedulerLab();
  const skewed = (hours) => lab.node({ env: { ...every(50), SKEW_MS: String(hours * 3_600_000) } });
  const [ahead] = await Promise.all([skewed(9), skewed(-7)]);
  await lab.beats(ahead, 16);
  await lab.moreTicks(5);
  expect([(await lab.expectEverySlot(50)).missed, await lab.deadNodes()]).toEqual([0, []]);
  expect(await lab.sql`select from ticks where slot > now()`).toHaveLength(0);
});
