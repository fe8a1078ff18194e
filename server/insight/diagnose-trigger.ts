// Why a trigger does not fire, or fires in vain. Pure rules, most basic cause first.

import { SYSTEM_ACTOR } from "../../db/audit.ts";
import { keyText } from "../../db/schema/scheduler-names.ts";
import { type Position, slotAfter } from "../scheduler/time/timeline.ts";
import { javaTriggerFinding } from "./diagnose-attached.ts";
import { diagnoseBy, type Finding } from "./diagnosis.ts";
import { latest } from "./lists.ts";
import { liveWorkers, type NodeFacts } from "./node-facts.ts";
import { isRunning } from "./step-facts.ts";
import { scheduleView, type TriggerFacts } from "./trigger-facts.ts";
import type { Diagnosis } from "./views/common.ts";
import { firstLine, iso, msBetween, roughly } from "./words.ts";

export interface TriggerCase extends TriggerFacts {
  position: Position;
  nodes: NodeFacts[];
  /** How late a slot may be before that needs explaining. */
  overdueAfterMs: number;
  successGraceMs: number;
}

function lateMs({ nextFireAt, now }: TriggerCase): number {
  return msBetween(nextFireAt ?? now, now);
}

function inError({ state, error }: TriggerCase): Finding | undefined {
  if (state !== "ERROR") return undefined;
  const summary = `In ERROR, so it does not fire${error ? `: ${error.message}` : "."}`;
  return { code: "trigger-error", tone: "bad", summary, next: "Fix the cause, then reset it.", action: "reset" };
}

function paused({ state, pausedAt, pausedBy, pauseReason, allPaused, group }: TriggerCase): Finding | undefined {
  if (!state.startsWith("PAUSED")) return undefined;
  const finding = { code: "trigger-paused", since: pausedAt } as const;
  if (pausedAt === null) {
    const scope = allPaused ? "all scheduling" : `group ${group}`;
    return { ...finding, tone: "info", summary: `Paused with ${scope}.`, next: `Resume ${scope}.` };
  }
  const itself = pausedBy === SYSTEM_ACTOR;
  return {
    ...finding,
    tone: itself ? "bad" : "info",
    summary: `${itself ? "It paused itself" : `Paused by ${pausedBy}`}${pauseReason ? `: ${pauseReason}` : "."}`,
    next: itself ? "Fix the failures, then resume it." : "Resume it.",
    action: "resume",
  };
}

function noNextFire({ state, nextFireAt }: TriggerCase): Finding | undefined {
  if (state !== "WAITING" || nextFireAt !== null) return undefined;
  const summary = "It is WAITING but has no next fire time, so it will never fire.";
  return { code: "trigger-no-next-fire", tone: "warn", summary, next: "Give it a new schedule, or delete it." };
}

/** BLOCKED is normal while a run goes on, so this speaks only once a slot is waiting behind it. */
function held(facts: TriggerCase): Finding | undefined {
  const { state, runningExecutionId: id, runningFire, nextFireAt } = facts;
  if ((state !== "BLOCKED" && state !== "ACQUIRED") || lateMs(facts) <= facts.overdueAfterMs) return undefined;
  const overdue = `Overdue by ${roughly(lateMs(facts))}`;
  const tone = facts.definition.overlap === "skip" ? "info" : "warn";
  const blocked = { code: "trigger-blocked", tone, since: nextFireAt } as const;
  if (id !== null) {
    const link = { kind: "execution", id } as const;
    return { ...blocked, summary: `${overdue}: blocked by execution ${id}.`, next: "Open that execution.", link };
  }
  if (runningFire) {
    const { nodeId, entryId, firedTime } = runningFire;
    return {
      ...blocked,
      summary: `${overdue}: blocked by a run on node ${nodeId} that began ${roughly(msBetween(iso(firedTime), facts.now))} ago.`,
      evidence: { "Fired trigger": entryId, State: runningFire.state },
      next: "Wait for that run, or give the task a `timeoutMs`.",
      link: { kind: "node", id: nodeId },
    };
  }
  if (facts.retryPending) {
    return { ...blocked, summary: `${overdue}: its last run is waiting to retry.`, next: "Look at that run's error." };
  }
  return {
    code: "trigger-orphaned",
    tone: "bad",
    summary: `${overdue}: it is ${state}, but no run holds it.`,
    since: nextFireAt,
    next: "A live worker frees it within seconds. Start one.",
    link: { kind: "node", id: null },
  };
}

