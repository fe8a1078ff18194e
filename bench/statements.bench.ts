import { springCopy, tidemarkCopy } from "./chunks/copies.ts";
import { seed } from "./chunks/rows.ts";
import { CONFIG } from "./chunks/tidemark.config.ts";
import type { Trial } from "./harness/contenders.ts";
import type { Bench, BenchDatabase, Contender, Sample, Suite } from "./harness/suite.ts";
import { withEngine } from "./harness/tidemark.ts";
import type { Arguments } from "./peers/peer.ts";
import * as graphile from "./quartz/graphile.ts";
import * as quartz from "./quartz/quartz.ts";
import * as tidemark from "./quartz/tidemark.ts";
import { createSharedDatabase, DEFAULTS, TUNED, withSpring } from "./spring-batch/sides.ts";

const SIZE = 100;

/**
 * What the whole server did during a trial, for each of `units`: so only one engine may be up. Statements are those
 * that clients sent, with BEGIN and COMMIT. Commits are those in the WAL, which leaves out transactions that only read.
 */
async function count({ sql }: BenchDatabase, trial: Trial, units = trial.items): Promise<Sample> {
  await trial.prepare();
  const [{ start }] = await sql<
    [{ start: string }]
  >`select pg_current_wal_flush_lsn() as start, pg_stat_statements_reset()`;
  await trial.run();
  const [{ statements, commits }] = await sql<[{ statements: number; commits: number }]>`
    select (select sum(calls)::float8 from pg_stat_statements) as statements, count::float8 as commits
    from pg_get_wal_stats(${start}, pg_current_wal_flush_lsn(), true)
    where "resource_manager/record_type" = 'Transaction/COMMIT'`;
  await trial.check();
  return { statements: statements / units, commits: commits / units };
}

async function countChunks(bench: Bench, database: BenchDatabase): Promise<void> {
  const chunks = bench.scaled(1000);
  const work = { rows: chunks * SIZE, args: { size: SIZE } };
  await seed(database, work.rows);
  const spring =
    (settings?: Arguments): Contender =>
    () =>
      withSpring(database, (peer) => count(database, springCopy(database, peer, work, settings), chunks));
  await bench.compare(
    `For each chunk of ${SIZE}, table to table`,
    {
      [`${TUNED} (rewritten batches)`]: spring({ cursor: true, rewrite: true }),
      [DEFAULTS]: spring(),
      Tidemark: () => withEngine(database, CONFIG, (engine) => count(database, tidemarkCopy(engine, work), chunks)),
    },
    { runs: 1 },
  );
}

function fireCounters(bench: Bench, database: BenchDatabase, cron: boolean): Record<string, Contender> {
  const fires = bench.scaled(10_000);
  const java =
    (settings?: Arguments): Contender =>
    () =>
      quartz.withQuartz(bench, (peer) => count(database, quartz.backlog(peer, bench.scaled(500), cron, settings)));
  const queue =
    (settings: typeof graphile.BATCHED, jobs: number): Contender =>
    () =>
      graphile.withGraphile(bench, (backlog) => count(database, backlog(jobs, settings)));
  return {
    "Quartz, tuned": java(quartz.BATCHED),
    "Quartz, defaults": java(),
    ...(!cron && {
      "graphile-worker, unbatched": queue(graphile.UNBATCHED, bench.scaled(2000)),
      "graphile-worker, batched": queue(graphile.BATCHED, fires),
    }),
    Tidemark: () =>
      tidemark.withScheduler(bench, cron ? fires : 0, (engine) =>
        count(database, tidemark.backlog(engine, fires, cron)),
      ),
  };
}

export default {
  description: "statements and commits for each chunk and each fire (not with --quick)",
  // Counting costs time for each statement, so the suites that are timed run without it.
  settings: { shared_preload_libraries: "pg_stat_statements", autovacuum: "off" },
  async run(bench) {
    if (bench.quick) return;
    const database = await createSharedDatabase(bench);
    await database.sql`create extension pg_stat_statements; create extension pg_walinspect`.simple();
    await countChunks(bench, database);
    await bench.compare("For each one-shot fire", fireCounters(bench, database, false), { runs: 1 });
    await bench.compare("For each cron fire", fireCounters(bench, database, true), { runs: 1 });
  },
} satisfies Suite;
