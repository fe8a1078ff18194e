import type { Suite } from "./harness/suite.ts";
import { buildPeers } from "./peers/peer.ts";
import * as quartz from "./quartz/quartz.ts";
import * as tidemark from "./quartz/tidemark.ts";

const TUNED = "Quartz, tuned";
const DEFAULTS = "Quartz, defaults";

export default {
  description: "Tidemark beside clustered Quartz 2.5.2; needs a JDK and Maven",
  optional: true,
  async run(bench) {
    await buildPeers();
    await quartz.withQuartz(bench, async (java) => {
      // Each backlog lasts seconds at its engine's rate. A longer one would slow Quartz's acquisition query.
      const [ours, theirs] = bench.quick ? [2000, 300] : [40_000, 3000];
      for (const [kind, cron] of Object.entries({ "One-shot": false, Cron: true })) {
        await bench.compare(`${kind} fires from a backlog (Quartz ${theirs}, Tidemark ${ours})`, {
          [TUNED]: quartz.drain(java, theirs, cron, quartz.BATCHED),
          [DEFAULTS]: quartz.drain(java, theirs, cron),
          Tidemark: tidemark.drain(bench, ours, cron),
        });
      }

      const fires = bench.quick ? 50 : 500;
      await bench.compare(
        `Lateness at 50 fires a second, ${fires} fires`,
        {
          [DEFAULTS]: quartz.lateness(java, fires, 20),
          "Quartz, batched": quartz.lateness(java, fires, 20, quartz.BATCHED),
          Tidemark: tidemark.lateness(bench, fires, 20),
        },
        { runs: 3 },
      );
    });

    await bench.compare(
      "From SIGKILL to resumed work",
      {
        [DEFAULTS]: quartz.recovery(bench),
        [TUNED]: quartz.recovery(bench, quartz.QUICK_CHECK_IN),
        Tidemark: tidemark.recovery(bench),
      },
      { runs: 3 },
    );
  },
} satisfies Suite;
