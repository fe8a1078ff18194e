import { inLanes, rate, type Trial, warmed } from "./harness/contenders.ts";
import type { Bench, Contender, Suite } from "./harness/suite.ts";
import type { Engine } from "./harness/tidemark.ts";
import { buildPeers } from "./peers/peer.ts";
import * as graphile from "./quartz/graphile.ts";
import * as quartz from "./quartz/quartz.ts";
import * as tidemark from "./quartz/tidemark.ts";

const TUNED = "Quartz, tuned";
const DEFAULTS = "Quartz, defaults";
const UNBATCHED = "graphile-worker, unbatched";
const PLAIN = "graphile-worker, defaults";
const BATCHED = "graphile-worker, batched";

// Each engine's backlog lasts about two seconds at its own rate. A longer one would slow Quartz's acquisition query.
const FIRES = 40_000;
const RECOVERY_RUNS = 3;

function fires(trial: Trial): Contender {
  return warmed(rate("fires", trial));
}

function besideQuartz(bench: Bench, java: quartz.Quartz, engine: Engine, cron: boolean): Record<string, Contender> {
  return {
    [TUNED]: fires(quartz.backlog(java, bench.scaled(2000), cron, quartz.BATCHED)),
    [DEFAULTS]: rate("fires", quartz.backlog(java, bench.scaled(1000), cron)),
    Tidemark: fires(tidemark.backlog(engine, bench.scaled(FIRES), cron)),
  };
}

function compareOneShots(bench: Bench, java: quartz.Quartz, engine: Engine): Promise<void> {
  const compare = (others?: Record<string, Contender>): Promise<void> =>
    bench.compare(
      "One-shot fires",
      { ...besideQuartz(bench, java, engine, false), ...others },
      {
        targets: [
          { peer: TUNED, defaults: DEFAULTS, atLeast: 20 },
          { peer: UNBATCHED, defaults: PLAIN, atLeast: 5 },
          { peer: BATCHED, atLeast: 0.6 },
        ],
      },
    );
  if (bench.quick) return compare();
  return graphile.withGraphile(bench, (backlog) =>
    compare({
      [UNBATCHED]: fires(backlog(bench.scaled(5000), graphile.UNBATCHED)),
      [BATCHED]: fires(backlog(bench.scaled(60_000), graphile.BATCHED)),
      [PLAIN]: rate("fires", backlog(bench.scaled(3000))),
    }),
  );
}

/** Quartz's defaults are its best here: a batch gains nothing when triggers fall due one by one. */
function compareLateness(bench: Bench, java: quartz.Quartz, { client, node }: Engine): Promise<void> {
  const count = bench.scaled(250);
  return bench.compare(
    `Lateness at 50 fires a second, ${count} fires`,
    { [DEFAULTS]: quartz.lateness(java, count, 20), Tidemark: () => tidemark.latenessOfRow(client, node, count, 20) },
    { targets: [{ peer: DEFAULTS, atMostPlus: 5 }] },
  );
}

function compareRecovery(bench: Bench): Promise<void> {
  return bench.compare(
    "SIGKILL to resumed work",
    {
      [DEFAULTS]: inLanes(RECOVERY_RUNS, quartz.recovery(bench)),
      [TUNED]: inLanes(RECOVERY_RUNS, quartz.recovery(bench, quartz.QUICK_CHECK_IN)),
      Tidemark: inLanes(RECOVERY_RUNS, tidemark.recovery(bench)),
    },
    { runs: RECOVERY_RUNS, targets: [{ peer: DEFAULTS, atMost: 0.2 }] },
  );
}

export default {
  description: "fires a second, lateness and recovery, beside clustered Quartz 2.5.2 and graphile-worker 0.17.3",
  async run(bench) {
    await buildPeers();
    await quartz.withQuartz(bench, async (java) => {
      await tidemark.withScheduler(bench, 0, async (engine) => {
        await compareOneShots(bench, java, engine);
        if (!bench.quick) await compareLateness(bench, java, engine);
      });
      await tidemark.withScheduler(bench, bench.scaled(FIRES), (engine) =>
        bench.compare("Cron fires", besideQuartz(bench, java, engine, true), {
          targets: [{ peer: TUNED, defaults: DEFAULTS, atLeast: 20 }],
        }),
      );
    });
    if (!bench.quick) await compareRecovery(bench);
  },
} satisfies Suite;
