import { subscribe, unsubscribe } from "node:diagnostics_channel";
import postgres from "postgres";
import { arrayReader, defineJob, defineReader, tableWriter } from "tidemark";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { createTestDatabase } from "../../test/support/database.ts";
import { engineForFile, gate, upTo } from "../../test/support/engine.ts";
import { stopExecution } from "../operations/executions.ts";

const engine = engineForFile();
let jobs = 0;
const chunkJob = (options) =>
  defineJob({ name: `job-${++jobs}`, run: ({ step }) => step.chunk("copy", { size: 2, ...options }) });
const rows = (count, bad = []) =>
  arrayReader(upTo(count).map((id) => ({ id, name: bad.includes(id) ? "too long" : "ok" })));
const ids = async () => (await engine.sql`select id from target order by id`.values()).flat();
const insert = (items, { sql }) => sql`insert into target ${sql(items)}`;
const writers = [
  ["tableWriter", tableWriter("target")],
  ["a function", insert],
];
const skipsOf = async ({ instanceId }) => [
  ...(await engine.sql`
    select position::int, phase, error_code as code, item from tidemark_skip
    join batch_step_execution using (step_execution_id) join batch_job_execution using (job_execution_id)
    where job_instance_id = ${instanceId} order by position`),
];

beforeEach(() =>
  engine.sql`drop table if exists target; create table target (id int primary key, name varchar(3))`.simple(),
);

describe.each(writers)("with %s", (_, writer) => {
  test("scan, skip-audit: an item that is too long is skipped with a record, and the others are written once", async () => {
    const outcome = await engine.run(chunkJob({ size: 5, reader: rows(5, [2]), writer, skip: { when: ["22001"] } }));
    expect([outcome.result, await ids()]).toEqual([{ read: 5, written: 4, filtered: 0, skipped: 1 }, [1, 3, 4, 5]]);
    expect(await skipsOf(outcome)).toEqual([
      { position: 2, phase: "write", code: "22001", item: '{"id":2,"name":"too long"}' },
    ]);
  });

  test("skip-limit: one skip more than the limit fails the step, counted over the instance", async () => {
    const job = chunkJob({ reader: rows(8, [1, 4, 6]), writer, skip: { when: ["22"], limit: 2 } });
    for (const _attempt of [1, 2]) {
      const outcome = await engine.run(job);
      expect(outcome.error).toMatchObject({
        code: "SKIP_LIMIT_EXCEEDED",
        at: 'step "copy", writing record 6',
        cause: { code: "22001" },
      });
      expect([await ids(), (await skipsOf(outcome)).length]).toEqual([[2, 3], 2]);
    }
  });

  test("deferred: a constraint that fails only at commit is traced to its item", async () => {
    await engine.sql`alter table target add unique (name) deferrable initially deferred`;
    const reader = arrayReader(["a", "b", "a", "c"].map((name, index) => ({ id: index + 1, name })));
    const failed = await engine.run(chunkJob({ size: 4, reader, writer }));
    expect([failed.error.code, (await engine.steps(failed))[0].counters, await ids()]).toEqual([
      "23505",
      "4/0/0/1",
      [],
    ]);
    const outcome = await engine.run(chunkJob({ size: 4, reader, writer, skip: { when: ["23505"] } }));
    expect([outcome.result.written, await ids()]).toEqual([3, [1, 2, 4]]);
  });

  test("a scan keeps an item whose deferred reference is met later in its chunk", async () => {
    await engine.sql`alter table target add parent int references target deferrable initially deferred`;
    const items = [{ id: 1, parent: 3 }, { id: 2 }, { id: 3 }, { id: 4, name: "too long" }];
    const reader = arrayReader(items.map((item) => ({ name: null, parent: null, ...item })));
    await engine.run(chunkJob({ size: 4, reader, writer, skip: { when: ["22", "23"] } }));
    expect(await ids()).toEqual([1, 2, 3]);
  });

  test("retry-versus-skip: a passing error is retried in a new transaction", async () => {
    await engine.sql`
      drop sequence if exists attempts; create sequence attempts;
      create or replace function flaky() returns trigger language plpgsql as $$ begin
        if new.id = 3 and nextval('attempts') <= 2 then raise exception 'busy' using errcode = '40P01'; end if;
        return new;
      end $$;
      create trigger flaky before insert on target for each row execute function flaky()`.simple();
    const outcome = await engine.run(
      chunkJob({ reader: rows(8), writer, retry: { when: ["40P01"], limit: 2, backoffMs: 1 } }),
    );
    expect(await engine.steps(outcome)).toMatchObject([{ status: "COMPLETED", counters: "8/8/4/2", retries: 2 }]);
    expect(await ids()).toEqual(upTo(8));
  });

  test("a chunk that fails takes the one behind it along, and only the first is counted", async () => {
    const outcome = await engine.run(chunkJob({ reader: rows(10, [3]), writer }));
    expect([(await engine.steps(outcome))[0].counters, await ids()]).toEqual(["4/2/1/1", [1, 2]]);
  });
});

