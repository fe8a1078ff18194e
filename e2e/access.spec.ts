import { PASSWORD } from "./support/engine.ts";
import { button, confirm, dialog, expect, link, rows, test } from "./support/test.ts";

async function logIn(page, name, password) {
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("Password").fill(password);
  await button(page, "Log in").click();
}

test.describe("a visitor", () => {
  test.use({ role: null });

  test("gets in by the printed link, once", async ({ page, engine }) => {
    await page.goto(engine.loginLink);
    await expect(page.getByRole("heading", { name: "Overview" })).toBeVisible();
    await page.getByRole("button", { name: /^User/ }).click();
    await page.getByRole("menuitem", { name: "Log out" }).click();
    await expect(page).toHaveURL("/login");
    await page.waitForLoadState("networkidle");
    await page.goto(engine.loginLink);
    await expect(page.getByRole("main").getByRole("alert")).toContainText("link");
    await expect(page).toHaveURL("/login");
  });

  test("logs in with a password, lands on the page asked for, and changes the password", async ({ page, engine }) => {
    await engine.api("POST /users", { name: "visitor", role: "viewer", password: PASSWORD });
    await page.goto("/executions?status=failed");
    await logIn(page, "visitor", "not the password");
    await expect(page.getByRole("main").getByRole("alert")).toContainText("password");
    await logIn(page, "visitor", PASSWORD);
    await expect(page).toHaveURL("/executions?status=failed");

    await button(page, "User visitor").click();
    await page.getByRole("menuitem", { name: "Change password" }).click();
    await dialog(page).getByLabel("Current password").fill(PASSWORD);
    await dialog(page).getByLabel("New password").fill("another long password");
    await confirm(page, "Change your password");
    await page.goto("/login?next=//elsewhere.invalid/");
    await logIn(page, "visitor", "another long password");
    await expect(page).toHaveURL("/");
  });
});

test.describe("a viewer", () => {
  test.use({ role: "viewer" });

  test("sees actions disabled with the reason, and no skipped items or settings", async ({ page, engine }) => {
    await page.goto(`/executions/${await engine.failed({ window: "viewer", skips: 2 })}?tab=skips`);
    await expect(rows(page, "Skipped items")).toHaveCount(2);
    await expect(page.getByRole("tabpanel")).toContainText("hidden from viewers");
    await expect(page.getByRole("tabpanel")).not.toContainText(/"id"|Export/);
    await button(page, "Restart").click({ force: true });
    await expect(page.getByRole("tooltip")).toContainText("operator");
    await expect(dialog(page)).toBeHidden();
    await link(page, "Schedules").click();
    await expect(button(page, "Create trigger")).toBeDisabled();
    await expect(button(page, "Pause: nightly")).toBeDisabled();
    await link(page, "Settings").click();
    await expect(page.getByText("Settings are for admins")).toBeVisible();
  });
});

test.describe("an operator", () => {
  test.use({ role: "operator" });

  test("may stop a stalled run, but not force its recovery", async ({ page, engine }) => {
    const { id, release } = await engine.held({ window: "operator" });
    await page.goto(`/executions/${id}`);
    await expect(page.getByText("Alive but not committing")).toBeVisible();
    await expect(button(page, "Stop")).toBeEnabled();
    await expect(button(page, "Recover")).toBeDisabled();
    await release();
  });
});

test("an admin creates, edits and deletes a user, and revokes a session", async ({ page, browser, baseURL }) => {
  await page.goto("/settings");
  await button(page, "Create user").click();
  await dialog(page).getByLabel("Name").fill("night-shift");
  await dialog(page).getByLabel("Password").fill(PASSWORD);
  await confirm(page, "Create user");
  await button(page, "Edit user night-shift").click();
  await dialog(page).getByLabel("Role").selectOption("operator");
  await confirm(page, "Save user");
  await expect(rows(page, "Users").filter({ hasText: "night-shift" })).toContainText("operator");

  const theirs = await browser.newPage({ baseURL });
  await theirs.goto("/login");
  await logIn(theirs, "night-shift", PASSWORD);
  await expect(theirs).toHaveURL("/");
  await page.getByRole("button", { name: /^Revoke session \d+ of night-shift$/ }).click();
  await confirm(page, await dialog(page).getByRole("heading").textContent());
  await expect(theirs).toHaveURL("/login");
  await theirs.close();

  await button(page, "Delete user night-shift").click();
  await dialog(page).getByLabel("Type the name").fill("night-shift");
  await confirm(page, "Delete user night-shift");
  await expect(rows(page, "Users").filter({ hasText: "night-shift" })).toHaveCount(0);
});

test("a token is shown once, works, and stops working when revoked", async ({ page, request }) => {
  await page.goto("/settings");
  await button(page, "Create token").click();
  await dialog(page).getByLabel("Name").fill("prometheus");
  await button(dialog(page), "Create token").click();
  const token = await dialog(page).getByRole("code").textContent();
  const call = async () =>
    (await request.get("/api/v1/me", { headers: { authorization: `Bearer ${token}` } })).status();
  await confirm(page, "Close");
  expect(await call()).toBe(200);
  await button(page, "Revoke token prometheus").click();
  await dialog(page).getByLabel("Type the name").fill("prometheus");
  await confirm(page, "Revoke token prometheus");
  expect(await call()).toBe(401);
});
