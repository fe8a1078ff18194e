import type { Sql } from "postgres";
import type { TestCluster } from "../../test/support/cluster.ts";

/** One run's figures, by their unit: `{ "rows/s": 412_000, "peak MB": 131 }`. Contenders are compared on the first. */
export type Sample = Record<string, number>;

/** Sets up, times and checks one run. It throws if the work was not all done. */
export type Contender = () => Promise<Sample>;

export interface BenchDatabase {
  url: string;
  sql: Sql;
  /** Throws unless `table` holds exactly `expected` rows. */
  expectRows(table: string, expected: number): Promise<void>;
  /** Happens by itself when the suite ends. */
  drop(): Promise<void>;
}

/** What a suite is given. */
export interface Bench {
  /** `--quick`: small sizes and one run, to show that the suite works. */
  readonly quick: boolean;
  /** The suite's own server, on loopback TCP, with `fsync` and `synchronous_commit` on. */
  readonly cluster: TestCluster;
  /** A folder for input and output files, removed when the suite ends. */
  readonly folder: string;
  /** A new, empty database. */
  createDatabase(): Promise<BenchDatabase>;
  /**
   * Runs the contenders in turn, `--runs` times over, so that a noisy moment hits them all, and reports medians
   * with their range. With several contenders, the first is the baseline of the ratios.
   */
  compare(title: string, contenders: Record<string, Contender>, options?: { runs?: number }): Promise<void>;
}

/** The default export of `bench/<name>.bench.ts`, which `npm run bench -- <name>` runs. */
export interface Suite {
  description: string;
  /** Runs only when it is named: for suites that need more than Node.js and PostgreSQL, or take very long. */
  optional?: boolean;
  run(bench: Bench): Promise<void>;
}

/** How many seconds `work` takes. */
export async function seconds(work: () => PromiseLike<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** The value that `fraction` of the values do not exceed, interpolated between neighbours. */
export function percentile(values: readonly number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * fraction;
  const [below = Number.NaN, above = below] = sorted.slice(Math.floor(place));
  return below + (above - below) * (place % 1);
}
