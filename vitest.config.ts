import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { tidemark: fileURLToPath(new URL("./server/index.ts", import.meta.url)) } },
  test: {
    include: ["{lib,db,server,components,examples,test}/**/*.test.ts"],
    globalSetup: "test/support/global-setup.ts",
    setupFiles: "test/support/setup.ts",
    // Limits for a hung test only: no test asserts a duration.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    // Most tests wait on PostgreSQL or on other processes, so more files than cores run at once.
    maxWorkers: 3,
  },
});
