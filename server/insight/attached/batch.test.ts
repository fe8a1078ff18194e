import { describe, expect, test } from "vitest";
import { attachApi, javaDatabase, snapshotOf } from "../../../test/support/attached.ts";
import { endpoints } from "../../http/endpoints/index.ts";
import { defineJob } from "../../index.ts";
import { consoleOptions } from "../config.ts";
import { helpfulIndexes } from "./indexes.ts";
import { attach } from "./source.ts";

const zone = "Europe/Berlin";
const idsOf = ({ items }) => items.map(({ id }) => id);
const open = (source) => attach("java", consoleOptions.sources.parse({ java: source }).java);

/** Makes execution 3 look as if its JVM had last committed this long ago. */
async function leaveRunning(sql, age) {
  const at = sql`now() at time zone ${zone}::text - ${age}::text::interval`;
  await sql`update batch_job_execution set status = 'STARTED', create_time = ${at}, start_time = ${at}, end_time = null where job_execution_id = 3`;
  await sql`update batch_step_execution set status = 'STARTED', start_time = ${at}, end_time = null, last_updated = ${at} where job_execution_id = 3`;
}

describe.each(["4.3.10", "5.2.6", "6.0.6"])("Spring Batch %s", (version) => {
  test("its rows show as Java wrote them", async () => {
    const { readerUrl, sql } = await javaDatabase(`spring-batch-${version}`);
    const java = await attachApi({ url: readerUrl, zone });
    await java.until("/sources", {
      items: [
        { name: "tidemark", attached: false },
        { name: "java", description: `Spring Batch ${version[0]}`, readOnly: true, batch: true, scheduler: false },
      ],
    });

    const [{ at }] =
      await sql`select start_time at time zone ${zone}::text as at from batch_job_execution where job_execution_id = 3`;
    expect(await java.get("/executions/3")).toMatchObject({
      job: "copyWindow",
      label: "window=window-B",
      startedAt: at.toISOString(),
      heartbeatAt: null,
      progress: { committed: 60, failed: 20, total: null, position: "item 60" },
      steps: [{ kind: "chunk", counters: { read: 80, written: 60, commits: 3, rollbacks: 1, retries: null } }],
      diagnosis: { code: "failed", next: { action: null } },
      actions: { restart: { code: "NOT_ON_JAVA" }, abandon: { code: "READ_ONLY" } },
    });
    expect((await java.get("/executions/3/checkpoints")).items).toMatchObject([
      { sentence: "A restart continues after item 60.", context: { "numbers.read.count": 60 } },
      { step: "(job)", context: {} },
    ]);
    expect(await java.get("/instances/1")).toMatchObject({
      restartMarks: [60],
      executions: [{ status: "FAILED" }, { attempt: 2, progress: { committed: 100, resumedAt: 60 } }],
    });
    expect((await java.get("/executions/4")).params).toEqual(
      expect.arrayContaining([
        { name: "run.id", type: "java.lang.Long", value: "7", identifying: true },
        { name: "rate", type: "java.lang.Double", value: "0.25", identifying: true },
        { name: "at", type: "java.util.Date", value: expect.stringMatching(/^2026-10-3\dT/), identifying: true },
        { name: "traceId", type: "java.lang.String", value: "t-1", identifying: false },
      ]),
    );
    const [manager, ...others] = (await java.get("/executions/5")).steps;
    expect([manager, others]).toMatchObject([{ kind: "partition", partitions: { total: 3, completed: 3 } }, []]);
    expect((await java.get(`/executions/5/partitions?step=${manager.name}`)).items).toHaveLength(3);
    expect((await java.get("/executions/6/checkpoints")).items[0].context.text).toContain("Zürich 华东");

    expect(idsOf(await java.get("/executions?status=failed"))).toEqual([3, 1]);
    expect(idsOf(await java.get("/executions?q=copy window=window-A&order=oldest"))).toEqual([1, 2]);
    expect(idsOf(await java.get(`/executions?job=copyWindow&from=${at.toISOString()}`))).toEqual([4]);
    expect(idsOf(await java.get("/instances?job=copyWindow"))).toEqual([3, 2, 1]);
    expect((await java.get("/executions/counts?job=copyWindow")).byStatus.FAILED.count).toBe(2);
    expect((await java.get("/problems")).items).toMatchObject([{ subject: { id: 3 } }]);
    const [copy] = (await java.get("/jobs")).items;
    expect(copy.runs.map(({ items }) => items)).toEqual([100, 60, 40, 60]);
    expect(copy.lastSuccessAt).toBe((await java.get("/executions/4")).endedAt);
  });
});

