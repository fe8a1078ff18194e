import type { Finding } from "./diagnosis.ts";
import { isBeating, type NodeFacts, nodeState } from "./node-facts.ts";
import { msBetween, roughly } from "./words.ts";

/** The beats after which peers give a node up, by whether its heartbeat's connection is still open. */
const DEAD_AFTER_BEATS = { connected: 14, disconnected: 4 };

/** A node that has gone quiet, or whose work cannot be taken over. */
export function nodeFinding(node: NodeFacts, cluster: readonly NodeFacts[]): Finding | undefined {
  const silentMs = msBetween(node.beatAt, node.now);
  const about = { since: node.beatAt, link: { kind: "node", id: node.id } } as const;
  const evidence = { Node: node.id, Host: node.host, Process: node.pid, "Last heartbeat": `${roughly(silentMs)} ago` };
  if (node.settledAt === null && node.takeoverProblem !== null) {
    return {
      ...about,
      code: "takeover-blocked",
      tone: "bad",
      summary: `Node ${node.id} is dead, and its work cannot be taken over: ${node.takeoverProblem}`,
      evidence,
      next: "End its database sessions. The takeover then finishes by itself.",
    };
  }
  if (nodeState(node) !== "silent") return undefined;
  const watched = cluster.some(isBeating);
  // Only a Quartz check-in has no process.
  if (node.pid === null) {
    const summary = `Node ${node.id} has not checked in for ${roughly(silentMs)}. It has stopped, or is stuck.`;
    const next = watched ? "Another node recovers its triggers by itself." : "Start the Java application.";
    return { ...about, code: "node-silent", tone: "warn", summary, evidence, next };
  }
  const dueMs = DEAD_AFTER_BEATS[node.connected ? "connected" : "disconnected"] * node.beatIntervalMs - silentMs;
  const takeover = dueMs > 0 ? `takeover in ${roughly(dueMs)}` : "takeover is due";
  return {
    ...about,
    code: "node-silent",
    tone: watched ? "warn" : "bad",
    summary: `Node ${node.id} silent for ${roughly(silentMs)}; it may still be working; ${watched ? takeover : "no live node is there to take over"}.`,
    evidence: { ...evidence, "Database connection": node.connected ? "open" : "closed" },
    next: watched ? "Wait for its heartbeat or for the takeover." : "Start a node with `tidemark start`.",
  };
}
