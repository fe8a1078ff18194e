import { type Refusal, type TriggerAction, type TriggerFacts, triggerRefusal } from "../../scheduler/rules.ts";

export type JavaTriggerFacts = Pick<TriggerFacts, "state" | "groupPaused" | "allPaused">;

/** Quartz does not record whether a trigger was paused by itself or with its group, and a misfire pauses it again. */
export function javaTriggerRefusal(
  action: TriggerAction,
  { state, groupPaused, allPaused }: JavaTriggerFacts,
): Refusal | undefined {
  if (action === "pause" && state === "ERROR") {
    return { code: "TRIGGER_IN_ERROR", message: "This trigger is in ERROR, and does not fire." };
  }
  const isPaused = state.startsWith("PAUSED");
  if (action === "resume" && !isPaused) return { code: "NOT_PAUSED", message: "This trigger is not paused." };
  const paused = isPaused && (action === "pause" || !(groupPaused || allPaused));
  return triggerRefusal(action, { state, groupPaused, allPaused, paused, origin: "runtime", retired: false });
}
