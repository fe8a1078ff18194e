import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openWriter, readAll, scratchFolder } from "../../../test/support/connectors.ts";
import { databaseForFile } from "../../../test/support/database.ts";
import { BadRecordError, csvReader, csvWriter, jsonLinesWriter, RawJson } from "../public.ts";

const database = databaseForFile();

const output = (name = "out.csv") => join(scratchFolder(), name);
const open = (writer, options = {}) => openWriter(writer, { sql: database.sql, ...options });
const text = (path) => readFileSync(path, "utf8");
const partsOf = (path) =>
  readdirSync(dirname(path), { recursive: true })
    .filter((name) => name.endsWith(".part"))
    .map((name) => join(dirname(path), name));

/** One execution: appends each chunk, and publishes unless told not to. Returns the last state. */
async function execute(writer, chunks, { publish = true, ...options } = {}) {
  const opened = await open(writer, options);
  let { state } = options;
  try {
    for (const chunk of chunks) state = JSON.parse(JSON.stringify(await opened.append(chunk, state)));
    if (publish) await opened.publish(state);
    return state;
  } finally {
    await opened.close();
  }
}

function expectPublished(path, content, count) {
  expect(text(path)).toBe(content);
  const sha256 = createHash("sha256").update(content).digest("hex");
  expect(JSON.parse(text(`${path}.manifest.json`))).toEqual({
    file: "out.csv",
    size: Buffer.byteLength(content),
    sha256,
    count,
  });
}

describe("staging", () => {
  test("a restart drops what was not committed, and only the file and its manifest remain", async () => {
    const path = output("new/folder/out.csv");
    const first = await open(csvWriter(path));
    const state = await first.append([{ id: 1 }], undefined);
    await first.append([{ id: "uncommitted" }], state);
    await first.close();
    expect(existsSync(path)).toBe(false);
    await execute(csvWriter(path), [[{ id: 2 }]], { state });
    expectPublished(path, "id\n1\n2\n", 2);
    expect(readdirSync(dirname(path))).toEqual(["out.csv", "out.csv.manifest.json"]);
  });

  test("a chunk that is written again replaces itself, header included", async () => {
    const path = output();
    const writer = await open(csvWriter(path));
    await writer.append([{ other: "rolled back" }], undefined);
    const state = await writer.append([{ id: 1 }], undefined);
    await writer.append([{ id: "rolled back" }], state);
    await writer.publish(state).finally(() => writer.close());
    expectPublished(path, "id\n1\n", 1);
  });

  test("zombie-file: a replaced owner that wakes cannot touch the output", async () => {
    const path = output();
    const zombie = await open(csvWriter(path));
    const stale = await zombie.append([{ id: 1 }], undefined);
    const successor = await open(csvWriter(path), { state: stale });
    const state = await successor.append([{ id: 2 }], stale);
    await zombie.append([{ id: "zombie" }], stale);
    await execute(csvWriter(path), [[{ id: "zombie that was still opening" }]], { state: stale, publish: false });
    await successor.publish(await successor.append([{ id: 3 }], state));
    await successor.close();
    await expect(zombie.publish(await zombie.append([{ id: "zombie" }], stale))).rejects.toThrow();
    await zombie.close();
    expectPublished(path, "id\n1\n2\n3\n", 3);
  });

  test.each([
    ["shortened", (part) => truncateSync(part, 4)],
    ["removed", (part) => rmSync(part)],
    ["overwritten", (part) => writeFileSync(part, "id\n7\n8\n")],
  ])("short-file: a part that was %s is refused", async (_name, damage) => {
    const path = output();
    const state = await execute(csvWriter(path), [[{ id: 1 }, { id: 2 }]], { publish: false });
    damage(partsOf(path)[0]);
    await expect(open(csvWriter(path), { state })).rejects.toMatchObject({ code: "OUTPUT_DAMAGED" });
    expect(existsSync(path)).toBe(false);
  });

  test("short-file: a part that is shortened in the middle of a run is not padded", async () => {
    const path = output();
    const writer = await open(csvWriter(path));
    const state = await writer.append([{ id: 1 }], undefined);
    truncateSync(partsOf(path)[0], 2);
    await expect(writer.append([{ id: 2 }], state)).rejects.toMatchObject({ code: "OUTPUT_DAMAGED" });
    await expect(writer.publish(state)).rejects.toMatchObject({ code: "OUTPUT_DAMAGED" });
    await writer.close();
  });

  test("publishing can be repeated after a crash between its renames, or after it", async () => {
    const path = output();
    const state = await execute(csvWriter(path), [[{ id: 1 }]]);
    rmSync(`${path}.manifest.json`);
    for (let repeat = 0; repeat < 2; repeat++) {
      await execute(csvWriter(path), [], { state });
      expectPublished(path, "id\n1\n", 1);
    }
    expect(readdirSync(dirname(path))).toHaveLength(2);
  });

  test("restarts do not pile up parts", async () => {
    const path = output();
    let state: unknown;
    for (let id = 0; id < 5; id++) state = await execute(csvWriter(path), [[{ id }]], { state, publish: false });
    expect(partsOf(path)).toHaveLength(2);
  });

  test("instances that publish to one path at once leave one whole file with its own manifest", async () => {
    const path = output();
    await Promise.all([1, 2, 3, 4].map((id) => execute(csvWriter(path), [Array(id).fill({ id })], { scope: `${id}` })));
    const id = Number(text(path)[3]);
    expectPublished(path, `id\n${`${id}\n`.repeat(id)}`, id);
  });

  test("an empty output is published", async () => {
    const path = output();
    await execute(csvWriter(path, { columns: ["id"] }), []);
    expectPublished(path, "id\n", 0);
    await execute(jsonLinesWriter(path), []);
    expectPublished(path, "", 0);
  });

  test("a restart under another path is refused", async () => {
    const path = output();
    const state = await execute(csvWriter(path), [[{ id: 1 }]], { publish: false });
    await expect(open(csvWriter(`${path}2`), { state })).rejects.toMatchObject({ code: "OUTPUT_CHANGED" });
  });

  test("a .gz path is compressed, across restarts", async () => {
    const path = output("out.csv.gz");
    const state = await execute(csvWriter(path), [[{ id: "a" }]], { publish: false });
    await execute(csvWriter(path), [[{ id: "b" }]], { state });
    expect(String(gunzipSync(readFileSync(path)))).toBe("id\na\nb\n");
    expect((await readAll(csvReader(path))).items).toEqual([{ id: "a" }, { id: "b" }]);
  });
});

