// Why an execution that has not ended is not moving. Pure rules, most basic cause first.
import type { StepPhase } from "../../db/schema/batch.ts";
import { nodeFinding } from "./diagnose-node.ts";
import type { Finding, Rule } from "./diagnosis.ts";
import type { ExecutionFacts } from "./execution-facts.ts";
import { latest } from "./lists.ts";
import { isBeating, liveWorkers } from "./node-facts.ts";
import { isStalled, medianChunkMs, quietSince, workersOf } from "./progress.ts";
import { hasItems, isRunning, type StepRow } from "./step-facts.ts";
import { counted, msBetween, roughly } from "./words.ts";

export interface Case extends ExecutionFacts {
  attached: boolean;
  stallAfterMs: number;
  /** The job's cluster-wide limit. */
  concurrency: number | undefined;
  /** Whether the reader may see other sessions' queries. */
  showQueries: boolean;
}

const PHASES: Record<StepPhase, string> = {
  read: "in the reader",
  process: "in process",
  send: "in send",
  write: "in the writer",
  backoff: "waiting to retry",
  publish: "publishing its output",
  run: "in its function",
  partitions: "waiting for its partitions",
};

/** A stop is not worth a diagnosis before this, however short the chunks. */
const PROMPT_STOP_MS = 1000;

function workers({ steps }: Case): StepRow[] {
  return steps.flatMap(workersOf);
}

function stalledWorkers(facts: Case): StepRow[] {
  return workers(facts).filter((row) => isStalled(row, facts.now, facts.stallAfterMs));
}

function whereabouts(row: StepRow, now: string): string {
  const phase = row.phase === null ? "running" : PHASES[row.phase];
  return `step "${row.name}" has been ${phase} for ${roughly(msBetween(row.phaseSince ?? quietSince(row) ?? now, now))}`;
}

function stepEvidence(row: StepRow | undefined, { nodes, nodeId, now }: Case): Finding["evidence"] {
  const ago = (time: string | null | undefined): string | undefined =>
    time ? `${roughly(msBetween(time, now))} ago` : undefined;
  const chunkMs = row ? medianChunkMs(row) : null;
  return {
    Step: row?.name,
    Heartbeat: ago(nodes.find((node) => node.id === (row?.nodeId ?? nodeId))?.beatAt),
    "Last commit": ago(row?.lastCommitAt) ?? "none yet",
    "Median chunk": chunkMs === null ? undefined : roughly(chunkMs),
  };
}

function ownerSilent(facts: Case): Finding | undefined {
  const owners = new Set([facts.nodeId, ...workers(facts).map((row) => row.nodeId)]);
  const [finding] = facts.nodes.flatMap((node) => (owners.has(node.id) && nodeFinding(node, facts.nodes)) || []);
  const automatic = facts.policy?.recovery !== "manual" && facts.nodes.some(isBeating);
  if (finding?.code !== "node-silent" || automatic) return finding;
  const why =
    facts.policy?.recovery === "manual" ? "Automatic recovery is off" : "A node that starts will take it over";
  const next = `${why}. To recover it yourself, first confirm that its process has ended.`;
  return { ...finding, next, action: "recover" };
}

function ownerDead({ nodes, nodeId, now, status, owned, queued }: Case): Finding | undefined {
  const owner = nodes.find((node) => node.id === nodeId);
  if (nodeId === null || queued || (owner?.endedAt === null && owned)) return undefined;
  if (owner?.settledAt === null && owner.endedAt !== null) return undefined;
  return {
    code: "node-dead",
    tone: "bad",
    summary: `It is still ${status}, but no node is running it.`,
    since: owner?.endedAt,
    evidence: {
      Node: nodeId,
      Process: owner && `${owner.pid} on ${owner.host}`,
      "Last heartbeat": owner && `${roughly(msBetween(owner.beatAt, now))} ago`,
      "Database sessions": owner?.settledAt ? "ended" : undefined,
    },
    next: "Check any effects outside the database, then recover it so that it can restart.",
    action: "recover",
  };
}

function blocked(facts: Case): Finding | undefined {
  const { blockers, now } = facts;
  const row = workers(facts).find(({ id }) => blockers.some(({ stepId }) => stepId === id));
  const blocker = blockers.find(({ stepId }) => stepId === row?.id);
  if (!row || !blocker) return undefined;
  const since = quietSince(row) ?? now;
  const { pid, application, transactionSince } = blocker;
  const stopping = facts.status === "STOPPING" ? " The stop waits for this chunk." : "";
  return {
    code: "blocked",
    tone: "bad",
    summary: `Blocked by backend ${pid}${application ? ` (${application})` : ""} for ${roughly(msBetween(since, now))}.${stopping}`,
    since,
    evidence: {
      "Blocking backend": pid,
      Application: application,
      "Database user": blocker.user,
      State: blocker.state,
      "Transaction age": transactionSince && roughly(msBetween(transactionSince, now)),
      Query: facts.showQueries ? blocker.query : undefined,
      ...stepEvidence(row, facts),
    },
    next: `Have that transaction finished, or end it with \`select pg_terminate_backend(${pid})\`.`,
  };
}

