import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { findCluster } from "../../../db/embedded/place.ts";
import { readPostmaster } from "../../../db/embedded/postmaster.ts";
import { commandLine, exampleProject, PATIENTLY } from "../../../test/support/cli.ts";
import { emptyFolder } from "../../../test/support/folder.ts";

async function copyStep(sql, executionId) {
  const [step] = await sql`
    select status, concat_ws('/', read_count, write_count, commit_count, rollback_count) as counters
    from batch_step_execution where job_execution_id = ${executionId} and step_name = 'copyRows'`;
  return step;
}

async function copied(sql) {
  const [{ count }] = await sql`select count(*)::int from copied_rows`;
  return count;
}

test("fail-at-63, resume-new-process, complete-refused, process-exit-code: exits 2, 0 and 3", async () => {
  const { sql, tidemark } = await exampleProject();

  const failed = await tidemark("run", "copyWindow", "window=window-A", "failAt=63");
  expect(failed.code).toBe(2);
  expect(failed.stdout).toBe("copyWindow FAILED (execution 1, instance 1)\n");
  expect(failed.stderr).toMatch(
    /outage hit row 63[\s\S]*60 \/ 100, up to id=60[\s\S]*tidemark executions restart 1\n$/,
  );
  expect(failed.stderr).not.toMatch(/^\s+at |[\r█]/m);
  expect(await copyStep(sql, 1)).toEqual({ status: "FAILED", counters: "80/60/3/1" });
  expect(await copied(sql)).toBe(60);

  expect(await tidemark("run", "copyWindow", "window=window-A", "--json").json()).toEqual({
    job: "copyWindow",
    instanceId: 1,
    executionId: 2,
    status: "COMPLETED",
    result: { copied: 100 },
    error: null,
  });
  expect(await copyStep(sql, 2)).toEqual({ status: "COMPLETED", counters: "40/40/2/0" });
  expect(await copied(sql)).toBe(100);

  const [refused, other] = await Promise.all([
    tidemark("run", "copyWindow", "window=window-A"),
    tidemark("run", "copyWindow", "window=window-B", "--json").json(),
  ]);
  expect(refused).toMatchObject({ code: 3, stdout: "", stderr: expect.stringMatching(/already COMPLETED/) });
  expect(other).toMatchObject({ instanceId: 2, status: "COMPLETED" });

  const redone = await tidemark("run", "copyWindow", "window=window-A", "--redo", "new source", "--json").json();
  expect(redone).toMatchObject({ instanceId: 3, status: "COMPLETED" });
  expect(await copied(sql)).toBe(200);
});

test("stop-from-other-process, resume-after-stop: exits 4 with whole chunks, and then copies the rest", async () => {
  const { sql, tidemark } = await exampleProject();
  const running = tidemark("run", "copyWindow", "window=window-stop", "delayMs=200");
  await expect.poll(() => copyStep(sql, 1), PATIENTLY).toMatchObject({ status: "STARTED" });

  expect(await tidemark("executions", "stop", 1, "--json").json()).toMatchObject({ status: "STOPPING" });
  expect(await running).toMatchObject({ code: 4, stdout: "copyWindow STOPPED (execution 1, instance 1)\n" });
  const kept = await copied(sql);
  expect([0, 20, 40, 60, 80]).toContain(kept);

  expect((await tidemark("run", "copyWindow", "window=window-stop")).code).toBe(0);
  expect(await copied(sql)).toBe(100);
  expect((await copyStep(sql, 2)).counters).toBe(`${100 - kept}/${100 - kept}/${(100 - kept) / 20}/0`);
});

/** A project on the embedded database. With `wait=true`, its job waits at item 15 for a line on stdin. */
function gatedProject() {
  const cwd = emptyFolder();
  writeFileSync(
    join(cwd, "tidemark.config.ts"),
    `import { arrayReader, defineConfig, defineJob } from "tidemark";
    import { z } from "zod";
    const job = defineJob({
      name: "gated",
      params: z.object({ wait: z.boolean().optional() }),
      identity: [],
      async run({ params, step }) {
        await step.transaction("create", ({ sql }) => sql\`create table seen (n int primary key)\`.then(() => {}));
        await step.chunk("copy", {
          size: 10,
          reader: arrayReader(Array.from({ length: 40 }, (_, n) => n)),
          async process(n) {
            if (n === 15 && params.wait) await new Promise((go) => { process.stdin.once("data", go); console.error("waiting"); });
            return n;
          },
          writer: (items, { sql }) => sql\`insert into seen select unnest(\${items}::int[])\`,
        });
      },
    });
    setInterval(() => {}, 1000);
    export default defineConfig({ jobs: [job] });`,
  );
  const tidemark = commandLine({ cwd });
  const seen = async () => (await tidemark("db", "psql", "--", "-Atc", "select count(*) from seen")).stdout;
  return { tidemark, seen, server: () => readPostmaster(findCluster(cwd)) };
}

test("data-outlives-shutdown: Ctrl-C commits the chunk, then stops the database; deleting is apart", async () => {
  const { tidemark, seen, server } = gatedProject();
  const running = tidemark("run", "gated", "wait=true");
  await running.printed(/waiting/);
  running.ctrlC();
  const status = async () => (await tidemark("executions", "show", 1, "--json").json()).status;
  await expect.poll(status, PATIENTLY).toBe("STOPPING");
  running.child.stdin.write("go\n");
  expect((await running).code).toBe(4);
  expect(server()).toBeUndefined();
  expect(await seen()).toBe("20\n");

  expect((await tidemark("run", "gated")).code).toBe(0);
  expect(await tidemark("db", "delete")).toMatchObject({ code: 3, stderr: expect.stringContaining("--yes") });
  expect(await seen()).toBe("40\n");
  expect((await tidemark("db", "delete", "--yes")).code).toBe(0);
  expect((await tidemark("db", "status")).stderr).toContain("has no embedded database");
});

test("a second Ctrl-C exits at once, and running the command again resumes", async () => {
  const { tidemark, seen, server } = gatedProject();
  const running = tidemark("run", "gated", "wait=true");
  await running.printed(/waiting/);
  expect((await tidemark("db", "delete", "--yes")).stderr).toContain("Another command is using");
  running.ctrlC();
  await running.printed(/Stopping after the current chunk/);
  // Longer than the time in which a repeat counts as the same press.
  await sleep(300);
  running.ctrlC();
  expect((await running).code).toBe(1);

  expect((await tidemark("run", "gated")).code).toBe(0);
  expect(server()).toBeUndefined();
  expect(await seen()).toBe("40\n");
});
