import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { scratchFile, scratchFolder } from "../../test/support/connectors.ts";
import { engineForFile, upTo } from "../../test/support/engine.ts";
import {
  arrayReader,
  BadRecordError,
  csvReader,
  csvWriter,
  defineJob,
  definePartitioned,
  jsonLinesReader,
  jsonLinesWriter,
  keyRanges,
  tableReader,
  tableWriter,
} from "../index.ts";

const engine = engineForFile();
let jobs = 0;

/** A job of one chunk step. `options` may be a function of the `window` parameter. */
function chunkJob(options) {
  return defineJob({
    name: `job-${++jobs}`,
    params: z.object({ window: z.string().default("A") }),
    identity: ["window"],
    run: ({ params, step }) => step.chunk("step", typeof options === "function" ? options(params.window) : options),
  });
}

/** A `process` that fails the first time it meets the item. */
function failOnceAt(id) {
  let failed = false;
  return (item) => {
    if (failed || Number(item.id) !== id) return item;
    failed = true;
    throw new Error(`Item ${id} failed`);
  };
}

const ddl = (statements) => engine.sql.unsafe(statements);
const column = async (query) => (await engine.sql.unsafe(query).values()).map(([value]) => value);
const csvOf = (ids) => `id\n${ids.map((id) => `${id}\n`).join("")}`;
const itemsOf = (ids) => ids.map((id) => ({ id }));

async function copyOf(name, rows, failAt, options = {}) {
  await ddl(`create table ${name} (id int primary key, part text); create table ${name}_copy (like ${name});
    insert into ${name} select n, chr(65 + n % 2) from generate_series(2, ${2 * rows}, 2) n`);
  const reader = tableReader(name, { key: "id", ...options });
  return chunkJob({ size: 2, reader, process: failOnceAt(failAt), writer: tableWriter(`${name}_copy`) });
}

describe("tables", () => {
  test("keyset-reader: inserts and deletes behind the position cause no gap or repeat", async () => {
    const job = await copyOf("shifting", 6, 10);
    const [failed] = await engine.steps(await engine.run(job));
    expect(failed).toMatchObject({ status: "FAILED", total: 6, context: { position: "id=8" } });
    await ddl("delete from shifting where id in (2, 4, 8); insert into shifting values (1)");
    expect((await engine.run(job)).status).toBe("COMPLETED");
    expect(await column("select id from shifting_copy order by 1")).toEqual([2, 4, 6, 8, 10, 12]);
  });

  test("keyset-upper-bound: the first start's bound holds, even if no chunk committed", async () => {
    const job = await copyOf("growing", 3, 2);
    expect((await engine.run(job)).status).toBe("FAILED");
    await ddl("insert into growing values (7)");
    expect((await engine.run(job)).result).toMatchObject({ written: 3 });
    expect(await column("select id from growing_copy order by 1")).toEqual([2, 4, 6]);
  });

  test("keyset-composite: a restart inside a tie goes on from the whole key", async () => {
    const job = await copyOf("tied", 5, 6, { key: ["part", "id"] });
    await ddl("alter table tied alter part set not null");
    const [failed] = await engine.steps(await engine.run(job));
    expect(failed.context.position).toBe("part=A, id=4");
    await engine.run(job);
    expect(await column("select id from tied_copy order by 1")).toEqual([2, 4, 6, 8, 10]);
  });

  test("window-reaches-reader: each instance reads its own window and keeps its own position", async () => {
    await ddl(`create table windowed (id int primary key, part text); create table windowed_copy (like windowed);
      insert into windowed select n, chr(65 + n % 2) from generate_series(1, 10) n`);
    const process = failOnceAt(6);
    const job = chunkJob((part) => ({
      size: 2,
      reader: tableReader("windowed", { key: "id", where: { part } }),
      process,
      writer: tableWriter("windowed_copy"),
    }));
    expect((await engine.run(job, { window: "A" })).status).toBe("FAILED");
    expect((await engine.run(job, { window: "B" })).result).toMatchObject({ written: 5 });
    expect((await engine.run(job, { window: "A" })).result).toMatchObject({ written: 5 });
    expect(await column("select id from windowed_copy order by 1")).toEqual(upTo(10));
  });

  test("partitions over keyRanges copy each row once", async () => {
    await ddl(
      "create table whole as select generate_series(1, 500) as id; alter table whole add primary key (id); create table whole_copy (id int)",
    );
    const copy = definePartitioned("copy", {
      size: 40,
      reader: (range) => tableReader("whole", { key: "id", range }),
      writer: tableWriter("whole_copy"),
    });
    const run = ({ step }) => step.partition(copy, () => keyRanges("whole", { key: "id", count: 4 }));
    expect((await engine.run(defineJob({ name: "partitioned", partitioned: [copy], run }))).result).toMatchObject({
      written: 500,
    });
    expect(await column("select id from whole_copy order by 1")).toEqual(upTo(500));
  });

  test("an item that is too long, or that the writer cannot take, is skipped alone", async () => {
    await ddl("create table narrow (id int, name varchar(3))");
    const items = ["a", "too long", "c", { not: "text" }, "e"].map((name, index) => ({ id: index + 1, name }));
    const skip = { when: ["22001", BadRecordError] };
    const { result } = await engine.run(
      chunkJob({ size: 5, reader: arrayReader(items), writer: tableWriter("narrow"), skip }),
    );
    expect(result).toMatchObject({ written: 3, skipped: 2 });
    expect(await column("select id from narrow order by 1")).toEqual([1, 3, 5]);
  });
});

