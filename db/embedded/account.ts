import { execFileSync } from "node:child_process";
import { chownSync, mkdtempSync } from "node:fs";
import { TidemarkError } from "../../lib/errors.ts";

export interface Account {
  uid: number;
  gid: number;
}

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/** PostgreSQL refuses to run as root, so root runs it under the account that PostgreSQL's packages create. */
export function serviceAccount(): Account {
  const id = (flag: string): number => Number(execFileSync("id", [flag, "postgres"], { stdio: "pipe" }));
  try {
    return { uid: id("-u"), gid: id("-g") };
  } catch (cause) {
    const message =
      'PostgreSQL cannot run as root, and this machine has no "postgres" account to run it as. Create one with `useradd --system postgres`, run Tidemark as an ordinary user, or set DATABASE_URL.';
    throw new TidemarkError("unavailable", "NO_POSTGRES_ACCOUNT", message, { cause });
  }
}

/** A new folder, named `prefix` plus random characters, that only `account` (or else this user) can enter. */
export function makePrivateFolder(prefix: string, account: Account | undefined): string {
  const folder = mkdtempSync(prefix);
  if (account) chownSync(folder, account.uid, account.gid);
  return folder;
}