test("no route changes a read-only source, or reaches Tidemark's own job of the same name", async () => {
  const { url, sql } = await javaDatabase("spring-batch-6.0.6", "quartz-2.5.2");
  const before = await snapshotOf(sql);
  const jobs = [defineJob({ name: "copyWindow", run() {} })];
  const java = await attachApi({ url, zone, scheduler: "orders" }, { jobs });
  const range = { from: "2026-01-01", to: "2026-01-02" };
  const trigger = { name: "new", job: "copyWindow", cron: "0 * * * *" };
  for (const [route, { query, body }] of Object.entries(endpoints)) {
    if (/ \/(log(in|out)|me|users|tokens|sessions|purge)/.test(route)) continue;
    const [method, template] = route.split(" ");
    const path = template
      .replace("{group}/{name}", "DEFAULT/nightly")
      .replace("{name}", "copyWindow")
      .replace("{id}", "3");
    const asked = [{}, { q: "1" }, { step: "copyRows" }, range].find((each) => query?.safeParse(each).success) ?? {};
    const bodies = [{ reason: "test" }, {}, { trigger }, range, { action: "stop", items: [{ id: 3 }] }];
    const answer = await java.send(method, `${path}?${new URLSearchParams(asked)}`, {
      body: bodies.find((each) => body?.safeParse(each).success),
    });
    if (route.endsWith("bulk")) expect(answer.json.items).toMatchObject([{ refusal: { code: "READ_ONLY" } }]);
    else if (method === "GET" && !route.endsWith("backfill-preview")) expect(answer.status, answer.text).toBe(200);
    else expect(answer.code, route).toMatch(/^(READ_ONLY|NOT_ON_JAVA)$/);
  }
  expect(await snapshotOf(sql)).toEqual(before);
  expect((await java.own.get("/executions")).items).toEqual([]);
  expect((await java.own.get("/triggers")).items).toEqual([]);
  expect((await java.get("/executions/3/events")).items).toContainEqual(
    expect.objectContaining({ action: "execution.stop", target: "java@execution:3", outcome: "refused" }),
  );
  expect((await java.own.get("/executions/3/events")).items).toEqual([]);
});

test.each([false, true])("its connections refuse a write and end a slow query (pooler: %s)", async (pooler) => {
  const { url } = await javaDatabase("spring-batch-5.2.6");
  const { sources, close } = await open({ url, pooler, statementTimeoutMs: 1500 });
  const [{ read, sql }] = sources;
  await expect(read`delete from batch_step_execution_context`).rejects.toThrow("read-only transaction");
  if (!pooler) await expect(sql`delete from batch_step_execution_context`).rejects.toThrow("read-only transaction");
  await expect(read`select pg_sleep(30)`).rejects.toMatchObject({ code: "57014" });
  await close();
});

test("without a zone, times come as stored, and nothing is measured from them to now", async () => {
  const { url, sql } = await javaDatabase("spring-batch-5.2.6");
  await leaveRunning(sql, "3 days");
  await sql`update batch_job_execution set start_time = '2026-03-29 01:59:59', end_time = '2026-03-29 02:30:00' where job_execution_id = 2`;
  const java = await attachApi({ url, operate: true });
  expect(await java.get("/executions/2")).toMatchObject({
    startedAt: "2026-03-29T01:59:59.000",
    durationMs: 1_801_000,
  });
  expect(await java.get("/executions/3")).toMatchObject({
    durationMs: null,
    lastCommitAt: expect.stringMatching(/\d$/),
    progress: { committed: 60, ratePerSecond: null },
    diagnosis: null,
    actions: { recover: { code: "ZONE_UNKNOWN" } },
  });
  expect((await java.get("/jobs/copyWindow")).runs[1]).toMatchObject({ id: 3, durationMs: null });
  expect((await java.get("/overview")).hours.at(-1).from).toMatch(/:00:00\.000$/);
  const metrics = await java.own.get("/metrics");
  expect(metrics).toContain('tidemark_executions_running{job_name="copyWindow",status="STARTED",source="java"} 1');
  expect(metrics).not.toContain("timestamp_seconds");
});

