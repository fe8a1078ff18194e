import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { Worker } from "node:worker_threads";
import postgres from "postgres";
import { percentile, seconds } from "./suite.ts";

const PROBES = 300;
const CALIBRATIONS = 3;

interface Delay {
  url: string;
  /** What a round trip was measured to take longer than a direct one. */
  addedMs: number;
  close(): Promise<unknown>;
}

async function roundTripMs(url: string): Promise<number> {
  const sql = postgres(url, { max: 1 });
  const times: number[] = [];
  while (times.length < PROBES) times.push(1000 * (await seconds(() => sql`select 1`)));
  await sql.end();
  return percentile(times, 0.5);
}

/**
 * A relay on loopback that holds back each of the server's replies, which a client cannot tell from half the delay
 * each way. Replies wait side by side, so it does not limit bandwidth or pipelining.
 */
export async function startDelay(serverUrl: string, delayMs: number): Promise<Delay> {
  const target = new URL(serverUrl);
  const alarm = new Worker(new URL("alarm-thread.js", import.meta.url), { execArgv: [] });
  const held: (() => void)[] = [];
  let holdMs = delayMs;
  alarm.on("message", () => held.shift()?.());

  function later(action: () => void): void {
    held.push(action);
    alarm.postMessage(process.hrtime.bigint() + BigInt(Math.round(holdMs * 1e6)));
  }

  const relay = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    client.pipe(server);
    server.on("data", (data) => later(() => client.write(data)));
    server.on("close", () => later(() => client.end()));
    client.on("close", () => server.destroy());
    // Contenders are killed in mid-query. The close that follows an error ends the other side.
    for (const socket of [client, server]) socket.on("error", () => {});
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  const url = Object.assign(new URL(serverUrl), { port: (relay.address() as AddressInfo).port }).href;

  // Relaying takes time of its own, which is taken off the hold.
  const directMs = await roundTripMs(serverUrl);
  const addedMs = async (): Promise<number> => (await roundTripMs(url)) - directMs;
  for (let round = 0; round < CALIBRATIONS; round++) holdMs = Math.max(0, holdMs + delayMs - (await addedMs()));
  return {
    url,
    addedMs: await addedMs(),
    close() {
      relay.close();
      return alarm.terminate();
    },
  };
}
