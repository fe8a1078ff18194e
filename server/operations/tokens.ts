import { eq, sql } from "drizzle-orm";
import { token } from "../../db/schema/access.ts";
import type { Store } from "../../db/store.ts";
import { TidemarkError } from "../../lib/errors.ts";
import type { Actor, Role } from "../roles.ts";
import { hashSecret, newSecret } from "./credentials.ts";
import { type Acting, perform } from "./perform.ts";
import { checkName, checkRole } from "./users.ts";

/** The token is returned this once. Its prefix lets secret scanners know it. */
export async function createToken(
  context: Acting,
  { name, role, expiresInDays }: { name: string; role: Role; expiresInDays?: number | undefined },
): Promise<{ token: string }> {
  checkName(name);
  checkRole(role);
  const secret = `tdm_${newSecret()}`;
  const expiresAt = expiresInDays === undefined ? null : sql`now() + make_interval(days => ${expiresInDays})`;
  await perform(context, { action: "token.create", target: `token:${name}`, role: "admin" }, {}, async ({ db }) => {
    const row = { name, role, hash: hashSecret(secret), createdBy: context.actor.name, expiresAt };
    if ((await db.insert(token).values(row).onConflictDoNothing().returning()).length === 0) {
      throw new TidemarkError("refused", "TOKEN_EXISTS", `There is already a token "${name}". Revoke it first.`);
    }
    return { result: null, stateAfter: role };
  });
  return { token: secret };
}

export async function revokeToken(context: Acting, { name }: { name: string }): Promise<void> {
  await perform(context, { action: "token.revoke", target: `token:${name}`, role: "admin" }, {}, async ({ db }) => {
    const [revoked] = await db.delete(token).where(eq(token.name, name)).returning();
    if (!revoked) throw new TidemarkError("not-found", "UNKNOWN_TOKEN", `There is no token "${name}".`);
    return { result: null, stateBefore: revoked.role };
  });
}

/** Whom a bearer token stands for. Its use is noted once a minute, so that polling writes next to nothing. */
export async function findTokenActor({ sql, s }: Store, secret: string): Promise<Actor | undefined> {
  const [, [actor]] = await sql.batch([
    sql`set transaction_isolation = 'read committed'`,
    sql<Actor[]>`
    with found as (
      select name, role from ${s}.tidemark_token
      where hash = ${hashSecret(secret)} and (expires_at is null or expires_at > now())
    ), noted as (
      update ${s}.tidemark_token set last_used_at = now() where name = (
        select name from ${s}.tidemark_token
        where name = (select name from found) and (last_used_at is null or last_used_at < now() - interval '1 minute')
        for no key update skip locked)
    )
    select 'token:' || name as name, role from found`,
  ]);
  return actor;
}
