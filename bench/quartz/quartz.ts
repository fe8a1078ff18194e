import type { Trial } from "../harness/contenders.ts";
import { type Bench, type BenchDatabase, type Contender, seconds } from "../harness/suite.ts";
import { withPeer } from "../peers/contenders.ts";
import type { Arguments, Peer } from "../peers/peer.ts";
import { latenessSample, leadMs } from "./lateness.ts";

export const BATCHED = {
  "org.quartz.threadPool.threadCount": 100,
  "org.quartz.scheduler.batchTriggerAcquisitionMaxCount": 100,
  "org.quartz.jobStore.acquireTriggersWithinLock": true,
};

/** Quartz adds a fixed 7.5 s to this before it takes a node for dead. */
export const QUICK_CHECK_IN = { "org.quartz.jobStore.clusterCheckinInterval": 500 };

const NODE = { scheduler: "bench", node: "first" };

export interface Quartz {
  database: BenchDatabase;
  peer: Peer;
}

/** Runs `work` with Quartz's own tables and a JVM that stays warm between runs. */
export async function withQuartz<T>(bench: Bench, work: (quartz: Quartz) => Promise<T>): Promise<T> {
  const database = await bench.createDatabase();
  return withPeer(database, async (peer) => {
    await peer.call("quartz.schema");
    return work({ database, peer });
  }).finally(() => database.drop());
}

async function emptyTables({ database: { sql } }: Quartz): Promise<void> {
  await sql`truncate qrtz_job_details, qrtz_fired_triggers, qrtz_scheduler_state cascade`;
  await sql`checkpoint`;
}

export function backlog(quartz: Quartz, triggers: number, cron: boolean, settings: Arguments = {}): Trial {
  return {
    items: triggers,
    async prepare() {
      await emptyTables(quartz);
      await quartz.peer.call("quartz.backlog", { ...NODE, triggers, cron });
    },
    async run() {
      const { ms, fires } = await quartz.peer.call("quartz.drain", { ...NODE, ...settings, triggers });
      if (Number(fires) !== triggers) throw new Error(`Quartz fired ${fires} times, not ${triggers}`);
      return { seconds: Number(ms) / 1000 };
    },
    check: () => quartz.database.expectRows("qrtz_triggers", cron ? triggers : 0),
  };
}

export function lateness(quartz: Quartz, triggers: number, everyMs: number): Contender {
  return async () => {
    await emptyTables(quartz);
    const row = { triggers, everyMs, leadMs: leadMs(triggers) };
    const { latenessMs } = await quartz.peer.call("quartz.lateness", { ...NODE, ...row });
    return latenessSample(String(latenessMs));
  };
}

/** From SIGKILL of the node that runs a recoverable job until a node that was already up has started it again. */
export function recovery(bench: Bench, settings: Arguments = {}): Contender {
  return () =>
    withQuartz(bench, ({ database, peer: doomed }) =>
      withPeer(database, async (survivor) => {
        await doomed.call("quartz.hold", { ...NODE, ...settings });
        await doomed.next("fired");
        await survivor.call("quartz.start", { ...NODE, ...settings, node: "second" });
        const resumed = (): Promise<unknown> => survivor.next("fired", { recovering: "true" });
        return { s: await seconds(() => doomed.kill().then(resumed)) };
      }),
    );
}
