import { percentile, type Sample } from "../harness/suite.ts";

/** Time enough to store a row of triggers before the first is due. */
export function leadMs(count: number): number {
  return 1000 + 2 * count;
}

/** Summarizes milliseconds that are separated by commas. */
export function latenessSample(list: string): Sample {
  const values = list.split(",").map(Number);
  return { "p99 ms": percentile(values, 0.99), "median ms": percentile(values, 0.5) };
}
