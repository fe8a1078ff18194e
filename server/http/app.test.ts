import { once } from "node:events";
import { createServer, request } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { databaseOptions } from "../../db/database.ts";
import { silentLogger } from "../../lib/logger.ts";
import { gate, startApi } from "../../test/support/api.ts";
import { freePort } from "../../test/support/cluster.ts";
import { defineConfig, defineJob } from "../index.ts";
import { ROLES } from "../roles.ts";
import { createApi } from "./app.ts";

const idle = { worker: false };

/** `fetch` would not let us choose the Host header. */
function statusWith(api, headers, path = "/healthz") {
  return new Promise((resolve, reject) => {
    request(`${api.url}${path}`, { headers }, (response) => resolve(response.resume().statusCode))
      .on("error", reject)
      .end();
  });
}

describe("every route in the OpenAPI document", () => {
  // Written out, so that a route cannot become public or less guarded by a change to the table alone.
  function leastRole(method, path) {
    if (path.startsWith("/login")) return "anyone";
    if (/^\/(users|tokens|sessions|settings|purge)/.test(path)) return "admin";
    if (path === "/logout" || path === "/me/password") return "viewer";
    return method !== "GET" || /skips\.csv|(fire|backfill)-preview/.test(path) ? "operator" : "viewer";
  }

  test("lets in no one without a login, and no role below its own", async () => {
    const api = await startApi({}, idle);
    const document = await api.get("/openapi.json", "viewer");
    const routes = Object.entries(document.paths).flatMap(([path, item]) =>
      Object.entries(item).map(([method, operation]) => [method.toUpperCase(), path, operation["x-role"]]),
    );
    expect(routes.length).toBeGreaterThan(55);
    let refusedActions = 0;
    for (const [method, template, role] of routes) {
      const route = `${method} ${template}`;
      expect(role, route).toBe(leastRole(method, template));
      if (role === "anyone") continue;
      const path = template.replace(/\{\w+\}/g, "1");
      const strangers = [
        { as: null },
        { as: "tdm_guess" },
        { as: null, headers: { cookie: `tidemark_session_${new URL(api.url).port}=guess` } },
      ];
      for (const stranger of strangers) expect((await api.send(method, path, stranger)).status, route).toBe(401);
      for (const as of ROLES) {
        const { status, code } = await api.send(method, path, { as });
        const allowed = ROLES.indexOf(as) >= ROLES.indexOf(role);
        expect(allowed ? [200, 400, 404, 409] : [403], `${route} as ${as}`).toContain(status);
        expect(code, route).not.toBe("UNKNOWN_ROUTE");
        if (!allowed && method !== "GET") refusedActions++;
      }
    }
    const { items } = await api.get("/audit?outcome=refused&limit=200");
    expect(items.filter(({ result }) => result.code === "FORBIDDEN")).toHaveLength(refusedActions);
    expect(items).toContainEqual(
      expect.objectContaining({ actor: "token:viewer", action: "execution.stop", target: "execution:1" }),
    );
    for (const path of ["/metrics", "/openapi.json"])
      expect((await api.send("GET", path, { as: null })).status).toBe(401);
    for (const [, name] of JSON.stringify(document).matchAll(/"#\/components\/schemas\/(\w+)"/g)) {
      expect(document.components.schemas).toHaveProperty(name);
    }
  });
});