describe("a key that `columns` lists and the items lack", () => {
  test.each([
    ["createdAt", "created_at"],
    ["ID", "id"],
    ["nmae", "name"],
    ["adress", "address"],
  ])("%s is refused beside %s", async (listed, key) => {
    const written = execute(csvWriter(output(), { columns: ["n", listed] }), [[{ n: 1, [key]: 2 }]]);
    await expect(written).rejects.toMatchObject({
      code: "UNKNOWN_COLUMN",
      message: expect.stringContaining(`"${key}"?`),
    });
  });

  test.each([
    ["name", "date"],
    ["note", "note_id"],
    ["address2", "address"],
    ["price_a", "price_b"],
    ["to", "id"],
  ])("%s is optional beside %s", async (listed, key) => {
    const path = output();
    await execute(csvWriter(path, { columns: ["n", listed] }), [[{ n: 1, [key]: 2 }], [{ n: 3, [listed]: 4 }]]);
    expect(text(path)).toBe(`n,${listed}\n1,\n3,4\n`);
  });

  test("is refused when all are lacking, since every row would be empty", async () => {
    const written = execute(csvWriter(output(), { columns: ["Customer", "Sum"] }), [[{ name: "a", total: 1 }]]);
    await expect(written).rejects.toMatchObject({ code: "UNKNOWN_COLUMN" });
  });

  test("may be a getter", async () => {
    class Order {
      _total = 1;
      get total() {
        return this._total;
      }
    }
    const path = output();
    await execute(csvWriter(path, { columns: ["total"] }), [[new Order()]]);
    expect(text(path)).toBe("total\n1\n");
  });
});

