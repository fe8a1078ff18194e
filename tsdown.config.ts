import { defineConfig } from "tsdown";

export default defineConfig({
  // `lib/thread.ts` finds each thread's module at its source path under dist/.
  entry: ["server/index.ts", "server/testing/index.ts", "server/cli/main.ts", "server/**/*-thread.ts"],
  root: ".",
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  checks: { pluginTimings: false },
  dts: { entry: ["server/index.ts", "server/testing/index.ts"] },
});
