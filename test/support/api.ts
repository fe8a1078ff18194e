import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, vi } from "vitest";
import { silentLogger } from "../../lib/logger.ts";
import { startNode } from "../../server/cluster/node.ts";
import { defineConfig } from "../../server/config.ts";
import { createApi } from "../../server/http/app.ts";
import { endpoints } from "../../server/http/endpoints/index.ts";
import { createToken } from "../../server/operations/tokens.ts";
import { createTestDatabase } from "./database.ts";
import { gate as plainGate } from "./engine.ts";

function endpointOf(method, path) {
  const route = Object.keys(endpoints).find((candidate) =>
    new RegExp(`^${candidate.replace(/\{\w+\}/g, "[^/]+")}$`).test(`${method} ${path.split("?")[0]}`),
  );
  return endpoints[route];
}

/** A gate that a job waits at until the test opens it. It opens by itself when the test ends. */
export function gate() {
  const point = plainGate();
  onTestFinished(point.open);
  return point;
}

/**
 * A database of its own, the HTTP server and, unless `worker` is false, a node. Each answer is held to the schema
 * that the OpenAPI document gives for it. All of it ends with the test.
 */
export async function startApi(
  options = {},
  { worker = true, logger = silentLogger, host = "127.0.0.1", adminToken = "" } = {},
) {
  // An odd schema name, so that every query is seen to quote it.
  const database = await createTestDatabase({ schema: "Tide.mark" });
  // The API's connections are opened after this, and no answer may depend on their zone.
  await database.sql`alter role current_user in database ${database.sql(new URL(database.settings.url).pathname.slice(1))} set timezone = 'Asia/Kathmandu'`;
  const config = defineConfig({ ...options, worker: { graceMs: 0, ...options.worker } });
  const nodes = [];
  const state = { ready: true };
  const listener = createServer((request, response) => server.handle(request, response, () => response.end("page")));
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const { port } = listener.address();
  const url = `http://127.0.0.1:${port}`;
  const server = createApi({ database, config, logger, host, port, adminToken, isReady: () => state.ready });
  onTestFinished(async () => {
    listener.close().closeAllConnections();
    await Promise.all([server.close(), ...nodes.map((node) => node.stop())]);
    await database.close();
  });
  const context = { database, config, actor: { name: "cli", role: "admin" } };
  const tokens = {};
  for (const role of ["viewer", "operator", "admin"]) {
    tokens[role] = (await createToken(context, { name: role, role })).token;
  }

  async function send(method, path, { body = undefined, as = "admin", headers = {} } = {}) {
    const response = await fetch(`${url}${/^\/(metrics|healthz|readyz)/.test(path) ? "" : "/api/v1"}${path}`, {
      method,
      headers: {
        "content-type": "application/json",
        ...(as && { authorization: `Bearer ${tokens[as] ?? as}` }),
        ...headers,
      },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const json = response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : undefined;
    const schema = endpointOf(method, path)?.response;
    if (response.ok && schema && schema !== "csv") {
      const { now, ...rest } = json;
      expect(Date.parse(now)).not.toBeNaN();
      expect(schema.parse(rest)).toEqual(rest);
    }
    return { status: response.status, headers: response.headers, text, json, code: json?.error?.code };
  }

  async function expectOk(method, path, request) {
    const { status, text, json } = await send(method, path, request);
    expect(status, `${method} ${path}: ${text.slice(0, 500)}`).toBe(200);
    return json ?? text;
  }

  const api = {
    url,
    server,
    state,
    database,
    config,
    context,
    send,
    get: (path, as = "admin") => expectOk("GET", path, { as }),
    post: (path, body = {}, as = "admin") => expectOk("POST", path, { body, as }),
    /** Polls as the console does, until the answer has this shape. */
    until: (path, shape, as = "admin") =>
      vi.waitFor(
        async () => {
          const answer = await api.get(path, as);
          expect(answer).toMatchObject(shape);
          return answer;
        },
        { timeout: 30_000, interval: 40 },
      ),
    launch: async (job, params = {}) =>
      (await api.post(`/jobs/${encodeURIComponent(job)}/launch`, { params })).executionId,
    /** Launches a job, and returns its execution once that has the status. */
    run: async (job, params, status = "COMPLETED") =>
      api.until(`/executions/${await api.launch(job, params)}`, { status }),
    async addNode() {
      nodes.push(await startNode({ database, config, logger, role: "worker" }));
      return nodes.at(-1);
    },
    nodes,
  };
  if (worker) await api.addNode();
  return api;
}

/** Makes a queued execution look as if a node had taken it. That node's last heartbeat was `silentMs` ago. */
export async function giveToAbsentNode({ database: { sql, s } }, id, silentMs) {
  await sql`
    insert into ${s}.tidemark_node (id, host, pid, role, version, defines, slots, beat, beat_interval_ms, beat_at)
    values ('gone', 'elsewhere', 42, 'worker', '0', '{"jobs": {}, "tasks": [], "triggers": []}',
      '{"jobs": 1, "partitions": 1, "tasks": 1}', 1, 100, now() - ${silentMs}::int * interval '1 ms')`;
  await sql`update ${s}.tidemark_execution set node_id = 'gone', owned = true, queued = false where job_execution_id = ${id}`;
  await sql`update ${s}.batch_job_execution set status = 'STARTED', start_time = create_time where job_execution_id = ${id}`;
}
