import { countExpired, type Purged, purge } from "../retention/purge.ts";
import { type ActionRequest, type OperationContext, performUnconfirmed, settleEntry } from "./perform.ts";

export async function previewPurge({ database, config }: OperationContext): Promise<{ items: Purged[] }> {
  return { items: await countExpired(database, config.retention) };
}

/** A purge takes many transactions, so until it ends its audit entry holds what it set out to delete. */
export async function purgeHistory(context: OperationContext, request: ActionRequest): Promise<{ items: Purged[] }> {
  const { database, config } = context;
  const action = { action: "history.purge", target: `schema:${database.schema}`, role: "admin" } as const;
  const { result, entryId } = await performUnconfirmed(context, action, request, async (session) => ({
    result: await countExpired(session, config.retention),
  }));
  if (entryId === undefined) return { items: result };
  const items = await purge(database, config.retention);
  await settleEntry(database, entryId, { outcome: "done", result: items });
  return { items };
}
