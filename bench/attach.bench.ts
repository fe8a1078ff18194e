import { randomUUID } from "node:crypto";
import { CONFIG, latency, type Server, withServer } from "./api/server.ts";
import { seedJavaHistory } from "./attach/history.ts";
import type { Contender, Suite } from "./harness/suite.ts";
import { runCommand } from "./harness/tidemark.ts";

function pagesOf(executions: number): Record<string, (pick: number) => string> {
  const id = (pick: number): number => 1 + Math.floor(pick * (executions - 1));
  return {
    executions: () => "/executions",
    "executions, oldest first": () => "/executions?order=oldest",
    "executions, failed": () => "/executions?status=failed",
    "executions, running": () => "/executions?status=running",
    "executions of a job": () => "/executions?job=job-7",
    "executions of a retired job": () => "/executions?job=retired",
    "executions by parameter": (pick) => `/executions?q=window=w${id(pick)}`,
    "counts by status": () => "/executions/counts",
    instances: () => "/instances",
    jobs: () => "/jobs",
    problems: () => "/problems",
    triggers: () => "/triggers?source=java/orders",
    nodes: () => "/nodes?source=java/orders",
    overview: () => "/overview",
    "one job": () => "/jobs/job-0",
    "one execution": (pick) => `/executions/${id(pick)}`,
  };
}

export default {
  description:
    "the API attached to 1,000,000 Spring Batch executions, as a role with SELECT only (ATTACH_BENCH_SCALE scales it)",
  optional: true,
  async run(bench) {
    const executions = Math.round(1_000_000 * Number(process.env.ATTACH_BENCH_SCALE ?? (bench.quick ? 0.02 : 1)));
    const [java, own] = [await bench.createDatabase(), await bench.createDatabase()];
    await seedJavaHistory(java.sql, executions);
    const role = `reader_${randomUUID().slice(0, 8)}`;
    await java.sql.unsafe(`create role ${role} login; grant select on all tables in schema public to ${role}`);
    const source = [Object.assign(new URL(java.url), { username: role }).href, "--zone", "UTC"];
    const measure = (server: Server, indexes: string): Promise<void> => {
      const pages = Object.entries(pagesOf(executions)).map(([name, pathOf]): [string, Contender] => [
        name,
        latency(server, pathOf, bench.quick ? 3 : 20),
      ]);
      const title = `First pages, ${executions.toLocaleString("en-US")} executions, ${indexes}`;
      return bench.compare(title, Object.fromEntries(pages), { runs: 1 });
    };
    await withServer(own, ["attach", ...source, "--no-console"], async (server) => {
      await measure(server, "only the official indexes");
      const { stdout } = await runCommand(own, { config: CONFIG }, ["doctor", ...source]);
      const { items } = JSON.parse(stdout) as { items: { remedy: string | null }[] };
      for (const statement of items.flatMap(({ remedy }) => remedy?.split("\n") ?? []))
        await java.sql.unsafe(statement);
      await measure(server, "with the indexes that doctor prints");
    });
  },
} satisfies Suite;
