import {
  button,
  confirm,
  dialog,
  expect,
  fact,
  link,
  region,
  rows,
  status,
  test,
  testWithOwnEngine,
} from "./support/test.ts";

const NEW_YEAR = "0 0 1 1 *";

test("fired-is-not-succeeded: Fire now shows the fire and its job's outcome apart", async ({ page, engine }) => {
  await engine.api("POST /triggers", {
    trigger: { name: "by-hand", job: "copyWindow", cron: NEW_YEAR, params: { window: "fired" } },
  });
  engine.gate.fail("fired");
  await page.goto("/schedules?q=by-hand");
  await button(page, "Fire now: by-hand").click();
  await expect(fact(dialog(page), "window")).toHaveText("fired");
  await expect(fact(dialog(page), "Run in progress")).toHaveText("None");
  await confirm(page, "Fire trigger by-hand");
  await expect(rows(page, "Triggers").locator("[data-label='Last fire']")).toHaveText("launched");
  await link(page, "by-hand").click();
  await link(rows(page, "Fires"), "FAILED").click();
  await link(fact(page, "Started by"), "by-hand").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("by-hand");
});

test("Pause needs a reason, and Resume says what was missed", async ({ page }) => {
  await page.goto("/schedules/DEFAULT/nightly");
  await expect(button(page, "Edit")).toBeDisabled();
  await button(page, "Pause").click();
  await expect(button(dialog(page), "Pause trigger nightly")).toBeDisabled();
  await dialog(page).getByLabel("Reason").fill("The warehouse is moving");
  await confirm(page, "Pause trigger nightly");
  await expect(status(page)).toHaveText("PAUSED");
  await expect(fact(region(page, "Definition"), "Paused")).toContainText("The warehouse is moving by admin");
  await button(page, "Resume").click();
  await expect(fact(dialog(page), "Fires missed")).toHaveText("0");
  await confirm(page, "Resume trigger nightly");
  await expect(status(page)).toHaveText("WAITING");
});

test("a trigger is created with a preview, edited and deleted", async ({ page }) => {
  await page.goto("/jobs/copyWindow");
  await button(page, "Schedule").click();
  const form = dialog(page);
  await form.getByLabel("Name").fill("spring");
  await form.getByLabel(/^window/).fill("{day}");
  await form.getByLabel("Cron expression", { exact: true }).fill("61 2 * * *");
  await expect(form.getByLabel("Cron expression", { exact: true })).toHaveAccessibleDescription(/61/);
  await expect(button(form, "Create trigger")).toBeDisabled();
  // 02:30 on the last Sunday of March does not exist in Berlin.
  await form.getByLabel("Cron expression", { exact: true }).fill("0 30 2 ? 3 1L");
  await form.getByLabel("Time zone").fill("Europe/Berlin");
  await expect(rows(form, "Next fires")).toHaveCount(10);
  await expect(rows(form, "Next fires").first()).toHaveText(/03:00:00.*01:00:00.*moved by daylight saving/);
  await confirm(page, "Create trigger");
  await expect(page).toHaveURL("/schedules/DEFAULT/spring");

  await button(page, "Edit").click();
  await form.getByLabel("Schedule").selectOption("Once");
  await form.getByLabel("Time", { exact: true }).fill("2098-07-01T12:00");
  await expect(rows(form, "Next fires")).toHaveCount(1);
  await confirm(page, "Save trigger");
  await expect(fact(page, "Next fire")).toHaveText("2098-07-01 10:00:00");

  await button(page, "Delete").click();
  await form.getByLabel("Type the trigger's name").fill("spring");
  await confirm(page, "Delete trigger spring");
  await expect(link(page, "nightly")).toBeVisible();
  await expect(link(page, "spring")).toBeHidden();
});

test("a trigger's parameters are fields from the job's schema, and a secret survives an edit", async ({
  page,
  engine,
}) => {
  const stored = async () => {
    const [{ job_data }] = await engine.sql`select job_data from qrtz_triggers where trigger_name = 'typed'`;
    return JSON.parse(job_data).params;
  };
  await page.goto("/schedules");
  await button(page, "Create trigger").click();
  const form = dialog(page);
  await form.getByLabel("Name").fill("typed");
  await form.getByLabel("Cron expression", { exact: true }).fill(NEW_YEAR);
  await form.getByLabel("Job or task").selectOption("ping (task)");
  await form.getByLabel("Data (JSON)").fill('{"id": ');
  await expect(form.getByLabel("Data (JSON)")).toHaveAccessibleDescription("This is not JSON.");
  await form.getByLabel("Job or task").selectOption("copyWindow");
  await form.getByLabel(/^window/).fill("007");
  await form.getByLabel(/^password/).fill("hunter2");
  await form.getByLabel(/^skips/).fill("many");
  await button(form, "Create trigger").click();
  await expect(form.getByRole("alert")).toContainText("skips");
  await form.getByLabel(/^skips/).fill("2");
  await confirm(page, "Create trigger");
  expect(await stored()).toEqual({ window: "007", skips: 2, password: "hunter2" });

  await button(page, "Edit").click();
  await expect(form.getByLabel(/^password/)).toHaveValue("***");
  await form.getByLabel(/^window/).fill("{scheduledAt}");
  await form.getByLabel(/^skips/).clear();
  await confirm(page, "Save trigger");
  expect(await stored()).toEqual({ window: "{scheduledAt}", password: "hunter2" });
});

