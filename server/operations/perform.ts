import { createHash } from "node:crypto";
import { and, eq } from "drizzle-orm";
import { type AuditEntry, recordAudit } from "../../db/audit.ts";
import type { Database, Session } from "../../db/database.ts";
import { audit } from "../../db/schema/audit.ts";
import { isTidemarkError, TidemarkError } from "../../lib/errors.ts";
import type { Json } from "../../lib/json.ts";
import type { Config } from "../config.ts";

export const ROLES = ["viewer", "operator", "admin"] as const;
export type Role = (typeof ROLES)[number];

export interface Actor {
  name: string;
  role: Role;
}

/** Who acts, on which database, and with which definitions. */
export interface OperationContext {
  database: Database;
  config: Config;
  actor: Actor;
}

/** What any action's request may carry. */
export interface ActionRequest {
  reason?: string | undefined;
  /** The status or state that the operator saw. The action is refused if it has changed since. */
  expected?: string | undefined;
  /** A repeat with the same key returns the first result and changes nothing. */
  idempotencyKey?: string | undefined;
}

export interface Action {
  action: AuditEntry["action"];
  target: string;
  /** The least role that may do it. */
  role: Role;
  reasonRequired?: boolean;
}

export interface Change<Result> {
  /** Plain JSON: it is stored in the audit entry, which viewers can read. */
  result: Result;
  stateBefore?: string | undefined;
  stateAfter?: string | undefined;
  /** For an action that creates its target. */
  target?: string;
}

export function hasRole(actor: Actor, role: Role): boolean {
  return ROLES.indexOf(actor.role) >= ROLES.indexOf(role);
}

/** Call it once the target is locked. */
export function refuseIfChanged({ expected }: ActionRequest, subject: string, found: string): void {
  if (expected === undefined || expected === found) return;
  const message = `${subject} is now ${found}, not ${expected}. Look at it again before you act.`;
  throw new TidemarkError("refused", "STATUS_CHANGED", message);
}

function admit(actor: Actor, { action, role, reasonRequired }: Action, { reason }: ActionRequest): void {
  if (!hasRole(actor, role)) {
    const message = `${action} needs the ${role} role, and ${actor.name} has the ${actor.role} role. Ask an admin.`;
    throw new TidemarkError("forbidden", "FORBIDDEN", message);
  }
  if (reasonRequired && !reason?.trim()) {
    throw new TidemarkError("invalid", "REASON_REQUIRED", `${action} needs a reason, which goes in the audit log.`);
  }
}

/** The lock makes a repeat that arrives early wait for the first request's commit. */
async function earlierEntry(
  { sql, db }: Session,
  actor: string,
  key: string,
): Promise<{ request: string | null; result: Json } | undefined> {
  await sql`select pg_advisory_xact_lock(hashtextextended(${`tidemark request ${actor} ${key}`}, 0))`;
  const [entry] = await db
    .select({ request: audit.requestDigest, result: audit.result })
    .from(audit)
    .where(and(eq(audit.actor, actor), eq(audit.idempotencyKey, key)));
  return entry;
}

/**
 * The one way that an operator's action runs: permission, then the change and its audit entry in one transaction.
 * A refusal rolls the change back and is audited too. A malformed request is not a refusal, and leaves no row.
 */
export async function perform<Result>(
  { database, actor }: Pick<OperationContext, "database" | "actor">,
  action: Action,
  request: ActionRequest,
  change: (session: Session) => Promise<Change<Result>>,
): Promise<Result> {
  const { idempotencyKey, reason } = request;
  const requestDigest =
    idempotencyKey &&
    createHash("sha256")
      .update(JSON.stringify([action.action, action.target, request]))
      .digest("hex");
  const entry = { actor: actor.name, action: action.action, target: action.target, reason };
  try {
    admit(actor, action, request);
    const done = await database.transaction(async (session) => {
      const earlier =
        idempotencyKey === undefined ? undefined : await earlierEntry(session, actor.name, idempotencyKey);
      if (earlier && earlier.request === requestDigest) return { result: earlier.result as Result };
      if (earlier) {
        const message = "This idempotency key was already used for another request. Use a new key for each.";
        throw new TidemarkError("invalid", "IDEMPOTENCY_KEY_REUSED", message);
      }
      const changed = await change(session);
      await recordAudit(session, {
        ...entry,
        ...changed,
        result: changed.result as Json,
        idempotencyKey,
        requestDigest,
      });
      return changed;
    });
    return done.result;
  } catch (error) {
    if (isTidemarkError(error) && (error.kind === "refused" || error.kind === "forbidden")) {
      await recordAudit(database, {
        ...entry,
        outcome: "refused",
        result: { code: error.code, message: error.message },
      });
    }
    throw error;
  }
}
