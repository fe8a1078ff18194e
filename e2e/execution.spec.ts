import { button, confirm, dialog, expect, fact, link, region, rows, status, test } from "./support/test.ts";

test("fail-at-63: shows 60 / 100 and why, and 100 / 100 after Restart", async ({ page, engine }) => {
  const id = await engine.failed({ window: "window-A" });
  await page.goto(`/executions/${id}`);
  const progress = region(page, "Progress");
  await expect(status(page)).toHaveText("FAILED");
  await expect(progress).toContainText("60 / 100 committed");
  await expect(progress).toContainText("20 read and rolled back");
  await expect(page.getByRole("progressbar").first()).toHaveAttribute("aria-valuetext", "60 / 100 committed");
  for (const [label, count] of Object.entries({ Scanned: "80", Skipped: "0", Failed: "20", Remaining: "40" })) {
    await expect(fact(progress, label)).toHaveText(count);
  }
  for (const [label, count] of Object.entries({ Read: "80", Written: "60", Commits: "3", Rollbacks: "1" })) {
    await expect(rows(page, "Steps").last().locator(`[data-label=${label}]`)).toHaveText(count);
  }
  await expect(region(page, "Diagnosis")).toContainText("The upstream service is down");
  await expect(fact(page, "Where")).toHaveText('step "copyRows", processing record 63, chunk 4');

  await button(page, "Restart").click();
  await expect(button(dialog(page), "Cancel")).toBeFocused();
  await expect(fact(dialog(page), "Passes over")).toHaveText("prepare");
  await expect(fact(dialog(page), "copyRows")).toContainText("40 items left");
  await confirm(page, `Restart execution ${id}`);

  await expect(status(page)).toHaveText("COMPLETED");
  await expect(progress).toContainText("100 / 100 committed");
  await expect(progress.getByTitle("Resumed at 60")).toBeAttached();
  await expect(rows(page, "Steps").first()).toContainText(`done in execution ${id}`);

  await page
    .getByRole("main")
    .getByRole("link", { name: /^instance \d+$/ })
    .click();
  await expect(rows(page, "Attempts")).toHaveText([/FAILED.*1 to 60.*upstream/, /COMPLETED.*61 to 100/]);
  await expect(region(page, "Record")).toContainText('"copied": 100');
});

test("Stop shows STOPPING until the chunk has ended", async ({ page, engine }) => {
  const { id, release } = await engine.held({ window: "stop" });
  await page.goto(`/executions/${id}`);
  await expect(region(page, "Progress")).toContainText("60 / 100");
  await button(page, "Stop").click();
  await expect(dialog(page)).toContainText("60 committed items stay");
  await confirm(page, `Stop execution ${id}`);
  await expect(status(page)).toHaveText("STOPPING");
  await expect(region(page, "Diagnosis")).toContainText("the current chunk has not ended");
  await release();
  await expect(status(page)).toHaveText("STOPPED");
  await page.getByRole("tab", { name: "Events" }).click();
  await expect(rows(page, "Audit entries").filter({ hasText: "execution.stop" })).toContainText("admin");
});

test("heartbeat-beside-commit: a live run that does not commit is diagnosed, and an admin can force it", async ({
  page,
  engine,
}) => {
  const { id, release } = await engine.held({ window: "stall" });
  await page.goto(`/executions/${id}`);
  await expect(region(page, "Diagnosis")).toContainText("Alive but not committing");
  await expect(fact(page, "Heartbeat").first()).toHaveText(/ s ago$/);
  await expect(fact(page, "Last commit").first()).toHaveText(/ s ago$/);
  await expect(region(page, "Progress")).not.toContainText("left");

  await button(page, "Recover").click();
  await expect(dialog(page)).toContainText("Its node is alive");
  await dialog(page).getByLabel("Reason").fill("The call hangs");
  await confirm(page, `Recover execution ${id}`);
  await expect(status(page)).toHaveText("FAILED");
  await release();
});

test("recover-unsticks: Recover frees a run whose process was killed", async ({ page, engine }) => {
  const { reached } = engine.gate.hold("killed");
  const run = engine.command("run", "copyByHand", "window=killed");
  await reached;
  await run.kill();
  const [{ id }] = (await engine.api("GET /executions?q=param.window:killed")).items;

  await page.goto("/");
  await button(page, "Recover copyByHand window=killed").click();
  await expect(button(dialog(page), `Recover execution ${id}`)).toBeDisabled();
  await dialog(page).getByLabel("Reason").fill("The process is gone");
  await confirm(page, `Recover execution ${id}`);
  await button(page, "Restart copyByHand window=killed").click();
  await confirm(page, `Restart execution ${id}`);
  await expect(rows(page, "Problems").filter({ hasText: "window=killed" })).toHaveCount(0);

  await link(page, "Nodes").click();
  await expect(rows(page, "Takeovers").first()).toContainText("Its connection closed");
});

