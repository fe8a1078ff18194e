import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

/** The system's Chromium: Playwright downloads no browser here. */
function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = folders.flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)));
  const found = process.env.CHROMIUM_PATH || candidates.find((path) => existsSync(path));
  if (!found) throw new Error("The browser tests need Chromium. Install it, or set CHROMIUM_PATH.");
  return found;
}

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/support/global-setup.ts",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  // Limits for a hung test only: no test asserts a duration.
  timeout: 90_000,
  expect: { timeout: 30_000 },
  use: {
    launchOptions: { executablePath: findChromium() },
    actionTimeout: 30_000,
    viewport: { width: 1440, height: 900 },
    timezoneId: "UTC",
    locale: "en-US",
    screenshot: "only-on-failure",
  },
});
