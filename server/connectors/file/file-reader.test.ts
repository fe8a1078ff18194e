import { appendFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readAll, scratchFile } from "../../../test/support/connectors.ts";
import { BadRecordError, csvReader, jsonLinesReader, RawJson } from "../public.ts";

const numbered = (count) => `id,name\n${Array.from({ length: count }, (_, id) => `${id},name ${id}\n`).join("")}`;

test("a restart begins after a record with a line break in it", async () => {
  const reader = csvReader(scratchFile('id,name\n1,"a\nb"\n2,c\n3,d\n'));
  const first = await readAll(reader, { size: 1, chunks: 1 });
  expect(first.items).toEqual([{ id: "1", name: "a\nb" }]);
  expect(reader.describe(first.checkpoint)).toBe("line 2");
  expect(await readAll(reader, { checkpoint: first.checkpoint })).toMatchObject({
    items: [{ id: "2" }, { id: "3" }],
    lines: [4, 5],
    atOpen: { total: 3 },
  });
});

test("stopping after any chunk and going on gives each record once, bad ones too", async () => {
  const line = fc.constantFrom("1,a", '2,"b\nc"', "", "3", '4,"d"e');
  await fc.assert(
    fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 4 }), fc.nat(4), async (lines, size, chunks) => {
      const reader = csvReader(scratchFile(gzipSync(`id,name\n0,z\n${lines.join("\n")}`), "in.gz"), { header: true });
      const whole = await readAll(reader);
      const first = await readAll(reader, { size, chunks });
      const rest = await readAll(reader, { size, checkpoint: first.checkpoint });
      expect([...first.lines, ...rest.lines]).toEqual(whole.lines);
      expect([...first.bad, ...rest.bad].map((bad) => bad.line)).toEqual(whole.bad.map((bad) => bad.line));
    }),
    { numRuns: 50 },
  );
});

test.each(["big.csv", "big.csv.gz"])("%s has an estimate at once and an exact total at the end", async (name) => {
  const text = numbered(150_000);
  const reader = csvReader(scratchFile(name.endsWith(".gz") ? gzipSync(text, { level: 1 }) : text, name));
  const { atOpen, reports, sizes } = await readAll(reader);
  expect(atOpen.estimated).toBe(true);
  expect(Math.abs(atOpen.total - 150_000)).toBeLessThan(25_000);
  expect(reports.at(-1)).toEqual({ total: 150_000 });
  expect(sizes).toEqual(Array(150).fill(1000));
});

test("a fault of the whole file is met before the first chunk, and an exact total stays exact", async () => {
  await expect(readAll(csvReader(scratchFile(`${numbered(20_000)}1,"a\n2,b\n`)), { chunks: 0 })).rejects.toMatchObject({
    code: "UNCLOSED_QUOTE",
  });
  const { reports, atOpen } = await readAll(csvReader(scratchFile(numbered(20_000))), { chunks: 1 });
  expect([atOpen, reports.at(-1)]).toEqual([{ total: 20_000 }, { total: 20_000 }]);
});

test("a restart far into a large file goes on from its record", async () => {
  const reader = csvReader(scratchFile(numbered(70_000)));
  const { checkpoint } = await readAll(reader, { size: 69_999, chunks: 1 });
  expect((await readAll(reader, { checkpoint })).items).toEqual([{ id: "69999", name: "name 69999" }]);
});

describe("a changed file", () => {
  test.each([
    ["longer", `${numbered(5)}5,x\n`, "it had 53 bytes and now has 57"],
    ["of the same size", numbered(5).replace("name 4", "NAME 4"), "its checksum differs"],
  ])("is refused when it is %s", async (_name, content, message) => {
    const path = scratchFile(numbered(5));
    const { checkpoint } = await readAll(csvReader(path), { size: 2, chunks: 1 });
    writeFileSync(path, content);
    await expect(readAll(csvReader(path), { checkpoint })).rejects.toMatchObject({
      code: "INPUT_CHANGED",
      message: expect.stringContaining(message),
    });
  });

  test("is accepted while no record of the old one is committed", async () => {
    const path = scratchFile(numbered(5));
    const { checkpoint } = await readAll(csvReader(path), { chunks: 0 });
    writeFileSync(path, numbered(2));
    expect((await readAll(csvReader(path), { checkpoint })).items).toHaveLength(2);
  });

  test("is noticed in the middle of a run, unless it was replaced whole", async () => {
    const path = scratchFile(numbered(100_000));
    const context = { size: 100_000, signal: new AbortController().signal, report() {} };
    const first = await csvReader(path).open(context);
    appendFileSync(path, "100000,x\n");
    await expect(first.read().finally(first.close)).rejects.toThrow("was written to while it was being read");
    const second = await csvReader(path).open(context);
    renameSync(scratchFile("other\n"), path);
    expect((await second.read().finally(second.close)).items).toHaveLength(100_000);
  });

  test("includes one that other options count differently", async () => {
    const path = scratchFile(numbered(5));
    const { checkpoint } = await readAll(csvReader(path), { size: 2, chunks: 1 });
    const headless = csvReader(path, { header: false, columns: { id: "text", name: "text" } });
    await expect(readAll(headless, { checkpoint })).rejects.toThrow("is not on line 3");
  });
});

test("a missing file and a folder are refused by name", async () => {
  const path = scratchFile("");
  await expect(readAll(csvReader(`${path}.gone`))).rejects.toThrow(`${path}.gone: there is no such file`);
  await expect(readAll(csvReader(dirname(path)))).rejects.toThrow("not a regular file");
});

test.runIf(process.platform === "linux")("no descriptor stays open after an early close or a refusal", async () => {
  const paths = [scratchFile(gzipSync(numbered(100_000), { level: 1 }), "in.gz"), scratchFile("id,id\n")];
  const before = readdirSync("/proc/self/fd").length;
  await Promise.allSettled(paths.map((path) => readAll(csvReader(path), { chunks: 1 })));
  expect(readdirSync("/proc/self/fd")).toHaveLength(before);
});

describe("JSON Lines", () => {
  const read = (content) => readAll(jsonLinesReader(scratchFile(content)));

  test("passes over a byte order mark and empty lines, and a bad line costs only itself", async () => {
    const { items, lines, bad } = await read('\uFEFF{"a":1}\r\n\r\n{"a":"secret",}\nsecret\n  {"a":"x\u2028y"}');
    expect({ items, lines }).toEqual({ items: [{ a: 1 }, { a: "x\u2028y" }], lines: [1, 5] });
    expect(bad).toMatchObject([
      { index: 1, line: 3, raw: '{"a":"secret",}', error: expect.any(BadRecordError) },
      { line: 4 },
    ]);
    expect(bad[0].error.message).toContain("line 3, character 15");
    expect(bad.map(({ error }) => error.message + error.cause).join()).not.toContain("secret");
  });

  test("keeps the digits that a double would lose", async () => {
    const { items } = await read('{"id":9007199254740993,"text":" 9007199254740993","near":0.30000000000000004}');
    expect(items).toEqual([{ id: new RawJson("9007199254740993"), text: " 9007199254740993", near: 0.1 + 0.2 }]);
  });

  test.each(['[{"a":1},{"a":2}]', '[\n{"a":1},\n{"a":2}\n]', '{\n  "a": 1\n}'])(
    "refuses a document: %j",
    async (content) => {
      await expect(read(content)).rejects.toMatchObject({
        code: "BAD_FILE",
        message: expect.stringContaining("one record a line"),
      });
    },
  );
});
