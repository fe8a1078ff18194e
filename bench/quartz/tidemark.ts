import { setTimeout } from "node:timers/promises";
import type { Client } from "tidemark";
import { packagePath } from "../../lib/package.ts";
import type { Trial } from "../harness/contenders.ts";
import { type Bench, type BenchDatabase, type Contender, type Sample, seconds } from "../harness/suite.ts";
import { type Engine, type TidemarkNode, withEngine, withNode } from "../harness/tidemark.ts";
import { latenessSample, leadMs } from "./lateness.ts";
import { hold, measure, nothing } from "./tidemark.config.ts";

export const config = packagePath("bench/quartz/tidemark.config.ts");
const DAY_MS = 86_400_000;
const POLL_MS = 5;
const EVENTS_PER_CALL = 10_000;

/** Runs `work` with one node on a new database. The node declares `cronTriggers` yearly triggers. */
export async function withScheduler<T>(
  bench: Bench,
  cronTriggers: number,
  work: (engine: Engine) => Promise<T>,
): Promise<T> {
  const database = await bench.createDatabase();
  const env = { CRON_TRIGGERS: String(cronTriggers) };
  return withEngine(database, { config, env }, work).finally(() => database.drop());
}

/** Seconds from the first claim until the history holds `count` fires. */
export async function untilStored({ sql }: BenchDatabase, count: number): Promise<number> {
  // Ids rise by one, and the highest is cheaper to poll than a count.
  const stored = sql`(select max(id) from tidemark_fire) >= ${count} and not exists (select from qrtz_fired_triggers)`;
  for (;;) {
    const [done] = await sql<{ took: number }[]>`
      select extract(epoch from now() - (select min(fired_at) from tidemark_fire))::float8 as took where ${stored}`;
    if (done) return done.took;
    await setTimeout(POLL_MS);
  }
}

export async function storeEvents(client: Client, count: number, afterMs: number): Promise<void> {
  for (let left = count; left > 0; left -= EVENTS_PER_CALL) {
    await client.schedule(nothing, Array(Math.min(left, EVENTS_PER_CALL)).fill({ afterMs }));
  }
}

/** A running node finds `count` triggers due at one instant: new delayed events, or the cron triggers that it declares. */
export function backlog({ database, client }: Engine, count: number, cron: boolean): Trial {
  const { sql } = database;
  return {
    items: count,
    async prepare() {
      await sql`truncate tidemark_fire restart identity`;
      await sql`checkpoint`;
      if (!cron) await storeEvents(client, count, DAY_MS);
      // One statement brings them all forward, so that none fires while others are being stored. The instant leaves
      // time to clear away the row versions that this leaves.
      const due = Date.now() + 200 + Math.ceil(count / 30);
      await sql`update qrtz_triggers set next_fire_time = ${due}, start_time = least(start_time, ${due})`;
      await sql`vacuum analyze qrtz_triggers`;
    },
    run: async () => ({ seconds: await untilStored(database, count) }),
    async check() {
      await database.expectRows("tidemark_fire where outcome = 'succeeded'", count);
      await database.expectRows("qrtz_triggers", cron ? count : 0);
    },
  };
}

/** How late each of `count` events begins, when they are due `everyMs` apart. */
export async function latenessOfRow(
  client: Client,
  node: TidemarkNode,
  count: number,
  everyMs: number,
): Promise<Sample> {
  const first = Date.now() + leadMs(count);
  const times = Array.from({ length: count }, (_, index) => new Date(first + index * everyMs));
  await client.schedule(
    measure,
    times.map((at) => ({ at, data: { of: count } })),
  );
  return latenessSample((await node.logged<{ latenessMs: string }>("measured")).latenessMs);
}

/** From SIGKILL of the node that runs an idempotent task until a node that was already up has started it again. */
export function recovery(bench: Bench): Contender {
  return () =>
    withScheduler(bench, 0, async ({ database, client, node: doomed }) => {
      await client.schedule(hold, { afterMs: 0 });
      await doomed.logged("started");
      return withNode(database, { config }, async (survivor) => ({
        s: await seconds(() => doomed.kill().then(() => survivor.logged("started"))),
      }));
    });
}
