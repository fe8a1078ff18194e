import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { packagePath } from "../../lib/package.ts";
import type { BenchDatabase } from "../harness/suite.ts";

export interface TidemarkNode {
  /** Takes the oldest log line with this message, waiting for one if need be. */
  logged<Fields>(message: string): Promise<Fields>;
  /** SIGKILL. */
  kill(): Promise<unknown>;
}

/** Runs `work` beside a worker node of the build, in a process that ends with it. */
export async function withNode<T>(
  { url }: BenchDatabase,
  { config, env }: { config: string; env?: Record<string, string> },
  work: (node: TidemarkNode) => Promise<T>,
): Promise<T> {
  const command = ["start", "--no-console", "--port", "0", "--json", "--config", config];
  const child = spawn(process.execPath, [packagePath("bin/tidemark.js"), ...command], {
    env: { ...process.env, ...env, DATABASE_URL: url },
  });
  const log: string[] = [];
  const lines = createInterface(child.stderr).on("line", (line) => log.push(line));
  const closed = once(child, "close");
  const ended = async (): Promise<never> => {
    await closed;
    throw new Error(`The node ended.\n${log.slice(-20).join("\n")}`);
  };
  async function logged<Fields>(message: string): Promise<Fields> {
    for (;;) {
      const index = log.findIndex((line) => line.includes(`"msg":${JSON.stringify(message)}`));
      if (index >= 0) return JSON.parse(String(log.splice(index, 1)));
      await Promise.race([once(lines, "line"), ended()]);
    }
  }
  try {
    await Promise.race([once(child.stdout, "data"), ended()]);
    return await work({ logged, kill: () => (child.kill("SIGKILL") ? closed : Promise.resolve()) });
  } finally {
    child.kill();
    await closed;
  }
}
