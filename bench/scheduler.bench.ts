import { setTimeout } from "node:timers/promises";
import { type Client, connect } from "tidemark";
import { type Bench, type BenchDatabase, type Sample, type Suite, seconds } from "./harness/suite.ts";
import { type TidemarkNode, withNode } from "./harness/tidemark.ts";
import definitions from "./quartz/tidemark.config.ts";
import { config, latenessOfRow, storeEvents } from "./quartz/tidemark.ts";

const DAY_MS = 86_400_000;
const POLL_MS = 5;
const SLOTS_PER_TRIGGER = 25;

/** One node with default settings, on a database of its own. */
interface Setup {
  database: BenchDatabase;
  client: Client;
  node: TidemarkNode;
}

async function withSetup(bench: Bench, futureTriggers: number, work: (setup: Setup) => Promise<void>): Promise<void> {
  const database = await bench.createDatabase();
  const client = await connect({ database: database.url, config: definitions });
  try {
    await storeEvents(client, futureTriggers, 30 * DAY_MS);
    // Autovacuum would otherwise do this during the first runs.
    await database.sql`vacuum analyze`;
    await withNode(database, { config }, (node) => work({ database, client, node }));
  } finally {
    await client.close();
  }
}

/** Stores a backlog while scheduling is paused. Returns the seconds from the resume until `rows` are in the history. */
async function timeBacklog({ database, client }: Setup, rows: number, store: () => Promise<unknown>): Promise<number> {
  const { sql } = database;
  await client.pauseAll();
  await store();
  await sql`truncate tidemark_fire restart identity`;
  await sql`checkpoint`;
  const took = await seconds(async () => {
    await client.resumeAll();
    // Ids rise by one, and the highest is cheaper to poll than a count.
    while ((await sql`select from tidemark_fire having max(id) >= ${rows}`).length === 0) await setTimeout(POLL_MS);
  });
  await database.expectRows("tidemark_fire where outcome in ('succeeded', 'missed')", rows);
  return took;
}

let triggerCount = 0;

function createTrigger({ client }: Setup, timing: object): Promise<unknown> {
  return client.createTrigger({ name: `trigger-${triggerCount++}`, task: "nothing", cron: "* * * * * ?", ...timing });
}

async function drainEvents(setup: Setup, fires: number): Promise<Sample> {
  return { "fires/s": fires / (await timeBacklog(setup, fires, () => storeEvents(setup.client, fires, 0))) };
}

async function drainCron(setup: Setup, fires: number): Promise<Sample> {
  const start = new Date("2025-01-01T00:00:00Z");
  const timing = { start, end: new Date(start.getTime() + (SLOTS_PER_TRIGGER - 1) * 1000), misfire: "catch-up" };
  const store = async (): Promise<void> => {
    for (let stored = 0; stored < fires; stored += SLOTS_PER_TRIGGER) await createTrigger(setup, timing);
  };
  return { "fires/s": fires / (await timeBacklog(setup, fires, store)) };
}

/** Under `once`, the history also gets the one fire. */
async function settleYear(setup: Setup, misfire: "once" | "skip"): Promise<Sample> {
  const year = { zone: "Europe/Berlin", start: "2025-01-01", end: "2025-12-31", misfire };
  const fires = misfire === "once" ? 1 : 0;
  const took = await timeBacklog(setup, 1 + fires, () => createTrigger(setup, year));
  await setup.database.expectRows(`tidemark_fire where missed_count = ${365 * 86_400 - fires}`, 1);
  return { ms: took * 1000 };
}

export default {
  description: "one node's fires a second and lateness, with and without a million future triggers",
  optional: true,
  async run(bench) {
    const [future, fires, row] = bench.quick ? [10_000, 2500, 50] : [1_000_000, 50_000, 500];
    const figure = (count: number): string => count.toLocaleString("en-US");
    await withSetup(bench, 0, (empty) =>
      withSetup(bench, future, async (full) => {
        const compare = (title: string, measure: (setup: Setup) => Promise<Sample>): Promise<void> =>
          bench.compare(title, {
            "No other triggers": () => measure(empty),
            [`${figure(future)} future triggers`]: () => measure(full),
          });
        for (const setup of [empty, full]) await drainEvents(setup, fires / 5);
        await compare(`Lateness at 50 fires a second, ${row} fires`, ({ client, node }) =>
          latenessOfRow(client, node, row, 20),
        );
        await compare(`${figure(fires)} delayed events that do nothing, with history`, (setup) =>
          drainEvents(setup, fires),
        );
        await bench.compare("Settling a year of missed one-second slots", {
          once: () => settleYear(empty, "once"),
          skip: () => settleYear(empty, "skip"),
        });
        await compare(
          `${figure(fires)} slots of ${figure(fires / SLOTS_PER_TRIGGER)} cron triggers, with history`,
          (setup) => drainCron(setup, fires),
        );
      }),
    );
  },
} satisfies Suite;
