import { defineConfig } from "tsdown";
import * as scripts from "./db/scripts.ts";

export default defineConfig({
  // `lib/thread.ts` finds each thread's module at its source path under dist/.
  entry: ["server/index.ts", "server/testing/index.ts", "server/cli/main.ts", "server/**/*-thread.ts"],
  root: ".",
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  plugins: [
    {
      name: "inline-sql",
      load: {
        filter: { id: /\/db\/scripts\.ts$/ },
        handler: () =>
          Object.entries(scripts)
            .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
            .join("\n"),
      },
    },
  ],
  checks: { pluginTimings: false },
  dts: { entry: ["server/index.ts", "server/testing/index.ts"] },
});
