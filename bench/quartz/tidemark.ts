import { setTimeout } from "node:timers/promises";
import { connect } from "tidemark";
import { packagePath } from "../../lib/package.ts";
import { type Bench, type BenchDatabase, type Contender, type Sample, seconds } from "../harness/suite.ts";
import { type TidemarkNode, withNode } from "../peers/tidemark-node.ts";
import { latenessSample, leadMs } from "./lateness.ts";
import { hold, measure, nothing } from "./tidemark.config.ts";

type Client = Awaited<ReturnType<typeof connect>>;

export const config = packagePath("bench/quartz/tidemark.config.ts");
const POLL_MS = 5;
const EVENTS_PER_CALL = 10_000;

function onNewDatabase(bench: Bench, run: (database: BenchDatabase, client: Client) => Promise<Sample>): Contender {
  return async () => {
    const database = await bench.createDatabase();
    const client = await connect({ database: { url: database.url } });
    return run(database, client).finally(() => client.close().then(database.drop));
  };
}

/** Seconds from the first claim until the history holds `count` fires. */
async function untilStored({ sql }: BenchDatabase, count: number): Promise<number> {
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

/** A new node finds a backlog: delayed events, or cron triggers that are each due once. */
export function drain(bench: Bench, count: number, cron: boolean): Contender {
  return onNewDatabase(bench, async (database, client) => {
    await storeEvents(client, cron ? 0 : count, 0);
    const env = { CRON_TRIGGERS: String(cron ? count : 0) };
    const took = await withNode(database, { config, env }, () => untilStored(database, count));
    await database.expectRows("tidemark_fire where outcome = 'succeeded'", count);
    return { "fires/s": count / took };
  });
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

export function lateness(bench: Bench, count: number, everyMs: number): Contender {
  return onNewDatabase(bench, (database, client) =>
    withNode(database, { config }, async (node) => {
      const row = (): Promise<Sample> => latenessOfRow(client, node, count, everyMs);
      // The first row warms the node, as Quartz's first run warms its JVM.
      return row().then(row);
    }),
  );
}

/** From SIGKILL of the node that runs an idempotent task until a node that was already up has started it again. */
export function recovery(bench: Bench): Contender {
  return onNewDatabase(bench, (database, client) =>
    withNode(database, { config }, async (doomed) => {
      await client.schedule(hold, { afterMs: 0 });
      await doomed.logged("started");
      return withNode(database, { config }, async (survivor) => ({
        s: await seconds(() => doomed.kill().then(() => survivor.logged("started"))),
      }));
    }),
  );
}