test("a failed insert names its record, although no skip was asked for", async () => {
  const outcome = await engine.run(chunkJob({ size: 100, reader: rows(300, [177]), writer: tableWriter("target") }));
  expect([outcome.error.at, await ids()]).toEqual(['step "copy", writing record 177', upTo(100)]);
});

test("scan: one bad row in 1,000 is found in tens of statements", async () => {
  for (const bad of [1, 333, 1000]) {
    let statements = 0;
    const { options } = engine.database.work.sql;
    options.debug = () => statements++;
    onTestFinished(() => {
      options.debug = false;
    });
    await engine.sql`truncate target`;
    const outcome = await engine.run(
      chunkJob({ size: 1000, reader: rows(1000, [bad]), writer: tableWriter("target"), skip: { when: ["22001"] } }),
    );
    expect(outcome.result).toMatchObject({ written: 999, skipped: 1 });
    expect(statements).toBeGreaterThan(20);
    expect(statements).toBeLessThan(100);
  }
});

test("a scan of many bad rows holds a bounded number of locks", async () => {
  let most = 0;
  const writer = async (items, transaction) => {
    await insert(items, transaction);
    const locks =
      await transaction.sql`select from pg_locks where pid = pg_backend_pid() and locktype = 'transactionid'`;
    most = Math.max(most, locks.length);
  };
  const reader = rows(
    200,
    upTo(200).filter((id) => id % 2),
  );
  const outcome = await engine.run(chunkJob({ size: 200, reader, writer, skip: { when: ["22001"], limit: Infinity } }));
  expect(outcome.result).toMatchObject({ written: 100, skipped: 100 });
  expect(most).toBeLessThan(40);
});

test("retry and skip are off by default, `when` follows causes, and null filters", async () => {
  const Item = z.object({ id: z.int().refine((id) => id !== 2) });
  let calls = 0;
  const process = (item) => {
    calls++;
    try {
      return item.id === 3 ? null : Item.parse(item);
    } catch (cause) {
      throw new Error("invalid", { cause });
    }
  };
  expect([(await engine.run(chunkJob({ reader: rows(4), process }))).status, calls]).toEqual(["FAILED", 2]);
  for (const when of [z.ZodError, (error) => error.name === "ZodError"]) {
    const outcome = await engine.run(chunkJob({ reader: rows(4), process, skip: { when: [when] } }));
    expect(outcome.result).toEqual({ read: 4, written: 2, filtered: 1, skipped: 1 });
    expect(await skipsOf(outcome)).toMatchObject([{ position: 2, phase: "process" }]);
  }
});

test("no `when` skips or retries a mistake in the program", async () => {
  const anything = { skip: { when: [() => true], limit: 100 }, retry: { backoffMs: 1 } };
  const forgotten = await engine.run(chunkJob({ reader: rows(4), process: () => undefined, ...anything }));
  const misspelt = await engine.run(
    chunkJob({ reader: arrayReader([{ idd: 1 }]), writer: tableWriter("target"), ...anything }),
  );
  expect([forgotten.error.code, misspelt.error.code]).toEqual(["PROCESS_RETURNED_UNDEFINED", "UNKNOWN_COLUMN"]);
});

test("a read that fails is retried from where the reader was, and `process` is retried for its one item", async () => {
  const failures = new Set(["read 3", "process 5"]);
  const failOnce = (what) => {
    if (failures.delete(what)) throw Object.assign(new Error(what), { code: "ECONNRESET" });
  };
  const reader = defineReader(async function* ({ checkpoint = 0 }) {
    for (let id = checkpoint + 1; id <= 6; id++) {
      failOnce(`read ${id}`);
      yield { items: [{ id }], checkpoint: id };
    }
  });
  const process = (item) => failOnce(`process ${item.id}`) ?? item;
  const outcome = await engine.run(
    chunkJob({ reader, process, writer: insert, retry: { when: ["ECONNRESET"], backoffMs: 1 } }),
  );
  expect([await engine.steps(outcome), await ids()]).toMatchObject([[{ counters: "6/6/3/0", retries: 2 }], upTo(6)]);
});

