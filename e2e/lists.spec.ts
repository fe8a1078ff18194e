import { button, confirm, dialog, expect, fact, link, region, rows, status, test } from "./support/test.ts";

const executions = (page) => rows(page, "Executions");

test("Launch says as you type whether it is a new instance, a restart or refused", async ({ page, engine }) => {
  await engine.completed({ window: "launch-done" });
  await engine.failed({ window: "launch-failed" });
  await page.goto("/jobs");
  await button(page, "Launch copyWindow").click();
  const window = dialog(page).getByLabel(/^window/);
  const forecast = dialog(page).getByRole("status");
  await expect(forecast).toContainText("Fill in window");
  await window.fill("launch-failed");
  await expect(forecast).toContainText(/restart.* instance \d+/i);
  await window.fill("launch-done");
  await expect(forecast).toContainText("already COMPLETED");
  await expect(button(dialog(page), "Launch copyWindow")).toBeDisabled();
  await window.fill("launch-new");
  await dialog(page)
    .getByLabel(/^skips/)
    .fill("many");
  await expect(forecast).toContainText("skips");
  await dialog(page)
    .getByLabel(/^skips/)
    .fill("2");
  await expect(forecast).toContainText(/new instance/i);
  await confirm(page, "Launch copyWindow");
  await expect(status(page)).toHaveText("COMPLETED · 2 skipped");
});

test("a completed instance is redone with a reason, and the two are linked", async ({ page, engine }) => {
  await engine.completed({ window: "redo" });
  await page.goto("/jobs/copyWindow");
  await button(page, "Launch copyWindow").click();
  await dialog(page)
    .getByLabel(/^window/)
    .fill("redo");
  await dialog(page).getByLabel("Reason to redo it").fill("Prices were wrong");
  await confirm(page, "Launch copyWindow");
  await expect(status(page)).toHaveText("COMPLETED");
  await page
    .getByRole("main")
    .getByRole("link", { name: /^instance \d+$/ })
    .click();
  await expect(region(page, "Record")).toContainText(/Redo 1 of.*instance \d+: Prices were wrong/);
});

test("a job's grid marks a restart and links each cell to its step", async ({ page, engine }) => {
  const { executionId } = await engine.api(`POST /executions/${await engine.failed({ window: "grid" })}/restart`, {});
  await engine.reaches(executionId, "COMPLETED");
  await page.goto("/jobs");
  await button(page, "Job").click();
  await expect(page).toHaveURL(/sort=-Job/);
  await expect(rows(page, "Jobs").first()).toContainText("fanOut");
  await link(page, "copyWindow").click();
  await expect(region(page, "Steps by instance")).toContainText("chunks of 20, skips up to 10");
  await region(page, "Items per run").getByText("Show as a table").click();
  await expect(rows(page, "Items per run").filter({ hasText: `Execution ${executionId},` })).toContainText("40");
  await page.getByRole("link", { name: /^copyRows, window=grid: COMPLETED.*started 2 times$/ }).click();
  await expect(page).toHaveURL(`/executions/${executionId}?step=copyRows`);
  await expect(page.getByRole("navigation", { name: "Breadcrumb" }).getByRole("listitem")).toHaveText([
    "copyWindow",
    "/window=grid",
    `/execution ${executionId}`,
    "/copyRows",
  ]);
});

test("search suggests qualifiers, lives in the URL, and names the filters that match nothing", async ({
  page,
  engine,
}) => {
  await engine.failed({ window: "search" });
  await page.goto("/executions");
  const search = page.getByRole("combobox", { name: "Search executions" });
  await expect(executions(page).first()).toBeVisible();
  await page.keyboard.press("/");
  await page.keyboard.type("par");
  await page.getByRole("option", { name: "param.window:" }).click();
  await page.keyboard.type("sear");
  await page.getByRole("option", { name: "param.window:search" }).click();
  await expect(page).toHaveURL(/q=param.window:search/);
  await expect(executions(page)).toHaveCount(1);

  await page.getByRole("tab", { name: "Completed 0" }).click();
  await expect(page.getByText("No executions match “param.window:search”, status completed.")).toBeVisible();
  await button(page, "Clear filters").click();
  await expect(search).toHaveValue("");
  await page.goBack();
  await page.goBack();
  await expect(search).toHaveValue("param.window:search");
  await expect(executions(page)).toHaveCount(1);

  await search.fill("stats:failed");
  await search.press("Enter");
  await expect(page.getByRole("main").getByRole("alert")).toContainText(
    /no qualifier "stats".*INVALID_SEARCH · request/,
  );
});

test("a long list has pages, and Back returns to the page and the place", async ({ page, engine }) => {
  const ids = await Promise.all(Array.from({ length: 52 }, (_, n) => engine.launch({ window: `page-${n}`, skips: 1 })));
  await engine.reaches(Math.max(...ids), "COMPLETED");
  await page.goto("/executions?q=param.skips:1");
  await expect(executions(page)).toHaveCount(50);
  const last = executions(page)
    .last()
    .getByRole("link", { name: /^copyWindow/ });
  await last.scrollIntoViewIfNeeded();
  const place = await page.evaluate(() => scrollY);
  await last.click();
  await expect(status(page)).toBeVisible();
  await page.goBack();
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(place);
  await button(page, "Next page").click();
  await expect(executions(page)).toHaveCount(2);
  await expect(button(page, "Next page")).toBeDisabled();
  await button(page, "Newest first").click();
  await expect(page).not.toHaveURL(/cursor/);
  await expect(executions(page).first().locator("[data-label=Id]")).toHaveText(String(Math.min(...ids)));
});