test("Backfill lists each slot and the instances that exist, and asks for the count", async ({ page, engine }) => {
  const trigger = { name: "noon", job: "copyWindow", cron: "0 12 1-3 3 *", params: { window: "{day}" } };
  await engine.api("POST /triggers", { trigger });
  await engine.completed({ window: "2024-03-02" });
  await page.goto("/schedules/DEFAULT/noon");
  await button(page, "Backfill").click();
  await dialog(page).getByLabel("To (").fill("2024-03-04T00:00");
  await dialog(page).getByLabel("From").fill("2024-03-01T00:00");
  await expect(rows(page, "Slots")).toHaveText([
    /03-01.*new instance/i,
    /03-02.*already COMPLETED/,
    /03-03.*new instance/i,
  ]);
  await dialog(page).getByLabel("Type the count").fill("3");
  await confirm(page, "Backfill 3 fires");
  await expect(rows(page, "Fires")).toHaveText([/03-03.*COMPLETED/, /03-02.*refused/, /03-01.*COMPLETED/]);
});

test("a task's failed fire shows its error, and can be run again", async ({ page, engine }) => {
  await engine.api("POST /triggers", { trigger: { name: "pinger", task: "ping", cron: NEW_YEAR } });
  engine.gate.fail("ping", "No pong");
  await engine.api("POST /triggers/DEFAULT/pinger/fire", {});
  await page.goto("/schedules?tab=fires&outcome=failed");
  await rows(page, "Fires").filter({ hasText: "No pong" }).getByRole("button").click();
  await confirm(page, await dialog(page).getByRole("heading").textContent());
  await link(page, "pinger").click();
  await expect(rows(page, "Fires").filter({ hasText: "Run again by hand" })).toContainText("succeeded");
});

test("a trigger in ERROR is a problem, and Reset frees it", async ({ page, engine }) => {
  await engine.api("POST /triggers", { trigger: { name: "broken", task: "ping", cron: NEW_YEAR } });
  await engine.sql`update qrtz_triggers set trigger_state = 'ERROR' where trigger_name = 'broken'`;
  await page.goto("/");
  await page.getByRole("button", { name: /^Reset .*broken$/ }).click();
  await confirm(page, "Reset trigger broken");
  await page.goto("/schedules/DEFAULT/broken");
  await expect(status(page)).toHaveText("WAITING");
});

test("scheduler-views: the timeline, calendars, lock rows and check-ins are shown", async ({ page, engine }) => {
  await engine.api("POST /triggers", {
    trigger: {
      name: "twice",
      task: "ping",
      everyMs: 12 * 3_600_000,
      start: new Date(Date.now() + 3_600_000),
      group: "lanes",
    },
  });
  await page.goto("/schedules");
  await page.getByRole("tab", { name: "Next 24 hours" }).click();
  await expect(page.getByRole("row", { name: /^ping/ }).getByTitle(/^lanes\/twice/)).toHaveCount(2);
  await page.getByRole("tab", { name: "Scheduler" }).click();
  await expect(fact(page, "Lock rows")).toContainText("TRIGGER_ACCESS");
  await expect(rows(page, "Check-ins").filter({ hasText: engine.nodeId })).toContainText("fresh");
  await link(page, "Calendars").click();
  await expect(page.getByRole("table", { name: "December" }).getByRole("cell", { name: "25 excluded" })).toBeVisible();
  await link(page, "workdays").click();
  await expect(rows(page, "Next fires").filter({ hasText: "Sun" }).first()).toContainText("excluded by the calendar");
});

testWithOwnEngine()("all scheduling can be paused and resumed", async ({ page }) => {
  await page.goto("/schedules");
  await button(page, "Pause all").click();
  await dialog(page).getByLabel("Reason").fill("Database upgrade");
  await confirm(page, "Pause all scheduling");
  await expect(page.getByText("All scheduling is paused.").first()).toBeVisible();
  await button(page, "Resume all").click();
  await confirm(page, "Resume all scheduling");
  await expect(button(page, "Pause all")).toBeEnabled();
  await expect(rows(page, "Triggers")).toHaveText([/WAITING/, /WAITING/, /WAITING/]);
});
