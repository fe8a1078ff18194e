// Beats, judges peers, takes over from dead ones and enforces timeouts. It has a thread of its own, so that none of
// this waits for user code that keeps the main thread busy.
import { setTimeout as sleep } from "node:timers/promises";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { createPool, isConnectionError } from "../../db/connection.ts";
import { briefly } from "../../db/fence.ts";
import { throughOutage } from "../../db/outage.ts";
import { storeOn } from "../../db/store.ts";
import { codeOf } from "../../lib/errors.ts";
import { toStoredError } from "../../lib/stored-error.ts";
import { interruptExecution } from "../batch/interrupt.ts";
import { Heartbeat, newNodeId, register, type UnsettledNode } from "./heartbeat.ts";
import type { FromHeartbeat, HeartbeatSetup, ToHeartbeat } from "./heartbeat-messages.ts";
import { Judge, type Verdict } from "./judge.ts";
import { markDead, markLeft, takeOver } from "./takeover.ts";

const RECONNECT_MS = 250;

const port = parentPort as MessagePort;
const { settings, registration } = workerData as HeartbeatSetup;
// The timeout frees it from a connection whose packets are being dropped.
const pool = storeOn(
  createPool(settings.directUrl ?? settings.url, { max: 2, prepare: false, query_timeout: 10, idle_timeout: 10 }),
  settings.schema,
);
const judge = new Judge(registration.beatIntervalMs);
const leaving = new AbortController();
const timeouts = new Map<number, NodeJS.Timeout>();
const expiring = new Set<Promise<unknown>>();
const takingOver = new Set<string>();
let id = newNodeId(registration.host);
let formerId: string | undefined;
let everJoined = false;
let draining = false;

function tell(message: FromHeartbeat): void {
  port.postMessage(message);
}

function report(message: string, fields: Record<string, unknown>): (error: unknown) => void {
  return (error) => {
    if (isConnectionError(error) || leaving.signal.aborted) return;
    tell({ type: "log", level: "error", message, fields: { ...fields, error: toStoredError(error) } });
  };
}

async function takeOverFrom(node: string, verdict: Verdict | undefined): Promise<void> {
  if (verdict && !(await markDead(pool, verdict))) return;
  if (verdict) tell({ type: "log", level: "warn", message: "A node is dead", fields: { node, cause: verdict.cause } });
  await takeOver(pool, node);
}

/** Takeovers run beside the beats, which must not wait for a lock. */
function watchPeers(peers: UnsettledNode[]): void {
  const verdicts = judge.look(peers.filter(({ ended }) => !ended));
  for (const peer of peers) {
    const verdict = verdicts.find((dead) => dead.id === peer.id);
    if ((!verdict && !peer.ended) || takingOver.has(peer.id)) continue;
    takingOver.add(peer.id);
    void takeOverFrom(peer.id, verdict)
      .catch(report("Could not take over from a node", { node: peer.id }))
      .finally(() => takingOver.delete(peer.id));
  }
}

/** One life of the node: until it leaves, or finds that it was given up for dead. */
async function live(heartbeat: Heartbeat): Promise<void> {
  let joined = false;
  let connected = true;
  while (!leaving.signal.aborted) {
    let nodes: UnsettledNode[];
    try {
      if (!joined) await register(pool, registration, { id, formerId, draining });
      nodes = await heartbeat.beat();
    } catch (error) {
      const reason = (error as Error).message || `${codeOf(error)}`;
      if (!everJoined) return tell({ type: "unreachable", reason });
      judge.lostConnection();
      if (connected) tell({ type: "connected", connected: false, reason });
      connected = false;
      await sleep(RECONNECT_MS, undefined, leaving).catch(() => {});
      continue;
    }
    if (!connected) tell({ type: "connected", connected: true });
    connected = true;
    const self = nodes.find((node) => node.id === id);
    if (!self || self.ended) return tell({ type: "ended" });
    if (!joined) tell({ type: "joined", id });
    [joined, everJoined] = [true, true];
    if (self.draining && !draining) tell({ type: "draining" });
    draining ||= self.draining;
    watchPeers(nodes.filter((node) => node !== self));
    await sleep(registration.beatIntervalMs, undefined, leaving).catch(() => {});
  }
}

function expire({ key, executionId, holder, message }: Extract<ToHeartbeat, { type: "watch" }>): void {
  timeouts.delete(key);
  tell({ type: "expired", executionId, message });
  const recorded = throughOutage(leaving.signal, () =>
    briefly(pool, (store) => interruptExecution(store, executionId, { cause: "timeout", holder, message })),
  )
    .catch(report("Could not record a timeout", { executionId }))
    .finally(() => expiring.delete(recorded));
  expiring.add(recorded);
}

port.on("message", (message: ToHeartbeat) => {
  switch (message.type) {
    case "watch":
      timeouts.set(message.key, setTimeout(expire, Math.min(message.afterMs, 2 ** 31 - 1), message));
      break;
    case "unwatch":
      clearTimeout(timeouts.get(message.key));
      timeouts.delete(message.key);
      break;
    case "drain":
      draining = true;
      pool.sql`update ${pool.s}.tidemark_node set draining = true where id = ${id}`.catch(() => {});
      break;
    case "leave":
      leaving.abort();
  }
});

async function main(): Promise<void> {
  do {
    const heartbeat = new Heartbeat(settings, id, registration.beatIntervalMs);
    await live(heartbeat);
    await heartbeat.close();
    if (!leaving.signal.aborted) [formerId, id] = [id, newNodeId(registration.host)];
  } while (everJoined && !leaving.signal.aborted);

  // If this fails, the node's peers find it killed and do the same.
  await Promise.all(expiring);
  await markLeft(pool, id)
    .then(() => takeOver(pool, id))
    .catch(() => {});
  await pool.sql.end({ timeout: 0 });
  process.exit();
}

void main();
