import { startCluster } from "../test/support/cluster.ts";
import { withEngine } from "./support/engine.ts";
import { button, confirm, dialog, expect, fact, link, region, rows, status, test } from "./support/test.ts";

test("the keyboard goes to screens, rows and ids, and single keys can be turned off", async ({ page, engine }) => {
  const id = await engine.completed({ window: "keyboard" });
  await page.goto("/");
  await expect(region(page, "Problems")).toBeVisible();
  await page.keyboard.type("ge");
  await expect(rows(page, "Executions").first()).toContainText("keyboard");
  await page.keyboard.type("jk");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/executions/${id}`);

  await page.keyboard.press("Control+k");
  await page.keyboard.type("nightl");
  await expect(page.getByRole("option").first()).toContainText("nightly");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/schedules/DEFAULT/nightly");

  await page.keyboard.press("r");
  await expect(button(page, "Paused: resume refresh")).toBeVisible();
  await page.keyboard.press("?");
  await dialog(page).getByLabel("Use single-key shortcuts").uncheck();
  await confirm(page, "Close");
  await page.keyboard.press("r");
  await page.keyboard.press("Control+k");
  await page.keyboard.type(String(id));
  await page
    .getByRole("option", { name: new RegExp(`execution ${id}`, "i") })
    .first()
    .click();
  await expect(page).toHaveURL(`/executions/${id}`);
  await expect(button(page, "Paused: resume refresh")).toBeVisible();
});

test("times follow the chosen zone, and ages the database's clock whatever the browser's", async ({ page, engine }) => {
  await page.addInitScript(() => {
    Date.now = () => Date.parse("2001-01-01") + performance.now();
  });
  const id = await engine.completed({ window: "zones" });
  const { startedAt } = await engine.api(`GET /executions/${id}`);
  const shown = (offsetHours) =>
    new Date(Date.parse(startedAt) + offsetHours * 3_600_000).toISOString().slice(0, 19).replace("T", " ");
  await page.goto(`/executions/${id}`);
  await expect(fact(page, "Last commit")).toHaveText(/^[\d.]+ s ago$/);
  await expect(fact(page, "Started")).toHaveText(shown(0));
  await button(page, "Time zone: UTC").click();
  await page.keyboard.type("tokyo");
  await page.keyboard.press("Enter");
  await expect(button(page, "Time zone: Asia/Tokyo")).toBeVisible();
  await page.reload();
  await expect(fact(page, "Started")).toHaveText(shown(9));
  await fact(page, "Started").locator("time").focus();
  await expect(page.getByRole("tooltip")).toContainText(/\+09:00 · [\d.]+ s ago/);
});

test("the theme follows the system, and a chosen one is set before any bundle has loaded", async ({ page }) => {
  const html = page.locator("html");
  await page.goto("/jobs");
  await expect(html).toHaveAttribute("data-theme", "light");
  await button(page, "Theme").click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await page.route("**/_next/**/*.js", (route) => route.abort());
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(17, 21, 24)");
});

test("a missing object mentions retention, and a failed panel has a Retry", async ({ page }) => {
  await page.goto("/executions/987654");
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/retention/i);
  await page.goto("/no/such/page");
  await expect(page.getByRole("heading", { name: "There is no such page" })).toBeVisible();
  await page.route("**/api/v1/nodes", (route) => route.abort());
  await link(page, "Nodes").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("did not answer");
  await button(page, "Live: pause refresh").click();
  await page.unroute("**/api/v1/nodes");
  await button(page, "Retry").click();
  await expect(rows(page, "Nodes").first()).toContainText("alive");
});

const testWithOwnServer = test.extend({
  async cluster({ browserName: _ }, use) {
    const cluster = await startCluster({ fsync: "off" });
    await use(cluster);
    await cluster.destroy();
  },
  engine: ({ cluster }, use) => withEngine({ serverUrl: cluster.url }, use),
});

testWithOwnServer(
  "problems are counted in the rail, title and favicon, and a lost connection freezes the page",
  async ({ page, engine, cluster }) => {
    await page.goto("/");
    await expect(page.getByText("Nothing needs you.")).toBeVisible();
    await expect(page).toHaveTitle("Overview · e2e · Tidemark");
    const id = await engine.failed({ window: "counted" });
    await expect(page).toHaveTitle("(1) Overview · e2e · Tidemark");
    await expect(link(page, "Overview 1 open problems")).toBeVisible();
    await expect(page.locator("link[rel=icon]")).toHaveAttribute("href", /%3E1%3C%2Ftext/);

    await rows(page, "Problems").click();
    await expect(page).toHaveURL(`/executions/${id}`);
    await expect(button(page, "Restart")).toBeEnabled();
    const banner = page.getByRole("banner").getByRole("alert");
    await cluster.stop();
    await expect(banner).toContainText("cannot reach its database");
    await cluster.start();
    await expect(banner).toBeHidden();

    await engine.kill();
    await page.waitForEvent("requestfailed", (request) => request.url().endsWith(`/executions/${id}`));
    const age = await fact(page, "Last commit").textContent();
    await expect(banner).toContainText(/server is unreachable. This is the data of \d{4}-/);
    await expect(button(page, "Restart")).toBeDisabled();
    await expect(fact(page, "Last commit")).toHaveText(age);
  },
);

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("a run can be found, diagnosed, stopped and restarted", async ({ page, engine }) => {
    const { id, release } = await engine.held({ window: "phone" });
    await page.goto("/");
    await button(page, "Menu").tap();
    await link(dialog(page), "Executions").tap();
    await link(rows(page, "Executions"), "copyWindow window=phone").tap();
    await expect(region(page, "Diagnosis")).toContainText("Alive but not committing");
    expect((await button(page, "Stop").boundingBox()).height).toBe(44);
    await button(page, "Stop").tap();
    await confirm(page, `Stop execution ${id}`);
    await release();
    await expect(status(page)).toHaveText("STOPPED");
    await button(page, "Restart").tap();
    await confirm(page, `Restart execution ${id}`);
    await expect(region(page, "Progress")).toContainText("100 / 100");
  });
});
