import { expect, onTestFinished, test } from "vitest";
import { databaseForFile } from "../../test/support/database.ts";
import { startNodeProcess } from "../../test/support/process.ts";
import config, { exclusives, SLOTS, shared, TRIGGERS } from "../../test/support/scheduler-load.config.ts";
import { schedule } from "../operations/events.ts";
import { pauseAll, resumeAll } from "../operations/triggers.ts";

const database = databaseForFile();

test("three processes share 20,000 events and 200 triggers: each slot runs once, and no exclusive task overlaps", async () => {
  const { sql, settings } = database;
  const context = { database, config, actor: { name: "tester", role: "admin" } };
  await sql`create table runs (key text, pid integer)`;
  await pauseAll(context);
  for (const task of exclusives) await schedule(database, task, Array(50).fill({ afterMs: 0 }));
  for (const count of [9900, 9900]) await schedule(database, shared, Array(count).fill({ afterMs: 0 }));
  const file = new URL("../../test/support/scheduler-load.config.ts", import.meta.url);
  const nodes = await Promise.all(
    [1, 2, 3].map(() => startNodeProcess({ config: file, url: settings.url, database: { poolSize: 4 } })),
  );
  onTestFinished(() => Promise.all(nodes.map((node) => node.kill())));
  await resumeAll(context);

  const total = 20_000 + TRIGGERS * SLOTS;
  const ended = async () => (await sql`select count(*)::int as n from tidemark_fire where outcome <> 'retried'`)[0].n;
  await expect.poll(ended, { timeout: 240_000, interval: 500 }).toBeGreaterThanOrEqual(total);
  await Promise.all(nodes.map((node) => node.stop()));

  const [counts] = await sql`
    select count(*)::int as runs, count(distinct key)::int as slots, count(distinct pid)::int as nodes,
      (select count(*)::int from tidemark_fire where outcome = 'succeeded') as succeeded,
      (select count(*)::int from qrtz_fired_triggers) as running,
      (select count(*)::int from qrtz_triggers where trigger_state <> 'COMPLETE') as waiting
    from runs`;
  expect(counts).toEqual({ runs: total, slots: total, nodes: 3, succeeded: total, running: 0, waiting: 0 });
  expect(nodes.flatMap(({ messages }) => messages.filter(({ event }) => event === "log"))).toEqual([]);
}, 300_000);
