// The scenario jobs on each engine, behind one interface. Java's are in bench/peers (ScenarioJobs.java).
import { onTestFinished } from "vitest";
import { z } from "zod";
import { arrayReader, defineJob } from "../../server/index.ts";
import { stopExecution } from "../../server/operations/executions.ts";
import { createEngine, gate, upTo } from "../support/engine.ts";
import { CREATE_OUTPUT, javaSystem } from "./java.ts";

const PARAMS = {
  window: { schema: z.string(), java: "java.lang.String" },
  runDate: { schema: z.iso.date(), java: "java.time.LocalDate" },
  batch: { schema: z.int(), java: "java.lang.Long" },
  rate: { schema: z.number(), java: "java.lang.Double" },
  dryRun: { schema: z.boolean(), java: "java.lang.Boolean" },
  traceId: { schema: z.string(), java: "java.lang.String" },
};
const IDENTITY = Object.keys(PARAMS).filter((name) => name !== "traceId");
const ALREADY_COMPLETE = "already complete";

export async function springBatch() {
  const { sql, peer } = await javaSystem();
  return {
    sql,
    async launch(job, params, switches) {
      const typed = Object.entries(params).map(([name, value]) => [
        `param.${name}`,
        `${value},${PARAMS[name].java},${IDENTITY.includes(name)}`,
      ]);
      const { status, refused } = await peer.call("batch.launch", { job, ...switches, ...Object.fromEntries(typed) });
      return refused === "JobInstanceAlreadyCompleteException" ? ALREADY_COMPLETE : (refused ?? status);
    },
    async stopWhenHeld() {
      await peer.call("batch.stop", await peer.next("held"));
      await peer.call("batch.release");
    },
  };
}

class BadItem extends Error {}

const RUNS = {
  copyWindow: (step, { items, chunk, failProcess, failWrite, holdAt, skipLimit }, hold) =>
    step.chunk("copyRows", {
      size: chunk,
      reader: arrayReader(upTo(items)),
      async process(item) {
        if (item === failProcess) throw new BadItem();
        if (item === holdAt) await hold();
        return item;
      },
      async writer(written, { sql }) {
        for (const item of written) {
          await sql`insert into output (step, item) values ('copyRows', ${item})`;
          if (item === failWrite) throw new BadItem();
        }
      },
      skip: skipLimit && { when: [BadItem], limit: skipLimit },
    }),
  async twoSteps(step, { failStep }) {
    for (const name of ["first", "second"]) {
      await step.transaction(name, async ({ sql }) => {
        await sql`insert into output (step, item) values (${name}, 1)`;
        if (name === failStep) throw new Error("Told to fail");
      });
    }
  },
};

export async function tidemark() {
  const engine = await createEngine();
  onTestFinished(() => engine.close());
  await engine.sql.unsafe(CREATE_OUTPUT);
  const schema = z.object(Object.fromEntries(Object.entries(PARAMS).map(([name, { schema }]) => [name, schema])));
  const hold = gate();
  let launching = Promise.resolve();
  return {
    sql: engine.sql,
    launch(name, params, switches) {
      const run = ({ step }) => RUNS[name](step, switches, hold.pass);
      launching = engine.launch(defineJob({ name, params: schema.partial(), identity: IDENTITY, run }), params);
      return launching.then(engine.finished).then(
        ({ status }) => status,
        (error) => (error.code === "INSTANCE_COMPLETE" ? ALREADY_COMPLETE : Promise.reject(error)),
      );
    },
    async stopWhenHeld() {
      await hold.reached;
      await stopExecution(engine.context, { id: (await launching).executionId });
      hold.open();
    },
  };
}