test("rows keep their order while pointed at, and new ones wait", async ({ page, engine }) => {
  await engine.completed({ window: "held-first" });
  await page.goto("/executions");
  await expect(executions(page).first()).toContainText("held-first");
  await executions(page).first().hover();
  await engine.completed({ window: "held-second" });
  await expect(button(page, "1 new")).toBeVisible();
  await expect(executions(page).first()).toContainText("held-first");
  await button(page, "1 new").click();
  await expect(executions(page).first()).toContainText("held-second");
});

test("rows chosen by keyboard restart together, with a result for each", async ({ page, engine }) => {
  const done = await engine.completed({ window: "bulk-done" });
  const failed = await engine.failed({ window: "bulk-failed" });
  await page.goto("/executions");
  await expect(executions(page).first()).toContainText("bulk-failed");
  for (const key of "jxjx") await page.keyboard.press(key);
  await button(page, "Restart selected").click();
  await expect(dialog(page)).toContainText("1 of them will be refused");
  await dialog(page).getByLabel("Type the count").fill("2");
  await button(dialog(page), "Restart 2 executions").click();
  await expect(dialog(page)).toContainText(`Execution ${failed}Restarted as execution`);
  await expect(dialog(page)).toContainText(`Execution ${done}Refused.`);
  await confirm(page, "Close");
  await expect(region(page, "Selection")).toBeHidden();
});

test("selected runs stop together after their chunks, and one that has ended is refused", async ({ page, engine }) => {
  const done = await engine.completed({ window: "stop-done" });
  const runs = [await engine.held({ window: "stop-one" }), await engine.held({ window: "stop-two" })];
  const spared = await engine.held({ window: "stop-spared" });
  const select = (id) => page.getByRole("checkbox", { name: `Select ${id}`, exact: true }).check();
  await page.goto("/executions");
  await select(done);
  await expect(button(page, "Stop selected")).toBeDisabled();
  for (const { id } of runs) await select(id);
  await button(page, "Stop selected").click();
  await expect(dialog(page)).toContainText("1 of them will be refused");
  await dialog(page).getByLabel("Type the count").fill("2");
  await expect(button(dialog(page), "Stop 3 executions")).toBeDisabled();
  await dialog(page).getByLabel("Type the count").fill("3");
  await button(dialog(page), "Stop 3 executions").click();
  await expect(dialog(page).getByRole("heading")).toHaveText("Asked to stop: 2 of 3");
  for (const { id } of runs) await expect(fact(dialog(page), `Execution ${id}`)).toHaveText("Now STOPPING");
  await expect(fact(dialog(page), `Execution ${done}`)).toContainText("Refused.");
  await confirm(page, "Close");

  for (const { release } of [...runs, spared]) await release();
  const row = (window) => executions(page).filter({ hasText: `window=${window}` });
  await expect(row("stop-one")).toContainText(/STOPPED.*80 \/ 100/);
  await expect(row("stop-two")).toContainText(/STOPPED.*80 \/ 100/);
  await expect(row("stop-spared")).toContainText("COMPLETED");
});

test("an hour's bar on the overview filters the executions", async ({ page, engine }) => {
  await engine.completed({ window: "hour" });
  await page.goto("/");
  await region(page, "Last 24 hours").locator(".recharts-bar-rectangle path").last().click();
  await expect(page).toHaveURL(/\/executions\?from=.*&to=/);
  await expect(executions(page).first()).toBeVisible();
  await page.getByRole("button", { name: /:00 to / }).click();
  await dialog(page).getByLabel("From").fill("2020-01-01T00:00");
  await dialog(page).getByLabel("To (").fill("2020-01-02T00:00");
  await confirm(page, "Apply range");
  await expect(page.getByText("No executions match 2020-01-01 00:00 to 2020-01-02 00:00.")).toBeVisible();
});

test("the audit log shows refusals and reasons, filters, and exports what it shows", async ({ page, engine }) => {
  const id = await engine.failed({ window: "audit" });
  await engine.api(`POST /executions/${id}/abandon`, { reason: "Superseded by hand" });
  await expect(engine.api(`POST /executions/${id}/restart`, {})).rejects.toThrow("never restart");
  await page.goto("/audit");
  await page.getByRole("combobox", { name: "Target" }).fill(`execution:${id}`);
  await page.keyboard.press("Enter");
  await expect(rows(page, "Audit entries").filter({ hasText: "Superseded by hand" })).toContainText(
    "FAILED to ABANDONED",
  );
  await page.getByRole("tab", { name: "Refused" }).click();
  await expect(rows(page, "Audit entries")).toHaveText([/execution.restart.*refused.*never restart/]);
  const csv = await (await page.request.get(await link(page, "Export CSV").getAttribute("href"))).text();
  expect(csv.trim().split("\n")).toEqual([
    expect.stringContaining("actor"),
    expect.stringContaining("execution.restart"),
  ]);
});

test("Drain makes a node take no more work", async ({ page, engine }) => {
  const second = await engine.startNode("--port", "0", "--no-console");
  await page.goto(`/nodes?node=${encodeURIComponent(second.nodeId)}`);
  await expect(region(page, second.nodeId)).toContainText("copyWindow");
  await button(page, `Drain node ${second.nodeId}`).click();
  await confirm(page, `Drain node ${second.nodeId}`);
  await expect(rows(page, "Nodes").filter({ hasText: second.nodeId })).toContainText("draining");
  await second.kill();
});
