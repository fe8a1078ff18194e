import type { WaitReason } from "../../db/schema/batch.ts";
import type { StoredError } from "../../lib/stored-error.ts";
import { goneQuiet } from "./diagnose-attached.ts";
import { type Case, runningRules } from "./diagnose-running.ts";
import { diagnoseBy, type Finding } from "./diagnosis.ts";
import { type ExecutionRow, labelOf } from "./execution-facts.ts";
import { sum } from "./lists.ts";
import { committedBy, committedIn, countersOf, focusOf, type StepHistory, skippedBy, skippedIn } from "./progress.ts";
import { hasItems, isRunning } from "./step-facts.ts";
import type { Diagnosis } from "./views/common.ts";
import { counted, figure, firstLine } from "./words.ts";

interface ExecutionCase extends Case {
  /** The job's execution before this one, where that has been looked up. */
  previous?: ExecutionRow | undefined;
}

const WAITS: Record<WaitReason, Pick<Finding, "summary" | "next" | "action">> = {
  "effect-interrupted": {
    summary: "It was interrupted during an effect outside the database, which may or may not have happened.",
    next: "Check that effect. A restart repeats it.",
    action: "restart",
  },
  "no-progress": {
    summary: "It was interrupted again and again without a commit, so it no longer resumes by itself.",
    next: "Find what ends its node, such as running out of memory, then restart it.",
    action: "restart",
  },
  "not-restartable": {
    summary: "It was interrupted, and its job is not restartable.",
    next: "Check what it committed, then abandon it.",
  },
};

function hasCode(error: StoredError | null | undefined, code: string): boolean {
  return error ? error.code === code || hasCode(error.cause, code) : false;
}

function checkpointEvidence(step: StepHistory | undefined): Finding["evidence"] {
  return {
    Step: step?.row.name,
    Committed: step && hasItems(step.row) ? counted(committedIn(step), "item") : undefined,
    Checkpoint: step?.row.context.position,
  };
}

function unknownOutcome({ status, steps, endedAt, id }: Case): Finding | undefined {
  if (status !== "UNKNOWN") return undefined;
  const step = focusOf(steps);
  return {
    code: "unknown-outcome",
    tone: "bad",
    summary: `The outcome of ${step ? `chunk ${figure(step.row.commits + 1)}` : "its last commit"} is unconfirmed.`,
    since: endedAt,
    evidence: checkpointEvidence(step),
    next: "Compare the written rows with the stored checkpoint before anything runs again.",
    link: { kind: "execution", id, tab: "checkpoint" },
  };
}

function waitingForOperator({ waitReason, status, steps, endedAt }: Case): Finding | undefined {
  if (waitReason === null || status === "ABANDONED") return undefined;
  const evidence = checkpointEvidence(focusOf(steps));
  return { code: "waiting-for-operator", tone: "bad", since: endedAt, evidence, ...WAITS[waitReason] };
}

function keyConflict({ status, attempt, steps, error, endedAt, id }: Case): Finding | undefined {
  const step = focusOf(steps);
  if (status !== "FAILED" || attempt === 1 || !hasCode(step?.row.error ?? error, "23505")) return undefined;
  return {
    code: "key-conflict",
    tone: "bad",
    summary: "The restart hit a duplicate key: a row after the checkpoint is already there.",
    since: endedAt,
    evidence: checkpointEvidence(step),
    next: "Verify the rows written after the checkpoint. Look for a writer that commits on its own connection, or for input that has changed. Do not ignore all conflicts.",
    link: { kind: "execution", id, tab: "checkpoint" },
  };
}

/** A file appears only when its step publishes it. */
function noFile({ status, steps, endedAt }: Case): Finding | undefined {
  const step = steps.find(({ row }) =>
    status === "COMPLETED"
      ? row.status === "ABANDONED" && row.context.writer !== undefined
      : status === "FAILED" && row.status === "FAILED" && row.phase === "publish",
  );
  if (!step) return undefined;
  const { name, exitMessage } = step.row;
  const finding = {
    code: "no-file",
    since: endedAt,
    evidence: { ...checkpointEvidence(step), Error: exitMessage },
  } as const;
  if (status === "COMPLETED") {
    const summary = `The job completed, but step "${name}" failed inside \`step.tolerate\`, so its file was never published.`;
    const next =
      "Fix the cause and redo the instance. Outside `step.tolerate`, a restart would have finished the file.";
    return { ...finding, tone: "warn", summary, next };
  }
  const summary = `Step "${name}" wrote all its items, but could not publish its file.`;
  const next = "Check the folder's permissions and free space, then restart: it publishes what is already written.";
  return { ...finding, tone: "bad", summary, next, action: "restart" };
}

