import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { findCluster, removeCluster } from "../../db/embedded/place.ts";
import { stopPostmaster } from "../../db/embedded/postmaster.ts";

/** Removes a folder, with the embedded databases of the projects in it or directly below it. */
export async function removeFolder(folder) {
  const below = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  for (const project of [folder, ...below.map((entry) => join(folder, entry.name))]) {
    const cluster = findCluster(project);
    if (!cluster) continue;
    await stopPostmaster(cluster, "SIGQUIT");
    removeCluster(project, cluster);
  }
  rmSync(folder, { recursive: true });
}

/** A new folder outside the checkout, removed when the test ends. */
export function emptyFolder() {
  const folder = mkdtempSync(join(tmpdir(), "tidemark-"));
  onTestFinished(() => removeFolder(folder));
  return folder;
}
