import { randomUUID } from "node:crypto";
import { packagePath } from "../../lib/package.ts";
import { type BenchDatabase, type Contender, percentile, seconds } from "../harness/suite.ts";
import { withNode } from "../harness/tidemark.ts";

export const CONFIG = packagePath("bench/api/tidemark.config.ts");

export interface Server {
  url: string;
  token: string;
  call<Answer>(path: string, body?: object): Promise<Answer>;
}

function serverAt(url: string, token: string): Server {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  async function call<Answer>(path: string, body?: object): Promise<Answer> {
    const response = await fetch(`${url}/api/v1${path}`, {
      headers,
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    if (!response.ok) throw new Error(`${path} answered ${await response.text()}`);
    return (await response.json()) as Answer;
  }
  return { url, token, call };
}

/** Runs `work` beside `tidemark <command>`, which has `database` as its own. */
export function withServer(
  database: BenchDatabase,
  command: string[],
  work: (server: Server) => Promise<void>,
): Promise<void> {
  const env = { TIDEMARK_TOKEN: randomUUID() };
  return withNode(database, { config: CONFIG, env, command }, async ({ url }) => {
    // A stored token is looked up on every request, as a console's session is.
    const admin = serverAt(url, env.TIDEMARK_TOKEN);
    const { token } = await admin.call<{ token: string }>("/tokens", { name: "bench", role: "admin" });
    await work(serverAt(url, token));
  });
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
