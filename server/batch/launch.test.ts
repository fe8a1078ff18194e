import { arrayReader, defineJob } from "tidemark";
import { expect, test } from "vitest";
import { z } from "zod";
import { engineForFile, gate, upTo } from "../../test/support/engine.ts";
import { abandonExecution, recoverExecution, restartExecution, stopExecution } from "../operations/executions.ts";

const engine = engineForFile();
const byNumber = { params: z.object({ n: z.int() }), identity: ["n"] };
const failing = ({ step }) => step.run("fail", () => Promise.reject(new Error("always")));
const codeOf = (promise) =>
  promise.then(
    () => "accepted",
    (error) => error.code,
  );
const executionsOf = async (name) => (await engine.sql`select from tidemark_execution where job_name = ${name}`).length;

test("launch-refusals: each has its own reason", async () => {
  const job = defineJob({ name: "refusals", ...byNumber, run: failing });
  const after = async (n, change) => {
    await change((await engine.run(job, { n })).executionId);
    return codeOf(engine.launch(job, { n }));
  };
  const setJob = (status) => (id) =>
    engine.sql`update batch_job_execution set status = ${status} where job_execution_id = ${id}`;
  const setStep = (status) => (id) =>
    engine.sql`update batch_step_execution set status = ${status} where job_execution_id = ${id}`;
  const once = defineJob({ name: "once", restartable: false, run: failing });
  await engine.run(once);
  expect([
    await after(1, setJob("STARTED")),
    await after(2, setJob("COMPLETED")),
    await after(3, setJob("UNKNOWN")),
    await after(4, setStep("STARTED")),
    await after(5, setStep("UNKNOWN")),
    await codeOf(engine.launch(once)),
    await codeOf(engine.launch(job, { n: "x" })),
  ]).toEqual([
    "ALREADY_RUNNING",
    "INSTANCE_COMPLETE",
    "OUTCOME_UNKNOWN",
    "STEP_RUNNING",
    "STEP_UNKNOWN",
    "NOT_RESTARTABLE",
    "INVALID_PARAMS",
  ]);
});

test("validate-first: a refused launch leaves no instance, so the corrected one is accepted", async () => {
  const job = defineJob({ name: "validated", ...byNumber, run: () => {} });
  await expect(engine.launch(job, {})).rejects.toMatchObject({ code: "INVALID_PARAMS" });
  await expect(engine.launch(job, { n: 1 }, { redo: "why" })).rejects.toMatchObject({ code: "NOTHING_TO_REDO" });
  expect(await engine.sql`select from batch_job_instance where job_name = 'validated'`).toHaveLength(0);
  expect((await engine.run(job, { n: 1 })).status).toBe("COMPLETED");
});

test("double-restart: of restarts and launches at once, one is accepted", async () => {
  let held;
  const job = defineJob({ name: "raced", ...byNumber, run: (context) => held?.pass() ?? failing(context) });
  for (const n of upTo(5)) {
    held = undefined;
    const { executionId: id } = await engine.run(job, { n });
    held = gate();
    const attempts = upTo(6).map((i) => (i % 2 ? restartExecution(engine.context, { id }) : engine.launch(job, { n })));
    const codes = await Promise.all(attempts.map(codeOf));
    expect(codes.sort()).toEqual([...Array(5).fill("ALREADY_RUNNING"), "accepted"]);
    held.open();
    await engine.finished(await Promise.any(attempts));
  }
  expect(await executionsOf("raced")).toBe(10);
});

test("8 clients launch 25 instances each, and `concurrency` holds throughout", async () => {
  let [running, most] = [0, 0];
  const job = defineJob({
    name: "many",
    ...byNumber,
    concurrency: 3,
    async run({ step }) {
      most = Math.max(most, ++running);
      await step.transaction("work", ({ sql }) => sql`select 1`);
      running--;
    },
  });
  const client = async (index) => {
    const launched = [];
    for (const n of upTo(25)) launched.push(await engine.launch(job, { n: index * 100 + n }));
    return launched;
  };
  const launched = (await Promise.all(upTo(8).map(client))).flat();
  for (const one of launched) expect((await engine.finished(one)).status).toBe("COMPLETED");
  expect([await executionsOf("many"), most]).toEqual([200, 3]);
});

