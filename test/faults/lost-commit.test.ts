// The node runs in this process, behind a proxy that loses or delays what it sends.
import fc from "fast-check";
import { arrayReader, defineConfig, defineJob, definePartitioned, tableWriter } from "tidemark";
import { expect, test } from "vitest";
import { databaseOptions, openDatabase } from "../../db/database.ts";
import { batchAsMember } from "../../db/fence.ts";
import { silentLogger } from "../../lib/logger.ts";
import { startNode } from "../../server/cluster/node.ts";
import { launchJob, recoverExecution, restartExecution } from "../../server/operations/executions.ts";
import { startCluster } from "../support/cluster.ts";
import { gate, stepsOf, upTo } from "../support/engine.ts";
import { startProxy } from "../support/proxy.ts";
import { createLab, eventually, forTest } from "./lab.ts";

/** `imported` has no key here, so that a chunk that commits twice shows as extra rows. */
async function nodeBehindProxy(jobs, url = undefined) {
  const lab = await createLab({ url });
  await lab.sql`alter table imported drop constraint imported_pkey`;
  const proxy = await forTest(startProxy(lab.url));
  const database = await forTest(openDatabase({ ...databaseOptions.parse({ directUrl: lab.url }), url: proxy.url }));
  const config = defineConfig({ jobs });
  await forTest(
    startNode({ database, config, role: "worker", logger: silentLogger }).then(({ stop }) => ({ close: stop })),
  );
  const context = { ...lab.context, config };
  return { ...lab, proxy, context, launch: (job = jobs[0]) => launchJob(context, { job: job.name }) };
}

const insert = (rows, { sql }) => sql`insert into imported ${sql(rows)}`;
const rows = (from, count) => arrayReader(upTo(count).map((n) => ({ id: from + n - 1 })));
const importJob = (options) =>
  defineJob({
    name: "import",
    run: ({ step }) => step.chunk("load", { size: 10, reader: rows(1, 100), writer: insert, ...options }),
  });

/** Calls `action` the first time that the item comes by. */
function onceAt(id, action) {
  let done = false;
  return async (items, transaction) => {
    await insert(items, transaction);
    if (done || items[0].id !== id) return;
    done = true;
    await action(transaction);
  };
}

test("fence-zero-rows: a fence that matches no row raises, so the writes that were pipelined with it roll back", async () => {
  const held = gate();
  const lab = await nodeBehindProxy([defineJob({ name: "waits", run: ({ step }) => step.run("wait", held.pass) })]);
  const launched = await lab.launch();
  await held.reached;
  const [{ id, node }] = await stepsOf(lab.database, launched.executionId);
  await lab.sql`update batch_step_execution set version = version + 1`;
  const stale = batchAsMember(lab.database, { nodeId: node, stepId: id }, [
    lab.sql`insert into imported values (1)`,
    lab.sql`select tidemark_fence(${id}, 0, null, '{0,0,0,0,0,0,1,0}', null, null, true)`,
  ]);
  await expect(stale).rejects.toMatchObject({ code: "TM002" });
  held.open();
  expect([(await lab.settled(launched)).status, await lab.rows()]).toEqual(["COMPLETED", []]);
});

test("drop-in-tx: once its backend has ended, a writer's next write is refused, and the chunk is written again", async () => {
  const second = gate();
  const writer = onceAt(41, async ({ sql }) => {
    const [{ pid }] = await sql`select pg_backend_pid() as pid`;
    await lab.sql`select pg_terminate_backend(${pid}, 10000)`;
    await sql`insert into imported values (41)`.then(
      () => second.open("accepted"),
      () => second.open("refused"),
    );
  });
  const lab = await nodeBehindProxy([importJob({ writer })]);
  await lab.expectImported(await lab.launch(), ["COMPLETED"]);
  expect(await second.pass()).toBe("refused");
});

test("commit-under-way: a commit that is still running when its client is gone counts once", async () => {
  const writer = onceAt(41, async ({ sql }) => {
    await sql`insert into slow_commit default values`;
    lab.proxy.intercept((bytes, link) => {
      if (!bytes.includes("commit\0")) return false;
      lab.proxy.intercept(undefined);
      link.dropping = true;
      link.server.write(bytes);
      void eventually(async () => {
        expect(
          await lab.sql`select from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()`,
        ).toHaveLength(1);
      }).then(() => link.client.destroy());
      return true;
    });
  });
  const lab = await nodeBehindProxy([importJob({ writer })]);
  await lab.sql`
    create table slow_commit (id int);
    create function slow() returns trigger language plpgsql as $$ begin perform pg_sleep(3); return null; end $$;
    create constraint trigger slow after insert on slow_commit initially deferred for each row execute function slow()`.simple();
  const launched = await lab.launch();
  await lab.expectImported(launched, ["COMPLETED"]);
  expect(await lab.sql`select from tidemark_log where message like 'Lost the database connection%'`).toHaveLength(1);
});

