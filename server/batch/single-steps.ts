// The steps that call one function: `step.transaction` and `step.run`.
import type { StepContext } from "../../db/schema/batch.ts";
import { settleQueries, transactionOn } from "../../db/transaction.ts";
import { linkSignals } from "../../lib/abort.ts";
import { type Json, toStored } from "../../lib/json.ts";
import type { Transaction } from "./contracts.ts";
import type { RunningStep } from "./running-step.ts";
import type { EffectContext } from "./step-api.ts";

function withResult({ fence }: RunningStep, result: unknown): StepContext {
  return { ...fence.context, result: toStored(result, `Step "${fence.name}" has run, but its result`) as Json };
}

export function runTransaction(
  step: RunningStep,
  work: (transaction: Transaction & { signal: AbortSignal }) => unknown,
): Promise<void> {
  return step.untilCompleted(() =>
    step.fence.transact(async ({ sql, schema }) => {
      const result = await settleQueries(work(Object.assign(transactionOn(sql, schema), { signal: step.signal })));
      return [{ status: "COMPLETED", context: withResult(step, result), counters: { commits: 1 } }, step.completion];
    }),
  );
}

/** The step's row is committed before this is called, so a takeover knows that the effect may have happened. */
export async function runEffect(step: RunningStep, effect: (context: EffectContext) => unknown): Promise<void> {
  const { operatorStopSignal } = step.run.control;
  const { signal, release } = linkSignals(step.signal, operatorStopSignal);
  let result: unknown;
  try {
    result = await effect({ key: step.effectKey, signal });
  } catch (error) {
    // Libraries report an abort in their own ways, and not all of them keep its reason.
    operatorStopSignal.throwIfAborted();
    throw error;
  } finally {
    release();
  }
  await step.complete(withResult(step, result), { commits: 1 });
}