test("swallowed-error: a writer that catches an SQL error fails its chunk", async () => {
  const writer = (items, transaction) => insert(items, transaction).catch(() => {});
  const outcome = await engine.run(chunkJob({ reader: rows(4, [4]), writer }));
  expect([outcome.error.code, (await engine.steps(outcome))[0].counters, await ids()]).toEqual([
    "22001",
    "4/2/1/1",
    [1, 2],
  ]);
});

test.each([
  ["sends ROLLBACK", (sql) => sql`rollback`],
  ["sends COMMIT", (sql) => sql`commit`],
  ["sends ROLLBACK and BEGIN", (sql) => sql`rollback; begin`.simple()],
  ["calls sql.rollback()", (sql) => sql.rollback()],
])("writer-ends-tx: a writer that %s fails the step, and the checkpoint stays", async (_, end) => {
  const writer = async (items, transaction) => {
    await insert(items, transaction);
    if (items[0].id === 3) await end(transaction.sql);
  };
  const outcome = await engine.run(
    chunkJob({ reader: rows(6), writer, skip: { when: [Error] }, retry: { backoffMs: 1 } }),
  );
  expect(outcome.message).toMatch(/Do not send COMMIT or ROLLBACK/);
  expect(await engine.steps(outcome)).toMatchObject([
    { status: "FAILED", counters: "4/2/1/1", context: { counts: { written: 2 } } },
  ]);
});

test("bad-skip-record: an item or error that PostgreSQL would refuse is still stored", async () => {
  const circular = { id: 3 };
  circular.self = circular;
  const items = ["a\0b", "\ud800", circular, 4n, "x".repeat(200_000)];
  const process = () => {
    throw new Error(`\0\udc00${"long ".repeat(600)}`);
  };
  const skipped = await engine.run(chunkJob({ reader: arrayReader(items), process, skip: { when: [Error] } }));
  expect((await skipsOf(skipped)).map(({ item }) => item?.slice(0, 12))).toEqual([
    '"a\\u0000b"',
    '"\\ud800"',
    undefined,
    '"4"',
    '"xxxxxxxxxxx',
  ]);
  const failed = await engine.run(chunkJob({ reader: arrayReader(items), process }));
  expect([failed.status, failed.message.length]).toEqual(["FAILED", 2500]);
});

test("checkpoint-decides: a restart goes by the stored context, whatever READ_COUNT says", async () => {
  const bad = [5];
  const job = defineJob({
    name: "counts",
    run: ({ step }) => step.chunk("copy", { size: 2, reader: rows(6, bad), writer: insert }),
  });
  const { executionId } = await engine.run(job);
  await engine.sql`update batch_step_execution set read_count = 1 where job_execution_id = ${executionId}`;
  bad.pop();
  expect([(await engine.run(job)).status, await ids()]).toEqual(["COMPLETED", upTo(6)]);
});

test("reading ahead is invisible: a promise from `process` sees every earlier chunk, and no transaction is open", async () => {
  const seen = [];
  const look = async (item) => {
    const [found] = await engine.sql`
      select (select count(*)::int from target) as rows, count(*)::int as open from pg_stat_activity
      where datname = current_database() and backend_xid is not null and query like '%target%'`;
    return { ...item, name: `${found.rows}/${found.open}` };
  };
  // It turns out to be asynchronous only in the third chunk, with the second on its way.
  const process = (item) => (item.id < 5 ? item : look(item));
  await engine.run(chunkJob({ reader: rows(8), process, writer: tableWriter("target") }));
  seen.push(...(await engine.sql`select name from target where id >= 5 order by id`.values()).flat());
  expect(seen).toEqual(["4/0", "4/0", "6/0", "6/0"]);
});