test("next-instance: `next` is given the newest instance's parameters", async () => {
  const job = defineJob({
    name: "counted",
    ...byNumber,
    next: (previous) => ({ n: (previous?.n ?? 0) + 1 }),
    run: ({ params }) => params.n,
  });
  const next = async () => (await engine.run(job, {}, { next: true })).result;
  expect([await next(), await next()]).toEqual([1, 2]);
  await engine.run(job, { n: 1 }, { redo: "an older instance" });
  expect(await next()).toBe(3);
  const plain = defineJob({ name: "uncounted", ...byNumber, run: () => {} });
  expect(await codeOf(engine.launch(plain, {}, { next: true }))).toBe("NO_NEXT_INSTANCE");
});

test("redo-is-deliberate, job-key-is-internal: a redo is a linked instance with the same effect keys", async () => {
  const keys = [];
  let fail = false;
  const job = defineJob({
    name: "redone",
    ...byNumber,
    run: ({ step }) =>
      step.run("mail", ({ key }) => {
        keys.push(key);
        if (fail) throw new Error("redo fails");
        return keys.length;
      }),
  });
  const first = await engine.run(job, { n: 1 });
  expect(await codeOf(engine.launch(job, { n: 1 }, { redo: " " }))).toBe("REASON_REQUIRED");
  fail = true;
  const redo = await engine.run(job, { n: 1 }, { redo: "corrected rates" });
  expect(await codeOf(engine.launch(job, { n: 1 }, { redo: "again" }))).toBe("NOTHING_TO_REDO");
  fail = false;
  expect(await engine.run(job, { n: 1 })).toMatchObject({ instanceId: redo.instanceId, result: 3 });
  expect((await engine.finished(first)).result).toBe(1);
  expect([
    ...(await engine.sql`select redo_of::int, redo_reason from tidemark_instance where job_instance_id = ${redo.instanceId}`),
  ]).toEqual([{ redo_of: first.instanceId, redo_reason: "corrected rates" }]);
  await engine.run(job, { n: 2 });
  expect(keys.map((key) => key === keys[0])).toEqual([true, true, true, false]);
  expect(await engine.sql`select from batch_job_instance where position(job_key in ${keys.join()}) > 0`).toHaveLength(
    0,
  );
});

test("double-restart: a launch and a restart of a failed redo at once start one execution", async () => {
  let outcome = () => {};
  const job = defineJob({ name: "raced-redo", ...byNumber, run: (context) => outcome(context) });
  for (const n of upTo(4)) {
    outcome = () => {};
    await engine.run(job, { n });
    outcome = failing;
    const { executionId: id } = await engine.run(job, { n }, { redo: "again" });
    const held = gate();
    outcome = held.pass;
    const attempts = [engine.launch(job, { n }), restartExecution(engine.context, { id })];
    expect((await Promise.all(attempts.map(codeOf))).sort()).toEqual(["ALREADY_RUNNING", "accepted"]);
    await held.reached;
    held.open();
    await engine.finished(await Promise.any(attempts));
  }
});

test("an idempotency key that comes with another request is refused", async () => {
  const job = defineJob({ name: "keyed", ...byNumber, run: () => {} });
  const launched = await engine.launch(job, { n: 1 }, { idempotencyKey: "order-7" });
  expect(await engine.launch(job, { n: 1 }, { idempotencyKey: "order-7" })).toEqual(launched);
  expect(await codeOf(engine.launch(job, { n: 2 }, { idempotencyKey: "order-7" }))).toBe("IDEMPOTENCY_KEY_REUSED");
});

test("a restart refuses an execution of another version", async () => {
  const { executionId: id } = await engine.run(defineJob({ name: "versioned", run: failing }));
  await expect(engine.launch(defineJob({ name: "versioned", version: 2, run: failing }))).rejects.toThrow(
    /version 1.*version 2/,
  );
  expect(await codeOf(restartExecution(engine.context, { id }))).toBe("VERSION_CHANGED");
});

test("transforms run on the stored input, so a restart does not apply them twice", async () => {
  const seen = [];
  const job = defineJob({
    name: "transformed",
    params: z.object({ n: z.int().transform((n) => n * 10) }),
    identity: ["n"],
    run: (context) => seen.push(context.params.n) && failing(context),
  });
  const { executionId: id } = await engine.run(job, { n: 1 });
  await engine.finished(await restartExecution(engine.context, { id }));
  expect(seen).toEqual([10, 10]);
});

