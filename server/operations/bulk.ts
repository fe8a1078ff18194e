import { isTidemarkError } from "../../lib/errors.ts";
import { type ExecutionRef, type ExecutionRequest, restartExecution, stopExecution } from "./executions.ts";
import type { ActionRequest, OperationContext } from "./perform.ts";

interface BulkRequest extends Omit<ActionRequest, "expected"> {
  action: "stop" | "restart";
  items: { id: number; expected?: string | undefined }[];
}

interface BulkResult {
  id: number;
  result: ExecutionRef | null;
  refusal: { code: string; message: string } | null;
}

type Actions<Context> = Record<
  BulkRequest["action"],
  (context: Context, request: ExecutionRequest) => Promise<ExecutionRef>
>;

/** Each item is its own action, with its own transaction and audit entry, so one refusal holds up no other. */
export async function actOnExecutions<Context extends OperationContext>(
  context: Context,
  { action, items, reason, idempotencyKey }: BulkRequest,
  actions: Actions<Context> = { stop: stopExecution, restart: restartExecution },
): Promise<BulkResult[]> {
  const act = actions[action];
  const results: BulkResult[] = [];
  for (const { id, expected } of items) {
    try {
      const result = await act(context, {
        id,
        expected,
        reason,
        idempotencyKey: idempotencyKey && `${idempotencyKey}:${id}`,
      });
      results.push({ id, result, refusal: null });
    } catch (error) {
      if (!isTidemarkError(error)) throw error;
      results.push({ id, result: null, refusal: { code: error.code, message: error.message } });
    }
  }
  return results;
}
