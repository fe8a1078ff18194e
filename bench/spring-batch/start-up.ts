import { randomUUID } from "node:crypto";
import { checkTarget, resetTarget, seed } from "../chunks/rows.ts";
import { CONFIG } from "../chunks/tidemark.config.ts";
import { warmed } from "../harness/contenders.ts";
import { type Bench, type BenchDatabase, type Contender, figure } from "../harness/suite.ts";
import { runJob } from "../harness/tidemark.ts";
import type { Peer, PeerOptions } from "../peers/peer.ts";
import { DEFAULTS, TUNED, withSpring } from "./sides.ts";

/** What makes a JVM start soonest and stay smallest, at some cost in throughput. */
const LEAN: PeerOptions = { jvmOptions: ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms16m", "-Xmx64m"] };

const targets = [{ peer: TUNED, defaults: DEFAULTS, atMost: 0.5 }];

export async function compareFirstCommits(bench: Bench, database: BenchDatabase): Promise<void> {
  const { sql } = database;
  // From before the process is spawned to the end time stored for its step. The server shares this machine's clock.
  // Every run is a new process: the extra one only fills the file cache.
  const contender = (schema: string, runProcess: () => Promise<unknown>): Contender =>
    warmed(async () => {
      const spawnedAt = Date.now();
      await runProcess();
      const [{ endedAt }] = await sql<[{ endedAt: Date }]>`
        select max(end_time) at time zone 'UTC' as "endedAt"
        from ${sql(schema)}.batch_step_execution where status = 'COMPLETED'`;
      return { ms: endedAt.getTime() - spawnedAt };
    });
  const java = (options?: PeerOptions): Contender =>
    contender("spring", () => withSpring(database, (peer) => peer.call("batch.launches", { jobs: 1 }), options));
  const ours = contender("public", () => runJob(database, CONFIG, "first-commit", { run: randomUUID() }));
  await bench.compare(
    "Command start to first commit",
    { [TUNED]: java(LEAN), [DEFAULTS]: java(), Tidemark: ours },
    { targets },
  );
}

export async function comparePeakMemory(bench: Bench, database: BenchDatabase): Promise<void> {
  const rows = bench.scaled(300_000);
  await seed(database, rows);
  const contender =
    (peakBytes: () => Promise<number>): Contender =>
    async () => {
      await resetTarget(database);
      const bytes = await peakBytes();
      await checkTarget(database, rows);
      return { MB: bytes / 1e6 };
    };
  const javaCopy = (peer: Peer): Promise<number> =>
    peer.call("batch.copy", { size: 1000, rewrite: true }).then(() => peer.peakBytes());
  const java = (options?: PeerOptions): Contender => contender(() => withSpring(database, javaCopy, options));
  const ours = contender(async () => {
    const { peakKb } = await runJob<{ peakKb: number }>(database, CONFIG, "copy", { run: randomUUID(), size: 1000 });
    return peakKb * 1024;
  });
  await bench.compare(
    `Peak memory, chunk 1,000, ${figure(rows)} rows`,
    { [TUNED]: java(LEAN), [DEFAULTS]: java(), Tidemark: ours },
    { targets },
  );
}