function failed({ status, steps, exitMessage, error, endedAt, policy, attached }: Case): Finding | undefined {
  if (status !== "FAILED") return undefined;
  const step = steps.find(({ row }) => row.status === "FAILED");
  const cause = (step?.row.error ?? error)?.message ?? step?.row.exitMessage ?? exitMessage ?? "no error was recorded";
  const restartable = policy?.restartable !== false;
  const kept =
    step && committedIn(step) > 0 ? ` It goes on after ${counted(committedIn(step), "committed item")}.` : "";
  const finding = {
    code: "failed",
    tone: "bad",
    summary: `${step ? `Step "${step.row.name}" failed` : "The job failed"}: ${firstLine(cause)}`,
    since: endedAt,
    evidence: checkpointEvidence(step),
  } as const;
  if (attached) return { ...finding, next: "Fix the cause, then restart it from the Java application." };
  return {
    ...finding,
    next: restartable
      ? `Fix the cause, then restart.${kept}`
      : "The job is not restartable. Check what it committed, then abandon it.",
    action: restartable ? "restart" : null,
  };
}

function noOutput(facts: Case): Finding | undefined {
  const row = focusOf(facts.steps)?.row;
  if (!row || !(isRunning(facts) || facts.status === "COMPLETED")) return undefined;
  const { read, written, filtered, rollbacks } = countersOf(row);
  const skipped = skippedBy(row);
  if (written > 0 || read + skipped === 0) return undefined;
  return {
    code: "no-output",
    tone: skipped + rollbacks > 0 ? "warn" : "info",
    summary: `Step "${row.name}" has read ${counted(read, "item")} and written none: ${figure(filtered)} filtered, ${figure(skipped)} skipped, ${counted(rollbacks, "rollback")}.`,
    since: row.startedAt,
    evidence: { Read: read, Written: written, Filtered: filtered, Skipped: skipped, Rollbacks: rollbacks },
    next: skipped > 0 ? "Look at the skipped items." : "Check what makes `process` return null.",
    link: skipped > 0 ? { kind: "execution", id: facts.id, tab: "skips" } : null,
  };
}

function withSkips({ status, steps, endedAt, id, attached }: Case): Finding | undefined {
  const skipped = sum(steps, skippedIn);
  if (status !== "COMPLETED" || skipped === 0) return undefined;
  return {
    code: "completed-with-skips",
    tone: "info",
    summary: `Completed, with ${counted(skipped, "item")} skipped.`,
    since: endedAt,
    next: attached
      ? "Spring Batch keeps no skipped items. Look in the application's log."
      : "Look at the skipped items.",
    link: attached ? null : { kind: "execution", id, tab: "skips" },
  };
}

/** What looks like a restart but reads from the beginning. */
function startsOver(facts: ExecutionCase): Finding | undefined {
  const { previous, steps, id } = facts;
  const again = steps.find(({ row, before }) => row.executionId === id && before.some((old) => committedBy(old) > 0));
  const finding = { code: "starts-over", tone: "info", since: facts.startedAt } as const;
  if (again) {
    const why = again.row.rerun ? "it is marked `rerun`" : "no checkpoint was carried over";
    return {
      ...finding,
      summary: `Step "${again.row.name}" reads from the beginning again, because ${why}.`,
      next: "Compare its context with that of the attempt before.",
      link: { kind: "execution", id: again.before.at(-1)?.executionId ?? id, tab: "checkpoint" },
    };
  }
  const unfinished = previous?.latestStatus === "FAILED" || previous?.latestStatus === "STOPPED";
  if (!unfinished || facts.attempt > 1 || facts.startedBy?.startsWith("trigger:")) return undefined;
  return {
    ...finding,
    summary: `This is a new instance, not a restart of instance ${previous.instanceId}, so it reads from the beginning.`,
    evidence: {
      [`Instance ${facts.instanceId}`]: labelOf(facts.params),
      [`Instance ${previous.instanceId}`]: `${labelOf(previous.params)} (${previous.latestStatus})`,
    },
    next: "Compare their identifying parameters. To go on from the other's checkpoint, restart that one.",
    link: { kind: "instance", id: previous.instanceId },
  };
}

const rules = [unknownOutcome, waitingForOperator, keyConflict, noFile, failed, noOutput, withSkips, startsOver];

/** Only an instance's latest attempt has one: what became of an earlier one is the next attempt. */
export function diagnoseExecution(facts: ExecutionCase): Diagnosis | null {
  if (facts.id !== facts.latestId) return null;
  if (facts.attached) return diagnoseBy(isRunning(facts) ? [goneQuiet] : [unknownOutcome, failed, withSkips], facts);
  return diagnoseBy(isRunning(facts) ? [...runningRules, ...rules] : rules, facts);
}
