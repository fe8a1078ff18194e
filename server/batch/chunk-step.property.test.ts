import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { BadRecordError, defineJob, jsonLinesReader, jsonLinesWriter, tableWriter } from "tidemark";
import { expect, test } from "vitest";
import { engineForFile } from "../../test/support/engine.ts";
import { emptyFolder } from "../../test/support/folder.ts";

const engine = engineForFile();

const fate = fc.oneof(
  { weight: 6, arbitrary: fc.constant("good") },
  fc.constantFrom("filtered", "unreadable", "unprocessable", "unwritable"),
);
/** Something that happens once, when the item with this number comes by. */
const mishap = fc.record({ at: fc.nat(39), what: fc.constantFrom("stop", "fail", "disconnect") });
const plan = fc.record({
  fates: fc.array(fate, { maxLength: 40, size: "max" }),
  size: fc.integer({ min: 1, max: 9 }),
  mishaps: fc.array(mishap, { maxLength: 4 }),
  asynchronous: fc.boolean(),
  target: fc.constantFrom("table", "function", "file"),
});

class Unprocessable extends Error {}

/** What a plain loop makes of the input. */
function expected({ fates }) {
  const phases = { unreadable: "read", unprocessable: "process", unwritable: "write" };
  const rows = [];
  const skips = [];
  for (const [id, what] of fates.entries()) {
    if (phases[what]) skips.push(`${id + 1} ${phases[what]}`);
    else if (what !== "filtered") rows.push(id);
  }
  const count = (what) => fates.filter((one) => one === what).length;
  const result = {
    read: fates.length - count("unreadable"),
    written: rows.length,
    filtered: count("filtered"),
    skipped: skips.length,
  };
  return { rows, skips, result };
}

test("whatever the input, chunk size, stops and failures, restarts end with the rows, skips and totals of a plain loop", async () => {
  const { sql } = engine;
  const folder = emptyFolder();
  await sql`create table target (run int, id int, fate text check (fate <> 'unwritable'))`;
  let runs = 0;

  const check = async (drawn) => {
    const run = ++runs;
    const [input, output] = [join(folder, `in-${run}.jsonl`), join(folder, `out-${run}.jsonl`)];
    writeFileSync(
      input,
      drawn.fates
        .map((what, id) => (what === "unreadable" ? "{oops\n" : `${JSON.stringify({ id, fate: what })}\n`))
        .join(""),
    );
    const pending = [...drawn.mishaps];
    const started = [];
    const processNow = (item) => {
      const index = pending.findIndex(({ at }) => at === item.id);
      const [{ what } = {}] = index < 0 ? [] : pending.splice(index, 1);
      if (what === "fail") throw new Error("once");
      if (what === "stop")
        started.push(sql`update batch_job_execution set status = 'STOPPING' where status = 'STARTED'`.execute());
      if (what === "disconnect") {
        started.push(
          sql`
          select tidemark_end_sessions(tidemark_lock_key(node_id, step_execution_id)) from tidemark_step where phase_since is not null`.execute(),
        );
      }
      if (item.fate === "unprocessable") throw new Unprocessable();
      if (item.fate === "unwritable" && drawn.target === "file") return { ...item, notJson: new Map() };
      return item.fate === "filtered" ? null : { run, ...item };
    };
    const writer = {
      table: tableWriter("target"),
      function: (items, transaction) => transaction.sql`insert into target ${transaction.sql(items)}`,
      file: jsonLinesWriter(output),
    }[drawn.target];
    const job = defineJob({
      name: `run-${run}`,
      run: ({ step }) =>
        step.chunk("copy", {
          size: drawn.size,
          reader: jsonLinesReader(input),
          process: drawn.asynchronous ? async (item) => processNow(item) : processNow,
          writer,
          skip: { when: [BadRecordError, Unprocessable, "23514"], limit: 40 },
        }),
    });

    let outcome;
    for (let attempts = 0; outcome?.status !== "COMPLETED"; attempts++) {
      expect(attempts, outcome?.message).toBeLessThanOrEqual(drawn.mishaps.length);
      outcome = await engine.run(job);
      await Promise.allSettled(started);
    }
    const ofInstance = sql`join batch_job_execution using (job_execution_id) where job_instance_id = ${outcome.instanceId}`;
    const skips = await sql`
      select position || ' ' || phase from tidemark_skip join batch_step_execution using (step_execution_id) ${ofInstance}
      order by position`.values();
    const rows =
      drawn.target === "file"
        ? readFileSync(output, "utf8")
            .split("\n")
            .filter(Boolean)
            .map((line) => JSON.parse(line).id)
        : (await sql`select id from target where run = ${run} order by id`.values()).flat();
    const [official] = await sql`
      select sum(write_count)::int as written, sum(filter_count)::int as filtered,
        sum(read_skip_count + process_skip_count + write_skip_count)::int as skipped
      from batch_step_execution ${ofInstance}`;
    expect({ rows, skips: skips.flat(), result: outcome.result }).toEqual(expected(drawn));
    expect(outcome.result).toMatchObject(official);
  };
  await fc.assert(fc.asyncProperty(plan, check), { numRuns: 150 });
});