function stuckStopping(facts: Case): Finding | undefined {
  const { status, stopRequestedAt, now, id } = facts;
  if (status !== "STOPPING" || stopRequestedAt === null) return undefined;
  const [row] = workers(facts);
  const waitedMs = msBetween(stopRequestedAt, now);
  if (waitedMs <= Math.max(Math.min(PROMPT_STOP_MS, facts.stallAfterMs), (row && medianChunkMs(row)) ?? 0))
    return undefined;
  const what = row ? `the current chunk has not ended: ${whereabouts(row, now)}` : "the job's code has not returned";
  return {
    code: "stuck-stopping",
    tone: waitedMs > facts.stallAfterMs && (!row || stalledWorkers(facts).length > 0) ? "warn" : "info",
    summary: `Stop requested ${roughly(waitedMs)} ago; ${what}.`,
    since: stopRequestedAt,
    evidence: stepEvidence(row, facts),
    next: "Find the call that it waits on, and have it honour `signal`. An admin can force a recovery.",
    link: { kind: "execution", id, tab: "logs" },
  };
}

function unclaimed(facts: Case): Finding | undefined {
  const { job, jobVersion, createdAt, now, concurrency } = facts;
  if (!facts.queued) return undefined;
  const waitedMs = msBetween(createdAt ?? now, now);
  const live = liveWorkers(facts.nodes);
  const withJob = live.filter((node) => node.defines && Object.hasOwn(node.defines.jobs, job));
  const able = withJob.filter((node) => node.defines?.jobs[job] === jobVersion);
  const running = facts.nodes.flatMap((node) => node.executions).filter((held) => held.job === job);
  const waiting = {
    code: "unclaimed",
    since: createdAt,
    evidence: { Waiting: roughly(waitedMs), "Live workers": live.length, "With this job": withJob.length },
    link: { kind: "node", id: null },
  } as const;
  if (able.length === 0) {
    const what = withJob.length > 0 ? `version ${jobVersion} of job "${job}"` : `job "${job}"`;
    const tone = waitedMs > facts.stallAfterMs ? "bad" : "info";
    return { ...waiting, tone, summary: `No live node has ${what}.`, next: "Start a worker whose config defines it." };
  }
  if (concurrency !== undefined && running[0] && running.length >= concurrency) {
    const summary = `Queued: the job allows ${counted(concurrency, "execution")} at a time.`;
    const link = { kind: "execution", id: running[0].id } as const;
    return { ...waiting, tone: "info", summary, next: "It starts when a running one ends.", link };
  }
  if (able.some((node) => node.executions.length < (node.slots?.jobs ?? 0))) return undefined;
  const next = "Wait, add a node or raise `worker.jobSlots`.";
  return { ...waiting, tone: "info", summary: "Queued: all slots are busy on the nodes that have this job.", next };
}

function stalled(facts: Case): Finding | undefined {
  const { now, id } = facts;
  const row = stalledWorkers(facts).toSorted((a, b) => Number(b.kind === "chunk") - Number(a.kind === "chunk"))[0];
  if (!row) return undefined;
  // Only a chunk step is expected to commit as it goes.
  const commits = hasItems(row);
  return {
    code: "stalled",
    tone: commits ? "warn" : "info",
    summary: `${commits ? "Alive but not committing" : "Still at work"}: ${whereabouts(row, now)}.`,
    since: quietSince(row),
    evidence: stepEvidence(row, facts),
    next: "Read its logs. A stop takes effect when the call returns.",
    action: commits && facts.status === "STARTED" ? "stop" : null,
    link: { kind: "execution", id, tab: "logs" },
  };
}

/** Nothing is at work: the job's own code runs between steps, or partitions wait for a node. */
function idle(facts: Case): Finding | undefined {
  const { steps, now, id } = facts;
  if (facts.status !== "STARTED" || workers(facts).length > 0) return undefined;
  const times = steps.flatMap(({ row }) => [row.startedAt, row.endedAt, row.partitions?.lastCommitAt ?? null]);
  const since = latest([facts.startedAt, ...times]) ?? now;
  if (msBetween(since, now) <= facts.stallAfterMs) return undefined;
  const parent = steps.find(({ row }) => isRunning(row))?.row;
  const time = roughly(msBetween(since, now));
  if (parent) {
    const summary = `The partitions of step "${parent.name}" have waited for a free slot for ${time}.`;
    const next = "Wait, add a node or raise `worker.partitionSlots`.";
    return { code: "unclaimed", tone: "info", summary, since, next, link: { kind: "node", id: null } };
  }
  const summary = `Still at work: the job's own code has run outside any step for ${time}.`;
  return {
    code: "stalled",
    tone: "info",
    summary,
    since,
    next: "Read its logs.",
    link: { kind: "execution", id, tab: "logs" },
  };
}

export const runningRules: Rule<Case>[] = [ownerSilent, ownerDead, blocked, stuckStopping, unclaimed, stalled, idle];
