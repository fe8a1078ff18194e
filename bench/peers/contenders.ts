import type { BenchDatabase } from "../harness/suite.ts";
import { Peer, type PeerOptions } from "./peer.ts";

/** Runs `work` with a JVM that ends with it. */
export async function withPeer<T>(
  { url }: Pick<BenchDatabase, "url">,
  work: (peer: Peer) => Promise<T>,
  options?: PeerOptions,
): Promise<T> {
  const peer = new Peer(url, options);
  return work(peer).finally(() => peer.kill());
}
