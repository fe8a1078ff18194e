import { expect, test } from "vitest";
import { commandLine, exampleProject } from "../../../test/support/cli.ts";
import { emptyFolder } from "../../../test/support/folder.ts";

test("a trigger is created, edited, paused, fired, backfilled and deleted", async () => {
  const { sql, tidemark } = await exampleProject();
  const triggers = (...args) => tidemark("triggers", ...args);
  const definition = { job: "copyWindow", cron: "0 3 * * *", zone: "Asia/Tokyo", params: { window: "{day}" } };
  expect((await triggers("create", "late", JSON.stringify(definition))).stdout).toMatch(/WAITING.* 18:00:00Z/);
  const edited = await triggers("edit", "late", '{"cron": "0 4 * * *"}', "--json").json();
  expect(edited.definition).toMatchObject({ ...definition, cron: "0 4 * * *" });

  await triggers("pause", "late", "--reason", "stocktake");
  expect((await triggers("show", "late")).stdout).toMatch(/State +PAUSED[\s\S]*by cli: stocktake/);
  expect((await triggers("resume", "late")).stdout).toContain("WAITING");
  await triggers("pause", "--all");
  expect((await triggers("list")).stdout).toMatch(/\nlate +DEFAULT +copyWindow +PAUSED/);
  await triggers("resume", "--all");

  expect((await triggers("fire", "late")).stdout).toContain("No worker is running");
  const range = ["--from", "2026-03-01", "--to", "2026-03-03"];
  expect(await triggers("backfill", "late", ...range, "--json").json()).toMatchObject({ slots: 3 });
  expect((await triggers("delete", "late")).code).toBe(0);
  expect(await sql`select from qrtz_triggers where trigger_name = 'late'`).toHaveLength(0);
});

test("cron-validation: an expression is put in words with its next times, or refused by its field", async () => {
  const tidemark = commandLine({ cwd: emptyFolder() });
  const { stdout } = await tidemark(
    "cron",
    "30 2 * * *",
    "--zone",
    "Europe/Berlin",
    "--after",
    "2026-03-28",
    "--count",
    2,
  );
  expect(stdout).toMatch(/^At 02:30/);
  expect(stdout).toContain("Stored as: 0 30 2 * * ?");
  expect(stdout).toContain(
    "Sat 2026-03-28 02:30:00 GMT+1  2026-03-28 01:30:00Z\nSun 2026-03-29 03:00:00 GMT+2  2026-03-29 01:00:00Z\n",
  );
  expect(await tidemark("cron", "10 59 4RR * * ?")).toMatchObject({ code: 1, stderr: expect.stringMatching(/hour/) });
});
