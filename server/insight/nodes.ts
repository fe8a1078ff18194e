import { drainRefusal } from "../cluster/rules.ts";
import { nodeFinding } from "./diagnose-node.ts";
import { toDiagnosis } from "./diagnosis.ts";
import { groupBy } from "./lists.ts";
import { loadNodes, type NodeFacts, nodeState } from "./node-facts.ts";
import { availability, type Reader } from "./source.ts";
import type { NodeView, Takeover } from "./views/system.ts";
import { msBetween } from "./words.ts";

const RECENT_NODES = 20;

function takeoverOf({ id, beatAt, endedAt, endCause, settledAt, takeoverProblem }: NodeFacts): Takeover[] {
  if (endedAt === null || endCause === null || endCause === "left") return [];
  const tookMs = settledAt === null ? null : msBetween(beatAt, settledAt);
  const problem = settledAt === null ? takeoverProblem : null;
  return [
    { nodeId: id, cause: endCause, lastHeartbeatAt: beatAt, declaredDeadAt: endedAt, settledAt, tookMs, problem },
  ];
}

export async function listNodes(reader: Reader): Promise<{ items: NodeView[]; takeovers: Takeover[] }> {
  const { source } = reader;
  const { sql, tables: t } = source;
  const [nodes, partitions, tasks] = await Promise.all([
    // Each `tidemark run` is a node, so those that left in good order would crowd the rest out.
    loadNodes(
      source,
      sql`n.id = any(array(
        select id from ${t.nodes} r where ended_at is not null and (end_cause <> 'left' or role <> 'command')
        order by ended_at desc limit ${RECENT_NODES}))`,
    ),
    source.read<{ nodeId: string; id: number; job: string }>`
      select d.node_id, s.job_execution_id as id, j.job_name as job
      from ${t.steps} s join ${t.stepDetails} d using (step_execution_id) join ${t.jobExecutions} j using (job_execution_id)
      where s.status in ('STARTED', 'STOPPING') and d.parent_id is not null`,
    source.read<{ nodeId: string; count: number }>`
      select instance_name as node_id, count(*) from ${t.firedTriggers} f group by 1`,
  ]);
  const partitionsByNode = groupBy(partitions, ({ nodeId }) => nodeId);
  const items = nodes.map((node): NodeView => {
    const held = partitionsByNode.get(node.id) ?? [];
    const finding = nodeFinding(node, nodes);
    return {
      id: node.id,
      host: node.host,
      pid: node.pid,
      role: node.role,
      state: nodeState(node),
      version: node.version,
      startedAt: node.startedAt,
      heartbeatAt: node.beatAt,
      heartbeatIntervalMs: node.beatIntervalMs,
      clockSkewMs: node.clockSkewMs,
      endedAt: node.endedAt,
      slots: node.slots && {
        jobs: { used: node.executions.length, total: node.slots.jobs },
        partitions: { used: held.length, total: node.slots.partitions },
        tasks: { used: tasks.find(({ nodeId }) => nodeId === node.id)?.count ?? 0, total: node.slots.tasks },
      },
      jobs: Object.keys(node.defines?.jobs ?? {}),
      executions: [...new Map([...node.executions, ...held].map(({ id, job }) => [id, { id, job }])).values()],
      diagnosis: finding ? toDiagnosis(finding) : null,
      actions: { drain: availability(reader, "node.drain", drainRefusal({ ...node, ended: node.endedAt !== null })) },
    };
  });
  return { items, takeovers: nodes.flatMap(takeoverOf) };
}