test("a quiet execution stays STARTED until an operator recovers it, and each action is audited at home", async () => {
  const { url, sql } = await javaDatabase("spring-batch-4.3.10");
  await leaveRunning(sql, "5 minutes");
  const java = await attachApi({ url, zone, operate: true });
  expect((await java.get("/executions/3")).diagnosis).toMatchObject({
    summary: expect.stringContaining("no commit for 5 min"),
    next: { action: "recover" },
  });
  expect((await java.send("POST", "/executions/3/stop", { as: "viewer" })).code).toBe("FORBIDDEN");
  expect((await java.send("POST", "/executions/3/stop", { body: { expected: "STARTING" } })).code).toBe(
    "STATUS_CHANGED",
  );
  expect((await java.send("POST", "/executions/3/recover")).code).toBe("REASON_REQUIRED");
  for (const _ of [1, 2]) await java.post("/executions/3/stop", { idempotencyKey: "once" });
  await java.post("/executions/3/recover", { reason: "the pod is gone" });
  const recovered = await java.get("/executions/3");
  expect(recovered).toMatchObject({ status: "FAILED", steps: [{ status: "FAILED", counters: { written: 60 } }] });
  expect(Date.parse(recovered.now) - Date.parse(recovered.endedAt)).toSatisfy((ms) => ms >= 0 && ms < 600_000);
  expect((await java.send("POST", "/executions/1/abandon", { body: { reason: "old" } })).code).toBe("NOT_LATEST");
  await java.post("/executions/3/abandon", { reason: "obsolete" });
  expect(await sql`select status, version::int from batch_job_execution where job_execution_id = 3`).toEqual([
    { status: "ABANDONED", version: 5 },
  ]);
  const done = (await java.get("/audit?target=execution:3&outcome=done")).items;
  expect(done.map(({ stateAfter }) => stateAfter)).toEqual(["ABANDONED", "FAILED", "STOPPING"]);
  expect(done[0].ref).toEqual({ kind: "execution", id: 3 });
});

test("the audit log does not claim a change whose commit Java's database refused or never answered", async () => {
  const { url, sql } = await javaDatabase("spring-batch-5.2.6");
  const atCommit = (statement) =>
    sql.unsafe(
      `create or replace function veto() returns trigger language plpgsql as $$ begin ${statement}; return null; end $$`,
    );
  await atCommit("raise 'Closed for stocktake'");
  await sql`create constraint trigger veto after update on batch_job_execution initially deferred for each row execute function veto()`;
  const java = await attachApi({ url, zone, operate: true });
  const abandon = (idempotencyKey) =>
    java.send("POST", "/executions/3/abandon", { body: { reason: "old", idempotencyKey } });
  const entries = async () => (await java.get("/executions/3/events")).items;

  expect(await abandon("first")).toMatchObject({ code: "COMMIT_REFUSED", text: expect.stringContaining("stocktake") });
  expect(await entries()).toMatchObject([{ outcome: "refused", stateAfter: null, result: { code: "COMMIT_REFUSED" } }]);

  await atCommit("perform pg_terminate_backend(pg_backend_pid()), pg_sleep(30)");
  expect(await abandon("first")).toMatchObject({ status: 503, code: "UNCONFIRMED" });
  await sql`drop trigger veto on batch_job_execution`;
  expect(await abandon("first")).toMatchObject({ status: 409, code: "UNCONFIRMED" });
  expect((await java.get("/executions/3")).status).toBe("FAILED");

  expect((await abandon("second")).json.status).toBe("ABANDONED");
  expect((await entries()).map(({ outcome }) => outcome)).toEqual(["done", "refused", "unconfirmed", "refused"]);
  expect((await java.get("/audit?outcome=unconfirmed")).items).toMatchObject([{ outcome: "unconfirmed" }]);
});

test("a job that is still committing is not recovered, unless an admin forces it", async () => {
  const { url, sql } = await javaDatabase("spring-batch-6.0.6");
  await leaveRunning(sql, "1 minute");
  await sql`update batch_step_execution set start_time = start_time - interval '3 minutes' where job_execution_id = 3`;
  const java = await attachApi({ url, zone, operate: true });
  expect((await java.get("/executions/3")).diagnosis).toBeNull();
  expect((await java.send("POST", "/executions/3/recover", { body: { reason: "impatient" } })).code).toBe(
    "OWNER_ALIVE",
  );
  expect(await java.post("/executions/3/recover", { reason: "it is gone", force: true })).toMatchObject({
    status: "FAILED",
  });
});

