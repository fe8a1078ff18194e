import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { connect, defineJob, defineTask } from "tidemark";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { engineForFile, gate } from "../test/support/engine.ts";

let failing = true;
const held = gate();
const job = defineJob({
  name: "double",
  params: z.object({ n: z.int() }),
  identity: ["n"],
  run: ({ step, params: { n } }) =>
    step.run("work", () => {
      if (n === 0) return held.pass();
      return n < 0 && failing ? Promise.reject(new Error("negative")) : n * 2;
    }),
});
const ran = gate();
const seen = [];
const task = defineTask({ name: "note", data: z.string(), run: ({ data }) => seen.push(data) && ran.open() });
const engine = engineForFile({
  jobs: [job],
  tasks: [task],
  triggers: [{ name: "yearly", task, data: "fired", cron: "0 0 1 1 *" }],
});

async function client() {
  const connected = await connect({ database: engine.database.settings.url });
  onTestFinished(() => connected.close());
  return connected;
}

test("launches, waits, and restarts", async () => {
  const tidemark = await client();
  expect(await tidemark.wait(await tidemark.launch(job, { n: 21 }))).toMatchObject({ status: "COMPLETED", result: 42 });
  await expect(tidemark.launch(job, { n: 21 })).rejects.toMatchObject({ code: "INSTANCE_COMPLETE" });
  const failed = await tidemark.wait(await tidemark.launch(job, { n: -1 }));
  expect(failed.error.message).toBe("negative");
  failing = false;
  expect((await tidemark.wait(await tidemark.restart(failed))).result).toBe(-2);
  await expect(tidemark.launch(job, { n: 2 }, { tx: engine.sql })).rejects.toThrow(/unknown option "tx"/);
  await expect(tidemark.stop(999)).rejects.toMatchObject({ code: "UNKNOWN_EXECUTION" });
});

test("launch-outside-transaction: a launch stays when the caller's transaction rolls back, and an event does not", async () => {
  const tidemark = await client();
  let launched;
  const rolledBack = engine.sql.begin(async (tx) => {
    launched = await tidemark.launch(job, { n: 1 });
    await tidemark.schedule(task, { id: "dropped", afterMs: 60_000, data: "x" }, { tx });
    throw new Error("roll back");
  });
  await expect(rolledBack).rejects.toThrow("roll back");
  expect([(await tidemark.wait(launched)).result, await tidemark.unschedule(task, { id: "dropped" })]).toEqual([
    2,
    false,
  ]);
});

test("acts on triggers by name", async () => {
  const tidemark = await client();
  expect([(await tidemark.pause("yearly")).state, (await tidemark.resume({ name: "yearly" })).state]).toEqual([
    "PAUSED",
    "WAITING",
  ]);
  await tidemark.fire("yearly");
  await ran.pass();
  expect(seen).toEqual(["fired"]);
});

test("launch-race: of simultaneous launches from several processes, one is accepted", async () => {
  const program = `
    import { once } from "node:events";
    import { z } from "zod";
    import { connect, defineJob } from "./server/index.ts";
    const tidemark = await connect();
    const job = defineJob({ name: "double", params: z.object({ n: z.int() }), identity: ["n"], run() {} });
    console.error("ready");
    await once(process.stdin.resume(), "end");
    console.log(await tidemark.launch(job, { n: 0 }).then(() => "accepted", (error) => error.code));
    await tidemark.close();`;
  const env = { ...process.env, DATABASE_URL: engine.database.settings.url };
  const racers = [1, 2, 3].map(() =>
    promisify(execFile)(process.execPath, ["--import", "tsx", "--input-type=module", "-e", program], { env }),
  );
  await Promise.all(racers.map(({ child }) => new Promise((ready) => child.stderr.once("data", ready))));
  for (const { child } of racers) child.stdin.end();
  const answers = (await Promise.all(racers)).map(({ stdout }) => stdout.trim());
  held.open();
  expect(answers.sort()).toEqual(["ALREADY_RUNNING", "ALREADY_RUNNING", "accepted"]);
});
