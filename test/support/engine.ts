import { afterAll, beforeAll } from "vitest";
import { silentLogger } from "../../lib/logger.ts";
import { awaitOutcome } from "../../server/batch/outcome.ts";
import { startNode } from "../../server/cluster/node.ts";
import { defineConfig } from "../../server/config.ts";
import { launchJob } from "../../server/operations/executions.ts";
import { createTestDatabase } from "./database.ts";

/** A worker node in this process, on a new database. Jobs are added to it as they are launched. */
export async function createEngine({ database: databaseOptions = {}, logger = silentLogger, ...options } = {}) {
  const database = await createTestDatabase(databaseOptions);
  const config = defineConfig(options);
  const node = await startNode({ database, config, role: "worker", logger });
  const context = { database, config, actor: { name: "tester", role: "admin" } };

  /** Queues an execution and returns `{ executionId, instanceId, status }`. */
  const launch = (job, params = {}, request = {}) => {
    config.jobs.splice(0, config.jobs.length, ...config.jobs.filter(({ name }) => name !== job.name), job);
    return launchJob(context, { job: job.name, params, ...request });
  };
  /** Resolves with `{ executionId, instanceId, status, message, result, error }` once the execution has ended. */
  const finished = ({ executionId }) => awaitOutcome(database, executionId);

  return {
    database,
    sql: database.sql,
    node,
    context,
    launch,
    finished,
    run: async (job, params = {}, request = {}) => finished(await launch(job, params, request)),
    steps: ({ executionId }) => stepsOf(database, executionId),
    async close() {
      await node.stop();
      await database.close();
    },
  };
}

/** An execution's step rows in order. `counters` is read/write/commit/rollback. */
export async function stepsOf({ sql, s }, executionId) {
  const rows = await sql`
    select step_execution_id::int as id, step_name as name, status, exit_message as message, node_id as node,
      concat_ws('/', read_count, write_count, commit_count, rollback_count) as counters, filter_count::int as filtered,
      array[read_skip_count, process_skip_count, write_skip_count]::int[] as skips, total::int, retries,
      coalesce(serialized_context, short_context) as context
    from ${s}.batch_step_execution
    join ${s}.batch_step_execution_context using (step_execution_id)
    join ${s}.tidemark_step using (step_execution_id)
    where job_execution_id = ${executionId} order by 1`;
  return rows.map((row) => ({ ...row, context: JSON.parse(row.context) }));
}

/** One engine for all the tests of a file. Its members can be used inside hooks and tests. */
export function engineForFile(options = {}) {
  const engine = {} as Awaited<ReturnType<typeof createEngine>>;
  beforeAll(async () => {
    Object.assign(engine, await createEngine(options));
  });
  afterAll(() => engine.close());
  return engine;
}

/** A point in a job at which a test can hold it: the job awaits `pass()`, the test `reached` and then calls `open()`. */
export function gate() {
  let arrive: () => void;
  let open: () => void;
  const reached = new Promise<void>((resolve) => {
    arrive = resolve;
  });
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  const pass = () => {
    arrive();
    return opened;
  };
  return { reached, open, pass };
}

export const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