describe("input files", () => {
  test("file-identity: a replaced file is refused, and the original resumes", async () => {
    await ddl("create table loaded (id int)");
    const path = scratchFile(csvOf(upTo(100)));
    const job = chunkJob({ size: 20, reader: csvReader(path), process: failOnceAt(63), writer: tableWriter("loaded") });
    const [failed] = await engine.steps(await engine.run(job));
    expect(failed).toMatchObject({ counters: "80/60/3/1", total: 100, context: { position: "line 61" } });
    writeFileSync(path, csvOf(upTo(100).reverse()));
    expect(await engine.run(job)).toMatchObject({ status: "FAILED", error: { code: "INPUT_CHANGED" } });
    writeFileSync(path, csvOf(upTo(100)));
    expect((await engine.run(job)).status).toBe("COMPLETED");
    expect(await column("select id from loaded order by 1")).toEqual(upTo(100));
  });

  test("a bad record fails the step without its data, or is skipped and kept with its line", async () => {
    const reader = csvReader(scratchFile("id\n1\nsecret\n3\n"), { columns: { id: "integer" } });
    const failed = await engine.run(chunkJob({ size: 1, reader }));
    expect(failed.message).toContain('line 3, column "id"');
    expect(JSON.stringify(failed)).not.toContain("secret");
    const skipped = await engine.run(chunkJob({ size: 1, reader, skip: { when: [BadRecordError] } }));
    expect(skipped.result).toMatchObject({ skipped: 1 });
    const [{ id }] = await engine.steps(skipped);
    const [record] = await engine.sql`select * from tidemark_skip where step_execution_id = ${id}`;
    expect(record).toMatchObject({ phase: "read", line: "3" });
    expect(record.item).toContain("secret");
  });

  test.each([
    ["an ambiguous date in a declared column", "day\n03.01.2027\n", { columns: { day: "date" } }, "AMBIGUOUS_FORMAT"],
    ["an ambiguous date on its way to a date column", "day\n03.01.2027\n", {}, "AMBIGUOUS_FORMAT"],
    ["a column that the table lacks", "date\n2027-01-03\n", {}, "UNKNOWN_COLUMN"],
    ["an unclosed quote", 'day\n"2027-01-03\n2027-01-04\n', {}, "UNCLOSED_QUOTE"],
  ])("no skip covers %s", async (_name, content, options, code) => {
    await ddl("create table if not exists days (day date)");
    const skip = { when: [() => true], limit: 1000 };
    const job = chunkJob({
      size: 10,
      reader: csvReader(scratchFile(content), options),
      writer: tableWriter("days"),
      skip,
    });
    expect(await engine.run(job)).toMatchObject({ status: "FAILED", error: { code } });
  });
});