test("abandon-blocks: Abandon needs a reason and the job's name, and Restart then says why not", async ({
  page,
  engine,
}) => {
  const id = await engine.failed({ window: "abandon" });
  await page.goto(`/executions/${id}`);
  await button(page, "Abandon").click();
  await expect(dialog(page)).toContainText("never restart");
  await dialog(page).getByLabel("Reason").fill("The file was withdrawn");
  await dialog(page).getByLabel("Type the job's name").fill("copy");
  await expect(button(dialog(page), `Abandon execution ${id}`)).toBeDisabled();
  await dialog(page).getByLabel("Type the job's name").fill("copyWindow");
  await confirm(page, `Abandon execution ${id}`);
  await expect(status(page)).toHaveText("ABANDONED");
  await expect(button(page, "Restart")).toBeDisabled();
  await expect(button(page, "Abandon")).toBeFocused();
  await page.keyboard.press("Shift+Tab");
  await expect(page.getByRole("tooltip")).toContainText("can never restart");
});

test("an action on a status that has changed meanwhile is refused, with the new status", async ({ page, engine }) => {
  const { id, release } = await engine.held({ window: "conflict" });
  await page.goto(`/executions/${id}`);
  await expect(status(page)).toHaveText("STARTED");
  await button(page, "Live: pause refresh").click();
  await button(page, "Stop").click();
  await page.waitForLoadState("networkidle");
  await release();
  await engine.reaches(id, "COMPLETED");
  await button(dialog(page), `Stop execution ${id}`).click();
  await expect(dialog(page).getByRole("alert")).toContainText("is now COMPLETED, not STARTED");
  await expect(button(dialog(page), `Stop execution ${id}`)).toBeDisabled();
});

test("pressing again after a lost answer does not act twice", async ({ page, engine }) => {
  const id = await engine.failed({ window: "lost-answer" });
  await page.route("**/restart", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.goto(`/executions/${id}`);
  await button(page, "Restart").click();
  await button(dialog(page), `Restart execution ${id}`).click();
  await expect(dialog(page).getByRole("alert")).toContainText("did not answer");
  await expect(dialog(page).getByRole("alert")).toContainText("Pressing again is safe");
  await confirm(page, `Restart execution ${id}`);
  await expect(status(page)).toHaveText("COMPLETED");
  expect((await engine.api("GET /executions?q=param.window:lost-answer")).items).toHaveLength(2);
});

test("completed-with-skips: the records, checkpoint, logs and parameters each have a tab", async ({ page, engine }) => {
  const id = await engine.completed({ window: "skips", skips: 3, password: "hunter2-secret" });
  await page.goto(`/executions/${id}`);
  await expect(status(page)).toHaveText("COMPLETED · 3 skipped");
  await link(page, "Open skips").click();
  await expect(page.getByText("3 of 10 allowed")).toBeVisible();
  await expect(rows(page, "Skipped items")).toHaveCount(3);
  await button(page, "TypeError · 1").click();
  await expect(rows(page, "Skipped items")).toHaveText([/"id":3/]);

  await page.getByRole("tab", { name: "Checkpoint" }).click();
  await expect(page.getByRole("figure", { name: "Stored context of copyRows" })).toContainText('"position": 100');
  await page.goBack();
  await expect(rows(page, "Skipped items")).toHaveCount(1);
  await page.getByRole("tab", { name: "Logs" }).click();
  await expect(rows(page, "Log lines").filter({ hasText: "Copying skips" })).toBeVisible();
  await button(page, "Warnings and errors").click();
  await expect(rows(page, "Log lines").filter({ hasText: "Copying skips" })).toBeHidden();
  await expect(rows(page, "Log lines").filter({ hasText: "Copied 97 rows" })).toBeVisible();
  await page.getByRole("tab", { name: "Parameters" }).click();
  await expect(rows(page, "Parameters").filter({ hasText: "password" })).toContainText("***");
  expect(await page.content()).not.toContain("hunter2");
});

test("progress-growing-input: shows the count and the backlog, and no bar", async ({ page, engine }) => {
  const { release } = engine.gate.hold("queue");
  await page.goto(`/executions/${await engine.launch({}, "drainQueue")}`);
  await expect(region(page, "Progress")).toContainText("40, backlog 7");
  await expect(region(page, "Progress")).not.toContainText("%");
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await release();
});

test("a few partitions are all listed, and many become a grid and the ten slowest", async ({ page, engine }) => {
  await page.goto(`/executions/${await engine.completed({ count: 4 }, "fanOut")}`);
  await expect(rows(page, "Partitions")).toHaveCount(4);
  await page.goto(`/executions/${await engine.completed({ count: 51 }, "fanOut")}`);
  await expect(page.getByRole("img", { name: "51 of 51 completed" }).locator("> span")).toHaveCount(51);
  await expect(rows(page, "Partitions")).toHaveCount(10);
});

test("the copy button works over plain HTTP, where there is no clipboard API", async ({ page, engine }) => {
  await page.addInitScript(() => {
    delete Navigator.prototype.clipboard;
    document.addEventListener("copy", () => Object.assign(window, { copied: String(getSelection()) }), true);
  });
  await page.goto(`/executions/${await engine.failed({ window: "copy" })}`);
  await button(page, "Copy details").click();
  await expect(button(page, "Copied")).toBeVisible();
  expect(await page.evaluate(() => window.copied)).toMatch(/\nError: The upstream service is down\n +at /);
});
