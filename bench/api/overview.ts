import { chromium } from "@playwright/test";
import { type Contender, seconds } from "../harness/suite.ts";
import type { Server } from "./server.ts";

/** From navigation until the overview shows its data, in a browser that has cached nothing. */
export function overviewLoad(server: Server): Contender {
  return async () => {
    // The config looks for Chromium as it loads, and the suite's other rows need none.
    const { default: config } = await import("../../playwright.config.ts");
    const browser = await chromium.launch(config.use?.launchOptions);
    try {
      const page = await browser.newPage({ extraHTTPHeaders: { authorization: `Bearer ${server.token}` } });
      // Any action makes the server drop the readings that consoles share.
      await server.call("/logout", {});
      const took = await seconds(async () => {
        await page.goto(server.url, { waitUntil: "commit" });
        await page.getByRole("heading", { name: "Next fires" }).waitFor();
      });
      return { ms: took * 1000 };
    } finally {
      await browser.close();
    }
  };
}
