import { createReadStream, rmSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { runJob, tidemark } from "../chunks/contenders.ts";
import { CASES, checkTarget, exportCsv, resetTarget, seed } from "../chunks/rows.ts";
import type { Bench, BenchDatabase, Contender } from "../harness/suite.ts";
import { fastestOf, warmed, withPeer } from "../peers/contenders.ts";
import type { Arguments, Peer } from "../peers/peer.ts";
import { createPeerDatabase, DEFAULTS, TUNED } from "./sides.ts";

/** One kind of copy. Both engines take the same arguments. */
interface Work {
  rows: number;
  args: { size: number; file?: string; to?: string; upsert?: boolean; skipLimit?: number };
  prepare?(database: BenchDatabase): Promise<void>;
  check?(database: BenchDatabase): Promise<void>;
}

/** The same source rows in a database for each engine: their tables have the same names. */
interface Sides {
  java: BenchDatabase;
  ours: BenchDatabase;
  peer: Peer;
}

function timed(database: BenchDatabase, work: Work, run: () => Promise<{ stepMs?: unknown }>): Contender {
  return async () => {
    await (work.prepare ?? resetTarget)(database);
    const { stepMs } = await run();
    await (work.check?.(database) ?? checkTarget(database, work.rows));
    return { "rows/s": work.rows / (Number(stepMs) / 1000) };
  };
}

function springBatch({ java, peer }: Sides, work: Work): Record<string, Contender> {
  const copy = (settings: Arguments): Contender =>
    warmed(timed(java, work, () => peer.call("batch.copy", { ...work.args, ...settings })));
  // Tidemark flushes an output file with each chunk, which takes forceSync here. Rewriting can lose on small chunks.
  const tuned = work.args.to ? [{ forceSync: true }] : [{ rewrite: true }, { rewrite: false }];
  return { [TUNED]: fastestOf(...tuned.map((settings) => copy({ cursor: true, ...settings }))), [DEFAULTS]: copy({}) };
}

function onBoth(sides: Sides, work: Work): Record<string, Contender> {
  const params = Object.entries(work.args).map(([name, value]) => `${name}=${value}`);
  const ours = timed(sides.ours, work, () => runJob(sides.ours, "copy", params));
  return { ...springBatch(sides, work), Tidemark: ours };
}

async function withSides(bench: Bench, rows: number, run: (sides: Sides) => Promise<void>): Promise<void> {
  const [java, ours] = [await createPeerDatabase(bench), await bench.createDatabase()];
  await Promise.all([seed(java, rows), seed(ours, rows)]);
  await withPeer(java, (peer) => run({ java, ours, peer }));
  await Promise.all([java.drop(), ours.drop()]);
}

function title(name: string, { rows, args }: Work): string {
  return `${name}, ${rows.toLocaleString("en-US")} rows, chunk ${args.size.toLocaleString("en-US")}`;
}

export async function compareCopies(bench: Bench): Promise<void> {
  for (const { size, rows: fullRows } of CASES) {
    const rows = bench.quick ? fullRows / 50 : fullRows;
    await withSides(bench, rows, async (sides) => {
      const file = join(bench.folder, "source.csv");
      await exportCsv(sides.ours, file);
      for (const [name, from] of Object.entries({ "Table to table": undefined, "CSV to table": file })) {
        const work = { rows, args: { size, file: from } };
        const ours = tidemark(sides.ours, rows, size, from);
        await bench.compare(title(name, work), { ...springBatch(sides, work), Tidemark: ours });
      }
    });
  }
}

export async function compareWriters(bench: Bench): Promise<void> {
  const rows = bench.quick ? 10_000 : 500_000;
  const to = join(bench.folder, "target.csv");
  const toCsv: Work = {
    rows,
    args: { size: 1000, to },
    async prepare(database) {
      rmSync(to, { force: true });
      await resetTarget(database);
    },
    async check(database) {
      await pipeline(createReadStream(to), await database.sql`copy target from stdin (format csv, header)`.writable());
      await checkTarget(database, rows);
    },
  };
  const upsert: Work = {
    rows,
    args: { size: 1000, upsert: true },
    async prepare(database) {
      await resetTarget(database);
      await database.sql`insert into target select * from source where id % 2 = 0`;
    },
  };
  await withSides(bench, rows, async (sides) => {
    await bench.compare(title("Table to CSV", toCsv), onBoth(sides, toCsv));
    await bench.compare(title("Upserts, half of them updates", upsert), onBoth(sides, upsert));
  });
}

export async function compareSkips(bench: Bench): Promise<void> {
  const rows = bench.quick ? 1000 : 30_000;
  const bad = rows / 100;
  const work: Work = {
    rows,
    args: { size: 1000, skipLimit: bad },
    check: (database) => database.expectRows("target", rows - bad),
  };
  await withSides(bench, rows, async (sides) => {
    for (const { sql } of [sides.java, sides.ours]) await sql`alter table target add check (id % 100 <> 50)`;
    await bench.compare(title("1% bad rows skipped on write", work), onBoth(sides, work));
  });
}
