import { join } from "node:path";
import { bulkPath, onBoth, tidemarkCopy, titleOf } from "./chunks/copies.ts";
import { exportCsv, seed } from "./chunks/rows.ts";
import { rate } from "./harness/contenders.ts";
import type { Bench, Suite, Target } from "./harness/suite.ts";
import { createSharedDatabase, DEFAULTS, TUNED, withSides } from "./spring-batch/sides.ts";

/** `chunkMs` is roughly what a chunk takes Spring Batch on a fast disk. It only sizes the work. */
const CASES = [
  { size: 1000, chunkMs: 5 },
  { size: 100, chunkMs: 1.25 },
  { size: 10, chunkMs: 0.5 },
];

/** As many chunks as take Spring Batch a second or two. */
function chunkCount({ flushMs, delayMs, scaled }: Bench, chunkMs: number): number {
  const waitMs = 2.5 * flushMs + 6 * delayMs;
  return scaled((waitMs > 0 ? 1500 : 2000) / (chunkMs + waitMs));
}

export default {
  description: "table to table and CSV to table, beside Spring Batch 6.0.6 and PostgreSQL's own bulk paths",
  async run(bench) {
    const database = await createSharedDatabase(bench);
    const csv = join(bench.folder, "source.csv");
    await withSides(database, async (sides) => {
      for (const { size, chunkMs } of CASES) {
        const rows = size * chunkCount(bench, chunkMs);
        await seed(database, rows);
        await exportCsv(database, csv);
        for (const [name, file] of Object.entries({ "Table to table": undefined, "CSV to table": csv })) {
          const work = { rows, args: { size, file } };
          const contenders = onBoth(sides, work, bench.quick);
          const targets: Target[] = [{ peer: TUNED, defaults: DEFAULTS, atLeast: 2 }];
          if (!bench.quick)
            contenders['Tidemark, flush: "step"'] = rate("rows", tidemarkCopy(sides.engine, work, "step"));
          if (!bench.quick && size === 1000) {
            const [peer, contender] = bulkPath(database, work);
            contenders[peer] = contender;
            targets.push({ peer, atLeast: 0.6 });
          }
          await bench.compare(titleOf(name, work), contenders, { targets });
        }
      }
    });
  },
} satisfies Suite;
