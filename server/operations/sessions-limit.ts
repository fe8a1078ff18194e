import type { Database } from "../../db/database.ts";
import type { Store } from "../../db/store.ts";
import { TidemarkError } from "../../lib/errors.ts";

const WINDOW_MINUTES = 15;
const MAX_FAILURES = { address: 50, name: 10 } as const;

/** Counts an attempt before it is checked, so that simultaneous ones cannot pass the limit. */
async function count({ sql, s }: Store, key: string, limit: number): Promise<void> {
  const [{ attempts, minutes }] = await sql<[{ attempts: number; minutes: number }]>`
    insert into ${s}.tidemark_login_attempt as a (key, attempts, resets_at)
    values (${key}, 1, now() + make_interval(mins => ${WINDOW_MINUTES}))
    on conflict (key) do update set attempts = least(a.attempts, ${limit}) + 1
    returning attempts, ceil(extract(epoch from resets_at - now()) / 60)::int as minutes`;
  if (attempts <= limit) return;
  const message = `There have been too many failed logins. Try again in ${Math.max(1, minutes)} min.`;
  throw new TidemarkError("refused", "TOO_MANY_ATTEMPTS", message);
}

/** Runs `attempt` unless the address or the name has failed too often. A falsy result is a failure. */
export async function limitAttempts<Result>(
  database: Pick<Database, "transaction">,
  who: { address?: string | undefined; name?: string },
  attempt: () => Promise<Result>,
): Promise<Result> {
  const kinds = (["address", "name"] as const).filter((kind) => who[kind] !== undefined);
  const keyOf = (kind: keyof typeof who): string => `${kind}:${who[kind]}`;
  await database.transaction(({ sql, s }) => sql`delete from ${s}.tidemark_login_attempt where resets_at <= now()`);
  for (const kind of kinds) await database.transaction((tx) => count(tx, keyOf(kind), MAX_FAILURES[kind]));
  const result = await attempt();
  if (!result) return result;
  for (const kind of kinds) {
    await database.transaction(
      ({ sql, s }) => sql`update ${s}.tidemark_login_attempt set attempts = attempts - 1 where key = ${keyOf(kind)}`,
    );
  }
  return result;
}