describe("other sites", () => {
  test("a foreign Host or Origin is refused, for the API and the pages", async () => {
    const api = await startApi({}, idle);
    for (const path of ["/healthz", "/api/v1/me", "/executions"]) {
      for (const host of ["rebound.example", "localhost.example", "127.0.0.1.example", "192.0.2.7"]) {
        expect(await statusWith(api, { host }, path), host).toBe(403);
      }
      for (const origin of ["https://other.example", "null", "http://127.0.0.1:1"]) {
        expect(await statusWith(api, { origin }, path), origin).toBe(403);
      }
    }
    expect(await statusWith(api, { origin: api.url })).toBe(200);
    for (const host of ["localhost:8080", "[::1]:8080"])
      expect(await statusWith(api, { host, origin: `http://${host}` })).toBe(200);
  });

  test("behind a proxy with TLS, the public name is served and the cookie is Secure", async () => {
    const settings = { publicUrl: "https://jobs.example.com", allowedHosts: ["tidemark.svc"] };
    const api = await startApi({ console: settings }, { ...idle, host: "0.0.0.0" });
    for (const host of ["jobs.example.com", "tidemark.svc:4100", "192.0.2.7:4100"]) {
      expect(await statusWith(api, { host, origin: "https://jobs.example.com" })).toBe(200);
    }
    expect(await statusWith(api, { host: "jobs.example.com", origin: "http://jobs.example.com" })).toBe(403);
    expect(await statusWith(api, { host: "other.example.com" })).toBe(403);
    const [base, code] = (await api.server.loginLink()).split("#code=");
    expect(base).toBe("https://jobs.example.com/login");
    const { headers } = await api.send("POST", "/login/link", { as: null, body: { code } });
    expect(headers.get("set-cookie")).toMatch(/^__Host-tidemark_session=.*; HttpOnly; Secure; SameSite=Strict/);
    expect(headers.get("strict-transport-security")).toContain("max-age");
  });

  test("pages get a policy with a fresh nonce, and answers cannot be framed, sniffed or cached", async () => {
    const api = await startApi({}, idle);
    const policy = async () => (await fetch(`${api.url}/jobs`)).headers.get("content-security-policy");
    const first = await policy();
    expect(first).toMatch(/script-src 'nonce-[\w+/]{24}' 'strict-dynamic';.*frame-ancestors 'none'/);
    expect(await policy()).not.toBe(first);
    for (const path of ["/me", "/nothing", "/executions/1", "/audit.csv"]) {
      expect(Object.fromEntries((await api.send("GET", path)).headers), path).toMatchObject({
        "x-content-type-options": "nosniff",
        "x-frame-options": "DENY",
        "cache-control": "no-store",
      });
    }
  });
});

test("bad requests get a stable code and the field at fault", async () => {
  const api = await startApi({ jobs: [defineJob({ name: "job", run: () => {} })] }, idle);
  const launch = (body, headers = {}) => api.send("POST", "/jobs/job/launch", { body, headers });
  expect(await launch("{")).toMatchObject({ status: 400, code: "INVALID_REQUEST" });
  expect(await launch("{}", { "content-type": "text/plain" })).toMatchObject({ status: 415 });
  expect(await launch(`{"params": {"a": ${"[".repeat(50_000)}${"]".repeat(50_000)}}}`)).toMatchObject({ status: 400 });
  expect((await launch({ reason: "\0" })).json.error.fields).toMatchObject([{ field: "reason" }]);
  expect(await launch({ params: { typo: 1 } })).toMatchObject({ status: 400, code: "INVALID_PARAMS" });
  for (const [path, code] of [
    ["/executions?limit=201", "INVALID_REQUEST"],
    ["/executions?jb=x", "INVALID_REQUEST"],
    ["/executions?q=%00", "INVALID_REQUEST"],
    ["/executions?from=0000-01-01T00:00:00Z", "INVALID_REQUEST"],
    ["/executions?from=2026-01-01T00:00:00%2B23:59", undefined],
    ["/executions?cursor=nonsense", "INVALID_CURSOR"],
    ["/executions?status=broken", "INVALID_SEARCH"],
    ["/executions?source=java", "UNKNOWN_SOURCE"],
    ["/executions/99999999999999999999", "INVALID_REQUEST"],
    ["/executions/99999999999", "UNKNOWN_EXECUTION"],
    ["/executions/7/skips.csv", "UNKNOWN_EXECUTION"],
    ["/instances/99999999999", "UNKNOWN_INSTANCE"],
    ["/jobs/%E0%A4%A", "UNKNOWN_JOB"],
    ["/search?q=99999999999", undefined],
  ]) {
    expect((await api.send("GET", path)).code, path).toBe(code);
  }
  expect(await launch({ reason: "x".repeat(2 ** 20) })).toMatchObject({ status: 413, code: "BODY_TOO_LARGE" });
});

