import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import pLimit from "p-limit";
import { connect } from "tidemark";
import { CONFIG } from "../chunks/contenders.ts";
import { firstCommit } from "../chunks/tidemark.config.ts";
import { type Bench, type BenchDatabase, type Contender, seconds } from "../harness/suite.ts";
import { fastestOf, warmed, withPeer } from "../peers/contenders.ts";
import { withNode } from "../peers/tidemark-node.ts";
import { createPeerDatabase, DEFAULTS, TUNED } from "./sides.ts";

/** Launches in flight at once: as many as a node runs jobs by default. */
const CALLERS = 8;

/** Each run starts with no history, because Spring Batch's tables have no index on their foreign keys. */
function rate(database: BenchDatabase, jobs: number, runSeconds: () => Promise<number>): Contender {
  return warmed(async () => {
    await database.sql`truncate batch_job_instance cascade`;
    const took = await runSeconds();
    await database.expectRows("batch_job_execution where status = 'COMPLETED'", jobs);
    return { "jobs/s": jobs / took };
  });
}

async function untilAllEnded({ sql }: BenchDatabase): Promise<void> {
  while ((await sql`select from batch_job_execution where end_time is null limit 1`).length > 0) await setTimeout(10);
}

export async function compareLaunches(bench: Bench): Promise<void> {
  const jobs = bench.quick ? 50 : 2000;
  const [java, ours] = [await createPeerDatabase(bench), await bench.createDatabase()];
  await withPeer(java, (peer) =>
    withNode(ours, { config: CONFIG }, async () => {
      const springBatch = (threads?: number): Contender =>
        rate(java, jobs, async () => Number((await peer.call("batch.launches", { jobs, threads })).ms) / 1000);
      const client = await connect({ database: { url: ours.url } });
      const limit = pLimit(CALLERS);
      const launchAll = (): Promise<unknown> =>
        Promise.all(Array.from({ length: jobs }, () => limit(() => client.launch(firstCommit, { run: randomUUID() }))));
      await bench
        .compare(`Launch to end of a one-step job, ${jobs.toLocaleString("en-US")} jobs`, {
          [TUNED]: fastestOf(springBatch(2), springBatch(CALLERS)),
          [DEFAULTS]: springBatch(),
          Tidemark: rate(ours, jobs, () => seconds(() => launchAll().then(() => untilAllEnded(ours)))),
        })
        .finally(() => client.close());
    }),
  );
}