test("scale-locally-first, tuning: `concurrency` runs that many calls at once, in order, and chunks are measured", async () => {
  const measured = [];
  const listener = (measurement) => measured.push(measurement);
  subscribe("tidemark:chunk", listener);
  onTestFinished(() => void unsubscribe("tidemark:chunk", listener));
  const three = gate();
  let [running, most] = [0, 0];
  const written = [];
  const process = async (n) => {
    most = Math.max(most, ++running);
    if (running === 3) three.open();
    await three.pass();
    await engine.sql`select pg_sleep(${(12 - n) / 1000})`;
    running--;
    return n;
  };
  await engine.run(
    chunkJob({
      size: 6,
      reader: arrayReader(upTo(12)),
      process,
      concurrency: 3,
      writer: async (items) => written.push(...items),
    }),
  );
  expect([most, written]).toEqual([3, upTo(12)]);
  expect(measured).toMatchObject(
    Array(2).fill({ step: "copy", committed: true, written: 6, durationMs: expect.any(Number) }),
  );
});

test("a stop ends a step whose reader is blocked, or that waits to retry", async () => {
  const [reading, failing] = [gate(), gate()];
  const blocked = defineReader(async function* () {
    await reading.pass();
    yield { items: [1], checkpoint: 1 };
  });
  const process = () => failing.pass() && Promise.reject(new Error("again"));
  for (const [options, point] of [
    [{ reader: blocked }, reading],
    [{ reader: rows(2), process, retry: { backoffMs: 600_000, maxBackoffMs: 600_000 } }, failing],
  ]) {
    const launched = await engine.launch(chunkJob(options));
    await point.reached;
    await stopExecution(engine.context, { id: launched.executionId });
    expect((await engine.finished(launched)).status).toBe("STOPPED");
  }
});

test("second-database: a writer on another database sees a chunk twice, which an upsert absorbs", async () => {
  const other = await createTestDatabase();
  onTestFinished(() => other.close());
  await other.sql`create table copy (id int primary key, name text)`;
  const chunks = [];
  const writer = async (items) => {
    await other.sql`insert into copy ${other.sql(items)} on conflict do nothing`;
    if (chunks.push(items[0].id) === 2) throw new Error("after the other commit");
  };
  const job = chunkJob({ reader: rows(4), writer });
  await engine.run(job);
  await engine.run(job);
  expect([chunks, (await other.sql`select from copy`).length]).toEqual([[1, 3, 3], 4]);
});

test("another connection's failure is the writer's error, not an outage to wait for", async () => {
  const closed = postgres(engine.database.settings.url, { max: 1 });
  onTestFinished(() => closed.end());
  let calls = 0;
  const writer = () => ++calls && closed`select pg_terminate_backend(pg_backend_pid())`;
  expect([(await engine.run(chunkJob({ reader: rows(2), writer }))).status, calls]).toEqual(["FAILED", 1]);
});

describe("send", () => {
  test("external-effects: the writer gets the results, and a restart repeats only the send that failed", async () => {
    const sent = [];
    let failAt = 4;
    const run = async ({ id }, { key }) => {
      sent.push({ id, key });
      if (id === failAt) throw new Error("declined");
      return { id, name: `#${id}` };
    };
    const job = chunkJob({ size: 3, reader: rows(6), send: { key: ({ id }) => `order-${id}`, run }, writer: insert });
    failAt = 5;
    expect((await engine.run(job)).error.at).toBe('step "copy", sending record 5');
    failAt = 0;
    await engine.run(job);
    expect(sent.map(({ id }) => id)).toEqual([1, 2, 3, 4, 5, 5, 6]);
    expect(sent[4].key).toMatch(/^[0-9a-f]{32}:order-5$/);
    expect(sent[5].key).toBe(sent[4].key);
    expect((await engine.sql`select name from target order by id`.values()).flat()).toEqual(
      upTo(6).map((id) => `#${id}`),
    );
    expect(await engine.sql`select from tidemark_send`).toHaveLength(0);
  });

  test("a failed write sends nothing again, items with one key are sent once, and a failed send can be skipped", async () => {
    const sent = [];
    const run = (n) => (sent.push(n) && n === 3 ? Promise.reject(new RangeError("no")) : n);
    let writes = 0;
    const writer = async () => {
      if (++writes === 1) throw new TypeError("once");
    };
    const send = { key: String, run, concurrency: 4 };
    const job = chunkJob({
      size: 4,
      reader: arrayReader([1, 1, 2, 3, 2]),
      send,
      writer,
      skip: { when: [RangeError] },
      retry: { when: [TypeError], backoffMs: 1 },
    });
    const outcome = await engine.run(job);
    expect([sent.sort(), outcome.result]).toEqual([[1, 2, 3], { read: 5, written: 4, filtered: 0, skipped: 1 }]);
    expect(await skipsOf(outcome)).toMatchObject([{ position: 4, phase: "send" }]);
  });
});
