import { arrayReader, defineConfig, defineJob } from "tidemark";
import { expect, test } from "vitest";
import { silentLogger } from "../../lib/logger.ts";
import { runInForeground } from "../../server/cluster/foreground.ts";
import { drainNode } from "../../server/operations/nodes.ts";
import { gate, stepsOf, upTo } from "../support/engine.ts";
import { createLab, eventually, HEARTBEAT_MS } from "./lab.ts";

const HANDED_OVER = ["STOPPED", "COMPLETED"];
const draining = (lab, node) =>
  eventually(async () =>
    expect(await lab.sql`select from tidemark_node where id = ${node.id} and draining`).toHaveLength(1),
  );

test("graceful-shutdown: SIGTERM finishes the current chunk, takes no new work, and hands over to the next start", async () => {
  const lab = await createLab();
  const { node, launched } = await lab.trap("import", "written 41", "hold");
  const exited = node.stop();
  await draining(lab, node);
  const other = await lab.launch("other");
  node.release("written 41");
  expect(await exited).toBe(0);
  expect([await lab.history(launched), await lab.history(other), await lab.rows()]).toEqual([
    ["STOPPED", "STARTING"],
    ["STARTING"],
    upTo(50),
  ]);
  expect(await stepsOf(lab.database, launched.executionId)).toMatchObject([
    { status: "STOPPED", counters: "50/50/5/0" },
  ]);
  await lab.node();
  await lab.expectImported(launched, HANDED_OVER);
  expect(await lab.deadNodes()).toEqual([]);
});

test("time-limits: when the grace period ends, the open chunk is rolled back and the work is still handed over", async () => {
  const lab = await createLab();
  const { node, launched } = await lab.trap("import", "written 41", "sleep", { worker: { graceMs: 100 } });
  expect([await node.stop(), await lab.rows()]).toEqual([0, upTo(40)]);
  await lab.node();
  await lab.expectImported(launched, HANDED_OVER);
});

test("an effect that the grace period cuts off waits for an operator", async () => {
  const lab = await createLab();
  const { node, launched } = await lab.trap("effect", "mail", "hold", {
    params: { idempotent: false },
    worker: { graceMs: 100 },
  });
  await node.stop();
  expect([(await lab.settled(launched)).message, await lab.history(launched)]).toEqual([
    expect.stringMatching(/not idempotent/),
    ["FAILED"],
  ]);
});

test("hand-overs do not count as resumes without progress, nor as starts of a step", async () => {
  const lab = await createLab();
  const launched = await lab.launch("limited");
  for (const _ of upTo(5)) {
    const node = await lab.node({ traps: { "written 1": "hold" }, worker: { graceMs: 0 } });
    await node.trapped("written 1");
    await node.stop();
  }
  await lab.node();
  await lab.expectImported(launched, [...Array(5).fill("STOPPED"), "COMPLETED"]);
});

test("a node that an operator drains hands its work over, and stays up without taking more", async () => {
  const lab = await createLab();
  const { node, launched } = await lab.trap("import", "written 41", "hold");
  await drainNode(lab.context, { id: node.id });
  await lab.beats(node, 3);
  node.release("written 41");
  await eventually(async () => expect(await lab.history(launched)).toEqual(["STOPPED", "STARTING"]));
  await lab.beats(node, 4);
  expect(await lab.rows()).toEqual(upTo(50));
  await lab.node();
  await lab.expectImported(launched, HANDED_OVER);
});

test("rolling-deploy: a node takes only the job versions that it defines", async () => {
  const lab = await createLab();
  const { node: old, launched } = await lab.trap("import", "written 41", "hold");
  const upgraded = await lab.node({ env: { IMPORT_VERSION: "2" } });
  await old.kill();
  await eventually(async () => expect(await lab.history(launched)).toEqual(["FAILED", "STARTING"]));
  expect((await lab.settled(await lab.launch("other"))).status).toBe("COMPLETED");
  await lab.beats(upgraded, 4);
  expect(await lab.history(launched)).toEqual(["FAILED", "STARTING"]);
  await lab.node();
  await lab.expectImported(launched, ["FAILED", "COMPLETED"]);
});

test("a `tidemark run` that is drained leaves the rest of its job to a worker, and reports the end", async () => {
  const lab = await createLab();
  const held = gate();
  const writer = (ids, { sql }) => sql`insert into imported select unnest(${ids}::int[])`.then(held.pass);
  const job = defineJob({
    name: "import",
    run: ({ step }) => step.chunk("load", { size: 10, reader: arrayReader(upTo(100)), writer }),
  });
  const config = defineConfig({ jobs: [job], worker: { heartbeatMs: HEARTBEAT_MS } });
  const running = runInForeground({ database: lab.database, config, job, logger: silentLogger });
  await held.reached;
  const [node] = await lab.sql`select id from tidemark_node`;
  await drainNode(lab.context, node);
  await lab.beats(node, 3);
  held.open();
  await lab.beats(node, 4);
  await lab.node();
  await lab.expectImported(await running, HANDED_OVER);
});
