import { once } from "node:events";
import { arrayReader, defineJob, defineReader } from "tidemark";
import { expect, test } from "vitest";
import { z } from "zod";
import { engineForFile, gate, upTo } from "../../test/support/engine.ts";
import { recoverExecution, restartExecution, stopExecution } from "../operations/executions.ts";

const logged = [];
const record = (fields, message) => logged.push({ ...fields, message });
const engine = engineForFile({ logger: { debug: record, info: record, warn: record, error: record } });
let jobs = 0;
const jobOf = (run, options = {}) => defineJob({ name: `job-${++jobs}`, run, ...options });
const statuses = async (outcome) => (await engine.steps(outcome)).map(({ name, status }) => `${name} ${status}`);
const fail = () => Promise.reject(new Error("no"));
const stop = ({ executionId }) => stopExecution(engine.context, { id: executionId });

test("status-order: a failure fails the job even if `run` catches it, and only `rerun` steps start after it", async () => {
  const outcome = await engine.run(
    jobOf(async ({ step }) => {
      await step.run("first", () => {});
      await step.run("second", fail).catch(() => {});
      await step.run("third", () => {}).catch(() => {});
      await step.run("cleanup", () => {}, { rerun: true });
      return "done";
    }),
  );
  expect(outcome).toMatchObject({ status: "FAILED", result: undefined, error: { at: 'step "second"' } });
  expect(await statuses(outcome)).toEqual(["first COMPLETED", "second FAILED", "cleanup COMPLETED"]);
});

test("an execution ends only when every parallel step has settled", async () => {
  const slow = gate();
  const job = jobOf(({ step }) =>
    Promise.all([step.run("slow", slow.pass), slow.reached.then(() => step.run("quick", fail)).finally(slow.open)]),
  );
  const outcome = await engine.run(job);
  expect([outcome.status, await statuses(outcome)]).toEqual(["FAILED", ["slow COMPLETED", "quick FAILED"]]);
});

test("a step that `run` does not await still decides the outcome", async () => {
  const outcome = await engine.run(jobOf(({ step }) => void step.run("dropped", fail)));
  expect(outcome.status).toBe("FAILED");
});

test("step-restart-options: `rerun` runs again, `startLimit` caps the starts, and an ABANDONED step is passed over", async () => {
  const calls = { prepare: 0, optional: 0, limited: 0 };
  const tolerated = [];
  const job = jobOf(async ({ step }) => {
    await step.run("prepare", () => calls.prepare++, { rerun: true });
    const outcome = await step.tolerate(async () => {
      await step.run("before", () => {});
      await step.run("optional", () => {
        calls.optional++;
        throw Object.assign(new RangeError("out of range"), { code: "E42" });
      });
    });
    tolerated.push([outcome.ok, outcome.error.name, outcome.error.message, outcome.error.code]);
    await step.run("limited", () => ++calls.limited && fail(), { startLimit: 2 });
  });
  expect(await statuses(await engine.run(job))).toEqual([
    "prepare COMPLETED",
    "before COMPLETED",
    "optional ABANDONED",
    "limited FAILED",
  ]);
  await engine.run(job);
  expect((await engine.run(job)).error.code).toBe("START_LIMIT_EXCEEDED");
  expect(calls).toEqual({ prepare: 3, optional: 1, limited: 2 });
  expect(tolerated).toEqual(Array(3).fill([false, "RangeError", "out of range", "E42"]));
});

test("`tolerate` covers its own steps and not one that runs beside it", async () => {
  const inside = gate();
  const outcome = await engine.run(
    jobOf(({ step }) =>
      Promise.all([
        step.tolerate(() => step.run("inside", () => inside.pass().then(fail))),
        inside.reached.then(() => step.run("beside", fail)).finally(inside.open),
      ]),
    ),
  );
  expect([outcome.status, await statuses(outcome)]).toEqual(["FAILED", ["inside ABANDONED", "beside FAILED"]]);
  const completed = await engine.run(jobOf(async ({ step }) => (await step.tolerate(() => step.run("x", fail))).ok));
  expect(completed).toMatchObject({ status: "COMPLETED", result: false });
});

test("replay-types, long-context: a result has its stored form on the first run too, whatever its length", async () => {
  const seen = [];
  const long = "é\0".repeat(3000);
  const job = jobOf(async ({ step }) => {
    seen.push(
      await step.run("value", () => ({ at: new Date(0), gone: undefined, long })),
      await step.run("nothing", () => {}),
    );
    if (seen.length === 2) throw new Error("between the steps");
  });
  const { executionId } = await engine.run(job);
  await engine.run(job);
  const stored = { at: "1970-01-01T00:00:00.000Z", long };
  expect(seen).toStrictEqual([stored, undefined, stored, undefined]);
  const [context] = await engine.sql`
    select short_context, serialized_context from batch_step_execution_context join batch_step_execution using (step_execution_id)
    where job_execution_id = ${executionId} and step_name = 'value'`;
  expect(context.short_context).toBe(`${context.serialized_context.slice(0, 2492)} ...`);
});

