import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { type Client, connect, type Launch, type Stored } from "tidemark";
import { packagePath } from "../../lib/package.ts";
import type { BenchDatabase } from "./suite.ts";

const BIN = packagePath("bin/tidemark.js");

interface ProcessOptions {
  /** The path of the config. */
  config: string;
  env?: Record<string, string>;
}

export interface NodeOptions extends ProcessOptions {
  /** A worker without the console by default. */
  command?: string[];
}

export interface TidemarkNode {
  url: string;
  /** Takes the oldest log line with this message, waiting for one if need be. */
  logged<Fields>(message: string): Promise<Fields>;
  /** SIGKILL. */
  kill(): Promise<unknown>;
}

/** Runs `work` beside a worker node of the build, in a process that ends with it. */
export async function withNode<T>(
  { url }: BenchDatabase,
  { config, env, command = ["start", "--no-console"] }: NodeOptions,
  work: (node: TidemarkNode) => Promise<T>,
): Promise<T> {
  const child = spawn(process.execPath, [BIN, ...command, "--port", "0", "--json", "--config", config], {
    env: { ...process.env, ...env, DATABASE_URL: url },
  });
  const kill = (): boolean => child.kill("SIGKILL");
  process.once("exit", kill);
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
    const [ready] = await Promise.race([once(createInterface(child.stdout), "line"), ended()]);
    return await work({ url: JSON.parse(ready).url, logged, kill: () => (kill() ? closed : Promise.resolve()) });
  } finally {
    child.kill();
    await closed;
    process.off("exit", kill);
  }
}

/** Runs `work` beside this many worker nodes. */
export function withNodes<T>(
  database: BenchDatabase,
  options: ProcessOptions,
  count: number,
  work: () => Promise<T>,
): Promise<T> {
  return count === 0 ? work() : withNode(database, options, () => withNodes(database, options, count - 1, work));
}

export interface Engine {
  database: BenchDatabase;
  node: TidemarkNode;
  client: Client;
}

/** Runs `work` with a worker node, which stays warm between runs, and a client. */
export function withEngine<T>(
  database: BenchDatabase,
  options: ProcessOptions,
  work: (engine: Engine) => Promise<T>,
): Promise<T> {
  return withNode(database, options, async (node) => {
    const { default: config } = await import(options.config);
    const client = await connect({ database: database.url, config });
    return work({ database, node, client }).finally(() => client.close());
  });
}

/** Waits for a launched job and gives its result. Throws unless it completed. */
export async function resultOf<Result>(client: Client, launch: Promise<Launch<Result>>): Promise<Stored<Result>> {
  const outcome = await client.wait(await launch);
  if (outcome.status !== "COMPLETED") throw new Error(`The job did not complete: ${JSON.stringify(outcome)}`);
  return outcome.result as Stored<Result>;
}

/** Runs the built `tidemark` command in a new process, to its end. */
export function runCommand(
  { url }: BenchDatabase,
  { config, env }: ProcessOptions,
  args: string[],
): Promise<{ stdout: string; stderr: string }> {
  return promisify(execFile)(process.execPath, [BIN, ...args, "--json", "--config", config], {
    env: { ...process.env, ...env, DATABASE_URL: url },
  });
}

/** Runs a job with `tidemark run`, and gives its result. */
export async function runJob<Result>(
  database: BenchDatabase,
  options: ProcessOptions,
  job: string,
  params: object,
): Promise<Result> {
  const assignments = Object.entries(params).map(([name, value]) => `${name}=${value}`);
  const { stdout } = await runCommand(database, options, ["run", job, ...assignments]);
  return (JSON.parse(stdout) as { result: Result }).result;
}
