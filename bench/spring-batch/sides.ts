import type { Bench, BenchDatabase } from "../harness/suite.ts";
import { withPeer } from "../peers/contenders.ts";

/** The first contender, and so the baseline of the ratios. */
export const TUNED = "Spring Batch, tuned";
export const DEFAULTS = "Spring Batch, defaults";

export async function createPeerDatabase(bench: Bench): Promise<BenchDatabase> {
  const database = await bench.createDatabase();
  await withPeer(database, (peer) => peer.call("batch.schema"));
  return database;
}