test("result-record: what `run` returns is stored apart from the status", async () => {
  const { instanceId, result } = await engine.run(jobOf(() => ({ file: "out.csv", failed: 3 })));
  expect(result).toEqual({ file: "out.csv", failed: 3 });
  expect(
    (await engine.sql`select result from tidemark_instance where job_instance_id = ${instanceId}`)[0].result,
  ).toEqual(result);
});

test("step.transaction commits with the step's completion, or not at all", async () => {
  await engine.sql`create table booked (id int)`;
  let result: unknown = 1n;
  const job = jobOf(({ step }) =>
    step.transaction("book", async ({ sql }) => {
      await sql`insert into booked values (1)`;
      return result;
    }),
  );
  expect((await engine.run(job)).error.code).toBe("NOT_JSON");
  result = "ok";
  await engine.run(job);
  await engine.run(
    jobOf(({ step }) =>
      step.transaction("list", async ({ sql }) => [2, 3].map((id) => sql`insert into booked values (${id})`)),
    ),
  );
  expect((await engine.sql`select id from booked order by id`.values()).flat()).toEqual([1, 2, 3]);
});

test.each([
  ["a name used twice", ({ step }) => step.run("a", () => {}).then(() => step.run("a", () => {})), /"a" is used twice/],
  ["an unknown option", ({ step }) => step.run("a", () => {}, { idempotant: true }), /Did you mean "idempotent"/],
  ["no reader", ({ step }) => step.chunk("a", { size: 1, reader: [1] }), /reader: expected a reader/],
])("%s fails the job with the way out", async (_, run, message) => {
  expect(await engine.run(jobOf(run))).toMatchObject({ status: "FAILED", message: expect.stringMatching(message) });
});

test("a restart refuses a checkpoint made by another kind of step or reader", async () => {
  const name = "changing";
  const chunk = (reader, process?) =>
    defineJob({ name, run: ({ step }) => step.chunk("load", { size: 1, reader, process }) });
  await engine.run(chunk(arrayReader([1, 2]), (n) => (n === 2 ? fail() : n)));
  const asRun = await engine.run(defineJob({ name, run: ({ step }) => step.run("load", () => {}) }));
  const otherReader = await engine.run(chunk(defineReader(async function* () {})));
  expect([asRun.error.code, otherReader.error.code]).toEqual(["CHECKPOINT_MISMATCH", "CHECKPOINT_MISMATCH"]);
  expect((await engine.run(chunk(arrayReader([1, 2])))).result.read).toBe(2);
});

test("rolling-deploy: a restart refuses a renamed step, and takes added steps and a flow that follows its data", async () => {
  const written = [];
  let broken = true;
  const load = {
    size: 1,
    reader: arrayReader([1, 2]),
    process: (n) => (n === 2 && broken ? fail() : n),
    writer: async (items) => written.push(...items),
  };
  const run = (run) => engine.run(defineJob({ name: "renaming", run }));
  await run(({ step }) => step.run("first", () => {}).then(() => step.chunk("load", load)));
  broken = false;
  const unfinished = await run(({ step }) => step.run("first", () => {}).then(() => step.chunk("import", load)));
  const completed = await run(({ step }) => step.run("begin", () => {}).then(() => step.chunk("load", load)));
  expect([unfinished.message, completed.message]).toEqual([
    expect.stringMatching(/"import" is new.*has not called "load"/),
    expect.stringMatching(/"begin" is new.*has not called "first"/),
  ]);
  const extended = await run(async ({ step }) => {
    await step.run("set-up", () => {}, { rerun: true });
    await step.transaction("repair", () => {});
    await Promise.all([step.run("beside", () => {}), step.run("first", () => {}).then(() => step.chunk("load", load))]);
  });
  expect([extended.status, written]).toEqual(["COMPLETED", [1, 2]]);

  let files = ["b", "c"];
  const each = jobOf(async ({ step }) => {
    for (const file of files) await step.run(file, () => (files.length === 2 && file === "c" ? fail() : file));
  });
  await engine.run(each);
  files = ["a", "b", "c"];
  expect(await statuses(await engine.run(each))).toEqual(expect.arrayContaining(["a COMPLETED", "c COMPLETED"]));
});

