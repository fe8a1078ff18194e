import type { BenchDatabase, Contender, Sample } from "../harness/suite.ts";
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

/** Runs once more before its first run, so that the JIT has compiled what is timed. */
export function warmed(contender: Contender): Contender {
  let warmUp: Promise<Sample> | undefined;
  return async () => {
    warmUp ??= contender();
    await warmUp;
    return contender();
  };
}

/** Where the best setting depends on the work and the machine, each run tries them all and keeps the highest rate. */
export function fastestOf(...contenders: Contender[]): Contender {
  const rate = (sample: Sample): number => Object.values(sample)[0] ?? 0;
  return async () => {
    const samples: Sample[] = [];
    for (const contender of contenders) samples.push(await contender());
    return samples.reduce((best, sample) => (rate(sample) > rate(best) ? sample : best));
  };
}
