import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "tidemark";
import { startProxy } from "../test/support/proxy.ts";
import { CONFIG, endless } from "./cluster/tidemark.config.ts";
import { inLanes } from "./harness/contenders.ts";
import type { Bench, BenchDatabase, Suite } from "./harness/suite.ts";
import { withNode } from "./harness/tidemark.ts";

const FAULTS = ["SIGKILL", "SIGSTOP", "cut network", "SIGTERM"] as const;
const LANES = 4;

/** The first committed chunks by a process other than `exceptPid`, once there are two. */
async function chunksBy({ sql }: BenchDatabase, exceptPid: number): Promise<{ pid: number; at: Date }[]> {
  for (;;) {
    const rows = await sql<
      { pid: number; at: Date }[]
    >`select pid, at from chunks where pid <> ${exceptPid} order by n limit 2`;
    if (rows.length === 2) return rows;
    await sleep(50);
  }
}

/** Seconds from the fault until the successor began its second chunk, which is just after its first commit. */
async function tryOnce(bench: Bench, fault: (typeof FAULTS)[number]): Promise<number> {
  const database = await bench.createDatabase();
  await database.sql`create table chunks (n int primary key, pid int, at timestamptz)`;
  const proxy = await startProxy(database.url);
  const client = await connect({ database: database.url });
  try {
    return await withNode({ ...database, url: proxy.url }, CONFIG, async (owner) => {
      const launched = await client.launch(endless);
      const [{ pid = 0 } = {}] = await chunksBy(database, 0);
      return withNode(database, CONFIG, async () => {
        // At any point between two heartbeats.
        await sleep(500 + randomInt(500));
        const faultAt = Date.now();
        if (fault === "cut network") proxy.cut();
        else process.kill(pid, fault);
        const [, second] = await chunksBy(database, pid);
        await owner.kill();
        const [{ rows, last } = {}] = await database.sql`select count(*)::int as rows, max(n) as last from chunks`;
        if (rows !== last + 1) throw new Error(`Execution ${launched.executionId} was resumed with a gap.`);
        return (Number(second?.at) - faultAt) / 1000;
      });
    });
  } finally {
    await Promise.all([client.close(), proxy.close()]);
    await database.drop();
  }
}

export default {
  description: "From a fault to the successor's first commit, at default settings",
  optional: true,
  async run(bench: Bench): Promise<void> {
    const tries = bench.quick ? LANES : 20;
    for (const fault of FAULTS) {
      const next = inLanes(LANES, async () => ({ seconds: await tryOnce(bench, fault) }));
      await bench.compare(`Takeover after ${fault}`, { Tidemark: next }, { runs: tries });
    }
  },
} satisfies Suite;