test("a job that last ran long ago, and an old instance's restart, are found beyond the recent history", async () => {
  const { url, sql } = await javaDatabase("spring-batch-5.2.6");
  await sql`insert into batch_job_instance select n, 0, 'busy', md5(n::text) from generate_series(100, 10200) n`;
  await sql`
    insert into batch_job_execution (job_execution_id, job_instance_id, create_time, status)
    select n, case when n = 10201 then 2 else n end, now(), 'COMPLETED' from generate_series(100, 10201) n`;
  const java = await attachApi({ url, zone });
  expect(idsOf(await java.get("/executions?job=copyWindow"))).toEqual([10201, 4, 3, 2, 1]);
  const runs = (await java.get("/jobs")).items.map(({ name, runs }) => [name, runs.length]);
  expect(Object.fromEntries(runs)).toEqual({ busy: 20, copyWindow: 5, partitioned: 1, samples: 1 });
  expect(await java.get("/executions/3")).toMatchObject({ attempts: 2, latestExecutionId: 10201 });
  expect((await java.get("/problems")).items).toEqual([]);
});

test("a partitioned step's items count once, and a context that cannot be read says so", async () => {
  const { url, sql } = await javaDatabase("spring-batch-5.2.6");
  await sql`update batch_step_execution set read_count = n, write_count = n from (values (true, 10), (false, 30)) v (part, n)
    where job_execution_id = 5 and part = (step_name like '%:%')`;
  await sql`update batch_step_execution_context set short_context = left(short_context, 40) where step_execution_id = 3`;
  const java = await attachApi({ url, zone });
  expect(await java.get("/jobs/partitioned")).toMatchObject({ runs: [{ items: 30 }], grid: [{ items: 30 }] });
  expect((await java.get("/executions/3/checkpoints")).items[0]).toMatchObject({
    context: null,
    sentence: expect.stringContaining("cannot be shown"),
  });
});

test("a JDBC password that Java stored is masked", async () => {
  const { url, sql } = await javaDatabase("spring-batch-4.3.10");
  const jdbc = "jdbc:postgresql://db/orders?password=hunter2";
  await sql`update batch_job_execution set exit_message = ${jdbc}`;
  await sql`update batch_step_execution set exit_message = ${jdbc}`;
  await sql`update batch_job_execution_params set string_val = ${jdbc}`;
  await sql`update batch_step_execution_context set short_context = ${JSON.stringify({ jdbc })}`;
  const java = await attachApi({ url, zone });
  for (const path of ["/executions/3", "/executions/3/checkpoints", "/search?q=3", "/problems"]) {
    const { text } = await java.send("GET", path);
    expect(text, path).toContain("password=***");
    expect(text, path).not.toContain("hunter2");
  }
});

test("a Java parameter that is named like a secret is masked, also where a later attempt shows its value", async () => {
  const { url, sql } = await javaDatabase("spring-batch-5.2.6");
  await sql`insert into batch_job_execution_params values
    (1, 'sftp.apiKey', 'java.lang.String', 'hunter2-key', 'N'), (2, 'dbPassword', 'java.lang.String', 'pw', 'Y')`;
  await sql`update batch_job_execution set exit_message = 'Refused hunter2-key at /v1?token=hunter2-other'`;
  await sql`update batch_step_execution set exit_message = 'Refused hunter2-key'`;
  const context = {
    copied: "hunter2-key",
    client: { secret: ["hunter2"] },
    body: '{"password":"hunter2 \\" x"}',
    kept: 5,
  };
  await sql`update batch_step_execution_context set short_context = ${JSON.stringify(context)}`;
  const java = await attachApi({ url, zone });
  for (const path of ["/executions/1", "/executions/2", "/instances/1", "/executions?q=instance:1"]) {
    expect((await java.send("GET", path)).text, path).not.toMatch(/hunter2|"pw"/);
  }
  expect(await java.get("/executions/2")).toMatchObject({
    label: "dbPassword=*** window=window-A",
    exitMessage: "Refused *** at /v1?token=***",
  });
  expect((await java.get("/executions/2/checkpoints")).items[0].context).toEqual({
    copied: "***",
    client: { secret: "***" },
    body: '{"password":"***"}',
    kept: 5,
  });
  expect((await java.get("/executions?q=dbPassword=pw")).items).toEqual([]);
});

