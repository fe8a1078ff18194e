import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { commandLine, PATIENTLY } from "../../test/support/cli.ts";
import { createTestDatabase } from "../../test/support/database.ts";
import { createEngine, gate, upTo } from "../../test/support/engine.ts";
import { emptyFolder } from "../../test/support/folder.ts";
import { arrayReader, csvWriter, defineConfig, defineJob, defineTask } from "../index.ts";
import { listInstances, showInstance } from "../insight/instances.ts";
import { ownSource } from "../insight/own-source.ts";
import { eachPage } from "../insight/paging.ts";
import { abandonExecution } from "../operations/executions.ts";
import { backfillTrigger, previewBackfill, rerunFire } from "../operations/fires.ts";
import { describeLaunch } from "../operations/launch-previews.ts";
import { purgeHistory } from "../operations/purge.ts";
import { createTrigger } from "../operations/triggers.ts";
import { countExpired, purge } from "./purge.ts";

const DAY_MS = 86_400_000;
const ages = (retention = {}) => defineConfig({ retention }).retention;
const counts = (purged) => Object.fromEntries(purged.filter(({ rows }) => rows).map(({ kind, rows }) => [kind, rows]));
const readerOf = ({ context }) => ({ ...context, source: ownSource(context.database) });

async function closedAfterTest(opening) {
  const opened = await opening;
  onTestFinished(() => opened.close());
  return opened;
}

/** Instances 1 to 4, all 91 days old: completed at the second attempt, abandoned, failed and running. */
async function oldHistory() {
  const engine = await closedAfterTest(createEngine({ database: { schema: "Odd one" } }));
  const held = gate();
  const job = defineJob({
    name: "load",
    params: z.object({ n: z.int(), end: z.string().default("well") }),
    identity: ["n"],
    next: (previous) => ({ n: previous.n + 1 }),
    async run({ step, params, log }) {
      log.info("Begun");
      const { written } = await step.chunk("load", {
        size: 2,
        reader: arrayReader(upTo(4)),
        process: (n) => z.int().max(3).parse(n),
        skip: { when: [z.ZodError] },
        writer: async () => {},
      });
      if (params.end === "badly") throw new Error("Broken");
      if (params.end === "late") await held.pass();
      return written;
    },
  });
  await engine.run(job, { n: 1, end: "badly" });
  await engine.run(job, { n: 1 });
  const givenUp = await engine.run(job, { n: 2, end: "badly" });
  await abandonExecution(engine.context, { id: givenUp.executionId, reason: "Not needed" });
  await engine.run(job, { n: 3, end: "badly" });
  const running = await engine.launch(job, { n: 4, end: "late" });
  await held.reached;
  onTestFinished(() => held.open());
  const { sql, s } = engine.database;
  await sql`
    update ${s}.batch_job_execution
    set create_time = create_time - interval '91 days', last_updated = last_updated - interval '91 days'`;
  await sql`update ${s}.tidemark_skip set at = at - interval '91 days'`;
  const instancesWith = async (table) =>
    (
      await sql`
        select distinct job_instance_id::int as id from ${s}.${sql.identifier(table)}
        join ${s}.batch_job_execution using (job_execution_id) order by 1`
    ).map(({ id }) => id);
  return { engine, job, held, running, instancesWith };
}

test("retention: a purge of runs older than 90 days, while jobs run, leaves running and restartable work whole", async () => {
  const { engine, job, held, running, instancesWith } = await oldHistory();
  const retention = ages({ executionsMs: 90 * DAY_MS });
  expect(counts(await countExpired(engine.database, ages({ executionsMs: 92 * DAY_MS, logsMs: null })))).toEqual({});
  const preview = counts(await countExpired(engine.database, retention));
  expect(preview).toEqual({ logs: expect.any(Number), skips: 2, steps: 2, executions: 1 });
  expect(await instancesWith("batch_step_execution")).toEqual([1, 2, 3, 4]);

  const [purged, recent] = await Promise.all([
    purge(engine.database, retention),
    engine.run({ ...job, name: "other" }, { n: 5 }),
  ]);
  expect(counts(purged)).toEqual(preview);
  expect(recent.status).toBe("COMPLETED");
  expect((await showInstance(readerOf(engine), 1)).latest).toMatchObject({ attempt: 2, attempts: 2 });
  expect(await instancesWith("batch_step_execution")).toEqual([3, 4, 5]);
  expect((await instancesWith("tidemark_log")).filter((id) => id < 4)).toEqual([3]);

  held.open();
  expect(await engine.finished(running)).toMatchObject({ status: "COMPLETED", result: 3 });
  const restarted = await engine.run(job, { n: 3 });
  expect([restarted.result, await engine.steps(restarted)]).toEqual([3, []]);
});

