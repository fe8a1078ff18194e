import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { endSessions, WORK_LOCK } from "../../db/fence.ts";
import { markDead } from "../../server/cluster/takeover.ts";
import { recoverExecution, restartExecution, stopExecution } from "../../server/operations/executions.ts";
import { stepsOf, upTo } from "../support/engine.ts";
import { emptyFolder } from "../support/folder.ts";
import { startProxy } from "../support/proxy.ts";
import { createLab, eventually, forTest } from "./lab.ts";

const RESUMED = ["FAILED", "COMPLETED"];
const givenUp = (node) => node.waitFor("log", ({ message }) => message.includes("given up for dead"));

test.each(["hold", "sleep"])(
  "kill, kill-keeps-commits: resumes after SIGKILL in a chunk (%s), and leaves another node's job alone",
  async (action) => {
    const lab = await createLab();
    const { node, launched } = await lab.trap("import", "written 41", action, { worker: { jobSlots: 1 } });
    const other = await lab.trap("other", "other", "hold");
    await node.kill();
    await lab.expectImported(launched, RESUMED);
    expect(await stepsOf(lab.database, launched.executionId)).toMatchObject([
      { status: "FAILED", counters: "40/40/4/0" },
    ]);
    other.node.release("other");
    await lab.settled(other.launched);
    expect(await lab.history(other.launched)).toEqual(["COMPLETED"]);
    const audited = await lab.sql`select action from tidemark_audit where actor = 'tidemark' order by id`.values();
    expect(audited.flat()).toEqual(["execution.takeover", "node.takeover"]);
  },
);

test.each([
  ["freeze", "hold"],
  ["freeze-in-copy", "copy"],
])("%s: a frozen node's locks are freed, and once thawed it commits nothing and joins again", async (_, action) => {
  const lab = await createLab();
  const { node, launched } = await lab.trap("import", "written 41", action);
  const survivor = await lab.node();
  node.freeze();
  await lab.expectImported(launched, RESUMED);
  await survivor.stop();
  node.release("written 41");
  node.thaw();
  await givenUp(node);
  expect((await lab.settled(await lab.launch("other"))).status).toBe("COMPLETED");
  await lab.expectImported(launched, RESUMED);
});

test("cut-off, network-partition: a node whose bytes vanish is taken over from, although its lock stays held", async () => {
  const lab = await createLab();
  const proxy = await forTest(startProxy(lab.url));
  const { node, launched } = await lab.trap("import", "written 41", "hold", { url: proxy.url });
  await lab.node();
  proxy.cut();
  node.release("written 41");
  await lab.expectImported(launched, RESUMED);
  expect((await lab.sql`select end_cause from tidemark_node where id = ${node.id}`)[0].end_cause).toBe("silent");
  proxy.restore();
  await givenUp(node);
  await lab.expectImported(launched, RESUMED);
});

test("busy-loop: a node whose event loop is blocked stays alive, and its chunk commits", async () => {
  const lab = await createLab();
  const { launched } = await lab.trap("import", "written 41", "spin", { env: { SPIN_MS: "6000" } });
  await lab.node();
  await lab.expectImported(launched, ["COMPLETED"]);
  expect(await lab.deadNodes()).toEqual([]);
});

test("hang: a job's timeout fails it and ends its sessions, although its event loop never turns again", async () => {
  const lab = await createLab();
  const { node, launched } = await lab.trap("timed", "written 1", "spin");
  expect(await lab.settled(launched)).toMatchObject({ status: "FAILED", error: { code: "TIMEOUT" } });
  await lab.sql`insert into imported values (1)`;
  await node.kill();
});

