import postgres from "postgres";
import { onTestFinished } from "vitest";
import { Peer } from "../../bench/peers/peer.ts";
import { createEmptyDatabase } from "../support/server.ts";

/** Where the scenario jobs write, on either engine. The key makes a repeated write fail. */
export const CREATE_OUTPUT = "create table output (step text, item int, primary key (step, item))";

/** A database with Spring Batch's and Quartz's own tables and a JVM on it, for the current test. */
export async function javaSystem(options = {}) {
  const { url, drop } = await createEmptyDatabase();
  const sql = postgres(url, { max: 2 });
  const peers = [];
  onTestFinished(async () => {
    await Promise.all([sql.end(), ...peers.map((peer) => peer.kill())]);
    await drop();
  });
  const startPeer = () => {
    peers.push(new Peer(url, options));
    return peers.at(-1);
  };
  const peer = startPeer();
  await Promise.all([peer.call("batch.schema"), peer.call("quartz.schema"), sql.unsafe(CREATE_OUTPUT)]);
  return { url, sql, peer, startPeer };
}
