import { execFile, spawn } from "node:child_process";
import { closeSync, existsSync, fchownSync, fstatSync, openSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { codeOf, TidemarkError } from "../../lib/errors.ts";
import { type Account, makePrivateFolder } from "./account.ts";
import { findBinaries } from "./binaries.ts";

/** A cluster on disk: `folder` holds `data/` and `postgres.log`. */
export interface Cluster {
  folder: string;
  /** Whom the server runs as, when this process is root. */
  account: Account | undefined;
}

export type Settings = Record<string, string | number>;

export const POLL_MS = 10;
const LOCALE = process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8";

export function dataFolder({ folder }: Cluster): string {
  return join(folder, "data");
}

function logFile({ folder }: Cluster): string {
  return join(folder, "postgres.log");
}

/** The server gets none of the project's environment, where PGDATA or PGPORT would redirect it. */
function processOptions({ account }: Cluster): Partial<Account> & { cwd: string; env: NodeJS.ProcessEnv } {
  const { PATH, LD_LIBRARY_PATH } = process.env;
  return { ...account, cwd: "/", env: { NODE_ENV: "production", PATH, LD_LIBRARY_PATH, LC_ALL: LOCALE } };
}

function failure({ folder }: Cluster, what: string, output: string): TidemarkError {
  const message = `The embedded database in ${folder} ${what}. PostgreSQL said:\n${output.trim()}\nPut that right, or set DATABASE_URL to use another database.`;
  return new TidemarkError("unavailable", "EMBEDDED_DATABASE_FAILED", message);
}

/** Creates `data/` unless it exists. It appears whole or not at all, so processes may race or die here. */
export async function initialize(cluster: Cluster, extraArguments: string[] = []): Promise<void> {
  if (existsSync(dataFolder(cluster))) return;
  const initdb = join(await findBinaries(), "initdb");
  const draft = makePrivateFolder(join(cluster.folder, "draft-"), cluster.account);
  const options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", `--locale=${LOCALE}`, ...extraArguments];
  try {
    await promisify(execFile)(initdb, ["--pgdata", draft, ...options], processOptions(cluster));
    renameSync(draft, dataFolder(cluster));
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    if (!existsSync(dataFolder(cluster))) throw failure(cluster, "could not be created", stderr || message);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

interface Postmaster {
  pid: number;
  /** `starting`, `ready` or `stopping`. The last is written before any session is ended. */
  state: string;
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The file's text, or nothing if it has gone: lock files and processes come and go under their readers. */
function readIfPresent(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ESRCH") return "";
    throw error;
  }
}

/** After a reboot or a container's restart, a dead server's pid may well be another program's. */
function isPostgres(pid: number): boolean {
  return process.platform !== "linux" || /^[^\0]*\bpostgres\0/.test(readIfPresent(`/proc/${pid}/cmdline`));
}

function readLockFile(cluster: Cluster): Postmaster & { files: string[] } {
  const file = join(dataFolder(cluster), "postmaster.pid");
  const [pid, , , port, socketFolder, , , state] = readIfPresent(file).split("\n");
  const files = socketFolder ? [join(socketFolder, `.s.PGSQL.${port}.lock`), file] : [file];
  return { pid: Number(pid), state: state?.trim() || "starting", files };
}

/** The server that `postmaster.pid` names, if it is running. */
export function readPostmaster(cluster: Cluster): Postmaster | undefined {
  const { pid, state } = readLockFile(cluster);
  return pid > 0 && exists(pid) && isPostgres(pid) ? { pid, state } : undefined;
}

/** PostgreSQL clears the lock files of a pid that is gone, but would take another program for a rival server. */
function clearMisleadingLock(cluster: Cluster): void {
  const { pid, files } = readLockFile(cluster);
  if (pid > 0 && !isPostgres(pid) && exists(pid)) for (const file of files) rmSync(file, { force: true });
}

/**
 * Starts the server and waits until it is ready, however long crash recovery takes. PostgreSQL's own lock file
 * refuses a second server, which rejects here. A `detached` server gets none of the terminal's signals.
 */
export async function startPostmaster(cluster: Cluster, settings: Settings, detached: boolean): Promise<void> {
  const data = dataFolder(cluster);
  const major = Number(readFileSync(join(data, "PG_VERSION"), "utf8"));
  const postgres = join(await findBinaries({ folder: cluster.folder, major }), "postgres");
  // ERROR lines are left out of the log, since they quote row data.
  const all = { timezone: "UTC", log_min_messages: "log", log_min_error_statement: "panic", ...settings };
  const options = Object.entries(all).flatMap(([name, value]) => ["-c", `${name}=${value}`]);

  clearMisleadingLock(cluster);
  const log = openSync(logFile(cluster), "a", 0o600);
  if (cluster.account) fchownSync(log, cluster.account.uid, cluster.account.gid);
  const logStart = fstatSync(log).size;
  const child = spawn(postgres, ["-D", data, ...options], {
    ...processOptions(cluster),
    detached,
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  child.unref();

  let lastWords: string | undefined;
  child.once("error", (error) => {
    lastWords = error.message;
  });
  for (;;) {
    const running = readPostmaster(cluster);
    // `stopping` counts too: another process may already have used the server and left it.
    if (running && running.pid === child.pid && running.state !== "starting") return;
    if (child.exitCode === 0) return;
    if (child.exitCode !== null || child.signalCode !== null) {
      lastWords ??= readFileSync(logFile(cluster)).subarray(logStart).toString();
    }
    if (lastWords !== undefined) throw failure(cluster, "did not start", lastWords);
    await sleep(POLL_MS);
  }
}

/** SIGINT is PostgreSQL's fast shutdown. SIGQUIT skips the checkpoint, as a crash does. */
export async function stopPostmaster(cluster: Cluster, signal: "SIGINT" | "SIGQUIT" = "SIGINT"): Promise<void> {
  const pid = readPostmaster(cluster)?.pid;
  if (pid === undefined) return;
  process.kill(pid, signal);
  while (readPostmaster(cluster)?.pid === pid) await sleep(POLL_MS);
}
