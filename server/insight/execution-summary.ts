import type { AnyJob } from "../batch/job.ts";
import { actionRefusal, type ExecutionAction, type Refusal } from "../batch/rules.ts";
import { hasRole } from "../roles.ts";
import { seemsAlive } from "./diagnose-attached.ts";
import { diagnoseExecution } from "./diagnose-execution.ts";
import { type ExecutionFacts, type ExecutionRow, labelOf, loadExecutions } from "./execution-facts.ts";
import { sum } from "./lists.ts";
import { focusOf, lastCommitAcross, progressOf, skippedIn } from "./progress.ts";
import { parseTriggerKey } from "./refs.ts";
import { availability, type Reader } from "./source.ts";
import { isRunning } from "./step-facts.ts";
import type { ExecutionActions, ExecutionSummary } from "./views/batch.ts";
import type { Diagnosis } from "./views/common.ts";
import { elapsedMs } from "./words.ts";

export function definedJob({ config }: Pick<Reader, "config">, name: string): AnyJob | undefined {
  return config.jobs.find((job) => job.name === name);
}

/** `copyWindow window=A`. */
export function instanceName({ job, label }: { job: string; label: string }): string {
  return `${job} ${label}`.trim();
}

/** So far, while it runs. */
export function durationOf(run: { startedAt: string | null; endedAt: string | null }, now: string): number | null {
  return run.startedAt === null ? null : elapsedMs(run.startedAt, run.endedAt ?? now);
}

/** Why the state of an execution rules an action out, whoever asks. */
export function stateRefusal(reader: Reader, facts: ExecutionFacts, action: ExecutionAction): Refusal | undefined {
  const owner = facts.nodes.find((node) => node.id === facts.nodeId);
  const ownRows = facts.steps.map(({ row }) => row).filter((row) => row.executionId === facts.id);
  return actionRefusal(action, {
    id: facts.id,
    instanceId: facts.instanceId,
    instanceName: instanceName({ job: facts.job, label: labelOf(facts.params) }),
    status: facts.status,
    latest: { id: facts.latestId, status: facts.latestStatus },
    restartable: facts.policy?.restartable ?? true,
    queued: facts.queued ?? false,
    ownerAlive: reader.source.attached
      ? seemsAlive(facts)
      : Boolean(facts.owned) && owner?.endedAt === null && owner.connected !== false,
    jobVersion: facts.jobVersion ?? undefined,
    definedVersion: definedJob(reader, facts.job)?.version,
    unsettledStep: ownRows.find((row) => isRunning(row) || row.status === "UNKNOWN"),
    waitReason: facts.waitReason,
  });
}

const STALLS: Diagnosis["code"][] = ["blocked", "stalled", "stuck-stopping", "node-silent"];

function actionsOf(reader: Reader, facts: ExecutionFacts, diagnosis: Diagnosis | null): ExecutionActions {
  const check = (action: ExecutionAction): ExecutionActions["stop"] =>
    availability(reader, `execution.${action}`, stateRefusal(reader, facts, action));
  const recover = stateRefusal(reader, facts, "recover") ?? { code: "NOT_NEEDED", message: "Recovery needs no force." };
  // That a Java job is alive is only a guess, which an admin may know to be wrong.
  const stalled = reader.source.attached || (diagnosis !== null && STALLS.includes(diagnosis.code));
  const notStalled = { code: "NOT_STALLED", message: "Only a stalled execution can be forced. Stop this one instead." };
  const force = recover.code === "OWNER_ALIVE" ? (stalled ? undefined : notStalled) : recover;
  return {
    stop: check("stop"),
    restart: check("restart"),
    recover: check("recover"),
    forceRecover: availability(reader, "execution.recover", force, "admin"),
    abandon: check("abandon"),
  };
}

export function summarize(reader: Reader, facts: ExecutionFacts, previous?: ExecutionRow): ExecutionSummary {
  const { now, steps, startedBy } = facts;
  const { stallAfterMs } = reader.config.monitoring;
  const focus = focusOf(steps);
  const expectedSteps = facts.status === "COMPLETED" ? steps.length : facts.usualSteps;
  const diagnosis = diagnoseExecution({
    ...facts,
    previous,
    attached: reader.source.attached,
    stallAfterMs,
    concurrency: definedJob(reader, facts.job)?.concurrency,
    showQueries: hasRole(reader.actor, "admin"),
  });
  return {
    id: facts.id,
    instanceId: facts.instanceId,
    job: facts.job,
    label: labelOf(facts.params),
    params: facts.params,
    status: facts.status,
    exitCode: facts.exitCode,
    exitMessage: facts.exitMessage,
    attempt: facts.attempt,
    attempts: facts.attempts,
    instanceStatus: facts.latestStatus,
    createdAt: facts.createdAt,
    startedAt: facts.startedAt,
    endedAt: facts.endedAt,
    durationMs: durationOf(facts, now),
    startedBy,
    trigger: startedBy?.startsWith("trigger:") ? parseTriggerKey(startedBy.slice("trigger:".length)) : null,
    nodeId: facts.nodeId,
    heartbeatAt: (isRunning(facts) && facts.nodes.find((node) => node.id === facts.nodeId)?.beatAt) || null,
    lastCommitAt: lastCommitAcross(steps),
    currentStep: focus
      ? {
          name: focus.row.name,
          number: steps.indexOf(focus) + 1,
          of: expectedSteps !== null && expectedSteps >= steps.length ? expectedSteps : null,
        }
      : null,
    progress: focus ? progressOf(focus, now, stallAfterMs) : null,
    skipped: sum(steps, skippedIn),
    diagnosis,
    actions: actionsOf(reader, facts, diagnosis),
  };
}

/** In the order of `ids`, less those that do not exist. */
export async function summarizeExecutions(reader: Reader, ids: number[]): Promise<ExecutionSummary[]> {
  return (await loadExecutions(reader, ids)).map((facts) => summarize(reader, facts));
}
