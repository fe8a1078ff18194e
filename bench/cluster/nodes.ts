import { fileURLToPath } from "node:url";
import type { BenchDatabase } from "../harness/suite.ts";
import { withNode } from "../peers/tidemark-node.ts";

export const CONFIG = { config: fileURLToPath(new URL("tidemark.config.ts", import.meta.url)) };

/** Runs `work` beside this many worker nodes at their default settings. */
export function withNodes<T>(database: BenchDatabase, count: number, work: () => Promise<T>): Promise<T> {
  return count === 0 ? work() : withNode(database, CONFIG, () => withNodes(database, count - 1, work));
}
