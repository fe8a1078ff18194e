import type { Suite } from "./harness/suite.ts";
import { compareLaunches } from "./spring-batch/launches.ts";
import { createSharedDatabase, withSides } from "./spring-batch/sides.ts";
import { compareFirstCommits, comparePeakMemory } from "./spring-batch/start-up.ts";
import { compareWriters } from "./spring-batch/writers.ts";

export default {
  description: "other writers, skips, launches, start-up and memory, beside Spring Batch 6.0.6 (not with --quick)",
  async run(bench) {
    if (bench.quick) return;
    const database = await createSharedDatabase(bench);
    await withSides(database, async (sides) => {
      await compareWriters(bench, sides);
      await compareLaunches(bench, sides);
    });
    await compareFirstCommits(bench, database);
    await comparePeakMemory(bench, database);
  },
} satisfies Suite;
