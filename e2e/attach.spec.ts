import { readFileSync } from "node:fs";
import postgres from "postgres";
import { button, confirm, dialog, expect, link, rows, status, testWithOwnEngine } from "./support/test.ts";

const dump = (name) => readFileSync(new URL(`../test/interop/dumps/${name}.sql`, import.meta.url), "utf8");

/** `attach` runs the command on what Spring Batch 5 and Quartz wrote, and logs in by the link that it prints. */
const test = testWithOwnEngine("empty.config.ts").extend({
  async attach({ engine, page }, use) {
    const name = `e2e_java_${process.pid}`;
    await engine.sql.unsafe(`create database ${name}`);
    const url = Object.assign(new URL(process.env.TIDEMARK_TEST_DATABASE_URL), { pathname: name }).href;
    const sql = postgres(url, { max: 1 });
    await sql.unsafe(dump("spring-batch-5.2.6") + dump("quartz-2.5.2"));
    await use(async (...flags) => {
      const server = await engine.command("attach", url, "--port", "0", "--json", ...flags).firstLine();
      await page.goto(server.loginLink);
      await expect(button(page, "Source: java")).toBeVisible();
      return { url: server.url, sql };
    });
    await sql.end();
    await engine.sql.unsafe(`drop database ${name} with (force)`);
  },
});
test.use({ role: null });

test("an attached database is read-only, shows its times as stored, and switches to its schedulers", async ({
  page,
  attach,
}) => {
  const { url, sql } = await attach();
  await expect(page.getByRole("banner").getByText("Read-only", { exact: true })).toBeVisible();
  await expect(page.getByText(/shown as stored/)).toBeVisible();
  const [{ stored }] = await sql`
    select to_char(start_time, 'YYYY-MM-DD HH24:MI:SS') as stored from batch_job_execution where job_execution_id = 3`;
  await page.goto(`${url}/executions/3?tab=checkpoint`);
  await expect(page.getByText("A restart continues after item 60.")).toBeVisible();
  await expect(page.getByText(stored).first()).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText(" ago");

  await button(page, "Source: java").click();
  await page.getByRole("menuitem", { name: /java\/orders/ }).click();
  await link(page, "Schedules").click();
  await expect(rows(page, "Triggers").filter({ hasText: "fortnightly" })).toContainText("Every 2 weeks");
});

test("with --operate, a Quartz trigger is paused from its page", async ({ page, attach }) => {
  const { url, sql } = await attach("--operate", "--zone", "Europe/Berlin");
  await page.goto(`${url}/schedules/DEFAULT/nightly?source=java/orders`);
  await button(page, "Pause").click();
  await dialog(page).getByLabel("Reason").fill("maintenance");
  await confirm(page, "Pause trigger nightly");
  await expect(status(page)).toContainText(/paused/i);
  expect([
    ...(await sql`select sched_name from qrtz_triggers where trigger_name = 'nightly' and trigger_state = 'PAUSED'`),
  ]).toEqual([{ sched_name: "orders" }]);
});
