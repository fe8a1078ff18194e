import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";

const PARTS_FOLDER = /^\.tidemark-[0-9a-f]{16}$/;

/** What a file writer's stored state says of its place. */
export interface PartOf {
  path: string;
  part: string;
}

/** Storage that this node cannot see is left to the nodes that can. */
function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

/** The folders that still hold one of these parts. A part's name is random, so it tells its folder from all others. */
export async function foldersHolding(outputs: readonly PartOf[]): Promise<string[]> {
  const parts = new Set(outputs.map(({ part }) => part));
  const found: string[] = [];
  for (const parent of new Set(outputs.map(({ path }) => dirname(path)))) {
    for (const name of (await namesIn(parent)).filter((each) => PARTS_FOLDER.test(each))) {
      const folder = join(parent, name);
      if ((await namesIn(folder)).some((part) => parts.has(part))) found.push(folder);
    }
  }
  return found;
}
