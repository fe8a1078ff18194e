import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { commandLine, exampleProject, PATIENTLY, scratchDatabase } from "../../../test/support/cli.ts";
import { emptyFolder } from "../../../test/support/folder.ts";

async function start(tidemark, ...flags) {
  const node = tidemark("start", "--no-console", "--port", 0, "--json", ...flags);
  return { node, ...JSON.parse((await node.printed(/^\{"nodeId".*\n/))[0]) };
}

test("the example's triggers load the records, run one slow job, and fail one that a worker then restarts", async () => {
  const { sql, tidemark } = await exampleProject();
  const { nodeId } = await start(tidemark);
  const statuses = async () => {
    const rows = await sql`
      select distinct on (job_name) job_name, status
      from batch_job_execution join batch_job_instance using (job_instance_id) order by job_name, job_execution_id`;
    return Object.fromEntries(rows.map((row) => [row.job_name, row.status]));
  };
  const expected = { "import-strikes": "COMPLETED", "rank-species": "STARTED", copyWindow: "FAILED" };
  await expect.poll(statuses, PATIENTLY).toEqual(expected);
  const [totals] = await sql`
    select count(*)::int as records, sum(cost_total)::int as cost, (count(*) - count(speed_knots))::int as speedless,
      (select count(*)::int from birdstrike_totals) as years
    from birdstrikes`;
  expect(totals).toEqual({ records: 10_000, cost: 40_545_276, speedless: 2836, years: 13 });

  const { items } = await tidemark("executions", "list", "--status", "FAILED", "--json").json();
  expect(items).toMatchObject([{ trigger: { name: "daily-copy" }, progress: { committed: 60, total: 100 } }]);
  const { executionId, status } = await tidemark("executions", "restart", items[0].id, "--json").json();
  expect(status).toBe("STARTING");
  const restarted = () => sql`select status from batch_job_execution where job_execution_id = ${executionId}`;
  await expect.poll(async () => (await restarted())[0].status, PATIENTLY).toBe("COMPLETED");

  expect((await tidemark("nodes", "drain", nodeId)).code).toBe(0);
  expect((await tidemark("nodes", "list")).stdout).toMatch(new RegExp(`${nodeId} +worker +(draining|left)`));
});

test("graceful-shutdown: after SIGTERM, /readyz answers 503 until the chunk has committed; then it exits 0", async () => {
  const { url: DATABASE_URL, sql } = await scratchDatabase();
  const cwd = emptyFolder();
  writeFileSync(
    join(cwd, "tidemark.config.ts"),
    `import { once } from "node:events";
    import { arrayReader, defineConfig, defineJob } from "tidemark";
    const job = defineJob({
      name: "held",
      run: ({ step }) => step.chunk("copy", {
        size: 1,
        reader: arrayReader([1, 2]),
        process: (n) => (console.log("held"), once(process.stdin, "data").then(() => n)),
      }),
    });
    export default defineConfig({ jobs: [job], triggers: [{ name: "now", job, everyMs: 1e9 }] });`,
  );
  const { node, url } = await start(commandLine({ cwd, env: { DATABASE_URL } }));
  const status = async (path) => (await fetch(url + path)).status;
  await node.printed(/^held$/m);
  expect([await status("/readyz"), await status("/"), await status("/api/v1/nodes")]).toEqual([200, 404, 401]);

  node.child.kill("SIGTERM");
  await node.printed(/Stopping/);
  expect([await status("/readyz"), await status("/healthz")]).toEqual([503, 200]);
  node.child.stdin.write("go\n");
  const { code, stderr } = await node;
  expect(code).toBe(0);
  expect([...(await sql`select status, commit_count::int from batch_step_execution`)]).toEqual([
    { status: "STOPPED", commit_count: 1 },
  ]);
  for (const line of stderr.trimEnd().split("\n")) {
    expect(JSON.parse(line)).toMatchObject({
      level: expect.any(String),
      time: expect.any(String),
      msg: expect.any(String),
    });
  }
});

test("a taken port gives one message, and no node joins the cluster", async () => {
  const { sql, tidemark } = await exampleProject();
  const other = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void other.close());
  await once(other, "listening");
  const { port } = other.address();
  const { code, stderr } = await tidemark("start", "--port", port);
  expect(stderr).toMatch(new RegExp(`^error: Port ${port} on 127.0.0.1 is taken.*--port\\.\n$`));
  expect(code).toBe(1);
  expect(await sql`table tidemark_node`).toHaveLength(0);
});

test("users, tokens and links made on the command line open a node that runs no jobs", async () => {
  const { sql, tidemark } = await exampleProject();
  const { url } = await start(tidemark, "--no-worker");
  const post = (path, body) =>
    fetch(`${url}/api/v1${path}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });

  const creating = tidemark("users", "create", "ada");
  creating.child.stdin.end("a long enough password\n");
  expect((await creating).stdout).toBe("Created ada with the admin role.\n");
  const login = await post("/login", { name: "ada", password: "a long enough password" });
  expect(await login.json()).toMatchObject({ name: "ada", role: "admin" });

  const link = new URL((await tidemark("users", "link", "--port", new URL(url).port)).stdout);
  expect(link.origin).toBe(url);
  expect((await post("/login/link", { code: link.hash.replace("#code=", "") })).status).toBe(200);

  const token = (await tidemark("tokens", "create", "prometheus")).stdout.trim();
  const me = () => fetch(`${url}/api/v1/me`, { headers: { authorization: `Bearer ${token}` } });
  expect(await (await me()).json()).toMatchObject({ role: "viewer" });
  await tidemark("tokens", "revoke", "prometheus");
  expect((await me()).status).toBe(401);
  expect(await sql`table qrtz_triggers`).toHaveLength(0);
});