test("a bulk action gives a result for each item, and a repeat of it changes nothing", async () => {
  const body = gate();
  const api = await startApi({ jobs: [defineJob({ name: "job", run: body.pass })] });
  const id = await api.launch("job");
  await body.reached;
  const request = { action: "stop", idempotencyKey: "once", items: [{ id, expected: "STARTED" }, { id: 999 }] };
  const items = [
    { id, result: { status: "STOPPING" }, refusal: null },
    { id: 999, refusal: { code: "UNKNOWN_EXECUTION" } },
  ];
  expect(await api.post("/executions/bulk", request)).toMatchObject({ items });
  expect(await api.post("/executions/bulk", request)).toMatchObject({ items });
  expect((await api.get("/audit?action=execution.stop")).items).toHaveLength(1);
});

test("a purge is previewed, deletes only when posted, and deletes nothing more when repeated", async () => {
  const api = await startApi({ retention: { auditMs: 86_400_000 } }, idle);
  const { sql, s } = api.database;
  const age = () => sql`update ${s}.tidemark_audit set at = at - interval '2 days'`;
  const entries = async () => (await api.get("/audit")).items;
  const three = expect.arrayContaining([{ kind: "audit", before: expect.any(String), rows: 3 }]);
  // The entries for the three tokens.
  await age();
  expect((await api.get("/purge")).items).toEqual(three);
  expect(await entries()).toHaveLength(3);

  const request = { reason: "Spring cleaning", idempotencyKey: "once" };
  const entry = { action: "history.purge", outcome: "done", reason: "Spring cleaning", result: three };
  expect((await api.post("/purge", request)).items).toEqual(three);
  expect(await entries()).toMatchObject([entry]);
  await age();
  expect((await api.post("/purge", request)).items).toEqual(three);
  expect(await entries()).toMatchObject([entry]);
});

test("the audit log exports every page, and keeps formulas as text", async () => {
  const api = await startApi({}, idle);
  await api.database.sql`
    insert into ${api.database.s}.tidemark_audit (actor, action, target, outcome, reason)
    select '@ada', 'job.launch', 'job:x', 'done', '=1+1;=2' from generate_series(1, 1200)`;
  const lines = (await api.get("/audit.csv?action=job.launch", "viewer")).trimEnd().split("\r\n");
  expect(lines).toHaveLength(1201);
  expect(lines.at(-1)).toContain(`"'@ada","job.launch","job:x","done","'=1+1;=2"`);
});

test("readiness follows the node, and the settings name a missing index but no webhook", async () => {
  const api = await startApi({ alerts: { ops: { webhook: "https://hooks.example.com/T0/secret" } } }, idle);
  const probe = async (path) => (await api.send("GET", path, { as: null })).status;
  expect(await probe("/readyz")).toBe(200);
  api.state.ready = false;
  expect([await probe("/healthz"), await probe("/readyz")]).toEqual([200, 503]);

  await api.database.sql`drop index ${api.database.s}.batch_job_execution_by_time`;
  const settings = await api.get("/settings");
  expect(settings).toMatchObject({
    database: { missingIndexes: ["batch_job_execution_by_time"] },
    alertChannels: [{ name: "ops" }],
  });
  expect(JSON.stringify(settings)).not.toContain("secret");
});

test("with the database away, the API says so and the process's own probes and metrics still answer", async () => {
  const settings = { ...databaseOptions.parse({}), url: `postgres://127.0.0.1:${await freePort()}/none` };
  const adminToken = "0123456789abcdef";
  const options = { database: { settings }, config: defineConfig({}), logger: silentLogger, adminToken };
  const api = createApi({ ...options, host: "127.0.0.1", port: 0, isReady: () => true });
  const server = createServer((incoming, response) => api.handle(incoming, response, () => {}));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    return api.close();
  });
  const get = (path) =>
    fetch(`http://127.0.0.1:${server.address().port}${path}`, { headers: { authorization: `Bearer ${adminToken}` } });
  const list = await get("/api/v1/executions");
  expect([list.status, (await list.json()).error.code]).toEqual([503, "DATABASE_UNREACHABLE"]);
  expect([(await get("/healthz")).status, (await get("/readyz")).status]).toEqual([200, 503]);
  expect(await (await get("/metrics")).text()).toContain("tidemark_database_up 0");
});