test.each([1, 2])(
  "die-in-takeover: two survivors finish what a third left after stage %d, with one resume",
  async (stage) => {
    const lab = await createLab();
    const { node, launched } = await lab.trap("import", "written 41", "hold");
    await Promise.all([lab.node(), lab.node()]);
    node.freeze();
    await eventually(async () => {
      const [{ beat }] = await lab.sql`select beat from tidemark_node where id = ${node.id}`;
      await lab.database.transaction(async (session) => {
        await markDead(session, { id: node.id, beat, cause: "silent" });
        if (stage === 2) await endSessions(session, node.id, WORK_LOCK);
      });
      expect(await lab.deadNodes()).toContain(node.id);
    });
    await lab.expectImported(launched, RESUMED);
  },
);

test("no-signal-right: a takeover that may not end a backend names it and the grant, and goes on once it has ended", async () => {
  const lab = await createLab();
  const role = `${new URL(lab.url).pathname.slice(1)}_plain`;
  await lab.sql.unsafe(`create role ${role} login in role pg_read_all_data, pg_write_all_data`);
  onTestFinished(() => lab.sql.unsafe(`drop role ${role}`).then(() => {}));
  const { node, launched } = await lab.trap("import", "written 41", "hold");
  await lab.node({ url: Object.assign(new URL(lab.url), { username: role }).href });
  const [{ pid }] = await lab.sql`select tidemark_lock_holders(tidemark_lock_key(${node.id}, 1)) as pid`;
  node.freeze();
  await eventually(async () => {
    const [{ takeover_problem }] = await lab.sql`select takeover_problem from tidemark_node where id = ${node.id}`;
    expect(takeover_problem).toMatch(new RegExp(`${pid}.*GRANT pg_signal_backend TO ${role}`));
  });
  await lab.sql`select pg_terminate_backend(${pid})`;
  await lab.expectImported(launched, RESUMED);
});

test("stop-then-kill: a takeover does not undo an operator's stop", async () => {
  const lab = await createLab();
  const { node, launched } = await lab.trap("import", "written 41", "hold");
  await stopExecution(lab.context, { id: launched.executionId });
  await Promise.all([node.kill(), lab.node()]);
  await lab.settled(launched);
  expect([await lab.history(launched), await lab.rows()]).toEqual([["STOPPED"], upTo(40)]);
});

test("poison: after three resumes with no commit, the execution waits for an operator", async () => {
  const lab = await createLab();
  const launched = await lab.launch("import");
  for (const _ of upTo(4)) await (await lab.node({ traps: { "written 41": "kill" } })).exited;
  await lab.node();
  const outcome = await lab.settled(launched);
  expect([outcome.message, await lab.history(launched)]).toEqual([
    expect.stringMatching(/resumed 3 times/),
    Array(4).fill("FAILED"),
  ]);
  await lab.expectImported(await restartExecution(lab.context, { id: outcome.executionId }));
});

test.each([
  ["effect", "mail", ["mail"], ["mail"]],
  ["sends", "send 5", upTo(5).map((id) => `send ${id}`), ["send 5", "send 6"]],
])(
  "effect-cut: job %s repeats a cut-off effect with its key, by itself only if it is idempotent",
  async (job, point, before, after) => {
    for (const idempotent of [true, false]) {
      const lab = await createLab();
      const { node, launched } = await lab.trap(job, point, "kill", { params: { idempotent } });
      const survivor = await lab.node();
      let outcome = await lab.settled(launched);
      const effects = ({ messages }) => messages.filter(({ event }) => event === "effect");
      if (!idempotent) {
        expect([outcome.message, effects(survivor)]).toEqual([expect.stringMatching(/not idempotent/), []]);
        await expect(lab.launch(job, { idempotent })).rejects.toMatchObject({ code: "EFFECT_INTERRUPTED" });
        outcome = await lab.settled(await restartExecution(lab.context, { id: outcome.executionId }));
      }
      await survivor.waitFor("effect", (message) => message.point === after.at(-1));
      expect([outcome.status, effects(node).map((e) => e.point), effects(survivor).map((e) => e.point)]).toEqual([
        "COMPLETED",
        before,
        after,
      ]);
      expect(effects(survivor)[0].key).toBe(effects(node).at(-1).key);
      await survivor.kill();
    }
  },
);

