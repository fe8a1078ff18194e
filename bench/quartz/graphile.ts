import { fork } from "node:child_process";
import { once } from "node:events";
import { Logger, makeWorkerUtils } from "graphile-worker";
import type { Trial } from "../harness/contenders.ts";
import type { Bench } from "../harness/suite.ts";
import type { Drain } from "./graphile-process.ts";

type Settings = Drain["settings"];

export const UNBATCHED: Settings = { concurrentJobs: 24, maxPoolSize: 25 };
export const BATCHED: Settings = {
  ...UNBATCHED,
  localQueue: { size: 500 },
  completeJobBatchDelay: 0,
  failJobBatchDelay: 0,
};

type Backlog = (jobs: number, settings?: Settings) => Trial;

/** Runs `work` with graphile-worker's own tables and a process that stays warm between runs. */
export async function withGraphile<T>(bench: Bench, work: (backlog: Backlog) => Promise<T>): Promise<T> {
  const { url, sql, expectRows, drop } = await bench.createDatabase();
  const utils = await makeWorkerUtils({ connectionString: url, logger: new Logger(() => () => {}) });
  await utils.migrate();
  const child = fork(new URL("graphile-process.ts", import.meta.url), { env: { ...process.env, DATABASE_URL: url } });
  const exited = once(child, "exit");

  const backlog: Backlog = (jobs, settings = {}) => ({
    items: jobs,
    async prepare() {
      await sql`truncate graphile_worker._private_jobs`;
      await sql`checkpoint`;
      await utils.addJobs(Array(jobs).fill({ identifier: "nothing", payload: {} }));
      await sql`vacuum analyze graphile_worker._private_jobs`;
    },
    async run() {
      child.send({ jobs, settings } satisfies Drain);
      const [answer] = await Promise.race([once(child, "message"), exited]);
      if (answer?.ran !== jobs) throw new Error(`graphile-worker ran ${answer?.ran} jobs, not ${jobs}`);
      return { seconds: answer.seconds };
    },
    check: () => expectRows("graphile_worker.jobs", 0),
  });

  return work(backlog).finally(async () => {
    child.kill();
    await Promise.all([exited, utils.release()]);
    await drop();
  });
}
