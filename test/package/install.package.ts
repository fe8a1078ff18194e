// Installs the package as a user does: from `npm pack`, or with INSTALL_FROM=git from the checkout's last commit.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { findCluster } from "../../db/embedded/place.ts";
import { readPostmaster } from "../../db/embedded/postmaster.ts";
import { packagePath } from "../../lib/package.ts";
import { followTutorial } from "../docs/tutorial.ts";
import { commandLine, scratchDatabase } from "../support/cli.ts";
import { removeFolder } from "../support/folder.ts";

const folder = mkdtempSync(join(tmpdir(), "tidemark package "));
const program = [join(folder, "node_modules/.bin/tidemark")];
// What `npm run` exports would point the install back at the checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))/.test(name)),
);
const run = (command, args, cwd = folder) =>
  promisify(execFile)(command, args, { cwd, env }).catch((error) =>
    Promise.reject(new Error(error.message + error.stdout)),
  );

async function source() {
  if (process.env.INSTALL_FROM === "git") return `git+${pathToFileURL(packagePath())}`;
  const { stdout } = await run("npm", ["pack", "--silent", "--pack-destination", folder], packagePath());
  return `./${stdout.trim()}`;
}

beforeAll(async () => {
  await run("npm", ["install", "--prefix", folder, "--no-audit", "--no-fund", "--prefer-offline", await source()]);
});
afterAll(() => removeFolder(folder));

function project(type) {
  const cwd = mkdtempSync(join(folder, "project-"));
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ type }));
  return cwd;
}

test.each([
  ["the embedded database", "commonjs"],
  ["DATABASE_URL", "module"],
])("init, run and start work on %s, in a %s project", async (database, type) => {
  const cwd = project(type);
  const DATABASE_URL = database === "DATABASE_URL" ? (await scratchDatabase()).url : undefined;
  const tidemark = commandLine({ cwd, program, env: { DATABASE_URL } });
  expect((await tidemark("init")).code).toBe(0);
  const { result } = await tidemark("run", "import-orders", "day=2026-10-31", "--json").json();
  expect(result).toEqual({ loaded: 25, total: "965.65" });

  const node = tidemark("start", "--port", 0);
  const [, origin, code] = await node.printed(/(http:\S+)\/login#code=(\S+)\n/);
  const login = await fetch(`${origin}/api/v1/login/link`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ code }),
  });
  const headers = { cookie: login.headers.get("set-cookie").split(";")[0] };
  const { items } = await (await fetch(`${origin}/api/v1/executions`, { headers })).json();
  expect(items).toContainEqual(expect.objectContaining({ label: "day=2026-10-31", status: "COMPLETED" }));
  expect((await tidemark("triggers", "list")).stdout).toMatch(/nightly .* WAITING/);

  const page = await fetch(`${origin}/executions`, { headers });
  const html = await page.text();
  const [, nonce] = /'nonce-([^']+)'/.exec(page.headers.get("content-security-policy"));
  expect([page.status, page.headers.get("x-frame-options")]).toEqual([200, "DENY"]);
  expect(html).toContain(`nonce="${nonce}"`);
  const assets = new Set(Array.from(html.matchAll(/(?:src|href)="(\/[^"]+\.\w+[^"]*)"/g), ([, path]) => path));
  expect(assets.size).toBeGreaterThan(2);
  for (const path of assets) expect([path, (await fetch(origin + path)).status]).toEqual([path, 200]);

  const foreign = await new Promise((done) => get(origin, { headers: { host: "elsewhere.example" } }, done));
  expect(foreign.resume().statusCode).toBe(403);
  expect((await fetch(origin, { method: "POST", body: "x" })).status).toBe(405);

  node.ctrlC();
  expect(await node).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Tidemark is running.*\s+http\S+\s+$/) });
  const cluster = findCluster(cwd);
  expect(cluster && { running: Boolean(readPostmaster(cluster)) }).toEqual(
    DATABASE_URL ? undefined : { running: false },
  );
});

