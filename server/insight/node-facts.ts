import type { Fragment } from "postgres";
import { PRESENCE_LOCK } from "../../db/fence.ts";
import type { NodeDefinitions, NodeRole, NodeSlots } from "../../db/schema/cluster.ts";
import type { Source } from "./source.ts";
import type { NodeView } from "./views/system.ts";
import { msBetween } from "./words.ts";

export interface NodeFacts {
  id: string;
  host: string | null;
  pid: number | null;
  role: NodeRole | null;
  version: string | null;
  defines: NodeDefinitions | null;
  slots: NodeSlots | null;
  startedAt: string | null;
  beatAt: string;
  beatIntervalMs: number;
  clockSkewMs: number | null;
  draining: boolean;
  endedAt: string | null;
  endCause: "left" | "killed" | "silent" | null;
  settledAt: string | null;
  takeoverProblem: string | null;
  /** Whether its heartbeat's connection is open. Asked only of a late node. */
  connected: boolean | null;
  executions: { id: number; job: string }[];
  now: string;
}

/** A heartbeat is late after this many intervals. */
const LATE_BEATS = 3;

/** The nodes that have not been taken over or left, and those that `also` matches as `n`. */
export function loadNodes(source: Source, also: Fragment = source.sql`false`): Promise<NodeFacts[]> {
  const { sql, tables: t } = source;
  return source.read<NodeFacts>`
    select n.id, n.host, n.pid, n.role, n.version, n.defines, n.slots, n.started_at, n.beat_at, n.beat_interval_ms,
      n.clock_skew_ms, n.draining, n.ended_at, n.end_cause, n.settled_at, n.takeover_problem, now(),
      case when n.ended_at is null and n.beat_at < now() - n.beat_interval_ms * interval '1 ms' * ${LATE_BEATS}::int
        then exists (select from ${source.backendsOf(sql`n.id`, sql`${PRESENCE_LOCK}`)}) end as connected,
      (select coalesce(json_agg(json_build_object('id', d.job_execution_id, 'job', j.job_name)), '[]')
        from ${t.executionDetails} d join ${t.jobExecutions} j using (job_execution_id)
        where d.owned and d.node_id = n.id) as executions
    from ${t.nodes} n where n.settled_at is null or ${also}
    order by n.ended_at desc nulls first, n.started_at`;
}

export function nodeState(node: NodeFacts): NodeView["state"] {
  if (node.endedAt !== null) return node.endCause === "left" ? "left" : "dead";
  if (msBetween(node.beatAt, node.now) > LATE_BEATS * node.beatIntervalMs) return "silent";
  return node.draining ? "draining" : "alive";
}

export function isBeating(node: NodeFacts): boolean {
  return ["alive", "draining"].includes(nodeState(node));
}

/** The nodes that take new work. */
export function liveWorkers(nodes: readonly NodeFacts[]): NodeFacts[] {
  return nodes.filter((node) => node.role === "worker" && nodeState(node) === "alive");
}