test("retention: a purged instance is still refused, can be redone, and still leads to the next", async () => {
  const { engine, job, held, running } = await oldHistory();
  held.open();
  await engine.finished(running);
  await engine.sql`select pg_sleep(0.002)`;
  const preview = counts(await countExpired(engine.database, ages({ executionsMs: 0 })));
  expect(preview).toMatchObject({ steps: 3, executions: 3, results: 1 });
  expect(counts(await purge(engine.database, ages({ executionsMs: 0 })))).toEqual(preview);
  const left = await engine.sql`select job_instance_id::int from ${engine.database.s}.batch_job_execution order by 1`;
  expect(left.map((row) => row.job_instance_id)).toEqual([3, 4]);
  for (const n of [1, 2, 4])
    await expect(engine.launch(job, { n })).rejects.toMatchObject({ code: "INSTANCE_COMPLETE" });
  expect((await engine.run(job, { n: 1 }, { redo: "Corrected input" })).result).toBe(3);
  await engine.run(job, {}, { next: true });
  await expect(engine.launch(job, { n: 5 })).rejects.toMatchObject({ code: "INSTANCE_COMPLETE" });
});

test("retention: a purged redo is refused like its original, and can be redone in turn", async () => {
  const engine = await closedAfterTest(createEngine());
  const job = defineJob({ name: "load", params: z.object({ n: z.int() }), identity: ["n"], run: () => "done" });
  await engine.run(job, { n: 1 });
  await engine.run(job, { n: 1 }, { redo: "Corrected input" });
  await engine.run(job, { n: 2 });
  await engine.sql`select pg_sleep(0.002)`;
  expect(counts(await purge(engine.database, ages({ executionsMs: 0 }))).executions).toBe(2);
  await expect(engine.launch(job, { n: 1 })).rejects.toMatchObject({ code: "INSTANCE_COMPLETE" });
  await engine.run(job, { n: 1 }, { redo: "Corrected again" });
  const redos = await engine.sql`select redo_number from tidemark_instance where redo_of = 1 order by 1`.values();
  expect(redos.flat()).toEqual([1, 2]);
});

test("retention: the list of instances passes over purged ones, with no empty page", async () => {
  const engine = await closedAfterTest(createEngine());
  const run = ({ params }) => z.int().min(2).parse(params.n);
  const job = defineJob({ name: "load", params: z.object({ n: z.int() }), identity: ["n"], run });
  await engine.run({ ...job, name: "other" }, { n: 1 });
  for (const n of upTo(8)) await engine.run(job, { n });
  await engine.sql`select pg_sleep(0.002)`;
  await purge(engine.database, ages({ executionsMs: 0 }));
  async function pagesOf(filter) {
    const pages = [];
    for await (const items of eachPage((page) => listInstances(readerOf(engine), { ...page, ...filter })))
      pages.push(items.map(({ id }) => id));
    return pages;
  }
  expect(await pagesOf({ limit: 2 })).toEqual([[9, 2], [1]]);
  expect(await pagesOf({ limit: 1, job: "load" })).toEqual([[9], [2]]);
});

test("retention: previews of a launch and a backfill know that a purged instance has ended", async () => {
  const job = defineJob({ name: "load", params: z.object({ day: z.string() }), identity: ["day"], run() {} });
  const triggers = [{ name: "t", job, cron: "@daily", params: { day: "{day}" } }];
  const engine = await closedAfterTest(createEngine({ jobs: [job], triggers }));
  await engine.run(job, { day: "2024-01-01" });
  const { executionId } = await engine.run(job, { day: "2024-01-02" });
  await engine.sql`select pg_sleep(0.002)`;
  await purge(engine.database, ages({ executionsMs: 0 }));
  const preview = (more) => describeLaunch(readerOf(engine), { job: "load", params: { day: "2024-01-01" }, ...more });
  expect(await preview()).toMatchObject({ outcome: "refused", code: "INSTANCE_COMPLETE", instanceId: 1 });
  expect(await preview({ redo: "Corrected" })).toMatchObject({ outcome: "new", instanceId: 1 });
  const { slots } = await previewBackfill(engine.context, { name: "t", from: "2024-01-01", to: "2024-01-03" });
  expect(slots).toMatchObject([{ done: true, executionId: null }, { done: true, executionId }, { done: false }]);
});

