// What may be done to an execution. Pure, so that the same rules serve actions, previews and disabled buttons.
import type { WaitReason } from "../../db/schema/batch.ts";
import type { BatchStatus } from "../../db/schema/spring-batch.ts";

export type ExecutionAction = "stop" | "recover" | "abandon" | "restart";

export interface Refusal {
  code: Uppercase<string>;
  message: string;
}

export interface ExecutionFacts {
  id: number;
  instanceId: number;
  /** The job and its identifying parameters: `copyWindow window=A`. */
  instanceName: string;
  status: BatchStatus;
  /** The instance's newest execution: this one, or one that came after it. */
  latest: { id: number; status: BatchStatus };
  restartable: boolean;
  /** It waits for a node to claim it. */
  queued: boolean;
  /** A node holds it and is not known to be gone. */
  ownerAlive: boolean;
  /** The version that launched it, and the one in the caller's config if the job is defined there. */
  jobVersion?: string | undefined;
  definedVersion?: string | undefined;
  /** A step of it that is running or UNKNOWN. */
  unsettledStep?: { name: string; status: BatchStatus } | undefined;
  waitReason?: WaitReason | null | undefined;
}

export function isRunning(status: BatchStatus): boolean {
  return status === "STARTING" || status === "STARTED" || status === "STOPPING";
}

function nameOf({ instanceId, instanceName }: ExecutionFacts): string {
  return `Instance ${instanceId} (${instanceName})`;
}

function instanceRefusal(facts: ExecutionFacts): Refusal | undefined {
  const { id, status } = facts.latest;
  const instance = nameOf(facts);
  if (isRunning(status)) {
    const orphaned = id === facts.id && !facts.queued && !facts.ownerAlive;
    const wayOut = orphaned ? `No live node holds it: recover execution ${id} first.` : "Wait for it, or stop it.";
    return {
      code: "ALREADY_RUNNING",
      message: `${instance} is already running: execution ${id} is ${status}. ${wayOut}`,
    };
  }
  if (status === "COMPLETED" || status === "ABANDONED") {
    const found = status === "COMPLETED" ? "COMPLETED" : "complete: it was ABANDONED and can never restart";
    const message = `${instance} is already ${found}. Change an identifying parameter, or redo it from the start with a reason.`;
    return { code: "INSTANCE_COMPLETE", message };
  }
  if (status !== "UNKNOWN") return undefined;
  const message = `${instance} cannot go on: the outcome of execution ${id} is UNKNOWN. Find out what it committed first.`;
  return { code: "OUTCOME_UNKNOWN", message };
}

function supersededRefusal({ id, latest }: ExecutionFacts): Refusal | undefined {
  if (latest.id === id) return undefined;
  return { code: "NOT_LATEST", message: `Execution ${id} was followed by execution ${latest.id}. Act on that one.` };
}

function resumeRefusal(facts: ExecutionFacts): Refusal | undefined {
  const { id, unsettledStep, jobVersion, definedVersion } = facts;
  const startOver = `abandon execution ${id} and redo the instance from the start`;
  if (!facts.restartable) {
    const message = `${nameOf(facts)} is ${facts.status} and its job is not restartable. Change an identifying parameter, or ${startOver}.`;
    return { code: "NOT_RESTARTABLE", message };
  }
  if (unsettledStep) {
    const message = `Step "${unsettledStep.name}" of execution ${id} is ${unsettledStep.status}. Find out what it committed, then recover the execution.`;
    return { code: unsettledStep.status === "UNKNOWN" ? "STEP_UNKNOWN" : "STEP_RUNNING", message };
  }
  if (definedVersion === undefined || jobVersion === undefined || definedVersion === jobVersion) return undefined;
  const message = `${nameOf(facts)} was begun by version ${jobVersion} of its job, and this is version ${definedVersion}. Restart it with version ${jobVersion}, or ${startOver}.`;
  return { code: "VERSION_CHANGED", message };
}

function statusRefusal({ id, status }: ExecutionFacts, code: Refusal["code"], rule: string): Refusal {
  return { code, message: `Execution ${id} is ${status}. ${rule}` };
}

