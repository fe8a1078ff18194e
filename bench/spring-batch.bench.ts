import type { Suite } from "./harness/suite.ts";
import { buildPeers } from "./peers/peer.ts";
import { compareCopies, compareSkips, compareWriters } from "./spring-batch/chunks.ts";
import { compareLaunches } from "./spring-batch/launches.ts";
import { compareFreshProcesses } from "./spring-batch/start-up.ts";

export default {
  description: "Tidemark beside Spring Batch 6.0.6; needs a JDK and Maven",
  optional: true,
  async run(bench) {
    await buildPeers();
    await compareCopies(bench);
    await compareWriters(bench);
    await compareSkips(bench);
    await compareLaunches(bench);
    await compareFreshProcesses(bench);
  },
} satisfies Suite;
