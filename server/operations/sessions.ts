import { and, eq, gt, lte, type SQL, sql } from "drizzle-orm";
import { recordAudit } from "../../db/audit.ts";
import type { Database, Session } from "../../db/database.ts";
import { loginLink, session, user } from "../../db/schema/access.ts";
import type { Store } from "../../db/store.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { storableText } from "../../lib/text.ts";
import { type Actor, LINK_ACTOR } from "../roles.ts";
import { hashSecret, newSecret, passwordMatches } from "./credentials.ts";
import { limitAttempts } from "./login-limit.ts";
import { type Acting, type Action, type OperationContext, perform } from "./perform.ts";

const LINK_LIFE_MS = 3_600_000;

type Context = Pick<OperationContext, "database" | "config">;

export interface Client {
  address?: string | undefined;
  userAgent?: string | undefined;
}

export interface Login {
  actor: Actor;
  /** The cookie's value. */
  secret: string;
}

const now = sql`now()`;

function after(ms: number): SQL {
  return sql`now() + make_interval(secs => ${ms / 1000})`;
}

async function openSession(tx: Session, { config }: Context, actor: Actor, client: Client): Promise<Login> {
  const secret = newSecret();
  await tx.db.delete(session).where(lte(session.expiresAt, now));
  const [opened] = await tx.db
    .insert(session)
    .values({
      hash: hashSecret(secret),
      userName: actor === LINK_ACTOR ? null : actor.name,
      userAgent: client.userAgent && storableText(client.userAgent, 300),
      expiresAt: after(config.console.sessionMs),
    })
    .returning({ id: session.id });
  await recordAudit(tx, { actor: actor.name, action: "session.login", target: `session:${opened?.id}` });
  return { actor, secret };
}

async function refuseLogin(database: Database, actor: string, message: string): Promise<never> {
  const code = "LOGIN_FAILED";
  const entry = { actor, action: "session.login", target: "session:new", outcome: "refused" } as const;
  await recordAudit(database, { ...entry, result: { code, message } });
  throw new TidemarkError("forbidden", code, message);
}

export async function logIn(
  context: Context,
  request: { name: string; password: string },
  client: Client,
): Promise<Login> {
  const { database } = context;
  const name = request.name.toLowerCase();
  // A name that is no user's may be a password typed in the wrong field, so it stays out of the audit log.
  let auditedName = "(unknown)";
  const login = await limitAttempts(database, { address: client.address, name }, async () => {
    const [found] = await database.db.select().from(user).where(eq(user.name, name));
    if (found) auditedName = name;
    if (!(await passwordMatches(request.password, found?.passwordHash)) || !found) return undefined;
    return database.transaction(async (tx) => {
      // Matching the hash again keeps a login from outliving a change of password that overtook it.
      const [actor] = await tx.db
        .update(user)
        .set({ lastLoginAt: now })
        .where(and(eq(user.name, name), eq(user.passwordHash, found.passwordHash)))
        .returning({ name: user.name, role: user.role });
      return actor && openSession(tx, context, actor, client);
    });
  });
  return login ?? refuseLogin(database, auditedName, "The name or the password is wrong.");
}

/** The code is in the fragment, which browsers keep out of requests, and so out of proxies' logs. */
export async function createLoginLink({ db }: Database, baseUrl: string): Promise<string> {
  const code = newSecret();
  await db.delete(loginLink).where(lte(loginLink.expiresAt, now));
  await db.insert(loginLink).values({ hash: hashSecret(code), expiresAt: after(LINK_LIFE_MS) });
  return new URL(`/login#code=${code}`, baseUrl).href;
}

export async function logInByLink(context: Context, { code }: { code: string }, client: Client): Promise<Login> {
  const { database } = context;
  const login = await limitAttempts(database, { address: client.address }, () =>
    database.transaction(async (tx) => {
      const valid = and(eq(loginLink.hash, hashSecret(code)), gt(loginLink.expiresAt, now));
      const [used] = await tx.db.delete(loginLink).where(valid).returning();
      return used && openSession(tx, context, LINK_ACTOR, client);
    }),
  );
  const message = "This link has been used or has expired. `tidemark users link` prints a new one.";
  return login ?? refuseLogin(database, "(unknown)", message);
}

/** Whom a cookie stands for. Its use is noted once a minute, so that polling writes next to nothing. */
export async function findSession(
  { sql, s }: Store,
  secret: string,
): Promise<{ id: number; actor: Actor } | undefined> {
  const [, [found]] = await sql.batch([
    sql`set transaction_isolation = 'read committed'`,
    sql<({ id: string } & (Actor | { name: null; role: null }))[]>`
    with found as (
      select id, user_name from ${s}.tidemark_session where hash = ${hashSecret(secret)} and expires_at > now()
    ), noted as (
      update ${s}.tidemark_session set last_seen_at = now() where id = (
        select id from ${s}.tidemark_session
        where id = (select id from found) and last_seen_at < now() - interval '1 minute'
        for no key update skip locked)
    )
    select id, name, role from found left join ${s}.tidemark_user on name = user_name`,
  ]);
  if (!found) return undefined;
  return { id: Number(found.id), actor: found.name === null ? LINK_ACTOR : { name: found.name, role: found.role } };
}

async function endSession(context: Acting, id: number, how: Pick<Action, "action" | "role">): Promise<void> {
  await perform(context, { ...how, target: `session:${id}` }, {}, async ({ db }) => {
    const [ended] = await db.delete(session).where(eq(session.id, id)).returning({ user: session.userName });
    if (!ended) throw new TidemarkError("not-found", "UNKNOWN_SESSION", `There is no open session ${id}.`);
    return { result: { user: ended.user ?? LINK_ACTOR.name } };
  });
}

export function revokeSession(context: Acting, { id }: { id: number }): Promise<void> {
  return endSession(context, id, { action: "session.revoke", role: "admin" });
}

/** `id` must be the session that the actor was found by. */
export function logOut(context: Acting, { id }: { id: number }): Promise<void> {
  return endSession(context, id, { action: "session.logout", role: "viewer" });
}
