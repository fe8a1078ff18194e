import { createHash } from "node:crypto";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, TidemarkError } from "../../lib/errors.ts";
import { type Account, isRoot, makePrivateFolder, serviceAccount } from "./account.ts";
import { findBinaries } from "./binaries.ts";
import type { Cluster } from "./postmaster.ts";

/** The server's account may be unable to enter root's project, so root's clusters live here, behind a link. */
const ROOT_CLUSTERS = "/var/lib/tidemark";

/** A socket's path holds 103 bytes on macOS and 107 on Linux, and ends in 14 of PostgreSQL's. */
const FITS_A_SOCKET = /^[\w./-]{1,89}$/;

function entryOf(projectDir: string): string {
  return join(projectDir, ".tidemark", "postgres");
}

function unusable(message: string): TidemarkError {
  return new TidemarkError("unavailable", "EMBEDDED_DATABASE_UNUSABLE", message);
}

/** A link beside one of root's clusters, which leads back to the project that it belongs to. */
function backLinkOf(folder: string): string {
  return `${folder}.project`;
}

/** A copy of root's project holds a copy of the link, and must not share the data. A project that moved keeps it. */
function refuseCopy(projectDir: string, folder: string): void {
  const backLink = backLinkOf(folder);
  const project = fs.realpathSync(projectDir);
  const ownersEntry = entryOf(backLink);
  if (fs.existsSync(ownersEntry) && fs.realpathSync(ownersEntry) === folder) {
    const owner = fs.realpathSync(backLink);
    if (owner === project) return;
    throw unusable(
      `${entryOf(projectDir)} links to the embedded database of the project in ${owner}. Remove the link to give this copy a database of its own.`,
    );
  }
  const draft = `${backLink}.${process.pid}`;
  fs.symlinkSync(project, draft);
  fs.renameSync(draft, backLink);
}

/** The project's cluster, if it has one. Root runs it as its owner, so `sudo` shares an ordinary user's cluster. */
export function findCluster(projectDir: string): Cluster | undefined {
  const entry = entryOf(projectDir);
  const found = fs.lstatSync(entry, { throwIfNoEntry: false });
  if (!found) return undefined;
  if (!fs.existsSync(entry)) {
    throw unusable(`${entry} links to ${fs.readlinkSync(entry)}, which is gone. Remove the link to start afresh.`);
  }
  const folder = fs.realpathSync(entry);
  const { uid, gid, mode } = fs.statSync(folder);
  if (isRoot() ? uid === 0 : uid !== process.getuid?.()) {
    throw unusable(
      `The embedded database in ${folder} belongs to user ${uid}, and cannot be run by this one. Run the command as the user who created it, or set DATABASE_URL.`,
    );
  }
  if (isRoot() && dirname(folder) === ROOT_CLUSTERS) refuseCopy(projectDir, folder);
  // The folder's mode is what keeps other users out, and a copy or a `chmod -R` may have widened it.
  if (mode & 0o077) fs.chmodSync(folder, 0o700);
  return { folder, account: isRoot() ? { uid, gid } : undefined };
}

function linkRootCluster(entry: string): void {
  if (fs.mkdirSync(ROOT_CLUSTERS, { recursive: true })) fs.chmodSync(ROOT_CLUSTERS, 0o755);
  const folder = makePrivateFolder(join(ROOT_CLUSTERS, "project-"), serviceAccount());
  try {
    fs.symlinkSync(folder, entry);
  } catch (error) {
    fs.rmdirSync(folder);
    throw error;
  }
}

/** The project's cluster. Of processes that create its folder together, one wins and the others use that one. */
export async function ensureCluster(projectDir: string): Promise<Cluster> {
  const found = findCluster(projectDir);
  if (found) return found;
  await findBinaries();
  const entry = entryOf(projectDir);
  try {
    fs.mkdirSync(dirname(entry), { recursive: true });
    fs.writeFileSync(join(dirname(entry), ".gitignore"), "*\n");
    if (isRoot()) linkRootCluster(entry);
    else fs.mkdirSync(entry, 0o700);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") {
      throw unusable(`Cannot create the embedded database: ${(error as Error).message} (or set DATABASE_URL).`);
    }
  }
  return ensureCluster(projectDir);
}

function claimFolder(folder: string, account: Account | undefined): void {
  try {
    fs.mkdirSync(folder, 0o700);
    if (account) fs.chownSync(folder, account.uid, account.gid);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
  const found = fs.lstatSync(folder);
  // Root's own counts: another of its processes may be between the two calls above.
  const owners = [account?.uid, process.getuid?.()];
  if (!found.isDirectory() || !owners.includes(found.uid) || found.mode & 0o077) {
    throw unusable(`The embedded database keeps its socket in ${folder}, which is not private. Remove it.`);
  }
}

function outsideSocketFolder({ folder }: Cluster): string {
  return `/tmp/tidemark-${createHash("sha256").update(folder).digest("hex").slice(0, 24)}`;
}

/** A folder that only the cluster's owner can enter, the same for every process. It is created if need be. */
export function socketFolder(cluster: Cluster): string {
  if (FITS_A_SOCKET.test(cluster.folder)) return cluster.folder;
  const folder = outsideSocketFolder(cluster);
  claimFolder(folder, cluster.account);
  return folder;
}

/** Removes a stopped cluster's files. Only what Tidemark makes is removed, wherever the link leads. */
export function removeCluster(projectDir: string, cluster: Cluster): void {
  for (const name of fs.readdirSync(cluster.folder)) {
    if (/^(data|draft-\w+|postgres\.log|\.s\.PGSQL\..*)$/.test(name)) {
      fs.rmSync(join(cluster.folder, name), { recursive: true });
    }
  }
  fs.rmSync(outsideSocketFolder(cluster), { recursive: true, force: true });
  if (fs.readdirSync(cluster.folder).length > 0) return;
  fs.rmdirSync(cluster.folder);
  if (dirname(cluster.folder) === ROOT_CLUSTERS) fs.rmSync(backLinkOf(cluster.folder), { force: true });
  fs.rmSync(entryOf(projectDir), { force: true });
}
