import { expect, onTestFinished, vi } from "vitest";
import { databaseOptions, openDatabase } from "../../db/database.ts";
import { awaitOutcome } from "../../server/batch/outcome.ts";
import { launchJob } from "../../server/operations/executions.ts";
import { upTo } from "../support/engine.ts";
import { startNodeProcess } from "../support/process.ts";
import { createEmptyDatabase } from "../support/server.ts";
import jobs from "./config.ts";

/** A killed node is then dead after 0.6 s, and a silent one after 2.1 s. */
export const HEARTBEAT_MS = 150;

/** Waits for something that sends no event, such as another process's row in a table. */
export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 25 });

/** Closes something when the test ends, after whatever was opened later. */
export async function forTest(opening) {
  const opened = await opening;
  onTestFinished(() => (opened.destroy ?? opened.close ?? opened.kill)());
  return opened;
}

/** A database for one test, with the means to run node processes on it. `url` is that of an empty database. */
export async function createLab({ url = undefined, config = new URL("config.ts", import.meta.url) } = {}) {
  url ??= (await forTest(createEmptyDatabase().then((empty) => ({ ...empty, close: empty.drop })))).url;
  const database = await forTest(openDatabase({ ...databaseOptions.parse({}), url }));
  const { sql } = database;
  const context = { database, config: jobs, actor: { name: "tester", role: "admin" } };
  await sql`create table imported (id int primary key check (id > 0))`;

  const lab = {
    url,
    database,
    sql,
    context,
    launch: (job, params = {}) => launchJob(context, { job, params }),

    async node({ traps = {}, env = {}, worker = {}, ...options } = {}) {
      const settings = { config, url, worker: { heartbeatMs: HEARTBEAT_MS, ...worker }, ...options };
      const node = await forTest(startNodeProcess({ ...settings, env: { TRAPS: JSON.stringify(traps), ...env } }));
      return {
        ...node,
        trapped: (point) => node.waitFor("trapped", (message) => message.point === point),
        release: (point) => node.send({ release: point }),
      };
    },

    /** Starts a node, and a job that gets as far as that node's one trap. */
    async trap(job, point, action, { params = {}, ...options } = {}) {
      const node = await lab.node({ traps: { [point]: action }, ...options });
      const launched = await lab.launch(job, params);
      await node.trapped(point);
      return { node, launched };
    },

    /** The outcome of the launch, or of the last automatic resume that follows it. */
    settled: ({ executionId }) => awaitOutcome(database, executionId),

    history: async ({ instanceId }) =>
      (
        await sql`select status from batch_job_execution where job_instance_id = ${instanceId} order by job_execution_id`.values()
      ).flat(),

    rows: async () => (await sql`select id from imported order by id`.values()).flat(),

    deadNodes: async () => (await sql`select id from tidemark_node where end_cause <> 'left'`.values()).flat(),

    /** Resolves once the node has beaten this many more times, and so has had that many looks at its peers. */
    async beats(node, count) {
      const read = async () => Number((await sql`select beat from tidemark_node where id = ${node.id}`)[0].beat);
      const from = await eventually(read);
      await eventually(async () => expect(await read()).toBeGreaterThanOrEqual(from + count));
    },

    /** The instance ends as an undisturbed run would: complete, with rows 1 to 100 stored and counted once each. */
    async expectImported(launched, history?) {
      expect(await lab.settled(launched)).toMatchObject({
        message: "",
        status: "COMPLETED",
        result: { read: 100, written: 100 },
      });
      expect(await lab.rows()).toEqual(upTo(100));
      const [{ written }] = await sql`
        select sum(write_count)::int as written from batch_step_execution join batch_job_execution using (job_execution_id)
        where job_instance_id = ${launched.instanceId}`;
      expect(written).toBe(100);
      if (history) expect(await lab.history(launched)).toEqual(history);
    },
  };
  return lab;
}
