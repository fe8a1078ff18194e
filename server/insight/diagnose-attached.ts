// Rules for a Java system, which records no owner, no heartbeat for a job and no outcome for a fire.
import type { Case } from "./diagnose-running.ts";
import type { TriggerCase } from "./diagnose-trigger.ts";
import type { Finding } from "./diagnosis.ts";
import type { ExecutionFacts } from "./execution-facts.ts";
import { latest } from "./lists.ts";
import { isBeating } from "./node-facts.ts";
import { isStalled, workersOf } from "./progress.ts";
import { hasItems, isRunning, type StepRow } from "./step-facts.ts";
import { elapsedMs, iso, msBetween, roughly } from "./words.ts";

/** A job that has committed within this time, or within five of its chunks, is taken to be alive. */
export const SIGN_OF_LIFE_MS = 3000;
/** By default Quartz calls a slot misfired after 60 s, looks for those every 60 s, and sleeps for up to 30 s. */
const QUARTZ_SLACK_MS = 150_000;

/** A partition that waits for a thread is STARTING, and has no start time. */
function startedWorkers({ steps }: ExecutionFacts): StepRow[] {
  return steps.flatMap(workersOf).filter((row) => row.startedAt !== null);
}

export function seemsAlive(facts: ExecutionFacts): boolean {
  return isRunning(facts) && startedWorkers(facts).some((row) => !isStalled(row, facts.now, SIGN_OF_LIFE_MS));
}

export function goneQuiet(facts: Case): Finding | undefined {
  const { now, stallAfterMs, steps, status } = facts;
  const workers = startedWorkers(facts);
  if (workers.some((row) => !isStalled(row, now, stallAfterMs))) return undefined;
  const times = [...steps.map(({ row }) => row), ...workers].flatMap((row) => [
    row.startedAt,
    row.endedAt,
    row.lastCommitAt,
  ]);
  const since = latest([facts.createdAt, facts.startedAt, ...times]);
  const quietMs = (since && elapsedMs(since, now)) || 0;
  if (quietMs <= stallAfterMs) return undefined;
  const [row] = workers;
  // A tasklet may work for hours in one call, and a launch may wait for a thread.
  const expected = status === "STARTING" || (row !== undefined && !hasItems(row));
  return {
    code: status === "STOPPING" ? "stuck-stopping" : "stalled",
    tone: expected ? "info" : "warn",
    summary: `${status}, with no commit for ${roughly(quietMs)}. Spring Batch has no heartbeat, so its JVM may be busy or gone.`,
    since,
    evidence: { Step: row?.name, Checkpoint: row?.context.position, Heartbeat: "not reported" },
    next: "Check its JVM. Only if that has ended, recover the execution so that Java can restart it.",
    action: expected ? null : "recover",
  };
}

export function javaTriggerFinding(facts: TriggerCase): Finding | undefined {
  const { state, nextFireAt, now, runningFire, nodes, groupPaused, allPaused } = facts;
  if (state === "ERROR") {
    const summary = "In ERROR, so it does not fire: a node could not load or create its job's class.";
    const next = "Fix the deployment, then call `resetTriggerFromErrorState` in Java.";
    return { code: "trigger-error", tone: "bad", summary, next };
  }
  if (state.startsWith("PAUSED")) {
    const paused = { code: "trigger-paused", tone: "info" } as const;
    if (!allPaused && !groupPaused) return { ...paused, summary: "Paused.", next: "Resume it.", action: "resume" };
    const scope = allPaused ? "all scheduling" : `group ${facts.group}`;
    return { ...paused, summary: `Paused with ${scope}.`, next: `Resume ${scope} in Java.` };
  }
  const lateMs = msBetween(nextFireAt ?? now, now);
  if (state === "COMPLETE" || lateMs <= Math.max(facts.overdueAfterMs, QUARTZ_SLACK_MS)) return undefined;
  const late = `Overdue by ${roughly(lateMs)}`;
  const about = { since: nextFireAt, link: { kind: "node", id: null } } as const;
  if (nodes.length > 0 && !nodes.some(isBeating)) {
    const summary = `${late}: no Quartz node checks in.`;
    return { ...about, code: "no-scheduler", tone: "bad", summary, next: "Start the Java application." };
  }
  if (state === "WAITING") {
    const next = "Check that the scheduler runs and has free threads, and look in its log for an unreadable trigger.";
    return { ...about, code: "trigger-overdue", tone: "warn", summary: `${late}: no node has acquired it.`, next };
  }
  if (!runningFire) {
    const summary = `${late}: it is ${state}, but no run holds it, and a Quartz cluster never repairs that.`;
    return { ...about, code: "trigger-orphaned", tone: "bad", summary, next: "Pause it and resume it." };
  }
  const began = roughly(msBetween(iso(runningFire.firedTime), now));
  const summary = `${late}: held by node ${runningFire.nodeId} since ${began} ago.`;
  return { ...about, code: "trigger-blocked", tone: "warn", summary, next: "Look at that run in its JVM." };
}
