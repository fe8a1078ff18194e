import { eq } from "drizzle-orm";
import { node } from "../../db/schema/cluster.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { throwIfRefused } from "../batch/execution-facts.ts";
import { drainRefusal } from "../cluster/rules.ts";
import { type ActionRequest, type OperationContext, perform } from "./perform.ts";

/** On its next beat the node stops taking work and hands over what it has. It stays drained until it is restarted. */
export function drainNode(context: OperationContext, request: ActionRequest & { id: string }): Promise<{ id: string }> {
  const { id } = request;
  return perform(context, { action: "node.drain", target: `node:${id}`, role: "operator" }, request, async ({ db }) => {
    const [found] = await db
      .select({ endedAt: node.endedAt, draining: node.draining })
      .from(node)
      .where(eq(node.id, id));
    if (!found)
      throw new TidemarkError("not-found", "UNKNOWN_NODE", `There is no node "${id}". List them to find its id.`);
    throwIfRefused(drainRefusal({ id, ended: found.endedAt !== null, draining: found.draining }));
    await db.update(node).set({ draining: true }).where(eq(node.id, id));
    return { result: { id }, stateBefore: "live", stateAfter: "draining" };
  });
}
