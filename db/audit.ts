import type { Json } from "../lib/json.ts";
import { storableText } from "../lib/text.ts";
import type { Store } from "./store.ts";

export interface AuditEntry {
  actor: string;
  action: `${string}.${string}`;
  target: string;
  outcome?: "done" | "refused";
  reason?: string | undefined;
  stateBefore?: string | undefined;
  stateAfter?: string | undefined;
  result?: Json | undefined;
  idempotencyKey?: string | undefined;
  requestDigest?: string | undefined;
}

/** The actor of automatic recoveries. */
export const SYSTEM_ACTOR = "tidemark";

/** Call it in the transaction that makes the change, so that neither exists without the other. */
export async function recordAudit({ sql, s }: Store, entry: AuditEntry): Promise<void> {
  const text = (value: string | undefined): string | null => (value === undefined ? null : storableText(value, 2000));
  await sql`
    insert into ${s}.tidemark_audit
      (actor, action, target, outcome, reason, state_before, state_after, result, idempotency_key, request_digest)
    values (${text(entry.actor)}, ${entry.action}, ${text(entry.target)}, ${entry.outcome ?? "done"},
      ${text(entry.reason)}, ${text(entry.stateBefore)}, ${text(entry.stateAfter)},
      ${JSON.stringify(entry.result) ?? null}::text::json, ${entry.idempotencyKey ?? null}, ${entry.requestDigest ?? null})`;
}