test("action-by-status, abandon-is-final: each action is refused where it does not apply, and audited either way", async () => {
  const held = gate();
  const job = defineJob({ name: "acted", ...byNumber, concurrency: 1, run: ({ step }) => step.run("wait", held.pass) });
  const actions = {
    stop: stopExecution,
    restart: restartExecution,
    recover: recoverExecution,
    abandon: abandonExecution,
  };
  const attempt = (verb, { executionId: id }, extra = {}) =>
    codeOf(actions[verb](engine.context, { id, reason: "test", ...extra }));
  const running = await engine.launch(job, { n: 1 });
  await held.reached;
  const queued = await engine.launch(job, { n: 2 });
  expect([
    await attempt("restart", running),
    await attempt("recover", running),
    await attempt("abandon", running),
  ]).toEqual(["ALREADY_RUNNING", "OWNER_ALIVE", "NOT_ABANDONABLE"]);
  expect([
    await attempt("recover", queued),
    await attempt("stop", queued, { expected: "STARTED" }),
    await attempt("stop", queued),
  ]).toEqual(["NOT_STARTED", "STATUS_CHANGED", "accepted"]);
  expect((await engine.finished(queued)).status).toBe("STOPPED");
  held.open();
  await engine.finished(running);
  expect(await Promise.all(Object.keys(actions).map((verb) => attempt(verb, running)))).toEqual([
    "NOT_RUNNING",
    "INSTANCE_COMPLETE",
    "NOT_RUNNING",
    "NOT_ABANDONABLE",
  ]);
  await engine.run(job, { n: 2 });
  expect(await attempt("abandon", queued)).toBe("NOT_LATEST");
  const audited = await engine.sql`
    select action || ' ' || outcome from tidemark_audit where target = ${`execution:${queued.executionId}`} order by id`.values();
  expect(audited.flat()).toEqual([
    "job.launch done",
    "execution.recover refused",
    "execution.stop refused",
    "execution.stop done",
    "execution.abandon refused",
  ]);
});

test("a request that is repeated with its idempotency key acts once", async () => {
  const { executionId: id } = await engine.run(defineJob({ name: "repeated", run: failing }));
  const answers = await Promise.all(upTo(3).map(() => restartExecution(engine.context, { id, idempotencyKey: "k" })));
  expect(new Set(answers.map(({ executionId }) => executionId)).size).toBe(1);
  await engine.finished(answers[0]);
  expect(await executionsOf("repeated")).toBe(2);
});

test("launch, restart and the chunk loop read history by index only", async () => {
  const { sql } = engine;
  await sql`
    insert into batch_job_instance select n, 0, 'old', md5(n::text) from generate_series(1000001, 1030000) n;
    insert into batch_job_execution (job_execution_id, job_instance_id, create_time, status)
      select n, n, now(), 'COMPLETED' from generate_series(1000001, 1030000) n;
    insert into batch_job_execution_params select n, 'n', 'java.lang.Long', n, 'Y' from generate_series(1000001, 1030000) n;
    insert into tidemark_execution (job_execution_id, job_name, job_version, policy, input, effect_scope, started_by, queued)
      select n, 'old', '1', '{}', '{}', '', 'cli', false from generate_series(1000001, 1030000) n;
    insert into batch_step_execution (step_execution_id, version, step_name, job_execution_id, create_time, status)
      select n, 0, 'copy', n, now(), 'COMPLETED' from generate_series(1000001, 1030000) n;
    insert into batch_step_execution_context select n, '{}' from generate_series(1000001, 1030000) n;
    insert into tidemark_step (step_execution_id, kind) select n, 'chunk' from generate_series(1000001, 1030000) n;
    analyze`.simple();
  // A backend reports its statistics when it ends, and the engine carries on with new ones.
  const rowsRead = async () => {
    await sql`select pg_terminate_backend(pid, 10000) from pg_stat_activity
      where datname = current_database() and pid <> pg_backend_pid() and backend_type = 'client backend';
      select pg_stat_force_next_flush()`.simple();
    const [{ rows }] = await sql`
      select sum(seq_tup_read + coalesce(idx_tup_fetch, 0))::int as rows from pg_stat_user_tables where n_live_tup > 10000`;
    return rows;
  };
  const before = await rowsRead();
  let fail = true;
  const process = (n) => (fail && n === 15 ? undefined : n);
  const job = defineJob({
    name: "beside-history",
    ...byNumber,
    run: ({ step }) => step.chunk("copy", { size: 1, reader: arrayReader(upTo(30)), process }),
  });
  const { executionId: id } = await engine.run(job, { n: 1 });
  fail = false;
  expect((await engine.finished(await restartExecution(engine.context, { id }))).status).toBe("COMPLETED");
  const read = (await rowsRead()) - before;
  expect(read).toBeGreaterThan(30);
  expect(read).toBeLessThan(3000);
});
