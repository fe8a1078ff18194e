import pLimit from "p-limit";
import type { Database } from "../../db/database.ts";
import type { Store } from "../../db/store.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { hashSecret } from "./credentials.ts";

const WINDOW_MINUTES = 15;
const MAX_FAILURES = { address: 50, name: 10 } as const;
const MAX_WAITING = 50;

/** Anyone can try to log in, and that uses the engine's connections, so all attempts together get one of them. */
const oneAtATime = pLimit(1);

function tooMany(message: string): TidemarkError {
  return new TidemarkError("refused", "TOO_MANY_ATTEMPTS", message);
}

/** Counts an attempt before it is checked, so that simultaneous ones on several nodes cannot pass the limit. */
async function count({ sql, s }: Store, key: string, limit: number): Promise<void> {
  const [{ attempts, minutes }] = await sql<[{ attempts: number; minutes: number }]>`
    insert into ${s}.tidemark_login_attempt as a (key, attempts, resets_at)
    values (${key}, 1, now() + make_interval(mins => ${WINDOW_MINUTES}))
    on conflict (key) do update set attempts = a.attempts + 1
    returning attempts, ceil(extract(epoch from resets_at - now()) / 60)::int as minutes`;
  if (attempts > limit)
    throw tooMany(`There have been too many failed logins. Try again in ${Math.max(1, minutes)} min.`);
}

/** Runs `attempt` unless the address or the name has failed too often. A falsy result is a failure. */
export async function limitAttempts<Result>(
  database: Database,
  who: { address?: string | undefined; name?: string },
  attempt: () => Promise<Result>,
): Promise<Result> {
  if (oneAtATime.pendingCount >= MAX_WAITING) throw tooMany("Too many logins are under way. Try again in a moment.");
  // Hashed, since a name may be a password typed in the wrong field.
  const counters = (["address", "name"] as const).flatMap((kind) =>
    who[kind] === undefined ? [] : { key: `${kind}:${hashSecret(who[kind])}`, limit: MAX_FAILURES[kind] },
  );
  return oneAtATime(async () => {
    await database.transaction(({ sql, s }) => sql`delete from ${s}.tidemark_login_attempt where resets_at <= now()`);
    await database.transaction(async (tx) => {
      for (const { key, limit } of counters) await count(tx, key, limit);
    });
    const result = await attempt();
    for (const { key } of result ? counters : []) {
      await database.transaction(
        ({ sql, s }) => sql`update ${s}.tidemark_login_attempt set attempts = attempts - 1 where key = ${key}`,
      );
    }
    return result;
  });
}
