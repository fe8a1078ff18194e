import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { packagePath } from "../../lib/package.ts";
import { type BenchDatabase, type Contender, percentile, seconds } from "../harness/suite.ts";

export const CONFIG = packagePath("bench/api/tidemark.config.ts");

export interface Server {
  call<Answer>(path: string, body?: object): Promise<Answer>;
  stop(): Promise<unknown>;
}

/** Runs `tidemark <args>` with the API only, and `database` as its own. */
export async function startServer({ url: databaseUrl }: BenchDatabase, args: string[]): Promise<Server> {
  const command = [
    packagePath("bin/tidemark.js"),
    ...args,
    "--no-console",
    "--port",
    "0",
    "--json",
    "--log-level",
    "error",
    "--config",
    CONFIG,
  ];
  const adminToken = randomUUID();
  const env = { ...process.env, DATABASE_URL: databaseUrl, TIDEMARK_TOKEN: adminToken };
  const child = spawn(process.execPath, command, { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  if (typeof line !== "string") throw new Error("The server did not start");
  const { url } = JSON.parse(line) as { url: string };
  let token: string = adminToken;
  async function call<Answer>(path: string, body?: object): Promise<Answer> {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const response = await fetch(`${url}/api/v1${path}`, {
      headers,
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    if (!response.ok) throw new Error(`${path} answered ${await response.text()}`);
    return (await response.json()) as Answer;
  }
  // A stored token is looked up on every request, as a console's session is.
  ({ token } = await call<{ token: string }>("/tokens", { name: "bench", role: "admin" }));
  return { call, stop: () => (child.kill() ? exited : Promise.resolve()) };
}

export function latency(server: Server, pathOf: (pick: number) => string, samples: number): Contender {
  return async () => {
    const times: number[] = [];
    for (let sample = 0; sample < samples; sample++) {
      // Any action makes the server drop the readings that consoles share, so each sample pays in full.
      await server.call("/logout", {});
      times.push(1000 * (await seconds(() => server.call(pathOf(((sample + 1) * 0.618) % 1)))));
    }
    return { "p95 ms": percentile(times, 0.95), "median ms": percentile(times, 0.5) };
  };
}
