import { countExpired, type Purged, purge } from "../retention/purge.ts";
import { type ActionRequest, type OperationContext, perform } from "./perform.ts";

export async function previewPurge({ database, config }: OperationContext): Promise<{ items: Purged[] }> {
  return { items: await countExpired(database, config.retention) };
}

/** A purge takes many transactions, so its audit entry comes first, and holds what it set out to delete. */
export async function purgeHistory(context: OperationContext, request: ActionRequest): Promise<{ items: Purged[] }> {
  const { database, config } = context;
  const action = { action: "history.purge", target: `schema:${database.schema}`, role: "admin" } as const;
  await perform(context, action, request, async (session) => ({
    result: await countExpired(session, config.retention),
  }));
  return { items: await purge(database, config.retention) };
}
