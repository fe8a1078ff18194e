// A renamed step would start from its beginning, and write again what it committed under its old name.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { StepKind } from "../../db/schema/batch.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { recordsOf, type StoredStep } from "./step-rows.ts";

function hasCommitted({ status, rerun, context }: StoredStep): boolean {
  return status === "COMPLETED" ? !rerun : recordsOf(context.counts) > 0 || context.values !== undefined;
}

/**
 * For a step that no earlier execution started. A replay calls the earlier steps before it gets to new ones, so one
 * that is still `uncalled` has lost its name. Under unchanged code it has not: the flow may follow a list of files.
 */
export async function refuseIfRenamed(
  step: { name: string; kind: StepKind; runDigest: string },
  uncalled: () => StoredStep[],
): Promise<void> {
  const findOld = (): StoredStep | undefined =>
    uncalled().find((old) => old.context.kind === step.kind && old.runDigest !== step.runDigest && hasCommitted(old));
  // Parallel branches replay within this turn.
  if (findOld()) await nextTurn();
  const old = findOld();
  if (!old) return;
  const message = `Step "${step.name}" is new, and the job's changed code has not called "${old.name}", which committed work in an earlier execution. A renamed step would do that work again. Keep "${old.name}" until this instance has completed, and call any new step after it. Or abandon this execution and redo the instance from the start.`;
  throw new TidemarkError("refused", "CHECKPOINT_MISMATCH", message);
}