function overdue(facts: TriggerCase): Finding | undefined {
  const { state, jobName, jobGroup, nextFireAt } = facts;
  if (state !== "WAITING" || lateMs(facts) <= facts.overdueAfterMs) return undefined;
  const late = `Overdue by ${roughly(lateMs(facts))}`;
  const about = { since: nextFireAt, link: { kind: "node", id: null } } as const;
  const live = liveWorkers(facts.nodes);
  if (live.length === 0) {
    const next = "Start a worker with `tidemark start`.";
    return { ...about, code: "no-scheduler", tone: "bad", summary: `${late}: no scheduler is alive.`, next };
  }
  const able = live.some(({ defines }) =>
    jobGroup === "JOB" ? Object.hasOwn(defines?.jobs ?? {}, jobName) : defines?.tasks.includes(jobName),
  );
  if (!able) {
    const summary = `${late}: no live node has ${jobGroup.toLowerCase()} "${jobName}".`;
    return { ...about, code: "trigger-overdue", tone: "bad", summary, next: "Start a worker whose config defines it." };
  }
  const summary = `${late}: the nodes are behind, or all their slots are busy.`;
  return {
    ...about,
    code: "trigger-overdue",
    tone: "warn",
    summary,
    next: "Wait, add a node or raise `worker.taskSlots`.",
  };
}

/** The first slot after the last success has passed, and so has the grace period. */
function noSuccess(facts: TriggerCase): Finding | undefined {
  const { lastSuccessAt, now } = facts;
  const status = facts.fires[0]?.execution?.status;
  if (facts.origin !== "code" || facts.state !== "WAITING" || (status && isRunning({ status }))) return undefined;
  const due = slotAfter(facts.position, Date.parse(latest([lastSuccessAt, facts.activeSince]) ?? now));
  if (due === undefined || Date.parse(now) <= due + facts.successGraceMs) return undefined;
  const last =
    lastSuccessAt === null ? "No recent success" : `Last success ${roughly(msBetween(lastSuccessAt, now))} ago`;
  return {
    code: "no-success",
    tone: "bad",
    summary: `${last}; expected: ${scheduleView(facts).words}.`,
    since: iso(due),
    evidence: { Trigger: keyText(facts), "First slot without a success": iso(due) },
    next: "Open the trigger and look at its latest fires.",
    link: { kind: "trigger", group: facts.group, name: facts.name },
  };
}

/** A job's own failure is its execution's problem, not the trigger's. */
function lastFireBad({ fires: [last], group, name, retiredAt, lastError }: TriggerCase): Finding | undefined {
  if (!last || last.outcome === "succeeded" || last.outcome === "retried" || retiredAt !== null) return undefined;
  const about = { since: last.scheduledAt, link: { kind: "trigger", group, name } } as const;
  if (last.outcome === "missed") {
    return {
      ...about,
      code: "slot-missed",
      tone: "info",
      summary: "Its latest slot was missed.",
      next: "Backfill it if it has to run.",
    };
  }
  const what = { failed: "failed", refused: "was refused", lost: "was lost with its node" }[last.outcome];
  const tone = last.outcome === "refused" ? "warn" : "bad";
  return {
    ...about,
    code: "fire-failed",
    tone,
    summary: `Its latest fire ${what}${lastError ? `: ${firstLine(lastError)}` : "."}`,
    next: "Fix the cause, then run that fire again.",
  };
}

export function diagnoseTrigger(facts: TriggerCase): Diagnosis | null {
  if (facts.origin === "attached") return diagnoseBy([javaTriggerFinding], facts);
  return diagnoseBy([inError, paused, noNextFire, held, overdue, noSuccess, lastFireBad], facts);
}
