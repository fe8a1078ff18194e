// Every screen, full and empty: axe in both themes, and no sideways scrolling on a phone.
import AxeBuilder from "@axe-core/playwright";
import { HOSTILE } from "./support/hostile.ts";
import { button, dialog, expect, link, region, rows, test, testWithOwnEngine } from "./support/test.ts";

const hostile = encodeURIComponent(HOSTILE);

async function expectSound(page, name) {
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    // Legacy mode runs in the page itself, which is quicker and loses only frames; the console has none.
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ rules: { "target-size": { enabled: true } }, resultTypes: ["violations"] })
      .analyze();
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
    expect.soft(found, `${name}, ${colorScheme}`).toEqual([]);
  }
  await page.setViewportSize({ width: 360, height: 740 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth), `${name} on a phone`).toBe(360);
  await page.setViewportSize({ width: 1440, height: 900 });
}

/** Each entry is a path, and text that shows that its data has arrived. */
async function visit(page, screens) {
  test.slow();
  for (const [path, text] of Object.entries(screens)) {
    await page.goto(path);
    await expect(page.getByRole("main"), path).toContainText(text);
    await expect(page.locator("img"), path).toHaveCount(0);
    await expectSound(page, path);
  }
}

testWithOwnEngine()("the batch screens are accessible, and hostile text stays text", async ({ page, engine }) => {
  await engine.api(`POST /executions/${await engine.failed({ window: "restarted" })}/restart`, {});
  await engine.completed({ window: "skipped", skips: 3 });
  const partitioned = await engine.completed({ count: 3 }, "fanOut");
  const running = await engine.held({ window: "running" });
  const id = await engine.failed({ window: HOSTILE, skips: 2 }, HOSTILE, HOSTILE);
  const { instanceId } = await engine.api(`GET /executions/${id}`);
  await expect(engine.api(`POST /executions/${id}/stop`, { reason: HOSTILE })).rejects.toThrow();
  await visit(page, {
    "/": `${HOSTILE} window=${HOSTILE}`,
    "/jobs": HOSTILE,
    [`/jobs/${hostile}`]: `window=${HOSTILE}`,
    "/executions": `${HOSTILE} window=${HOSTILE}`,
    [`/instances/${instanceId}`]: `window=${HOSTILE}`,
    [`/executions/${running.id}`]: "Alive but not committing",
    [`/executions/${partitioned}`]: "3 of 3 completed",
    [`/executions/${id}`]: `failed: ${HOSTILE}`,
    [`/executions/${id}?tab=checkpoint`]: "Stored as",
    [`/executions/${id}?tab=logs`]: `Copying ${HOSTILE}`,
    [`/executions/${id}?tab=events`]: "execution.stop",
    [`/executions/${id}?tab=parameters`]: "identifying",
    [`/executions/${id}?tab=skips`]: `Bad row in ${HOSTILE}`,
  });
  await expect(rows(page, "Skipped items").first()).toContainText(JSON.stringify(HOSTILE));

  const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Export CSV").click()]);
  const csv = Buffer.concat(await (await download.createReadStream()).toArray()).toString();
  expect(csv).toContain("<img src=x");

  await button(page, "Abandon").click();
  await expect(dialog(page)).toContainText(`Type the job's name, ${HOSTILE}`);
  await expectSound(page, "the abandon dialog");

  await page.goto("/executions");
  await page.getByRole("checkbox", { name: "Select all rows" }).check();
  await expect(region(page, "Selection")).toBeVisible();
  await expectSound(page, "a selection");

  const audit = await (await page.request.get("/api/v1/audit.csv")).text();
  expect(audit).toContain("=<img src=x");
  expect(audit).not.toMatch(/(^|,)"?=<img/m);
});

testWithOwnEngine()("the other screens are accessible, and hostile text stays text", async ({ page, engine }) => {
  await engine.api(`POST /triggers/DEFAULT/${hostile}/fire`, {});
  await engine.api(`POST /triggers/DEFAULT/${hostile}/pause`, { reason: HOSTILE });
  await engine.api("POST /tokens", { name: "metrics", role: "viewer" });
  await visit(page, {
    [`/schedules/DEFAULT/${hostile}`]: `${HOSTILE} by `,
    "/schedules?tab=timeline": "ping",
    "/schedules?tab=fires": HOSTILE,
    "/schedules?tab=scheduler": "Lock rows",
    "/schedules/calendars": "holidays",
    [`/nodes?node=${encodeURIComponent(engine.nodeId)}`]: HOSTILE,
    "/audit": HOSTILE,
    "/settings": "metrics",
    "/settings?tab=alerts": "Channels",
    "/settings?tab=retention": "Log lines",
    "/settings?tab=system": "Schema version",
    "/login": "Log in",
    "/schedules": HOSTILE,
  });
  await button(page, "Create trigger").click();
  await dialog(page).getByLabel("Name").fill("preview");
  await dialog(page).getByLabel("Job or task").selectOption("copyWindow");
  await dialog(page)
    .getByLabel(/^window/)
    .fill("{day}");
  await dialog(page).getByLabel("Schedule").selectOption("Daily window");
  await expect(rows(page, "Next fires")).toHaveCount(10);
  await expectSound(page, "the trigger form");
  await page.keyboard.press("Escape");
  await expect(button(page, "Create trigger")).toBeFocused();
  await button(page, "Jump to").click();
  await page.keyboard.type("img");
  await expect(page.getByRole("option").first()).toContainText(HOSTILE);
  await expectSound(page, "the jump dialog");
});

testWithOwnEngine("empty.config.ts")("the empty screens are accessible and say what to do", async ({ page }) => {
  await visit(page, {
    "/jobs": "Nothing has run yet.",
    "/executions": "Nothing has run yet.",
    "/schedules": "There are no triggers.",
    "/schedules?tab=timeline": "Nothing will fire",
    "/schedules?tab=fires": "Nothing has fired yet.",
    "/schedules/calendars": "There are no calendars.",
    "/no/such/page": "There is no such page",
    "/audit?actor=nobody": "No entries match actor nobody.",
    "/jobs/missing": "missing",
    "/": "Nothing needs you.",
  });
  await expect(region(page, "Running")).toContainText("defineJob");
});
