import postgres from "postgres";
import { codeOf, TidemarkError } from "../../lib/errors.ts";
import type { Json } from "../../lib/json.ts";
import { summarizeError, toStoredError } from "../../lib/stored-error.ts";
import type { AttachedSource, JavaSession } from "../insight/attached/source.ts";
import { prefixOf } from "../insight/refs.ts";
import type { Reader } from "../insight/source.ts";
import {
  type Action,
  type ActionRequest,
  type Change,
  type OperationContext,
  perform,
  performUnconfirmed,
  settleEntry,
} from "./perform.ts";

/** Its `source` is an attached one. */
export type AttachedContext = OperationContext & Reader;

const LOCK_NOT_AVAILABLE = "55P03";

function explainLock(error: unknown): never {
  if (codeOf(error) !== LOCK_NOT_AVAILABLE) throw error;
  throw new TidemarkError("refused", "ROW_LOCKED", "A Java process holds a lock on it, so nothing changed. Try again.");
}

/** Only the server's own ERROR says that a commit was not made. Without an answer, it may have been. */
async function explainCommit({ database, source }: AttachedContext, entryId: number, error: unknown): Promise<never> {
  if (!(error instanceof postgres.PostgresError && error.severity === "ERROR")) {
    const message = `Source "${source.name}" did not answer the commit, so the change may or may not have been made. Look before you try again.`;
    throw new TidemarkError("unavailable", "UNCONFIRMED", message, { cause: error });
  }
  const code = "COMMIT_REFUSED";
  const message = `Source "${source.name}" refused the commit, so nothing changed. ${summarizeError(toStoredError(error))}`;
  await settleEntry(database, entryId, { outcome: "refused", result: { code, message } });
  throw new TidemarkError("refused", code, message);
}

/** `perform`, with the change in a Java system's database and the audit entry in Tidemark's own. No transaction spans the two. */
export async function performOnJava<Result>(
  context: AttachedContext,
  tables: "batch" | "quartz",
  { target, ...rest }: Action,
  request: ActionRequest,
  change: (session: JavaSession) => Promise<Change<Result>>,
): Promise<Result> {
  const source = context.source as AttachedSource;
  const action = { ...rest, target: prefixOf(source.name) + target };
  const refusal = source.refuses(action.action);
  if (refusal) {
    return perform(context, action, request, () =>
      Promise.reject(new TidemarkError("refused", refusal.code, refusal.message)),
    );
  }
  let entryId: number | undefined;
  const result = await source
    .write(tables, async (session) => {
      const begun = await performUnconfirmed(context, action, request, () => change(session).catch(explainLock));
      entryId = begun.entryId;
      return begun.result;
    })
    .catch((error: unknown) =>
      entryId === undefined ? Promise.reject(error) : explainCommit(context, entryId, error),
    );
  if (entryId !== undefined) await settleEntry(context.database, entryId, { outcome: "done", result: result as Json });
  return result;
}
