import { and, eq, ne } from "drizzle-orm";
import { SYSTEM_ACTOR } from "../../db/audit.ts";
import type { Session } from "../../db/database.ts";
import { session, user } from "../../db/schema/access.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { LINK_ACTOR, ROLES, type Role } from "../roles.ts";
import { hashPassword, passwordMatches } from "./credentials.ts";
import { limitAttempts } from "./login-limit.ts";
import { type Acting, perform } from "./perform.ts";

/** The audit log and `started by` use these for actors that are not users. */
const RESERVED_NAMES = [SYSTEM_ACTOR, LINK_ACTOR.name, "cli", "client", "takeover", "handover"];

export function checkName(name: string): void {
  if (/^[a-z0-9][a-z0-9._@+-]{0,99}$/.test(name) && !RESERVED_NAMES.includes(name)) return;
  const message = `A name begins with a lowercase letter or a digit, goes on with those or . _ @ + -, has 100 characters at most, and is none of ${RESERVED_NAMES.join(", ")}.`;
  throw new TidemarkError("invalid", "INVALID_NAME", message);
}

export function checkRole(role: Role): void {
  if (ROLES.includes(role)) return;
  throw new TidemarkError("invalid", "INVALID_ROLE", `There is no role "${role}". The roles are ${ROLES.join(", ")}.`);
}

async function lockUser({ db }: Session, name: string): Promise<typeof user.$inferSelect> {
  const [found] = await db.select().from(user).where(eq(user.name, name)).for("update");
  if (!found) throw new TidemarkError("not-found", "UNKNOWN_USER", `There is no user "${name}".`);
  return found;
}

/** Keeps an admin from locking themselves out. */
function refuseOnSelf({ actor }: Acting, name: string, what: string): void {
  if (actor.name !== name) return;
  throw new TidemarkError("refused", "OWN_ACCOUNT", `You cannot ${what} yourself. Ask another admin.`);
}

export async function createUser(
  context: Acting,
  { name, role, password }: { name: string; role: Role; password: string },
): Promise<void> {
  checkName(name);
  checkRole(role);
  const passwordHash = await hashPassword(password);
  await perform(context, { action: "user.create", target: `user:${name}`, role: "admin" }, {}, async ({ db }) => {
    const created = await db.insert(user).values({ name, role, passwordHash }).onConflictDoNothing().returning();
    if (created.length === 0) throw new TidemarkError("refused", "USER_EXISTS", `There is already a user "${name}".`);
    return { result: null, stateAfter: role };
  });
}

/** A new role applies to open sessions at once. A new password ends them. */
export async function updateUser(
  context: Acting,
  { name, role, password }: { name: string; role?: Role | undefined; password?: string | undefined },
): Promise<void> {
  if (role !== undefined) checkRole(role);
  const passwordHash = password === undefined ? undefined : await hashPassword(password);
  await perform(context, { action: "user.update", target: `user:${name}`, role: "admin" }, {}, async (tx) => {
    const before = await lockUser(tx, name);
    const newRole = role ?? before.role;
    if (newRole !== before.role) refuseOnSelf(context, name, "demote");
    await tx.db.update(user).set({ role: newRole, passwordHash }).where(eq(user.name, name));
    if (passwordHash) await tx.db.delete(session).where(eq(session.userName, name));
    return { result: { passwordChanged: password !== undefined }, stateBefore: before.role, stateAfter: newRole };
  });
}

export async function deleteUser(context: Acting, { name }: { name: string }): Promise<void> {
  await perform(context, { action: "user.delete", target: `user:${name}`, role: "admin" }, {}, async (tx) => {
    const { role } = await lockUser(tx, name);
    refuseOnSelf(context, name, "delete");
    await tx.db.delete(user).where(eq(user.name, name));
    return { result: null, stateBefore: role };
  });
}

/** Ends the actor's sessions other than `sessionId`. */
export async function changeOwnPassword(
  context: Acting,
  { current, password, sessionId = -1 }: { current: string; password: string; sessionId?: number | undefined },
): Promise<void> {
  const { database, actor } = context;
  const mine = eq(user.name, actor.name);
  const [found] = await database.db.select().from(user).where(mine);
  if (!found) throw new TidemarkError("refused", "NO_PASSWORD", `${actor.name} is not a user, and has no password.`);
  const passwordHash = await hashPassword(password);
  const matches = await limitAttempts(database, { name: actor.name }, () =>
    passwordMatches(current, found.passwordHash),
  );
  await perform(context, { action: "user.password", target: `user:${actor.name}`, role: "viewer" }, {}, async (tx) => {
    if (!matches || (await lockUser(tx, actor.name)).passwordHash !== found.passwordHash) {
      throw new TidemarkError("refused", "WRONG_PASSWORD", "The current password is wrong.");
    }
    await tx.db.update(user).set({ passwordHash }).where(mine);
    await tx.db.delete(session).where(and(eq(session.userName, actor.name), ne(session.id, sessionId)));
    return { result: null };
  });
}
