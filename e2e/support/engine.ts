import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
import postgres from "postgres";
import { startGate } from "./gate.ts";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const PASSWORD = "correct horse battery";

/** A worker that fails while an engine starts never closes it. */
const started = new Set();
process.once("exit", () => {
  for (const child of started) child.kill("SIGKILL");
});

/** The built package, started as a user starts it, on a database of its own. */
async function startEngine({ config = "tidemark.config.ts", serverUrl = process.env.TIDEMARK_TEST_DATABASE_URL }) {
  const server = postgres(serverUrl, { max: 1, onnotice: () => {} });
  const database = `e2e_${randomBytes(6).toString("hex")}`;
  await server.unsafe(`create database ${database}`);
  const databaseUrl = Object.assign(new URL(serverUrl), { pathname: database }).href;
  const sql = postgres(databaseUrl, { max: 1 });
  const gate = await startGate();
  const token = randomBytes(24).toString("hex");
  const children = [];

  function command(...args) {
    const env = { ...process.env, DATABASE_URL: databaseUrl, TIDEMARK_TOKEN: token, GATE_URL: gate.url };
    const child = spawn(process.execPath, [here("../../bin/tidemark.js"), ...args, "--config", here(config)], { env });
    let log = "";
    child.stderr.on("data", (text) => {
      log += text;
    });
    const exited = once(child, "exit");
    const handle = {
      firstLine: () =>
        Promise.race([
          once(createInterface(child.stdout), "line").then(([line]) => JSON.parse(line)),
          exited.then(() => Promise.reject(new Error(`tidemark ${args.join(" ")} ended:\n${log}`))),
        ]),
      kill: () => child.kill("SIGKILL") && exited,
    };
    children.push(handle);
    started.add(child);
    return handle;
  }

  async function startNode(...args) {
    const node = command("start", "--json", ...args);
    return { ...(await node.firstLine()), kill: node.kill };
  }

  const node = await startNode("--port", "0");

  async function api(route, body?) {
    const [method, path] = route.split(" ");
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const response = await fetch(`${node.url}/api/v1${path}`, { method, headers, body: body && JSON.stringify(body) });
    const answer = await response.json();
    if (!response.ok) throw new Error(`${route}: ${answer.error.message}`);
    return answer;
  }

  const launch = async (params, job = "copyWindow") =>
    (await api(`POST /jobs/${encodeURIComponent(job)}/launch`, { params })).executionId;
  const reaches = (id, status) =>
    expect.poll(async () => (await api(`GET /executions/${id}`)).status, { intervals: [50, 100, 200] }).toBe(status);

  const sessions = new Map();

  return {
    ...node,
    gate,
    sql,
    api,
    command,
    startNode,
    launch,
    reaches,
    /** Each of these launches a job and returns its execution's id, once it is in that state. */
    async completed(params, job?) {
      const id = await launch(params, job);
      await reaches(id, "COMPLETED");
      return id;
    },
    async failed(params, job?, message?) {
      gate.fail(params.window, message);
      const id = await launch(params, job);
      await reaches(id, "FAILED");
      return id;
    },
    async held(params, job?) {
      const { reached, release } = gate.hold(params.window);
      const id = await launch(params, job);
      await reached;
      return { id, release };
    },
    /** Gives a browser context the session of a user who is named after the role. */
    async logIn(context, role = "admin") {
      if (!sessions.has(role)) {
        await api("POST /users", { name: role, role, password: PASSWORD });
        await context.request.post(`${node.url}/api/v1/login`, { data: { name: role, password: PASSWORD } });
        sessions.set(role, await context.cookies());
      }
      await context.addCookies(sessions.get(role));
    },
    async close() {
      await Promise.all(children.map((child) => child.kill()));
      gate.close();
      await sql.end();
      await server.unsafe(`drop database ${database} with (force)`).finally(() => server.end());
    },
  };
}

/** The body of a fixture. */
export async function withEngine(options, use) {
  const engine = await startEngine(options);
  await use(engine);
  await engine.close();
}
