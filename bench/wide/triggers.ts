import { randomUUID } from "node:crypto";
import type { Bench } from "../harness/suite.ts";
import { type Engine, resultOf } from "../harness/tidemark.ts";
import { untilStored } from "../quartz/tidemark.ts";
import { eachOf, perItem } from "./steps.ts";
import { since, type Usage, usage } from "./tidemark.config.ts";

const START = Date.parse("2025-01-06T10:00:00Z");
const SLOTS = 50;
const MINUTE_MS = 60_000;

const cron = "* * * * *";
const task = "run";
const everyMinute = { every: 1, unit: "minute" };

/** Each trigger has `SLOTS` slots in the past, a minute apart unless `stepMs` says otherwise. */
const KINDS: Record<string, { options: object; triggers?: number; slots?: number; stepMs?: number }> = {
  cron: { options: { task, cron } },
  "cron, in a zone": { options: { task, cron, zone: "Europe/Berlin" } },
  "cron, with a calendar": { options: { task, cron, calendar: "closed" } },
  everyMs: { options: { task, everyMs: MINUTE_MS } },
  "interval, minutes": { options: { task, interval: everyMinute } },
  "interval, days in a zone": {
    options: { task, interval: { every: 1, unit: "day" }, zone: "Europe/Berlin" },
    stepMs: 1440 * MINUTE_MS,
  },
  "daily, in a zone": {
    options: { task, daily: { ...everyMinute, from: "09:00", to: "17:00" }, zone: "Europe/Berlin" },
  },
  at: {
    options: { task, at: new Date(START).toISOString(), start: undefined, end: undefined },
    triggers: 500,
    slots: 1,
  },
  "cron, transaction task": { options: { task: "transaction", cron }, triggers: 50 },
  "cron, job": { options: { job: "nothing", cron }, triggers: 8 },
};

export function timeTriggerKinds(bench: Bench, { database, client }: Engine): Promise<void> {
  const nodeUsage = (): Promise<Usage> => resultOf(client, client.launch(usage, { run: randomUUID() }));
  const contenders = eachOf(KINDS, async (_, { options, triggers = 200, slots = SLOTS, stepMs = MINUTE_MS }) => {
    const [start, end] = [START, START + (slots - 0.5) * stepMs].map((time) => new Date(time).toISOString());
    const count = bench.scaled(triggers);
    await client.pauseAll();
    for (let index = 0; index < count; index++) {
      const name = randomUUID();
      const params = "job" in options ? { trigger: name, slot: "{scheduledAt}" } : undefined;
      await client.createTrigger({ name, start, end, misfire: "catch-up", params, ...options });
    }
    await database.sql`truncate tidemark_fire restart identity`;
    const before = await nodeUsage();
    await client.resumeAll();
    const ms = 1000 * (await untilStored(database, count * slots));
    const { cpuUs } = since(before, await nodeUsage());
    await database.expectRows("tidemark_fire where outcome = 'succeeded'", count * slots);
    return perItem("fire", count * slots, { ms, cpuUs });
  });
  return bench.compare("Trigger kinds, catching up", contenders, { runs: 1 });
}
