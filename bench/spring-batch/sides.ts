import { CONFIG } from "../chunks/tidemark.config.ts";
import type { Bench, BenchDatabase } from "../harness/suite.ts";
import { type Engine, withEngine } from "../harness/tidemark.ts";
import { withPeer } from "../peers/contenders.ts";
import { buildPeers, type Peer, type PeerOptions } from "../peers/peer.ts";

/** The first contender, and so the baseline of the ratios. */
export const TUNED = "Spring Batch, tuned";
export const DEFAULTS = "Spring Batch, defaults";

/** Both engines on one database, so that they read and write the very same tables. */
export interface Sides {
  database: BenchDatabase;
  peer: Peer;
  engine: Engine;
}

/** Spring Batch's tables have the names of Tidemark's, so they are in the schema `spring`. */
export function withSpring<T>(
  { url }: BenchDatabase,
  work: (peer: Peer) => Promise<T>,
  options?: PeerOptions,
): Promise<T> {
  return withPeer({ url: `${url}?currentSchema=spring,public` }, work, options);
}

export async function createSharedDatabase(bench: Bench): Promise<BenchDatabase> {
  await buildPeers();
  const database = await bench.createDatabase();
  await database.sql`create schema spring`;
  await withSpring(database, (peer) => peer.call("batch.schema"));
  return database;
}

/** Runs `work` with a JVM and a node that both stay warm between runs. */
export function withSides(database: BenchDatabase, work: (sides: Sides) => Promise<void>): Promise<void> {
  return withSpring(database, (peer) => withEngine(database, CONFIG, (engine) => work({ database, peer, engine })));
}