test("retention: the parts of abandoned and tolerated exports go by default, and a failed one keeps its own", async () => {
  const engine = await closedAfterTest(createEngine());
  const folder = emptyFolder();
  let broken = true;
  const job = defineJob({
    name: "export",
    params: z.object({ name: z.string() }),
    identity: ["name"],
    async run({ step, params }) {
      const write = () =>
        step.chunk("write", {
          size: 1,
          reader: arrayReader(upTo(2)),
          process: (id) => ({ id: broken ? z.int().max(1).parse(id) : id }),
          writer: csvWriter(join(folder, `${params.name}.csv`)),
        });
      await (params.name === "tolerated" ? step.tolerate(write) : write());
    },
  });
  await engine.run(job, { name: "failed" });
  await engine.run(job, { name: "tolerated" });
  const { executionId } = await engine.run(job, { name: "abandoned" });
  await abandonExecution(engine.context, { id: executionId, reason: "Not needed" });
  await engine.sql`select pg_sleep(0.002)`;
  expect(counts(await countExpired(engine.database, ages()))).toEqual({ parts: 2 });
  expect(readdirSync(folder)).toHaveLength(3);
  expect(counts(await purge(engine.database, ages()))).toEqual({ parts: 2 });
  broken = false;
  await engine.run(job, { name: "failed" });
  expect(readdirSync(folder)).toEqual(["failed.csv", "failed.csv.manifest.json"]);
  expect(readFileSync(join(folder, "failed.csv"), "utf8")).toBe("id\n1\n2\n");
});

test("retention: a backfill does not repeat a task's slot whose success was purged, unless an operator insists", async () => {
  const days = [];
  const task = defineTask({ name: "bill", run: ({ scheduledAt }) => void days.push(scheduledAt.getUTCDate()) });
  const triggers = [{ name: "t", task, cron: "@daily", start: "2024-01-02", end: "2024-01-13", misfire: "catch-up" }];
  const { database, sql, context } = await closedAfterTest(createEngine({ tasks: [task], triggers }));
  await expect.poll(() => sql`select from tidemark_fire`, PATIENTLY).toHaveLength(12);
  expect(counts(await purge(database, ages({ firesMs: 0 })))).toEqual({ fires: 2 });
  const range = { name: "t", from: "2024-01-01", to: "2024-01-04" };
  expect((await previewBackfill(context, range)).slots.map(({ done }) => done)).toEqual([false, true, true, true]);
  await backfillTrigger(context, range);
  const refused = () =>
    sql`select id::int, error->>'code' as code from tidemark_fire where outcome = 'refused' order by id`;
  await expect
    .poll(refused, PATIENTLY)
    .toMatchObject([{ code: "SLOT_PURGED" }, { code: "SLOT_PURGED" }, { code: "SLOT_COMPLETE" }]);
  await rerunFire(context, { id: (await refused())[1].id });
  await expect.poll(() => days.slice(12), PATIENTLY).toEqual([1, 3]);
});

test("retention: by default old logs go, and steps and skips stay", async () => {
  const { engine } = await oldHistory();
  expect(Object.keys(counts(await purge(engine.database, ages())))).toEqual(["logs"]);
});

const addFires = (sql, count, { name = "gone", outcome = "succeeded", days = 31, rerun = false } = {}) => sql`
  insert into tidemark_fire (trigger_group, trigger_name, job_group, job_name, cause, outcome, scheduled_at, fired_at, rerun_at)
  select 'DEFAULT', ${name}, 'TASK', 'idle', 'schedule', ${outcome}, at, at, case when ${rerun}::bool then at end
  from generate_series(1, ${count}::int), lateral (select now() - make_interval(days => ${days}) as at) t`;

