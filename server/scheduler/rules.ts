// Whether an action is allowed. The operations ask under a lock, and the console asks to disable a button.
import type { TriggerState } from "../../db/schema/quartz.ts";
import type { FireOutcome, TriggerOrigin } from "../../db/schema/scheduler.ts";

export type TriggerAction = "pause" | "resume" | "fire" | "reset" | "backfill" | "edit" | "delete";

export interface TriggerFacts {
  state: TriggerState;
  origin: TriggerOrigin;
  /** Its own pause. */
  paused: boolean;
  groupPaused: boolean;
  allPaused: boolean;
  retired: boolean;
  /** It came from a config, but no live worker declares it. */
  undeclared?: boolean;
}

export interface Refusal {
  code: Uppercase<string>;
  message: string;
}

function refusalIf(refused: boolean, code: Uppercase<string>, message: string): Refusal | undefined {
  return refused ? { code, message } : undefined;
}

export function triggerRefusal(action: TriggerAction, facts: TriggerFacts): Refusal | undefined {
  const { state, origin, paused, groupPaused, allPaused, retired } = facts;
  const gone = refusalIf(
    retired,
    "TRIGGER_RETIRED",
    "No worker declares this trigger any more. Add it to the config again.",
  );
  const stopped = refusalIf(allPaused, "ALL_PAUSED", "All scheduling is paused. Resume that first.");
  const copy = refusalIf(origin === "backfill", "IS_BACKFILL", "This is a backfill. Act on the trigger that it fills.");
  const inCode = refusalIf(
    origin === "code",
    "DECLARED_IN_CODE",
    "This trigger is declared in code. Change the config.",
  );
  switch (action) {
    case "pause":
      return (
        gone ??
        refusalIf(paused, "ALREADY_PAUSED", "This trigger is already paused.") ??
        refusalIf(state === "COMPLETE", "TRIGGER_COMPLETE", "This trigger has no fire left to pause.")
      );
    case "resume":
      if (paused) return undefined;
      return (
        stopped ??
        refusalIf(groupPaused, "GROUP_PAUSED", "This trigger's whole group is paused. Resume the group.") ??
        refusalIf(!state.startsWith("PAUSED"), "NOT_PAUSED", "This trigger is not paused.")
      );
    case "fire":
    case "backfill":
      return (
        gone ??
        copy ??
        stopped ??
        refusalIf(state === "ERROR", "TRIGGER_IN_ERROR", "This trigger is in ERROR. Reset it first.")
      );
    case "reset":
      return (
        copy ??
        refusalIf(state !== "ERROR", "NOT_IN_ERROR", `This trigger is ${state}. Only one in ERROR needs a reset.`)
      );
    case "edit":
      return inCode ?? copy;
    case "delete":
      return retired || facts.undeclared ? undefined : inCode;
  }
}

export function rerunRefusal({
  outcome,
  rerunAt,
}: {
  outcome: FireOutcome;
  rerunAt: Date | null;
}): Refusal | undefined {
  const failed = outcome === "failed" || outcome === "lost" || outcome === "refused";
  return (
    refusalIf(
      !failed,
      "FIRE_NOT_FAILED",
      `This fire is listed as ${outcome}. Only a failed, lost or refused one can run again.`,
    ) ??
    refusalIf(
      rerunAt !== null,
      "ALREADY_RERUN",
      "This fire has already been run again. See the newer one in the history.",
    )
  );
}
