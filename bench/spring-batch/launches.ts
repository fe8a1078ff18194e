import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import pLimit from "p-limit";
import type { Sql } from "postgres";
import { codeOf } from "../../lib/errors.ts";
import { firstCommit } from "../chunks/tidemark.config.ts";
import { fastestOf, rate, warmed } from "../harness/contenders.ts";
import { type Bench, type Contender, figure, seconds } from "../harness/suite.ts";
import { DEFAULTS, type Sides, TUNED } from "./sides.ts";

/** Launches in flight at once: as many as a node runs jobs by default. */
const CALLERS = 8;

/** The node's polls lock the same tables in another order, so this may lose a deadlock. */
async function clearHistory(sql: Sql, schema: string): Promise<unknown> {
  return sql`truncate ${sql(schema)}.batch_job_instance cascade`.catch((error: unknown) =>
    codeOf(error) === "40P01" ? clearHistory(sql, schema) : Promise.reject(error),
  );
}

export async function compareLaunches(bench: Bench, { database, peer, engine }: Sides): Promise<void> {
  const { sql } = database;
  const jobs = bench.scaled(800);

  // Each run starts with no history, because Spring Batch's tables have no index on their foreign keys.
  const contender = (schema: string, runSeconds: () => Promise<number>): Contender =>
    rate("jobs", {
      items: jobs,
      prepare: () => clearHistory(sql, schema),
      run: async () => ({ seconds: await runSeconds() }),
      check: () => database.expectRows(`${schema}.batch_job_execution where status = 'COMPLETED'`, jobs),
    });
  const springBatch = (threads?: number): Contender =>
    contender("spring", async () => Number((await peer.call("batch.launches", { jobs, threads })).ms) / 1000);

  async function launchAll(): Promise<void> {
    const limit = pLimit(CALLERS);
    await Promise.all(
      Array.from({ length: jobs }, () => limit(() => engine.client.launch(firstCommit, { run: randomUUID() }))),
    );
    while ((await sql`select from batch_job_execution where end_time is null limit 1`).length > 0) await setTimeout(10);
  }

  await bench.compare(
    `Launch to end of a one-step job, ${figure(jobs)} jobs`,
    {
      [TUNED]: warmed(fastestOf(springBatch(2), springBatch(CALLERS)), springBatch(2)),
      [DEFAULTS]: springBatch(),
      Tidemark: warmed(contender("public", () => seconds(launchAll))),
    },
    { targets: [{ peer: TUNED, defaults: DEFAULTS, atLeast: 3 }] },
  );
}