test("a stop cannot be swallowed, and aborts the signal of step.run", async () => {
  const started = gate();
  const job = jobOf(async ({ step }) => {
    const wait = async ({ signal }) => {
      void started.pass();
      await once(signal, "abort");
      throw new Error("request aborted");
    };
    await step.tolerate(() => step.run("wait", wait)).catch(() => {});
    await step.run("cleanup", () => {}, { rerun: true }).catch(() => {});
  });
  const launched = await engine.launch(job);
  await started.reached;
  await stop(launched);
  expect([(await engine.finished(launched)).status, await statuses(launched)]).toEqual(["STOPPED", ["wait STOPPED"]]);
});

test("stop-at-end: a stop during the last commit never leaves STOPPING", async () => {
  const held = gate();
  const launched = await engine.launch(jobOf(({ step }) => step.transaction("last", held.pass)));
  await held.reached;
  await stop(launched);
  held.open();
  expect((await engine.finished(launched)).status).toBe("COMPLETED");
});

test("200 stops at any moment each end STOPPED or COMPLETED, and each stopped run restarts to the same rows", async () => {
  await engine.sql`create table stopped (n int, item int, primary key (n, item))`;
  const job = jobOf(
    ({ step, params: { n } }) =>
      step.chunk("copy", {
        size: 2,
        reader: arrayReader(upTo(8)),
        writer: (items, { sql }) => sql`insert into stopped select ${n}, unnest(${items}::int[])`,
      }),
    { params: z.object({ n: z.int() }), identity: ["n"] },
  );
  const ends = new Set();
  const lane = async (from) => {
    for (let n = from; n < from + 50; n++) {
      const launched = await engine.launch(job, { n });
      await engine.sql`select pg_sleep(${(n % 25) / 1000})`;
      await stop(launched).catch((error) => expect(error.code).toBe("NOT_RUNNING"));
      const { status } = await engine.finished(launched);
      ends.add(status);
      if (status === "STOPPED")
        await engine.finished(await restartExecution(engine.context, { id: launched.executionId }));
    }
  };
  await Promise.all([0, 50, 100, 150].map(lane));
  expect(["STOPPED", "COMPLETED"]).toEqual(expect.arrayContaining([...ends]));
  expect(await engine.sql`select from stopped`).toHaveLength(1600);
});

test("time-limits: a step's timeout ends its transaction and fails it, and can be tolerated", async () => {
  await engine.sql`create table timed (id int primary key)`;
  const outcome = await engine.run(
    jobOf(async ({ step }) => {
      const slow = ({ sql }) => sql`insert into timed values (1); select pg_sleep(600)`.simple();
      const { error } = await step.tolerate(() => step.transaction("slow", slow, { timeoutMs: 300 }));
      await step.transaction("same key", ({ sql }) => sql`insert into timed values (1)`);
      return error.code;
    }),
  );
  expect([outcome.result, await statuses(outcome)]).toEqual(["TIMEOUT", ["slow ABANDONED", "same key COMPLETED"]]);
});

test("hang: a job's timeout fails an execution whose promise never settles, and aborts its signal", async () => {
  let aborted: Promise<unknown>;
  const never = ({ signal }) => {
    aborted = once(signal, "abort");
    return new Promise(() => {});
  };
  const outcome = await engine.run(jobOf(({ step }) => step.transaction("never", never), { timeoutMs: 1000 }));
  expect([outcome.status, outcome.error.code, await statuses(outcome)]).toEqual([
    "FAILED",
    "TIMEOUT",
    ["never FAILED"],
  ]);
  await aborted;
});

test("safe-recover, recover-scope: a forced recovery ends the old work, and leaves completed steps alone", async () => {
  await engine.sql`create table recovered (id int primary key)`;
  let held = gate();
  const old = held;
  const job = jobOf(async ({ step }) => {
    await step.run("done", () => {});
    await step.transaction("stalled", async ({ sql }) => {
      await sql`insert into recovered values (1)`;
      await held?.pass();
    });
  });
  const { executionId: id } = await engine.launch(job);
  await old.reached;
  const operator = { ...engine.context, actor: { name: "operator", role: "operator" } };
  await expect(recoverExecution(operator, { id, reason: "stalled", force: true })).rejects.toMatchObject({
    code: "FORBIDDEN",
  });
  await recoverExecution(engine.context, { id, reason: "stalled", force: true });
  expect((await engine.finished({ executionId: id })).message).toMatch(/effects outside the database/);
  expect(await statuses({ executionId: id })).toEqual(["done COMPLETED", "stalled FAILED"]);
  held = undefined;
  // The restart needs the key that the old transaction held.
  expect((await engine.run(job)).status).toBe("COMPLETED");
  old.open();
  expect(await engine.sql`select from recovered`).toHaveLength(1);
});

