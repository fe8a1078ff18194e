// A graphile-worker process. For each message it drains the stored jobs, and answers with the seconds that took.
import { setTimeout } from "node:timers/promises";
import { Logger, run } from "graphile-worker";
import postgres from "postgres";

export interface Drain {
  jobs: number;
  settings: GraphileConfig.WorkerOptions;
}

const connectionString = String(process.env.DATABASE_URL);
const sql = postgres(connectionString, { max: 1 });
const logger = new Logger(() => () => {});

/** From the first job's start until the last completion is stored. */
async function drain({ jobs, settings }: Drain): Promise<{ seconds: number; ran: number }> {
  let ran = 0;
  let start = 0;
  function nothing(): void {
    if (ran++ === 0) start = performance.now();
  }
  const preset = { worker: { connectionString, ...settings } };
  const runner = await run({ preset, logger, taskList: { nothing }, parsedCronItems: [], noHandleSignals: true });
  while (ran < jobs || (await sql`select from graphile_worker.jobs limit 1`).length > 0) await setTimeout(2);
  const seconds = (performance.now() - start) / 1000;
  await runner.stop();
  return { seconds, ran };
}

process.on("message", async (message: Drain) => process.send?.(await drain(message)));
process.on("disconnect", () => process.exit());
