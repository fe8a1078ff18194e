import type { Suite } from "./harness/suite.ts";
import { withEngine } from "./harness/tidemark.ts";
import { timeCommands } from "./wide/commands.ts";
import { timeChunkCases, timeStepKinds } from "./wide/steps.ts";
import { CONFIG } from "./wide/tidemark.config.ts";
import { timeTriggerKinds } from "./wide/triggers.ts";

export default {
  description: "the readers, writers, step kinds, trigger kinds and commands side by side, to show an outlier",
  optional: true,
  async run(bench) {
    await withEngine(await bench.createDatabase(), CONFIG, async (engine) => {
      await timeChunkCases(bench, engine);
      await timeStepKinds(bench, engine);
      await timeTriggerKinds(bench, engine);
      await timeCommands(bench, engine);
    });
  },
} satisfies Suite;