test("a secret is masked in logs and stored errors when it is encoded too", async () => {
  const apiKey = 'open "se/same"';
  const encoded = [
    encodeURIComponent(apiKey),
    new URLSearchParams({ k: apiKey }),
    JSON.stringify(apiKey),
    btoa(apiKey),
  ];
  const job = jobOf(
    ({ log }) => {
      log.info(`sent ${encoded.join(" ")}`);
      throw new Error(`sent ${encoded.join(" ")}`);
    },
    { params: z.object({ apiKey: z.string() }), identity: [], secret: ["apiKey"] },
  );
  const { executionId, error } = await engine.run(job, { apiKey });
  const [line] = await engine.sql`
    select message from tidemark_log where job_execution_id = ${executionId} and message like 'sent%'`;
  for (const { message } of [error, line, logged.findLast((entry) => entry.message.startsWith("sent"))]) {
    expect(message).toBe('sent *** k=*** "***" ***I=');
  }
});

test("logs and stored errors name the job, instance, step and position, and hold no row data or secret", async () => {
  await engine.sql`create table numbers (n int)`;
  const job = jobOf(
    async ({ step, params, log }) => {
      log.info(`calling with ${params.apiKey}`, {
        url: "postgres://app:hunter2@db/app",
        nested: { key: params.apiKey },
        big: 1n,
      });
      await step.chunk("load", {
        size: 1,
        reader: arrayReader(["1", "private-value"]),
        writer: ([n], { db }) => db.execute(`insert into numbers values ('${n}')`),
      });
    },
    { params: z.object({ day: z.string(), apiKey: z.string() }), identity: ["day"], secret: ["apiKey"] },
  );
  const outcome = await engine.run(job, { day: "monday", apiKey: "s3cret-key" });
  expect(outcome.error).toMatchObject({ code: "22P02", message: 'invalid input syntax for type integer: "…"' });
  const id = outcome.executionId;
  const lines = await engine.sql`select message, fields from tidemark_log where job_execution_id = ${id} order by id`;
  expect(lines.map(({ message }) => message)).toContain("calling with ***");
  const params = await engine.sql`select * from batch_job_execution_params where job_execution_id = ${id}`;
  expect(JSON.stringify([lines, params, outcome, await engine.steps(outcome), logged])).not.toMatch(
    /s3cret|hunter2|private-value/,
  );
  expect(logged.findLast(({ message }) => message.startsWith("Step failed"))).toMatchObject({
    job: job.name,
    instance: `${job.name} day=monday`,
    instanceId: outcome.instanceId,
    executionId: id,
    step: "load",
    position: expect.stringContaining("1"),
  });
});

test.each([
  ["the job's timeout", () => new Promise(() => {}), {}, { timeoutMs: 500 }],
  ["the step's timeout", () => new Promise(() => {}), { timeoutMs: 100 }, {}],
  ["a result that is not JSON", () => 1n, {}, {}],
])(
  "an effect that ends in %s is called once, and then waits for an operator",
  async (_, effect, stepOptions, jobOptions) => {
    const calls = { run: 0, effect: 0 };
    const job = jobOf(
      ({ step }) => ++calls.run && step.run("pay", () => ++calls.effect && effect(), stepOptions),
      jobOptions,
    );
    expect((await engine.run(job)).status).toBe("FAILED");
    await expect(engine.launch(job)).rejects.toMatchObject({ code: "EFFECT_INTERRUPTED" });
    await engine.run(jobOf(() => {}));
    expect(calls).toEqual({ run: 1, effect: 1 });
  },
);

test("a `tolerate` that is awaited late is no unhandled rejection when a stop ends it", async () => {
  const [optional, main] = [gate(), gate()];
  const job = jobOf(async ({ step }) => {
    const late = step.tolerate(() =>
      optional
        .pass()
        .then(() => step.run("optional", () => {}))
        .finally(main.open),
    );
    await step.run("main", main.pass);
    await late;
  });
  const launched = await engine.launch(job);
  await main.reached;
  await stop(launched);
  optional.open();
  expect((await engine.finished(launched)).status).toBe("STOPPED");
});

test("a retry's log line holds nothing of what an error or a thrown object carries", async () => {
  const thrown = [
    Object.assign(new Error("Request failed"), { toJSON: () => ({ headers: { key: "private-1" } }) }),
    { row: "private-2" },
    new TypeError("fetch failed", { cause: Object.assign(new AggregateError([], ""), { code: "ECONNREFUSED" }) }),
  ];
  const process = () => (thrown.length > 0 ? Promise.reject(thrown.shift()) : BigInt("private-3"));
  const retry = { limit: 4, backoffMs: 1 };
  const { executionId, message } = await engine.run(
    jobOf(({ step }) => step.chunk("load", { size: 1, reader: arrayReader([1]), process, retry })),
  );
  const lines = JSON.stringify(await engine.sql`select * from tidemark_log where job_execution_id = ${executionId}`);
  expect(lines).toMatch(/Request failed.*ECONNREFUSED/);
  expect(lines + message).not.toContain("private");
});