test("commit-delayed: two pipelined commits that arrive after the step has been read back are both refused", async () => {
  const held = [];
  let late;
  const reader = rows(1, 100);
  let opened = 0;
  const deliverOnReopen = {
    ...reader,
    describe: reader.describe,
    async open(context) {
      if (++opened === 2) {
        let answers = "";
        late.server.on("data", (bytes) => {
          answers += bytes;
        });
        late.server.write(Buffer.concat(held));
        await eventually(() => expect(answers.split("TM002")).toHaveLength(3));
      }
      return reader.open(context);
    },
  };
  const lab = await nodeBehindProxy([importJob({ reader: deliverOnReopen, writer: tableWriter("imported") })]);
  lab.proxy.intercept((bytes, link) => {
    if (opened > 1 || (link !== late && !/\b41\W+42\b/.test(bytes.toString()))) return false;
    late = link;
    held.push(bytes);
    // The second is the chunk after this one, or the one before it if both came in one read.
    if (
      Buffer.concat(held)
        .toString()
        .match(/"checkpoint"/g)?.length === 2
    ) {
      link.dropping = true;
      link.client.destroy();
    }
    return true;
  });
  await lab.expectImported(await lab.launch(), ["COMPLETED"]);
  expect(opened).toBe(2);
});

test("commit-terminated: a backend that is ended while it waits for a standby has committed, and counts once", async () => {
  const cluster = await forTest(
    startCluster({ synchronous_standby_names: "absent", synchronous_commit: "local", fsync: "off" }),
  );
  const writer = onceAt(41, ({ sql }) => sql`set local synchronous_commit = on`);
  const lab = await nodeBehindProxy([importJob({ writer })], cluster.url);
  const launched = await lab.launch();
  await eventually(async () => {
    expect(
      await lab.sql`select pg_terminate_backend(pid) from pg_stat_activity where wait_event = 'SyncRep'`,
    ).toHaveLength(1);
  });
  await lab.expectImported(launched, ["COMPLETED"]);
});

test("half-open-work: a step whose one connection goes silent keeps its node alive, and a recovery frees its locks", async () => {
  const silent = gate();
  const writer = onceAt(41, ({ sql }) => {
    lab.proxy.intercept((bytes, link) => {
      link.dropping ||= bytes.includes("goes silent");
      if (link.dropping) void silent.pass();
      return link.dropping;
    });
    return sql`select 'goes silent'`;
  });
  const lab = await nodeBehindProxy([importJob({ writer })]);
  await lab.sql`alter table imported add primary key (id)`;
  const launched = await lab.launch();
  await silent.reached;
  const [{ node }] = await stepsOf(lab.database, launched.executionId);
  await lab.beats({ id: node }, 2);
  await recoverExecution(lab.context, { id: launched.executionId, reason: "stalled", force: true });
  await lab.expectImported(await restartExecution(lab.context, { id: launched.executionId }), ["FAILED", "COMPLETED"]);
});

test("any statement or answer may be lost, in any kind of step, and each effect still happens once", async () => {
  const effects = [];
  const slices = definePartitioned("slices", { size: 10, reader: (from) => rows(from, 20), writer: insert });
  const run = async ({ step }) => {
    await step.chunk("fast", { size: 10, reader: rows(1, 30), writer: tableWriter("imported") });
    await step.transaction("one", (transaction) => insert([{ id: 31 }], transaction));
    await step.run("effect", () => effects.push("run"));
    const send = { key: ({ id }) => `${id}`, run: (row) => effects.push(row.id) && row };
    await step.chunk("sends", { size: 2, reader: rows(32, 3), send, writer: insert });
    await step.partition(slices, () => [35, 55]);
  };
  const jobs = upTo(12).map((n) => defineJob({ name: `job-${n}`, partitioned: [slices], run }));
  const lab = await nodeBehindProxy(jobs);
  const faults = fc.sample(fc.record({ after: fc.integer({ min: 4, max: 60 }), delivered: fc.boolean() }), 1000);
  let [sent, injected] = [0, 0];
  lab.proxy.intercept((bytes, link) => {
    if (++sent < faults[injected].after) return false;
    sent = 0;
    link.dropping = true;
    if (faults[injected++].delivered) link.server.end(bytes);
    link.client.destroy();
    return true;
  });
  for (const job of jobs) {
    const launched = await lab.launch(job);
    expect(await lab.settled(launched)).toMatchObject({ status: "COMPLETED", executionId: launched.executionId });
    expect([await lab.rows(), effects.splice(0)]).toEqual([upTo(74), ["run", 32, 33, 34]]);
    await lab.sql`delete from imported`;
  }
  expect(injected).toBeGreaterThan(jobs.length);
});
