import { chromium } from "@playwright/test";
import type { Contender } from "../harness/suite.ts";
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
      await page.goto(server.url, { waitUntil: "commit" });
      // The page's own clock, read on each frame: a locator looks only every 100 to 500 ms.
      const shownAt = await page.waitForFunction(
        () => document.querySelector('table[aria-label="Next fires"]') && performance.now(),
      );
      return { ms: Number(await shownAt.jsonValue()) };
    } finally {
      await browser.close();
    }
  };
}
