import { defineConfig } from "tidemark";
import { copyWindow } from "./copy-window.ts";
import { importStrikes } from "./import-strikes.ts";
import { rankSpecies } from "./rank-species.ts";

// An interval trigger first fires when it is first stored, so the first start has something to show.
const daily = { every: 1, unit: "day" } as const;

export default defineConfig({
  jobs: [importStrikes, rankSpecies, copyWindow],
  triggers: [
    { name: "daily-import", job: importStrikes, interval: daily, params: ({ day }) => ({ day }) },
    { name: "daily-ranking", job: rankSpecies, interval: daily, params: ({ day }) => ({ day }) },
    { name: "daily-copy", job: copyWindow, interval: daily, params: ({ day }) => ({ window: day, failAt: 63 }) },
    {
      name: "hourly-copy",
      job: copyWindow,
      cron: "15 * * * *",
      zone: "America/New_York",
      params: ({ scheduledAt }) => ({ window: scheduledAt.toISOString(), delayMs: 200 }),
    },
  ],
  console: { environment: "demo" },
});
