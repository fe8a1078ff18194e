import { createHash, randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import pLimit from "p-limit";
import { TidemarkError } from "../../lib/errors.ts";

/** A token, cookie or code: 256 random bits, so a fast hash of it is safe to store and needs no salt. */
export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}

export function hashSecret(secret: string): string {
  return createHash("sha256").update(secret).digest("base64url");
}

/** N, r and p: 16 MiB and five passes, which costs an attacker as much as more memory would and spares the engine's. */
const COST = [2 ** 14, 8, 5] as const;
const MIN_PASSWORD = 12;
const MAX_PASSWORD = 1000;

/** Hashing shares Node's thread pool with the jobs' file reads, so it gets one thread. */
const oneAtATime = pLimit(1);

function derive(password: string, salt: string, [N, r, p]: readonly number[]): Promise<Buffer> {
  return oneAtATime(
    () =>
      new Promise<Buffer>((resolve, reject) => {
        scrypt(password.normalize("NFKC"), salt, 32, { N, r, p }, (error, key) =>
          error ? reject(error) : resolve(key),
        );
      }),
  );
}

/** `scrypt$N$r$p$salt$key`. */
export async function hashPassword(password: string): Promise<string> {
  if (password.length < MIN_PASSWORD || password.length > MAX_PASSWORD) {
    const message = `A password needs ${MIN_PASSWORD} to ${MAX_PASSWORD} characters. A few words make a good one.`;
    throw new TidemarkError("invalid", "INVALID_PASSWORD", message);
  }
  const salt = newSecret();
  return ["scrypt", ...COST, salt, (await derive(password, salt, COST)).toString("base64url")].join("$");
}

const NOBODY = ["scrypt", ...COST, "", Buffer.alloc(32).toString("base64url")].join("$");

/** Takes as long without a stored hash as with one, so that timing does not tell which names exist. */
export async function passwordMatches(password: string, stored: string = NOBODY): Promise<boolean> {
  const [, N, r, p, salt = "", key = ""] = stored.split("$");
  return timingSafeEqual(await derive(password, salt, [N, r, p].map(Number)), Buffer.from(key, "base64url"));
}