test("a job with manual recovery stays STARTED until it is recovered, and one that cannot restart stays FAILED", async () => {
  const lab = await createLab();
  const { node, launched } = await lab.trap("manual", "written 41", "kill");
  const survivor = await lab.node({ traps: { "written 1": "kill" } });
  await eventually(async () =>
    expect(await lab.sql`select from tidemark_node where id = ${node.id} and settled_at is not null`).toHaveLength(1),
  );
  expect(await lab.history(launched)).toEqual(["STARTED"]);
  await recoverExecution(lab.context, { id: launched.executionId, reason: "its node died" });
  await lab.expectImported(await restartExecution(lab.context, { id: launched.executionId }), RESUMED);

  await lab.sql`truncate imported`;
  const once = await lab.launch("once");
  await Promise.all([survivor.exited, lab.node()]);
  expect([(await lab.settled(once)).message, await lab.history(once)]).toEqual([
    expect.stringMatching(/not restartable/),
    ["FAILED"],
  ]);
});

test("crash-in-scan: a kill after any item of a scan leaves the same rows and one record of each skip", async () => {
  const lab = await createLab();
  let launched = await lab.launch("scan");
  for (const item of [1, 3, 4, 6]) await (await lab.node({ traps: { [`scanned ${item}`]: "kill" } })).exited;
  await lab.node();
  expect([(await lab.settled(launched)).status, await lab.rows()]).toEqual(["FAILED", []]);
  launched = await lab.launch("scan");
  expect((await lab.settled(launched)).result).toEqual({ read: 6, written: 4, filtered: 0, skipped: 2 });
  const skipped = await lab.sql`select item from tidemark_skip order by position`.values();
  expect([await lab.rows(), skipped.flat()]).toEqual([
    [1, 3, 4, 6],
    ["-2", "-5"],
  ]);
});

test("zombie-file: a file writer that thaws after its takeover cannot touch the output", async () => {
  const lab = await createLab();
  const path = join(emptyFolder(), "out.csv");
  const { node, launched } = await lab.trap("export", "export 45", "hold", { params: { path } });
  const survivor = await lab.node({ traps: { "export 75": "hold" } });
  node.freeze();
  await survivor.trapped("export 75");
  node.release("export 45");
  node.thaw();
  await givenUp(node);
  survivor.release("export 75");
  expect((await lab.settled(launched)).status).toBe("COMPLETED");
  expect(readFileSync(path, "utf8").trim().split(/\r?\n/)).toEqual(["id", ...upTo(100).map(String)]);
});

test("kill-during-commit: a node that is killed inside its chunk's COMMIT has that chunk stored once", async () => {
  const lab = await createLab();
  await lab.sql`
    create sequence commits;
    create function slow() returns trigger language plpgsql as $$
      begin if nextval('commits') = 1 then perform pg_sleep(60); end if; return null; end $$;
    create constraint trigger slow after insert on imported initially deferred
      for each row when (new.id = 41) execute function slow()`.simple();
  const node = await lab.node();
  const launched = await lab.launch("import");
  const committing = () => lab.sql`
    select from pg_stat_activity where wait_event = 'PgSleep' and query ilike 'commit%' and datname = current_database()`;
  await eventually(async () => expect(await committing()).toHaveLength(1));
  await lab.node();
  await node.kill();
  await lab.expectImported(launched, RESUMED);
});

test("multi-threaded-step: a step that is killed with several items in `process` resumes with each row once", async () => {
  const lab = await createLab();
  const node = await lab.node({ traps: { "process 43": "hold", "process 44": "hold" } });
  const launched = await lab.launch("concurrent");
  await Promise.all(["process 43", "process 44"].map(node.trapped));
  await lab.node();
  await node.kill();
  await lab.expectImported(launched, RESUMED);
});