const RULES: Record<ExecutionAction, (facts: ExecutionFacts) => Refusal | undefined> = {
  restart: (facts) => instanceRefusal(facts) ?? supersededRefusal(facts) ?? resumeRefusal(facts),

  stop(facts) {
    if (facts.status === "STARTING" || facts.status === "STARTED") return undefined;
    return facts.status === "STOPPING"
      ? statusRefusal(facts, "ALREADY_STOPPING", "It ends after its current chunk.")
      : statusRefusal(facts, "NOT_RUNNING", "Only a running execution can be stopped.");
  },

  recover(facts) {
    const stuckStep = facts.status !== "UNKNOWN" && facts.unsettledStep && isRunning(facts.unsettledStep.status);
    if (!isRunning(facts.status) && !stuckStep) {
      return statusRefusal(facts, "NOT_RUNNING", "Recovery is for an execution that is left running with no node.");
    }
    if (facts.queued) return statusRefusal(facts, "NOT_STARTED", "No node has taken it yet: stop it instead.");
    if (!facts.ownerAlive) return undefined;
    return statusRefusal(facts, "OWNER_ALIVE", "Its node is alive: stop it instead. An admin can force a stalled one.");
  },

  abandon(facts) {
    if (facts.status === "FAILED" || facts.status === "STOPPED") return supersededRefusal(facts);
    return statusRefusal(facts, "NOT_ABANDONABLE", "Only a FAILED or STOPPED execution can be abandoned.");
  },
};

/** Why the action is not allowed, or undefined if it is. */
export function actionRefusal(action: ExecutionAction, facts: ExecutionFacts): Refusal | undefined {
  return RULES[action](facts);
}

/** The same for a launch whose instance exists, given that instance's newest execution. */
export function launchRefusal(facts: ExecutionFacts): Refusal | undefined {
  const refusal = actionRefusal("restart", facts);
  if (refusal || facts.waitReason !== "effect-interrupted") return refusal;
  // Whoever launches may not know of the interruption. Whoever restarts that execution has been shown it.
  const message = `Execution ${facts.id} was cut off in an outside effect that is not idempotent. Check whether the effect happened, then restart execution ${facts.id}.`;
  return { code: "EFFECT_INTERRUPTED", message };
}

/** For a launch whose instance has no executions left. */
export function purgedRefusal(jobName: string, instanceId: number): Refusal {
  const message = `Instance ${instanceId} of job "${jobName}" has already ended, and retention has removed its executions. Change an identifying parameter, or redo it from the start with a reason.`;
  return { code: "INSTANCE_COMPLETE", message };
}

export function redoRefusal(facts: ExecutionFacts | undefined): Refusal | undefined {
  if (!facts) {
    const message = "The job has never run with these parameters, so there is nothing to redo. Launch it without redo.";
    return { code: "NOTHING_TO_REDO", message };
  }
  const refusal = instanceRefusal(facts);
  if (refusal) return refusal.code === "INSTANCE_COMPLETE" ? undefined : refusal;
  const message = `${nameOf(facts)} is ${facts.status}, so there is nothing to redo. Launch it without redo to go on from its checkpoint.`;
  return { code: "NOTHING_TO_REDO", message };
}

/** Automatic resumes in a row that may pass without a commit. */
export const MAX_RESUMES = 3;

interface InterruptionFacts {
  restartable: boolean;
  /** An outside effect that is not idempotent was under way. */
  effectInDoubt: boolean;
  /** Automatic resumes since the last commit, the one in question included. */
  resumes: number;
}

/** Why interrupted work has to wait for an operator, or undefined if it may resume by itself. */
export function reasonToWait({ restartable, effectInDoubt, resumes }: InterruptionFacts): WaitReason | undefined {
  if (!restartable) return "not-restartable";
  if (effectInDoubt) return "effect-interrupted";
  return resumes > MAX_RESUMES ? "no-progress" : undefined;
}

/** The exit message of a step that a hand-over ended. */
export const HANDED_OVER = "Its node was shut down or drained.";
