import { expect, test } from "vitest";
import { stepsOf } from "../support/engine.ts";
import { createLab, eventually } from "./lab.ts";

/** Two nodes with one partition slot each, both held in the second chunk of their first partition. */
async function twoNodesAtWork() {
  const lab = await createLab();
  const worker = { partitionSlots: 1 };
  const { node: manager, launched } = await lab.trap("partitioned", "written 6", "hold", { worker });
  const helper = await lab.node({ traps: { "written 31": "hold" }, worker });
  await helper.trapped("written 31");
  return { lab, manager, helper, launched };
}

const rowsOf = async (lab, { executionId }, name) =>
  (await stepsOf(lab.database, executionId))
    .filter((step) => step.name === name)
    .map(({ status, counters }) => `${status} ${counters}`);

test("remote-partitions: a node that joins takes partitions, and one that dies loses only its open chunk", async () => {
  const { lab, manager, helper, launched } = await twoNodesAtWork();
  await helper.kill();
  manager.release("written 6");
  await lab.expectImported(launched, ["COMPLETED"]);
  expect(await rowsOf(lab, launched, "slices:partition1")).toEqual(["FAILED 5/5/1/0", "COMPLETED 20/20/4/0"]);
  expect(await rowsOf(lab, launched, "slices")).toEqual(["COMPLETED 0/0/0/0"]);
});

test("manager-dies: the partitions that live nodes hold are fenced, so none has two owners", async () => {
  const { lab, manager, helper, launched } = await twoNodesAtWork();
  await manager.kill();
  // The helper is still inside its chunk, so the next owner of that partition is another node.
  await lab.node();
  await lab.expectImported(launched, ["FAILED", "COMPLETED"]);
  helper.release("written 31");
  await helper.stop();
  await lab.expectImported(launched);
  expect(await rowsOf(lab, launched, "slices:partition1")).toEqual(["FAILED 5/5/1/0"]);
});

test("a partition on a node that shuts down moves within the same execution", async () => {
  const { lab, manager, helper, launched } = await twoNodesAtWork();
  const exited = helper.stop();
  await eventually(async () => expect(await lab.sql`select from tidemark_node where draining`).toHaveLength(1));
  helper.release("written 31");
  await exited;
  manager.release("written 6");
  await lab.expectImported(launched, ["COMPLETED"]);
  expect(await rowsOf(lab, launched, "slices:partition1")).toEqual(["STOPPED 10/10/2/0", "COMPLETED 15/15/3/0"]);
});

test("when the node that runs `run` shuts down, every partition finishes its chunk and goes on in the next execution", async () => {
  const { lab, manager, helper, launched } = await twoNodesAtWork();
  const exited = manager.stop();
  await eventually(async () => expect(await rowsOf(lab, launched, "slices:partition1")).toEqual(["STOPPING 5/5/1/0"]));
  manager.release("written 6");
  helper.release("written 31");
  expect(await exited).toBe(0);
  await lab.expectImported(launched, ["STOPPED", "COMPLETED"]);
  expect(await rowsOf(lab, launched, "slices:partition1")).toEqual(["STOPPED 10/10/2/0"]);
});