describe("output files", () => {
  const exportTo = (path, ids, process?) =>
    chunkJob({ size: 10, reader: arrayReader(itemsOf(ids)), process, writer: csvWriter(path) });

  test("two-phase-publish: nothing shows until the last chunk has committed", async () => {
    const path = join(scratchFolder(), "out.csv");
    const job = exportTo(path, upTo(35), failOnceAt(25));
    expect((await engine.run(job)).status).toBe("FAILED");
    expect([existsSync(path), existsSync(`${path}.manifest.json`)]).toEqual([false, false]);
    await engine.run(job);
    expect(readFileSync(path, "utf8")).toBe(csvOf(upTo(35)));
    expect(JSON.parse(readFileSync(`${path}.manifest.json`, "utf8"))).toMatchObject({
      count: 35,
      size: csvOf(upTo(35)).length,
    });
  });

  test("scoped-cleanup: an instance that completes leaves another's parts and other files alone", async () => {
    const folder = scratchFolder();
    const path = join(folder, "out.csv");
    writeFileSync(join(folder, "out.csv.part"), "someone else's");
    const process = failOnceAt(25);
    const job = chunkJob((window) => ({
      size: 10,
      reader: arrayReader(itemsOf(upTo(window === "A" ? 30 : 3))),
      process,
      writer: csvWriter(path),
    }));
    expect((await engine.run(job, { window: "A" })).status).toBe("FAILED");
    await engine.run(job, { window: "B" });
    expect(readFileSync(path, "utf8")).toBe(csvOf(upTo(3)));
    await engine.run(job, { window: "A" });
    expect(readFileSync(path, "utf8")).toBe(csvOf(upTo(30)));
    expect(readdirSync(folder)).toEqual(["out.csv", "out.csv.manifest.json", "out.csv.part"]);
  });

  test("an output whose items were all filtered is published empty", async () => {
    const path = join(scratchFolder(), "out.csv");
    await engine.run(exportTo(path, upTo(3), () => null));
    expect(readFileSync(path, "utf8")).toBe("");
  });

  // Past the limit on a file's size, the kernel writes what fits and fails the rest, as it does on a full disk.
  test.runIf(spawnSync("prlimit", ["--version"]).status === 0)(
    "disk-full: nothing is published, and the step resumes",
    async () => {
      const path = join(scratchFolder(), "out.csv");
      const ids = upTo(100).map((id) => String(id).padStart(20_000, "0"));
      const job = exportTo(path, ids);
      const prlimit = (...args) =>
        execFileSync("prlimit", ["--pid", `${process.pid}`, ...args], { encoding: "utf8" }).trim();
      const before = prlimit("--fsize", "--output=SOFT", "--noheadings");
      prlimit("--fsize=1100000:");
      const failed = await engine.run(job).finally(() => prlimit(`--fsize=${before}:`));
      expect(failed).toMatchObject({ status: "FAILED", error: { code: "DISK_FULL" } });
      expect(existsSync(path)).toBe(false);
      const resumed = await engine.run(job);
      expect((await engine.steps(resumed))[0].counters).toBe("50/50/5/0");
      expect(readFileSync(path, "utf8") === csvOf(ids)).toBe(true);
    },
  );

  test("a table keeps its digits on the way through a JSON Lines file", async () => {
    await ddl(`create table exact (id bigint primary key, at timestamptz, doc jsonb, bytes bytea, f float8); create table exact_copy (like exact);
      insert into exact values (9007199254740993, '2027-01-03 01:02:03.000004+00', '{"n": 12345678901234567890}', '\\x00ff', 'NaN')`);
    const path = join(scratchFolder(), "out.jsonl.gz");
    await engine.run(
      chunkJob({ size: 10, reader: tableReader("exact", { key: "id" }), writer: jsonLinesWriter(path) }),
    );
    await engine.run(chunkJob({ size: 10, reader: jsonLinesReader(path), writer: tableWriter("exact_copy") }));
    expect(await column("select exact_copy::text from exact_copy")).toEqual(
      await column("select exact::text from exact"),
    );
  });
});
