import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { javaDatabase, snapshotOf } from "../../../test/support/attached.ts";
import { commandLine, scratchDatabase } from "../../../test/support/cli.ts";
import { emptyFolder } from "../../../test/support/folder.ts";

const TIDEMARK_TOKEN = "a-token-for-the-attach-test";

test("attach needs no config, and creates nothing in the Java database even if DATABASE_URL names it", async () => {
  const { url, readerUrl, sql } = await javaDatabase("spring-batch-5.2.6");
  // Here a migration would not even meet tables of the same name.
  await sql`create schema java`;
  await sql.unsafe(`grant usage on schema java to public`);
  for (const { name } of await sql`select tablename as name from pg_tables where schemaname = 'public'`) {
    await sql`alter table ${sql(name)} set schema java`;
  }
  const before = await snapshotOf(sql);
  const cwd = emptyFolder();
  const tidemark = commandLine({ cwd, env: { DATABASE_URL: url, TIDEMARK_TOKEN } });
  const attached = tidemark("attach", readerUrl, "--port", 0, "--no-console", "--json");
  const server = JSON.parse((await attached.printed(/^\{"url".*\}$/m))[0]);
  const get = async (path) =>
    (await fetch(`${server.url}/api/v1${path}`, { headers: { authorization: `Bearer ${TIDEMARK_TOKEN}` } })).json();
  expect((await get("/sources")).items).toMatchObject([{ name: "java", readOnly: true, zone: null }]);
  expect((await get("/executions")).items).toHaveLength(6);
  attached.ctrlC();
  const { code, stdout, stderr } = await attached;
  expect([code, stderr]).toEqual([0, expect.stringContaining("DATABASE_URL leads to the attached database")]);
  expect(stdout + stderr).not.toContain("hunter2");
  await tidemark("db", "delete", "--yes", "--json").json();

  const doctor = await tidemark("doctor", url, "--zone", "UTC");
  expect(doctor.stdout).toContain(
    "create index concurrently batch_job_exec_params_ix on java.batch_job_execution_params (job_execution_id);",
  );
  const config = `import { defineConfig } from "tidemark"; export default defineConfig({ database: { url: "${url}" } });`;
  writeFileSync(join(cwd, "tidemark.config.ts"), config);
  expect(await tidemark("attach", readerUrl)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("creates nothing there"),
  });
  expect(await snapshotOf(sql)).toEqual(before);
});

test("a wrong URL or zone is an error that holds no password", async () => {
  const { readerUrl } = await javaDatabase();
  const tidemark = commandLine({ cwd: emptyFolder() });
  const cases = [
    [[readerUrl], "no Spring Batch or Quartz tables"],
    [[`${readerUrl}_missing`], "does not exist"],
    [[readerUrl.replace("hunter2-", "hunter2/")], "percent-encoded"],
    [[readerUrl.replace(/:\d+\//, ":port/")], 'Source "java" failed'],
    [[readerUrl, "--zone", "CET"], "Europe/Berlin"],
  ];
  for (const [args, problem] of cases) {
    const { code, stdout, stderr } = await tidemark("attach", ...args, "--log-level", "debug");
    expect([code, stderr]).toEqual([1, expect.stringContaining(problem)]);
    expect(stdout + stderr).not.toContain("hunter2");
  }
});

/** A project whose config has a Java system as the source `old`. */
async function projectBesideJava() {
  const java = await javaDatabase("spring-batch-5.2.6", "quartz-2.5.2");
  const own = await scratchDatabase();
  const cwd = emptyFolder();
  const sources = { old: { url: java.url, zone: "UTC", operate: true, scheduler: "orders" } };
  const config = `import { defineConfig } from "tidemark"; export default defineConfig(${JSON.stringify({ sources })});`;
  writeFileSync(join(cwd, "tidemark.config.ts"), config);
  const tidemark = commandLine({ cwd, env: { DATABASE_URL: own.url } });
  return { java, own, onJava: (...args) => tidemark(...args, "--source", "old") };
}

test("executions are listed, shown and acted on with --source", async () => {
  const { java, onJava } = await projectBesideJava();
  await java.sql`update batch_job_execution set status = 'STARTED', end_time = null where job_execution_id = 3`;
  expect((await onJava("executions", "list", "--status", "running", "--json").json()).items).toMatchObject([{ id: 3 }]);
  expect((await onJava("executions", "stop", 3)).stdout).toContain("is STOPPING");
  expect((await onJava("executions", "recover", 3, "--force", "--reason", "gone")).stdout).toContain("is FAILED");
  expect((await onJava("executions", "abandon", 3, "--reason", "obsolete")).code).toBe(0);
  expect((await onJava("executions", "show", 3)).stdout).toContain("copyWindow window=window-B is ABANDONED");
});

test("jobs, nodes and problems are read with --source, which an offered command keeps", async () => {
  const { java, onJava } = await projectBesideJava();
  await java.sql`update batch_job_execution set status = 'STARTED', end_time = null where job_execution_id = 3`;
  await java.sql`
    update batch_job_execution
    set create_time = '2020-01-01', start_time = '2020-01-01', last_updated = '2020-01-01' where job_execution_id = 3`;
  await java.sql`update batch_step_execution set last_updated = '2020-01-01' where job_execution_id = 3`;
  await java.sql`insert into qrtz_scheduler_state values ('orders', 'java-node', 0, 7500)`;
  expect((await onJava("jobs", "list")).stdout).toContain("copyWindow");
  expect((await onJava("jobs", "show", "copyWindow")).stdout).toContain("window-B");
  expect((await onJava("nodes", "list")).stdout).toContain("java-node");
  expect((await onJava("problems")).stdout).toContain("tidemark executions recover 3 --source old\n");
});

test("triggers are shown and acted on with --source, and Tidemark's own are never paused in their place", async () => {
  const { own, onJava } = await projectBesideJava();
  expect((await onJava("triggers", "pause", "nightly")).stdout).toBe("Trigger nightly is PAUSED.\n");
  expect((await onJava("triggers", "list", "--state", "PAUSED")).stdout).toContain("nightly");
  const shown = (await onJava("triggers", "show", "nightly")).stdout;
  expect(shown).toMatch(/Next: Resume it\.\n {2}tidemark triggers resume nightly --source old\n$/);
  expect(shown).not.toContain("null");
  expect((await onJava("triggers", "fire", "once")).stdout).toBe("A fire of once is queued.\n");
  expect(await onJava("triggers", "pause", "--all")).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("Only the Java application"),
  });
  expect(await own.sql`select from qrtz_paused_trigger_grps`).toHaveLength(0);
});
