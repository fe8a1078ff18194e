import { createHash } from "node:crypto";
import { and, eq } from "drizzle-orm";
import { type AuditEntry, recordAudit } from "../../db/audit.ts";
import type { Database, Session } from "../../db/database.ts";
import { audit } from "../../db/schema/audit.ts";
import { isTidemarkError, TidemarkError } from "../../lib/errors.ts";
import type { Json } from "../../lib/json.ts";
import { storableText } from "../../lib/text.ts";
import type { Config } from "../config.ts";
import { type Actor, hasRole, type Role } from "../roles.ts";

/** Who acts, on which database, and with which definitions. */
export interface OperationContext {
  database: Database;
  config: Config;
  actor: Actor;
}

export type Acting = Pick<OperationContext, "database" | "actor">;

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

interface EarlierEntry {
  request: string | null;
  outcome: string;
  result: Json;
}

/** The lock makes a repeat that arrives early wait for the first request's commit. */
async function earlierEntry({ sql, db }: Session, actor: string, key: string): Promise<EarlierEntry | undefined> {
  await sql`select pg_advisory_xact_lock(hashtextextended(${`tidemark request ${actor} ${key}`}, 0))`;
  const [entry] = await db
    .select({ request: audit.requestDigest, outcome: audit.outcome, result: audit.result })
    .from(audit)
    .where(and(eq(audit.actor, actor), eq(audit.idempotencyKey, key)));
  return entry;
}

function repeatOf(earlier: EarlierEntry, requestDigest: string | undefined): Json {
  if (earlier.request !== requestDigest) {
    const message = "This idempotency key was already used for another request. Use a new key for each.";
    throw new TidemarkError("invalid", "IDEMPOTENCY_KEY_REUSED", message);
  }
  if (earlier.outcome === "done") return earlier.result;
  const message =
    "The first request with this key is under way, or was cut off. Look at its target, then use a new key.";
  throw new TidemarkError("refused", "UNCONFIRMED", message);
}

async function performWith<Result>(
  record: (session: Session, entry: AuditEntry) => Promise<void>,
  { database, actor }: Acting,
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
      if (earlier) return { result: repeatOf(earlier, requestDigest) as Result };
      const changed = await change(session);
      await record(session, {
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

/**
 * The one way that an operator's action runs: permission, then the change and its audit entry in one transaction.
 * A refusal rolls the change back and is audited too. A malformed request is not a refusal, and leaves no row.
 */
export function perform<Result>(
  context: Acting,
  action: Action,
  request: ActionRequest,
  change: (session: Session) => Promise<Change<Result>>,
): Promise<Result> {
  return performWith(recordAudit, context, action, request, change);
}

/**
 * For a change that ends outside the entry's transaction. The entry commits first, so that there is never a change
 * without one, and claims nothing until `settleEntry`. A repeat of an earlier request has no `entryId`.
 */
export async function performUnconfirmed<Result>(
  context: Acting,
  action: Action,
  request: ActionRequest,
  begin: (session: Session) => Promise<Change<Result>>,
): Promise<{ result: Result; entryId: number | undefined }> {
  let entryId: number | undefined;
  async function record({ db }: Session, entry: AuditEntry): Promise<void> {
    const reason = entry.reason && storableText(entry.reason, 2000);
    const [row] = await db
      .insert(audit)
      .values({ ...entry, reason, outcome: "unconfirmed" })
      .returning({ id: audit.id });
    entryId = row?.id;
  }
  const result = await performWith(record, context, action, request, begin);
  return { result, entryId };
}

/** A failure here must not hide how the change ended. Its entry then stays `unconfirmed`, which is still true. */
export async function settleEntry(
  database: Database,
  id: number,
  ending: { outcome: "done" | "refused"; result: Json },
): Promise<void> {
  // As after any refusal, the key is free for another try.
  const undone = ending.outcome === "refused" && { stateAfter: null, idempotencyKey: null, requestDigest: null };
  await database
    .transaction(({ db }) =>
      db
        .update(audit)
        .set({ ...ending, ...undone })
        .where(eq(audit.id, id)),
    )
    .catch(() => {});
}
