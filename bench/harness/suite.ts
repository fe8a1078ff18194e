import type { Sql } from "postgres";
import type { Settings } from "../../db/embedded/postmaster.ts";
import type { TestCluster } from "../../test/support/cluster.ts";

/** One run's figures, by their unit: `{ "rows/s": 412_000, "peak MB": 131 }`. Contenders are compared on the first. */
export type Sample = Record<string, number>;

/** Sets up, times and checks one run. It throws if the work was not all done. */
export type Contender = () => Promise<Sample>;

export interface BenchDatabase {
  /** For contenders. It goes through the delay of `--delay-ms`. */
  url: string;
  /** For set-up and checks. It is neither delayed nor counted. */
  sql: Sql;
  /** Throws unless `table` holds exactly `expected` rows. */
  expectRows(table: string, expected: number): Promise<void>;
  /** Happens by itself when the suite ends. */
  drop(): Promise<void>;
}

/** What the median of the contender "Tidemark" must be beside that of `peer`, and of the peer at its `defaults`. */
export type Target = { peer: string; defaults?: string } & (
  | { atLeast: number }
  | { atMost: number }
  | { atMostPlus: number }
);

/** What a suite is given. */
export interface Bench {
  /** `--quick`: only the main rows of the table, and small sizes in the other suites. */
  readonly quick: boolean;
  /** The emulated disk flush and network round trip, or 0. */
  readonly flushMs: number;
  readonly delayMs: number;
  /** `count` times `--scale`, as a whole number. */
  scaled(count: number): number;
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
  compare(
    title: string,
    contenders: Record<string, Contender>,
    options?: { runs?: number; targets?: Target[] },
  ): Promise<void>;
}

/** The default export of `bench/<name>.bench.ts`, which `npm run bench -- <name>` runs. */
export interface Suite {
  description: string;
  /** Runs only when it is named: it is no part of the table. */
  optional?: boolean;
  /** Added to the server's settings. */
  settings?: Settings;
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

export function figure(count: number): string {
  return count.toLocaleString("en-US");
}