test("a password in a context's bytes or characters is not shown in any encoding", async () => {
  const { url, sql } = await javaDatabase("spring-batch-5.2.6");
  const jdbc = "jdbc:postgresql://db/orders?password=hunter2";
  const hex = (value, bytes) => value.toString(16).padStart(2 * bytes, "0");
  const utf = (text) => hex(text.length, 2) + Buffer.from(text).toString("hex");
  const type = (name, flags = "02") => `72${utf(name)}${hex(0, 8)}${flags}00007870`;
  const array = (name, length, items) => `75${type(name)}${hex(length, 4)}${items}`;
  const values = [
    array("[B", jdbc.length, Buffer.from(jdbc).toString("hex")),
    array("[C", jdbc.length, Buffer.from(jdbc, "utf16le").swap16().toString("hex")),
    `73${type("shop.Login", "03")}77${hex(jdbc.length + 2, 1)}${utf(jdbc)}78`,
  ];
  const serialized = Buffer.from(`aced0005${array("[Ljava.lang.Object;", 3, values.join(""))}`, "hex");
  await sql`update batch_step_execution_context set short_context = ${serialized.toString("base64")}`;
  await sql`update batch_job_execution_context set short_context = ${JSON.stringify({ login: ["[B", btoa(jdbc)] })}`;
  const java = await attachApi({ url, zone });
  expect((await java.get("/executions/3/checkpoints")).items.map(({ context }) => context)).toEqual([
    [
      { "@bytes": 44 },
      "jdbc:postgresql://db/orders?password=***",
      { "@class": "shop.Login", "@written": [{ "@bytes": 46 }] },
    ],
    { login: { "@bytes": 44 } },
  ]);
});

test("tables are found under another prefix and schema, and a choice between two sets is left to the user", async () => {
  const { url, sql } = await javaDatabase("spring-batch-5.2.6");
  const tables = await sql`select tablename as name from pg_tables where schemaname = 'public'`;
  await sql`create schema "Old ""jobs"""`;
  for (const { name } of tables) {
    const renamed = name.replace("batch_", "etl_");
    await sql.unsafe(`alter table ${name} rename to ${renamed}; alter table ${renamed} set schema "Old ""jobs"""`);
  }
  const java = await attachApi({ url });
  expect(idsOf(await java.get("/executions?limit=2"))).toEqual([6, 5]);

  await sql`create table other_job_execution_params ()`;
  await expect(open({ url })).rejects.toThrow(
    'several sets of Spring Batch tables. It has: Old "jobs".etl_, public.other_',
  );
  await expect(open({ url, batchPrefix: "NOPE_" })).rejects.toThrow('no Spring Batch tables with the prefix "NOPE_"');
  await expect(open({ url: java.own.database.settings.url })).rejects.toThrow("no Spring Batch or Quartz tables");
  const { sources, close } = await open({ url, batchPrefix: "ETL_" });
  const statements = await helpfulIndexes(sources[0]);
  expect(statements).toHaveLength(5);
  for (const statement of statements) await sql.unsafe(statement);
  expect(await helpfulIndexes(sources[0])).toEqual([]);
  await close();
});

test("a source that cannot be opened is reported without its password, and is opened once it can be", async () => {
  const { readerUrl, sql } = await javaDatabase("spring-batch-5.2.6");
  const role = sql(new URL(readerUrl).username);
  await sql`alter role ${role} nologin`;
  const java = await attachApi({ url: readerUrl });
  const answers = [
    await java.send("GET", "/executions"),
    await java.send("GET", "/sources"),
    await java.own.send("GET", "/metrics"),
    await java.send("GET", "/settings"),
  ];
  expect(answers).toMatchObject([
    { status: 503, code: "SOURCE_UNAVAILABLE" },
    { json: { items: [{ problem: null }, { problem: expect.stringContaining("not permitted to log in") }] } },
    { text: expect.stringMatching(/database_up 1\n.*database_up\{source="java"\} 0/) },
    { status: 200 },
  ]);
  expect(answers.map(({ text }) => text).join()).not.toContain("hunter2");
  expect((await java.own.send("GET", "/executions?source=constructor")).code).toBe("UNKNOWN_SOURCE");
  await sql`alter role ${role} login`;
  expect((await java.get("/executions")).items).toHaveLength(6);
});