test("retention: nodes that purge together delete each old fire once, and pass over dead letters", async () => {
  const database = await closedAfterTest(createTestDatabase());
  await addFires(database.sql, 1500, { outcome: "failed" });
  await addFires(database.sql, 1, { outcome: "lost" });
  await addFires(database.sql, 1, { outcome: "failed", rerun: true });
  await addFires(database.sql, 3500);
  await addFires(database.sql, 7, { days: 29 });
  const purges = await Promise.all(upTo(3).map(() => purge(database, ages())));
  expect(purges.reduce((sum, purged) => sum + (counts(purged).fires ?? 0), 0)).toBe(3501);
  expect(counts(await purge(database, ages({ deadLettersMs: 30 * DAY_MS })))).toEqual({ deadLetters: 1501 });
  expect(await database.sql`select from tidemark_fire`).toHaveLength(7);
});

test("retention: finished run-time triggers go; a declared one stays, as do a trigger's latest fires and last success", async () => {
  const task = defineTask({ name: "idle", run() {} });
  const triggers = [{ name: "declared", task, at: "2024-01-01" }];
  const { database, sql, context } = await closedAfterTest(createEngine({ tasks: [task], triggers }));
  await createTrigger(context, { trigger: { name: "made", task: "idle", at: "2024-01-01" } });
  await createTrigger(context, { trigger: { name: "waiting", task: "idle", at: "2100-01-01" } });
  await expect.poll(() => sql`select from tidemark_fire`, PATIENTLY).toHaveLength(2);
  await addFires(sql, 5, { name: "waiting", days: 400 });
  await addFires(sql, 20, { name: "waiting", outcome: "missed" });
  expect(counts(await purge(database, ages({ firesMs: 0 })))).toEqual({ fires: 14, triggers: 1 });
  expect((await sql`select trigger_name from qrtz_triggers order by 1`.values()).flat()).toEqual([
    "declared",
    "waiting",
  ]);
  expect(await sql`select from tidemark_fire where trigger_name = 'waiting' and outcome = 'succeeded'`).toHaveLength(1);
});

test("retention: old audit entries, settled nodes, expired sessions, alerts and closed incidents go, for an admin", async () => {
  const database = await closedAfterTest(createTestDatabase());
  await database.sql`
    create view times as select n, now() + make_interval(days => days) as at from (values ('old', -40), ('new', 1)) t(n, days);
    insert into tidemark_audit (at, actor, action, target, outcome) select at, n, 'a.b', 'c', 'done' from times;
    insert into tidemark_node (id, host, pid, role, version, defines, slots, beat_interval_ms, ended_at, settled_at)
      select n || settled, '', 1, 'worker', '', '{}', '{}', 1, at, case when settled then at end
      from times, unnest(array[true, false]) settled;
    insert into tidemark_session (hash, expires_at) select n, at from times;
    insert into tidemark_alert (channel, incident, alert, created_at) select n, n, '{}', at from times;
    insert into tidemark_incident (key, topic, alert, closed_at) select n, n, '{}', at from times;
    insert into tidemark_incident (key, topic, alert, opened_at) select 'open', 'open', '{}', min(at) from times`.simple();
  const config = defineConfig({ retention: { auditMs: 30 * DAY_MS } });
  const as = (role) => purgeHistory({ database, config, actor: { name: role, role } }, {});
  await expect(as("operator")).rejects.toMatchObject({ code: "FORBIDDEN" });
  expect(counts((await as("admin")).items)).toEqual({ audit: 1, nodes: 1, sessions: 1, alerts: 1, incidents: 1 });
  const [entry] = await database.sql`select result from tidemark_audit where actor = 'admin'`;
  expect(counts(entry.result).audit).toBe(1);
});

test("retention: `purge` deletes only with --yes, and a worker purges by itself", async () => {
  const { sql, settings } = await closedAfterTest(createTestDatabase());
  const cwd = emptyFolder();
  const config = `import { defineConfig } from "tidemark"; export default defineConfig({ retention: { intervalMs: 100 } });`;
  writeFileSync(join(cwd, "tidemark.config.ts"), config);
  const tidemark = commandLine({ cwd, env: { DATABASE_URL: settings.url } });
  await addFires(sql, 3);
  expect((await tidemark("purge")).stdout).toMatch(/^fires +\S+Z +3$/m);
  expect(counts((await tidemark("purge", "--yes", "--json").json()).items)).toEqual({ fires: 3 });
  await addFires(sql, 2);
  await tidemark("start", "--no-console", "--port", 0).printed(/"fires":2,"msg":"Purged"/);
  expect(await sql`select from tidemark_fire`).toHaveLength(0);
});
