import { runJob, tidemark } from "../chunks/contenders.ts";
import { checkTarget, resetTarget, seed } from "../chunks/rows.ts";
import type { Bench, BenchDatabase, Contender } from "../harness/suite.ts";
import { warmed, withPeer } from "../peers/contenders.ts";
import type { PeerOptions } from "../peers/peer.ts";
import { createPeerDatabase, DEFAULTS, TUNED } from "./sides.ts";

/** What makes a JVM start soonest and stay smallest, at some cost in throughput. */
const LEAN: PeerOptions = { jvmOptions: ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms16m", "-Xmx64m"] };

/** From before the process is spawned to the end time stored for its step. The server shares this machine's clock. */
function firstCommit({ sql }: BenchDatabase, runProcess: () => Promise<unknown>): Contender {
  // The extra run fills the file cache, and has Tidemark create its tables.
  return warmed(async () => {
    const spawnedAt = Date.now();
    await runProcess();
    const [{ endedAt }] = await sql<[{ endedAt: Date }]>`
      select max(end_time) at time zone 'UTC' as "endedAt" from batch_step_execution where status = 'COMPLETED'`;
    return { ms: endedAt.getTime() - spawnedAt };
  });
}

export async function compareFreshProcesses(bench: Bench): Promise<void> {
  const [java, ours] = [await createPeerDatabase(bench), await bench.createDatabase()];
  const javaCommit = (options?: PeerOptions): Contender =>
    firstCommit(java, () => withPeer(java, (peer) => peer.call("batch.launches", { jobs: 1 }), options));
  await bench.compare("From the start of the process to its first step's commit", {
    [TUNED]: javaCommit(LEAN),
    [DEFAULTS]: javaCommit(),
    Tidemark: firstCommit(ours, () => runJob(ours, "first-commit")),
  });

  const rows = bench.quick ? 10_000 : 1_000_000;
  await Promise.all([seed(java, rows), seed(ours, rows)]);
  const javaPeak =
    (options?: PeerOptions): Contender =>
    async () => {
      await resetTarget(java);
      const bytes = await withPeer(
        java,
        (peer) => peer.call("batch.copy", { size: 1000 }).then(() => peer.peakBytes()),
        options,
      );
      await checkTarget(java, rows);
      return { "peak MB": bytes / 1e6 };
    };
  await bench.compare(`Peak memory, table to table, ${rows.toLocaleString("en-US")} rows, chunk 1,000`, {
    [TUNED]: javaPeak(LEAN),
    [DEFAULTS]: javaPeak(),
    Tidemark: async () => ({ "peak MB": Number((await tidemark(ours, rows, 1000)())["peak MB"]) }),
  });
}