describe("formats", () => {
  test("a cell that takes the short cut is written as the CSV library writes it", async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'a1é😀-+=@＝.,;|" \t\r\n\u00A0\uFEFF'), maxLength: 4 });
    const cells = fc.sample(cell, 5000);
    const [fast, slow] = [output(), output()];
    const items = cells.map((a) => ({ a, b: -1.5 }));
    await execute(csvWriter(fast), [items]);
    // An unusual delimiter leaves every cell to the library.
    await execute(csvWriter(slow, { delimiter: "~" }), [items]);
    expect(text(fast)).toBe(text(slow).replaceAll("~", ","));
  });

  async function written(makeWriter, items, options?) {
    const path = output();
    await execute(makeWriter(path, options), [items]);
    return text(path);
  }

  test("CSV quotes what needs it, and writes each type", async () => {
    const item = {
      a: "a,b",
      b: 'say "hi"',
      c: "x\ny",
      d: null,
      e: new Date(0),
      f: 2n ** 63n,
      g: { k: [1] },
      h: Buffer.from([1]),
    };
    expect(await written(csvWriter, [item])).toBe(
      'a,b,c,d,e,f,g,h\n"a,b","say ""hi""","x\ny",,1970-01-01T00:00:00.000Z,9223372036854775808,"{""k"":[1]}",\\x01\n',
    );
  });

  test("text that a spreadsheet would run stays text, and signed numbers stay numbers", async () => {
    const formulas = ["=1+1", "+1+1", "-2+3", "@SUM(A1)", "\t1", " =1", "-1\n=2", "＝1"];
    const numbers = [-5, "-12.50", "+3", "-1e-7"];
    const content = await written(
      csvWriter,
      [...formulas, ...numbers].map((value) => ({ "=v": value })),
    );
    expect(content).toBe(`${[...["=v", ...formulas].map((formula) => `"'${formula}"`), ...numbers].join("\n")}\n`);
    expect(await written(csvWriter, [{ v: "=1" }], { escapeFormulas: false })).toBe("v\n=1\n");
  });

  test("options choose the columns and the dialect", async () => {
    const options = { columns: ["b", "a"], delimiter: ";", lineEnd: "\r\n", bom: true };
    expect(await written(csvWriter, [{ a: 1, b: 2, c: 3 }, { a: 4 }], options)).toBe("\uFEFFb;a\r\n2;1\r\n;4\r\n");
    expect(await written(csvWriter, [{ a: 1 }], { header: false })).toBe("1\n");
  });

  test("a key that the header lacks is an error, not a lost value", async () => {
    await expect(written(csvWriter, [{ a: 1 }, { b: 2 }])).rejects.toMatchObject({ code: "UNKNOWN_COLUMN" });
  });

  test("any text is read back as it was written", async () => {
    const field = fc.oneof(fc.string({ unit: "grapheme" }), fc.string({ unit: fc.constantFrom(...'a ,;|\t"\r\n') }));
    const items = fc.sample(fc.tuple(field, field), 1000).map(([a, b], id) => ({ id: `${id}`, a, b }));
    const path = output();
    await execute(csvWriter(path, { escapeFormulas: false }), [items]);
    expect((await readAll(csvReader(path))).items).toEqual(items);
  });

  test("JSON Lines keeps what JSON.stringify would lose, or refuses the item", async () => {
    const item = { big: 2n ** 63n, raw: new RawJson("1e999"), nan: Number.NaN, bytes: Buffer.from([1]), text: "a\nb" };
    expect(await written(jsonLinesWriter, [item, 1])).toBe(
      '{"big":9223372036854775808,"raw":1e999,"nan":"NaN","bytes":"\\\\x01","text":"a\\nb"}\n1\n',
    );
    for (const value of [new Map([[1, 2]]), new Date(Number.NaN)]) {
      await expect(written(jsonLinesWriter, [{ value }])).rejects.toBeInstanceOf(BadRecordError);
    }
  });
});
