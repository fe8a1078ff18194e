import { sql } from "drizzle-orm";
import { bigint, index, json, text, timestamp, uniqueIndex } from "drizzle-orm/pg-core";
import type { Json } from "../../lib/json.ts";
import { own } from "./namespace.ts";

/** Every operator action, refusal and automatic recovery. It has no foreign keys, so it outlives its targets. */
export const audit = own.table(
  "tidemark_audit",
  {
    id: bigint("id", { mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
    at: timestamp("at", { withTimezone: true }).notNull().default(sql`clock_timestamp()`),
    actor: text("actor").notNull(),
    /** `<entity>.<verb>`, such as `execution.stop`. */
    action: text("action").notNull(),
    /** `<entity>:<id>`, such as `execution:88` or `trigger:DEFAULT/nightly`. */
    target: text("target").notNull(),
    /** `unconfirmed` while a change that ends outside the entry's transaction is not known to have been made. */
    outcome: text("outcome").$type<"done" | "refused" | "unconfirmed">().notNull(),
    /** The operator's reason, or the engine's. */
    reason: text("reason"),
    stateBefore: text("state_before"),
    stateAfter: text("state_after"),
    /** What the action returned, or a refusal's `{ code, message }`. */
    result: json("result").$type<Json>(),
    /** A request that repeats this key gets the stored result and changes nothing. */
    idempotencyKey: text("idempotency_key"),
    /** Of the request that had the key, so that another request with it is refused and not passed over. */
    requestDigest: text("request_digest"),
  },
  (t) => [
    index("tidemark_audit_by_target").on(t.target, t.id),
    index("tidemark_audit_by_actor").on(t.actor, t.id),
    index("tidemark_audit_by_action").on(t.action, t.id),
    index("tidemark_audit_refused").on(t.id).where(sql`outcome = 'refused'`),
    index("tidemark_audit_unconfirmed").on(t.id).where(sql`outcome = 'unconfirmed'`),
    uniqueIndex("tidemark_audit_idempotency").on(t.actor, t.idempotencyKey).where(sql`idempotency_key is not null`),
  ],
);
