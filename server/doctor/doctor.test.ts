import { randomBytes } from "node:crypto";
import postgres from "postgres";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { databaseOptions, openDatabase } from "../../db/database.ts";
import { migrationScript } from "../../db/migration-script.ts";
import { packagePath } from "../../lib/package.ts";
import { commandLine, PATIENTLY, scratchDatabase } from "../../test/support/cli.ts";
import { createEngine } from "../../test/support/engine.ts";
import { startPooler } from "../../test/support/pooler.ts";
import { defineConfig, defineTask } from "../index.ts";
import { examine } from "./doctor.ts";

/** What is not well, less the tests' own server running without fsync. */
async function problems(options, config = defineConfig({})) {
  const found = await examine({ settings: databaseOptions.parse(options), embedded: false }, config);
  const unwell = found.filter(({ status, check }) => status !== "ok" && check !== "store");
  expect(unwell.every(({ remedy }) => remedy)).toBe(true);
  return unwell.map(({ status, check, found }) => `${status} ${check}: ${found}`);
}

async function migrated() {
  const scratch = await scratchDatabase();
  await (await openDatabase(databaseOptions.parse({ url: scratch.url }))).close();
  return scratch;
}

/** A new database, and a role that may create nothing in it. */
async function withPlainRole() {
  const role = `app_${randomBytes(4).toString("hex")}`;
  const admin = postgres(inject("serverUrl"), { max: 1 });
  await admin.unsafe(`create role ${role} login password '${role}'`);
  // These hooks run in reverse, so the database is gone by then.
  onTestFinished(async () => void (await admin.unsafe(`drop role ${role}`).finally(() => admin.end())));
  const { url, sql } = await scratchDatabase();
  await sql.unsafe(`revoke temporary on database ${new URL(url).pathname.slice(1)} from public`);
  const owner = await sql.reserve();
  return { role, owner, url: Object.assign(new URL(url), { username: role, password: role }).href };
}

test("release-check: a sound installation passes; an open or invalid misfire policy, a killed node and skew do not", async () => {
  const task = defineTask({ name: "idle", run() {} });
  const triggers = ["a", "b"].map((name) => ({ name, task, cron: "0 0 1 1 *" }));
  const engine = await createEngine({ tasks: [task], triggers });
  onTestFinished(() => engine.close());
  const { url } = engine.database.settings;
  await engine.node.stop();
  expect(await problems({ url }, engine.context.config)).toEqual([]);

  await engine.sql`update qrtz_triggers set misfire_instr = case trigger_name when 'a' then 7 else 0 end`;
  await engine.sql`update tidemark_node set end_cause = 'killed'`;
  const declared = defineConfig({
    tasks: [task],
    triggers: [{ name: "c", task, cron: "0 0 1 1 *", misfire: "smart" }],
  });
  expect(await problems({ url }, declared)).toEqual([
    "fail misfire: MISFIRE_INSTR is invalid for a (7).",
    expect.stringMatching(/^warn misfire: .* c, b should/),
    expect.stringMatching(`^warn shutdown: .*${engine.node.id}`),
  ]);
  await engine.sql`update tidemark_node set ended_at = null, clock_skew_ms = -5000`;
  expect(await problems({ url })).toContainEqual(expect.stringMatching(/^warn node-clocks: .*-5000 ms/));
});

test("release-check: names drift, such as fire times that are not BIGINT", async () => {
  const { url, sql } = await migrated();
  await sql`
    alter table qrtz_triggers alter prev_fire_time type integer;
    alter table tidemark_audit add extra int not null, add harmless int;
    alter table batch_job_instance drop constraint job_inst_un;
    alter table tidemark_log set unlogged;
    drop function tidemark_enter;
    drop index tidemark_fire_by_job`.simple();
  const [drift, indexes] = await problems({ url });
  expect(
    drift
      .replace(/^fail drift: .*?: |\.$/g, "")
      .split(/, (?!not|and)/)
      .sort(),
  ).toEqual([
    "batch_job_instance has 1 of its 2 keys",
    "qrtz_triggers.prev_fire_time is integer, not bigint",
    "tidemark_audit.extra was added, and needs a value",
    "tidemark_enter is missing",
    "tidemark_log is unlogged",
  ]);
  expect(indexes).toMatch(/^warn drift: .*: tidemark_fire_by_job\.$/);
});

