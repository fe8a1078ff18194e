import { expect, test } from "vitest";
import { decodeContext } from "../../server/insight/java/decode.ts";
import { javaSystem } from "./java.ts";

test("a live Spring Batch job shows its checkpoint, and is stuck at STARTED once it is killed", async () => {
  const { sql, peer, startPeer } = await javaSystem();
  const job = { job: "copyWindow", "param.window": "window-A", items: 100, chunk: 20 };
  const killed = expect(peer.call("batch.launch", { ...job, holdAt: 50 })).rejects.toThrow("The JVM ended");
  await peer.next("held");
  const [{ context }] = await sql`select short_context as context from batch_step_execution_context`;
  expect(decodeContext(context)).toMatchObject({ value: { "numbers.read.count": 40 } });

  await peer.kill();
  await killed;
  expect(await startPeer().call("batch.launch", job)).toEqual({ refused: "JobExecutionAlreadyRunningException" });
});

test("a clustered Quartz node fires the sample schedule", async () => {
  const { sql, peer } = await javaSystem();
  const node = { scheduler: "orders", node: "node-a" };
  await peer.call("quartz.sample", node);
  await peer.call("quartz.start", node);
  expect(await peer.next("fired")).toMatchObject({ job: "report", trigger: "tick" });
  expect(await sql`select instance_name from qrtz_scheduler_state`).toEqual([{ instance_name: "node-a" }]);
});
