// What may be done to a node. Pure, so that the same rule serves the action and its disabled button.
import type { Refusal } from "../batch/rules.ts";

/** Why a node cannot be drained, or undefined if it can. */
export function drainRefusal({
  id,
  ended,
  draining,
}: {
  id: string;
  ended: boolean;
  draining: boolean;
}): Refusal | undefined {
  if (ended) return { code: "NODE_ENDED", message: `Node ${id} has already ended.` };
  return draining ? { code: "ALREADY_DRAINING", message: `Node ${id} is already draining.` } : undefined;
}