test("release-check: the store is flagged when it is embedded, read-only or not durable", async () => {
  const { url, sql } = await migrated();
  const database = new URL(url).pathname.slice(1);
  await sql.unsafe(`alter database ${database} set synchronous_commit = off`);
  await sql.unsafe(`alter database ${database} set default_transaction_read_only = on`);
  const found = await examine({ settings: databaseOptions.parse({ url }), embedded: true }, defineConfig({}));
  expect(JSON.stringify(found)).toMatch(/embedded database.*read-only.*synchronous_commit is off/);
});

test("does not migrate, and tells an empty schema from a Java system's", async () => {
  const { url, sql } = await scratchDatabase();
  expect(await problems({ url })).toEqual([expect.stringMatching(/^warn schema: .*version 0/)]);
  await sql`create table qrtz_triggers ()`;
  expect(await problems({ url })).toEqual([expect.stringMatching(/^fail schema: .*Java/)]);
});

test("finds PgBouncer, and is content once the settings suit it", async () => {
  const { url } = await migrated();
  const pooler = await startPooler(url);
  onTestFinished(() => pooler.close());
  expect(await problems({ url: pooler.url })).toEqual([
    expect.stringMatching(/prepared statements/),
    expect.stringMatching(/Heartbeats/),
  ]);
  expect(await problems({ url: pooler.url, directUrl: url, prepare: false })).toEqual([]);
});

test("finds this machine's clock skew", async () => {
  const { url } = await migrated();
  const now = Date.now;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + 600_000);
  onTestFinished(() => clock.mockRestore());
  expect(await problems({ url })).toEqual([expect.stringMatching(/^warn clock: .* (5\d\d|600)\.\d s ahead of/)]);
});

test("a role that may run no DDL starts a node, runs a job and purges, once `migrate --sql` has been applied", async () => {
  const { role, owner, url } = await withPlainRole();
  const TIDEMARK_CONFIG = packagePath("test/support/plain-role.config.ts");
  const tidemark = commandLine({ cwd: packagePath(), env: { DATABASE_URL: url, TIDEMARK_CONFIG } });
  const [refused, script] = await Promise.all([tidemark("migrate"), tidemark("migrate", "--sql", "--grant", role)]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("migrate --sql") });
  const settings = { url, schema: "Batch's" };
  expect(await problems(settings)).toEqual([expect.stringMatching(/^fail schema: .*may not migrate/)]);
  await owner.unsafe(script.stdout);

  const node = tidemark("start", "--no-console", "--port", 0);
  const results = () => owner`select result from "Batch's".tidemark_instance`;
  await expect.poll(results, PATIENTLY).toMatchObject([{ result: 3 }]);
  await node.printed(/"steps":1\b.*Purged/);
  node.ctrlC();
  expect(await node).toMatchObject({ code: 0, stderr: expect.not.stringContaining("permission denied") });
  expect(await problems(settings)).toEqual([]);

  await owner.unsafe(`revoke delete on "Batch's".tidemark_fire from ${role}`);
  const lacking = await tidemark("doctor");
  expect(lacking).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/fail +rights .*DELETE on tidemark_fire\.\n.*GRANT/),
  });
  await owner.unsafe(`revoke usage on schema "Batch's" from ${role}`);
  expect(await problems(settings)).toEqual([expect.stringMatching(/^fail rights: .*USAGE on the schema/)]);
  await owner.unsafe(await migrationScript("Batch's", 1, role));
  expect(await problems(settings)).toEqual([]);
});
