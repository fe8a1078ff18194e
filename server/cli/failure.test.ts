import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandLine, exampleProject, scratchDatabase } from "../../test/support/cli.ts";
import { freePort } from "../../test/support/cluster.ts";
import { emptyFolder } from "../../test/support/folder.ts";

async function expectOneMessage(command, pattern, exitCode = 1) {
  const { code, stdout, stderr } = await command;
  expect(stderr).toMatch(pattern);
  expect(stderr).toMatch(/^error: [^\n]+\n$/);
  expect({ code, stdout }).toEqual({ code: exitCode, stdout: "" });
}

function projectWith(source, env = {}) {
  const cwd = emptyFolder();
  writeFileSync(join(cwd, "tidemark.config.ts"), `import { defineConfig, defineJob } from "tidemark";\n${source}`);
  return { cwd, tidemark: commandLine({ cwd, env }) };
}

test.each([
  ["a misspelt option", "export default defineConfig({ job: [] });", /config\.ts:2.*"job"\. Did you mean "jobs"/],
  ["a syntax error", "export default defineConfig({ jobs: [ );", /Unexpected token.*tidemark\.config\.ts:2/],
  ["a missing module", 'import "./jobs/nowhere";', /Cannot find module '\.\/jobs\/nowhere'/],
  ["a throw", 'throw new RangeError("no API key");', /tidemark\.config\.ts:2.*RangeError: no API key/],
  ["no default export", "export const config = defineConfig({});", /export default defineConfig/],
])("a config with %s gives one message, and creates no database", async (_, source, pattern) => {
  const { cwd, tidemark } = projectWith(source);
  await expectOneMessage(tidemark("start"), pattern);
  expect(readdirSync(cwd)).toEqual(["tidemark.config.ts"]);
});

test("with no config, a command points to init, unless it only needs DATABASE_URL", async () => {
  const cwd = emptyFolder();
  await expectOneMessage(commandLine({ cwd })("executions", "list"), /tidemark init/);
  await expectOneMessage(commandLine({ cwd })("migrate", "--config", "gone.ts"), /no config file at .*gone\.ts/);
  expect(readdirSync(cwd)).toEqual([]);

  writeFileSync(join(cwd, ".env"), `DATABASE_URL=${(await scratchDatabase()).url}\n`);
  expect(await commandLine({ cwd })("migrate", "--json").json()).toEqual({ schema: "public", version: 1 });
});

test("validate-first: an unknown job and bad parameters each give one message and no row", async () => {
  const { sql, tidemark } = await exampleProject();
  await tidemark("migrate");
  await expectOneMessage(tidemark("run", "copyWindw"), /no job "copyWindw"\. Did you mean "copyWindow"/);
  await expectOneMessage(tidemark("run", "copyWindow", "window=A", "failAt=soon"), /failAt.*expected number/, 3);
  await expectOneMessage(tidemark("run", "copyWindow", "windw=A"), /no parameter "windw"\. Did you mean "window"/, 3);
  const { stdout } = await tidemark("run", "copyWindow", "--json");
  expect(JSON.parse(stdout)).toEqual({ error: { code: "INVALID_PARAMS", message: expect.stringMatching(/window/) } });

  const tables = await sql`select tablename from pg_tables where tablename ~ '^(batch_|tidemark_(node|audit))'`;
  expect(tables.length).toBeGreaterThanOrEqual(8);
  for (const { tablename } of tables)
    expect([tablename, ...(await sql.unsafe(`table ${tablename}`))]).toEqual([tablename]);
});

test("an unreachable database gives one message, without its password", async () => {
  const port = await freePort();
  const { tidemark } = await exampleProject({ DATABASE_URL: `postgres://app:hunter2@127.0.0.1:${port}/shop` });
  await expectOneMessage(tidemark("run", "copyWindow", "window=A"), /Cannot connect to .*app:\*\*\*@127\.0\.0\.1/);
});

test("a schema that is refused exits 1, since 3 would tell a script that the job has run", async () => {
  const { sql, tidemark } = await exampleProject();
  await sql`create table batch_job_instance ()`;
  await expectOneMessage(tidemark("run", "copyWindow", "window=A"), /which Tidemark did not create/);
});

test("durable-by-default: production with no database is refused, unless --embedded is given", async () => {
  const { tidemark } = projectWith("export default defineConfig({});", { NODE_ENV: "production" });
  await expectOneMessage(tidemark("start"), /DATABASE_URL.*--embedded/);
  expect((await tidemark("migrate", "--embedded")).code).toBe(0);
});

test("a config can use .env, path aliases and extensionless imports, in a CommonJS project", async () => {
  const { url } = await scratchDatabase();
  const { cwd, tidemark } = projectWith(`import { greeting } from "@/greeting";
    export default defineConfig({ jobs: [defineJob({ name: "greet", run: () => greeting })] });`);
  mkdirSync(join(cwd, "src"));
  writeFileSync(join(cwd, "src/greeting.ts"), "export const greeting: string = process.env.GREETING!;");
  writeFileSync(join(cwd, "package.json"), '{ "type": "commonjs" }');
  writeFileSync(join(cwd, "tsconfig.json"), '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }');
  writeFileSync(join(cwd, ".env"), `DATABASE_URL=${url}\nGREETING="ahoy there"\n`);
  expect(await tidemark("run", "greet", "--json").json()).toMatchObject({ result: "ahoy there" });
});

test("in a Next.js app, .env.local wins over .env, and a module may import server-only", async () => {
  const { url } = await scratchDatabase();
  const { cwd, tidemark } = projectWith(`import "server-only";
    export default defineConfig({ jobs: [defineJob({ name: "env", run: () => [process.env.A, process.env.B] })] });`);
  writeFileSync(join(cwd, ".env"), "A=shared\nB=shared\n");
  writeFileSync(join(cwd, ".env.local"), `DATABASE_URL=${url}\nB=local\n`);
  expect(await tidemark("run", "env", "--json").json()).toMatchObject({ result: ["shared", "local"] });
});
