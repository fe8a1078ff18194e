import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { packagePath } from "../lib/package.ts";
import type { Api } from "../server/http/api-types.ts";
import { callsFor } from "./api/calls.ts";
import { JOBS, seedHistory, TRIGGERS } from "./api/history.ts";
import { overviewLoad } from "./api/overview.ts";
import { latency, type Server, withServer } from "./api/server.ts";
import { checkTarget, resetTarget, seed } from "./chunks/rows.ts";
import type { BenchDatabase, Contender, Suite } from "./harness/suite.ts";

const CONSOLES = 10;

/** Polls as the console does: the problem count and lists every 3 s, and a running execution every second. */
async function pollAsConsole(server: Server, index: number, executionId: number, signal: AbortSignal): Promise<void> {
  const screen = index % 2 === 0 ? [] : index % 4 === 1 ? ["/overview"] : ["/executions", "/executions/counts"];
  await sleep(index * 100);
  for (let second = index; !signal.aborted; second++) {
    const paths = [
      ...(screen.length === 0 ? [`/executions/${executionId}`] : []),
      ...(second % 3 === 0 ? ["/problems", ...screen] : []),
    ];
    await Promise.all([sleep(1000), ...paths.map((path) => server.call(path))]);
  }
}

function watchedCopy(server: Server, database: BenchDatabase, rows: number, consoles: number): Contender {
  return async () => {
    await resetTarget(database);
    const launch = { params: { run: randomUUID(), size: 1000 } };
    const { executionId, instanceId } = await server.call<Api["POST /jobs/{name}/launch"]["response"]>(
      "/jobs/copy/launch",
      launch,
    );
    const done = new AbortController();
    const polling = Promise.all(
      Array.from({ length: consoles }, (_, index) => pollAsConsole(server, index, executionId, done.signal)),
    );
    while (
      (await database.sql`select from batch_job_execution where job_execution_id = ${executionId} and end_time is null`)
        .length > 0
    ) {
      await Promise.race([sleep(250), polling.then(() => sleep(250))]);
    }
    done.abort();
    await polling;
    await checkTarget(database, rows);
    const { result } = await server.call<{ result: { stepMs: number } }>(`/instances/${instanceId}`);
    return { "rows/s": rows / (result.stepMs / 1000) };
  };
}

export default {
  description: "the console's API on 2,000,000 executions and 10,000,000 fires (API_BENCH_SCALE scales both)",
  optional: true,
  async run(bench) {
    const scale = Number(process.env.API_BENCH_SCALE ?? (bench.quick ? 0.005 : 1));
    const size = { executions: Math.round(2_000_000 * scale), fires: Math.round(10_000_000 * scale) };
    const database = await bench.createDatabase();
    execFileSync(process.execPath, ["scripts/build.js", "console"], { cwd: packagePath(), stdio: "inherit" });
    await withServer(database, ["start"], async (server) => {
      await seedHistory(database.sql, size);
      for (let index = 0; index < TRIGGERS; index++) {
        // Due half a day from now, so that they are on the timeline and do not fire.
        const cron = `${index % 60} ${(new Date().getUTCHours() + 12) % 24} * * *`;
        await server.call("/triggers", { trigger: { name: `trigger-${index}`, job: `job-${index % JOBS}`, cron } });
      }
      const stored = `${size.executions.toLocaleString("en-US")} executions, ${size.fires.toLocaleString("en-US")} fires`;
      const calls = Object.entries(callsFor(size)).map(([name, pathOf]) => [
        name,
        latency(server, pathOf, bench.quick ? 3 : 40),
      ]);
      await bench.compare(`API calls, ${stored}`, Object.fromEntries(calls), { runs: 1 });

      await bench.compare(`The overview in a browser, ${stored}`, { "empty cache": overviewLoad(server) }, { runs: 5 });

      const rows = bench.quick ? 50_000 : 3_000_000;
      await seed(database, rows);
      await bench.compare(`A job of ${rows.toLocaleString("en-US")} rows on the node that serves the API, ${stored}`, {
        unwatched: watchedCopy(server, database, rows, 0),
        [`${CONSOLES} consoles`]: watchedCopy(server, database, rows, CONSOLES),
      });
    });
  },
} satisfies Suite;
