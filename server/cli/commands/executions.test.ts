import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandLine, exampleProject, scratchDatabase } from "../../../test/support/cli.ts";
import { emptyFolder } from "../../../test/support/folder.ts";

test("show prints the diagnosis, and restart runs here when no worker is running", async () => {
  const { tidemark } = await exampleProject();
  await tidemark("run", "copyWindow", "window=A", "failAt=63");
  const { stdout } = await tidemark("executions", "show", 1);
  expect(stdout).toContain("Execution 1: copyWindow window=A is FAILED");
  expect(stdout).toMatch(/copyRows +FAILED +60 \/ 100 +80 +60 +0 +0 +3 +1 .* id=60/);
  expect(stdout).toMatch(/\nNext: .*\n {2}tidemark executions restart 1\n$/);

  const restarted = await tidemark("executions", "restart", 1, "--reason", "outage over");
  expect(restarted).toMatchObject({ code: 0, stdout: expect.stringContaining("COMPLETED (execution 2, instance 1)") });
  expect((await tidemark("executions", "list")).stdout).toMatch(/\n2 +copyWindow +window=A +COMPLETED +100 \/ 100/);
  expect((await tidemark("audit")).stdout).toMatch(/cli +execution\.restart +execution:1 +done +outage over/);
});

test("abandon-blocks: refusals exit 3, and an unknown id exits 1", async () => {
  const { tidemark } = await exampleProject();
  await tidemark("run", "copyWindow", "window=A", "failAt=1");
  expect((await tidemark("executions", "recover", 1, "--reason", "stuck?")).code).toBe(3);
  expect((await tidemark("executions", "abandon", 1, "--reason", "bad input")).stdout).toContain("ABANDONED");
  expect(await tidemark("run", "copyWindow", "window=A")).toMatchObject({ code: 3 });
  expect(await tidemark("executions", "show", 99)).toMatchObject({ code: 1, stderr: expect.stringContaining("99") });
});

test("control characters in parameters, errors, logs and skipped items never reach the terminal", async () => {
  const cwd = emptyFolder();
  writeFileSync(
    join(cwd, "tidemark.config.ts"),
    `import { arrayReader, defineConfig, defineJob } from "tidemark";
    import { z } from "zod";
    const job = defineJob({
      name: "echo",
      params: z.object({ text: z.string() }),
      identity: ["text"],
      run: ({ params: { text }, step, log }) => step.chunk("copy", {
        size: 1,
        reader: arrayReader([text, text]),
        process() { log.info(text, { text }); throw new Error(text); },
        skip: { when: [Error], limit: 1 },
      }),
    });
    export default defineConfig({ jobs: [job] });`,
  );
  const tidemark = commandLine({ cwd, env: { DATABASE_URL: (await scratchDatabase()).url } });
  const text = "mark\x1b[2J\x9b31m\r\x07\u202e";
  const outputs = [await tidemark("run", "echo", `text=${text}`)];
  const views = ["executions show 1", "executions logs 1", "executions skips 1", "problems", "executions list --json"];
  for (const view of views) outputs.push(await tidemark(...view.split(" ")));
  for (const { stdout, stderr } of outputs) {
    expect(stdout + stderr).toContain("mark\\u001b[2J");
    expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  }
  expect(JSON.parse(outputs.at(-1).stdout).items[0].params[0].value).toBe(text);
});
