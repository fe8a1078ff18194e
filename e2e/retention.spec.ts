import { button, confirm, dialog, expect, fact, rows, testWithOwnEngine } from "./support/test.ts";

testWithOwnEngine()("an admin previews a purge, and only old history goes", async ({ page, engine }) => {
  const old = await engine.completed({ window: "old" });
  const recent = await engine.completed({ window: "recent" });
  // A worker would purge by itself, so a node without one takes its place.
  await engine.kill();
  await engine.startNode("--port", new URL(engine.url).port, "--no-worker");
  await engine.sql`
    update batch_job_execution
    set create_time = create_time - interval '31 days', last_updated = last_updated - interval '31 days'
    where job_execution_id = ${old}`;
  const logsOf = async (id) => (await engine.api(`GET /executions/${id}/logs`)).items;
  const lines = (await logsOf(old)).length;

  await page.goto("/settings");
  await page.getByRole("tab", { name: "Retention" }).click();
  const due = (kind) => rows(page, "History to delete").filter({ hasText: kind });
  await expect(due("Audit entries")).toContainText("kept for good");
  await button(page, "Purge now").click();
  await expect(rows(dialog(page), "History to delete")).toHaveText([/^Log lines/]);
  await expect(button(dialog(page), `Delete ${lines} rows`)).toBeDisabled();
  await dialog(page).getByLabel("Reason").fill("The disk is full");
  await dialog(page).getByLabel("Type the count").fill(String(lines));
  expect(await logsOf(old)).toHaveLength(lines);
  await button(dialog(page), `Delete ${lines} rows`).click();
  await expect(fact(dialog(page), "Log lines")).toHaveText(String(lines));
  await confirm(page, "Close");

  await expect(due("Log lines").locator("[data-label='To delete']")).toHaveText("0");
  expect(await logsOf(old)).toHaveLength(0);
  expect(await logsOf(recent)).toHaveLength(lines);
  expect((await engine.api("GET /audit?action=history.purge")).items).toMatchObject([
    { actor: "admin", reason: "The disk is full" },
  ]);
  await button(page, "Purge now").click();
  await expect(dialog(page)).toContainText("Nothing is past its retention.");
  await expect(button(dialog(page), "Delete 0 rows")).toBeDisabled();
});
