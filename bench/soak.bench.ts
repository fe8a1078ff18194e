import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { align } from "../server/cli/terminal/table.ts";
import { type Bench, type BenchDatabase, percentile, type Sample, type Suite } from "./harness/suite.ts";
import { withNode } from "./harness/tidemark.ts";

const CONFIG = { config: fileURLToPath(new URL("soak/tidemark.config.ts", import.meta.url)) };
const SAMPLES = 15;

/** Each instance leaves one row for good, so that it cannot run again. This grows by design. */
const INSTANCES = "batch_job_instance";

/** A figure has grown if it rose by a quarter, and by more than this. */
const NOISE: Sample = {
  "RSS MB": 20,
  connections: 4,
  "history rows": 500,
  "tables MB": 4,
  "lag p50 ms": 5,
  "lag p99 ms": 50,
};

async function residentMb(pids: number[]): Promise<number> {
  const { stdout } = await promisify(execFile)("ps", ["-o", "rss=", "-p", pids.join(",")]);
  return Math.max(...stdout.trim().split(/\s+/).map(Number)) / 1024;
}

async function sample({ sql }: BenchDatabase): Promise<Sample> {
  const nodes = await sql<{ pid: number }[]>`select pid from tidemark_node where ended_at is null`;
  const [figures] = await sql<[Sample]>`
    select
      (select count(*)::int from pg_stat_activity
        where datname = current_database() and application_name like 'tidemark%') as connections,
      ((select count(*) from tidemark_fire) + (select count(*) from tidemark_log) + (select count(*) from tidemark_skip)
        + (select count(*) from batch_job_execution) + (select count(*) from batch_step_execution)
        + (select count(*) from tidemark_audit))::int as "history rows",
      sizes.*, lags.*
    from (
      select (sum(mb) filter (where relname <> ${INSTANCES}))::float8 as "tables MB",
        (sum(mb) filter (where relname = ${INSTANCES}))::float8 as "instances MB"
      from (select relname, pg_total_relation_size(relid) / 1e6 as mb from pg_stat_user_tables) t
      where relname ~ '^(batch|qrtz|tidemark)_'
    ) sizes, (
      select (count(*) / 10.0)::float8 as "fires/s", percentile_cont(0.5) within group (order by lag_ms) as "lag p50 ms",
        percentile_cont(0.99) within group (order by lag_ms) as "lag p99 ms"
      from tidemark_fire where fired_at > now() - interval '10 seconds' and outcome = 'succeeded'
    ) lags`;
  if (nodes.length !== 2 || !figures["fires/s"]) throw new Error("A node has ended, or nothing fires any more.");
  return { "RSS MB": await residentMb(nodes.map(({ pid }) => pid)), ...figures };
}

/** The first third is the warm-up. The medians of the other two are compared. */
function verdicts(samples: Sample[]): string[][] {
  const third = samples.length / 3;
  return Object.entries(NOISE).map(([name, noise]) => {
    const median = (from: number): number =>
      percentile(
        samples.slice(from, from + third).map((figures) => figures[name] ?? Number.NaN),
        0.5,
      );
    const [middle, last] = [median(third), median(2 * third)];
    const flat = last <= middle * 1.25 || last - middle <= noise;
    return [name, middle.toFixed(1), last.toFixed(1), flat ? "flat" : "GROWS"];
  });
}

async function soak(database: BenchDatabase, minutes: number): Promise<Sample> {
  const samples: Sample[] = [];
  for (let index = 1; index <= SAMPLES; index++) {
    await sleep((minutes * 60_000) / SAMPLES);
    const figures = await sample(database);
    samples.push(figures);
    const line = Object.entries(figures).map(([name, value]) => `${name} ${Number(value.toFixed(1))}`);
    console.error(`minute ${((index * minutes) / SAMPLES).toFixed(1)}: ${line.join(", ")}`);
  }
  const rows = verdicts(samples);
  console.error(align([["", "MIDDLE THIRD", "LAST THIRD", "VERDICT"], ...rows]));
  const [{ completed, failed }] = await database.sql<[{ completed: number; failed: number }]>`
    select count(*) filter (where status is null or status = 'COMPLETED')::int as completed,
      count(*) filter (where status = 'FAILED')::int as failed
    from batch_job_instance left join batch_job_execution using (job_instance_id)`;
  if (completed === 0 || failed > 0) throw new Error(`${completed} executions completed and ${failed} failed.`);
  return { "figures that grew": rows.filter((row) => row.includes("GROWS")).length, ...samples.at(-1), completed };
}

export default {
  description: "Two nodes with triggers, jobs and retention, for SOAK_MINUTES (default 30)",
  optional: true,
  async run(bench: Bench): Promise<void> {
    const minutes = Number(process.env.SOAK_MINUTES ?? (bench.quick ? 1 : 30));
    if (!(minutes >= 1)) throw new Error("SOAK_MINUTES must be a number, at least 1.");
    async function Tidemark(): Promise<Sample> {
      const database = await bench.createDatabase();
      await database.sql`create table items (id int primary key); create table counter as select 0 as n`.simple();
      return withNode(database, CONFIG, () => withNode(database, CONFIG, () => soak(database, minutes)));
    }
    await bench.compare(`Soak of ${minutes} minutes`, { Tidemark }, { runs: 1 });
  },
} satisfies Suite;