test("the tutorial works as written, its test with tidemark/testing included", async () => {
  const cwd = project("commonjs");
  await followTutorial(cwd, {
    tidemark: commandLine({ cwd, program, env: { TIDEMARK_PORT: "0" } }),
    tsx: commandLine({ cwd, program: [packagePath("node_modules/.bin/tsx")] }),
  });
  const { stdout } = await commandLine({ cwd, program })("doctor");
  expect(stdout).toMatch(/^warn +store .*embedded[\s\S]*^ok +drift/m);
});

test("a Next.js app bundles the library, and its route migrates and schedules", { timeout: 300_000 }, async () => {
  const cwd = project("module");
  mkdirSync(join(cwd, "app"));
  writeFileSync(
    join(cwd, "app/route.js"),
    `import { connect, defineTask } from "tidemark";
    export async function POST() {
      const client = await connect();
      await client.schedule(defineTask({ name: "expire", run() {} }), { id: "order-7", afterMs: 0 });
      return new Response(null, { status: 204 });
    }`,
  );
  const { url, sql } = await scratchDatabase();
  const next = commandLine({
    cwd,
    program: [join(folder, "node_modules/.bin/next")],
    env: { DATABASE_URL: url, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" },
  });
  expect(await next("build")).toMatchObject({ code: 0, stderr: expect.not.stringContaining("node_modules/tidemark") });
  const app = next("start", "--hostname", "127.0.0.1", "--port", 0);
  const [, origin] = await app.printed(/(http:[/\d.:]+)[\s\S]*Ready/);
  expect((await fetch(origin, { method: "POST" })).status).toBe(204);
  app.ctrlC();
  await app;
  expect((await sql`select trigger_name from qrtz_triggers`.values()).flat()).toEqual(["order-7"]);
});

test("import and require both give the library, which loads neither Next nor React", async () => {
  const script = `
    const required = require("tidemark");
    import("tidemark").then((imported) => console.log(JSON.stringify({
      same: typeof imported.defineJob === "function" && imported.defineJob === required.defineJob,
      heavy: Object.keys(require.cache).filter((file) => /node_modules.(next|react|react-dom|pino)\\W/.test(file)),
    })));`;
  expect(JSON.parse((await run(process.execPath, ["-e", script])).stdout)).toEqual({ same: true, heavy: [] });
});

test("the shipped types accept the sample project and reject a wrong parameter", async () => {
  const cwd = project("module");
  await commandLine({ cwd, program })("init");
  mkdirSync(join(cwd, "src"));
  writeFileSync(
    join(cwd, "src/wrong.ts"),
    `import { defineJob } from "tidemark";
    import { createTestDatabase, runJob } from "tidemark/testing";
    import { z } from "zod";
    const job = defineJob({ name: "a", params: z.object({ day: z.string() }), identity: ["day"], run: () => 1 });
    const result: number | undefined = (await runJob(await createTestDatabase(), job, { day: "" })).result;
    // @ts-expect-error
    await runJob(await createTestDatabase(), job, { day: result });
    // @ts-expect-error
    defineJob({ name: "a", params: z.object({ day: z.string() }), identity: ["day"], run: ({ params }) => params.dya });`,
  );
  const typeRoots = [packagePath("node_modules/@types")];
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: "nodenext",
    types: ["node"],
    typeRoots,
  };
  writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  expect((await run(packagePath("node_modules/.bin/tsc"), [], cwd)).stdout).toBe("");
});

test("the package holds no tests, caches or source maps", () => {
  const files = readdirSync(join(folder, "node_modules/tidemark"), { recursive: true });
  expect(files).toContain(".next/BUILD_ID");
  expect(files.filter((file) => /^(?!node_modules).*(\.test\.ts|\.map)$|^\.next\/(cache|dev)\b/.test(file))).toEqual(
    [],
  );
});
