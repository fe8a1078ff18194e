import { codeOf, TidemarkError } from "../../lib/errors.ts";
import type { AttachedSource, JavaSession } from "../insight/attached/source.ts";
import { prefixOf } from "../insight/refs.ts";
import type { Reader } from "../insight/source.ts";
import type { Refusal } from "../insight/views/common.ts";
import { type Action, type ActionRequest, type Change, type OperationContext, perform } from "./perform.ts";

/** Its `source` is an attached one. */
export type AttachedContext = OperationContext & Reader;

const LOCK_NOT_AVAILABLE = "55P03";

export function refuseOn(refusal: Refusal | undefined): void {
  if (refusal) throw new TidemarkError("refused", refusal.code as Uppercase<string>, refusal.message);
}

function explainLock(error: unknown): never {
  if (codeOf(error) !== LOCK_NOT_AVAILABLE) throw error;
  throw new TidemarkError("refused", "ROW_LOCKED", "A Java process holds a lock on it, so nothing changed. Try again.");
}

/**
 * `perform`, with the change in a Java system's database and the audit entry in Tidemark's own. No transaction spans
 * the two. The entry commits first, so that there is never a change without one.
 */
export function performOnJava<Result>(
  context: AttachedContext,
  tables: "batch" | "quartz",
  { target, ...rest }: Action,
  request: ActionRequest,
  change: (session: JavaSession) => Promise<Change<Result>>,
): Promise<Result> {
  const source = context.source as AttachedSource;
  const action = { ...rest, target: prefixOf(source.name) + target };
  const refusal = source.refuses(action.action);
  if (refusal) return perform(context, action, request, async () => refuseOn(refusal) as never);
  return source.write(tables, (session) => perform(context, action, request, () => change(session).catch(explainLock)));
}
