import { describe, expect, test } from "vitest";
import { readAll } from "../../test/support/connectors.ts";
import { arrayReader, defineReader } from "./public.ts";

describe("arrayReader", () => {
  test("goes on by position, and refuses an array of another length", async () => {
    const { checkpoint, atOpen } = await readAll(arrayReader([1, 2, 3]), { size: 2, chunks: 1 });
    expect(atOpen).toEqual({ total: 3 });
    expect((await readAll(arrayReader([1, 2, 3]), { checkpoint })).items).toEqual([3]);
    await expect(readAll(arrayReader([3]), { checkpoint })).rejects.toMatchObject({ code: "INPUT_CHANGED" });
  });

  test.each([
    ["in another order", [{ id: 3n }, { id: 2n }, { id: 1n }]],
    ["that has moved on by one", [{ id: 2n }, { id: 3n }, { id: 4n }]],
  ])("refuses an array %s", async (_name, items) => {
    const { checkpoint } = await readAll(arrayReader([{ id: 1n }, { id: 2n }, { id: 3n }]), { size: 2, chunks: 1 });
    await expect(readAll(arrayReader(items), { checkpoint })).rejects.toMatchObject({ code: "INPUT_CHANGED" });
  });

  test("an item that is still to be read may be corrected, and the chunk size changed", async () => {
    const first = await readAll(arrayReader([1, 2, 3, "bad"]), { size: 1, chunks: 2 });
    const { checkpoint } = await readAll(arrayReader([1, 2, 3, "bad"]), { ...first, size: 1, chunks: 1 });
    expect((await readAll(arrayReader([1, 2, 3, 4]), { checkpoint })).items).toEqual([4]);
  });

  test("items that the step changed in place, or that have no JSON, are still the same items", async () => {
    const cycle = { self: {} };
    cycle.self = cycle;
    const items = [{ done: false }, cycle, new Map(), undefined, 5];
    const { checkpoint } = await readAll(arrayReader(items), { size: 4, chunks: 1 });
    items[0].done = true;
    expect((await readAll(arrayReader(items), { checkpoint })).items).toEqual([5]);
    await expect(readAll(arrayReader(items.reverse()), { checkpoint })).rejects.toMatchObject({
      code: "INPUT_CHANGED",
    });
  });
});

describe("defineReader", () => {
  const pages = (lengths) =>
    defineReader({
      start: { page: 0 },
      async *read({ checkpoint }) {
        // One object, changed in place, as generators often do.
        while (checkpoint.page < lengths.length) {
          const items = Array(lengths[checkpoint.page]).fill(checkpoint.page);
          checkpoint.page++;
          yield { items, checkpoint, backlog: lengths.length - checkpoint.page };
        }
      },
    });

  test("gathers small batches up to the size, and never splits one", async () => {
    const { sizes, reports } = await readAll(pages([1, 2, 2, 7, 0, 1, 3, 1]), { size: 4 });
    expect(sizes).toEqual([3, 2, 7, 4, 1]);
    expect(reports.at(-1)).toEqual({ backlog: 0 });
  });

  test("a chunk's checkpoint is that of its last batch, not of one read ahead", async () => {
    const reader = pages([1, 2, 2]);
    const { checkpoint } = await readAll(reader, { size: 4, chunks: 1 });
    expect(checkpoint).toEqual({ page: 2 });
    expect((await readAll(reader, { checkpoint })).items).toEqual([2, 2]);
    expect((await readAll(reader)).items).toEqual([0, 1, 1, 2, 2]);
  });

  test("what was gathered is handed out before the generator's error", async () => {
    const reader = defineReader(async function* () {
      yield { items: [1], checkpoint: 1 };
      throw new Error("page 2 failed");
    });
    expect((await readAll(reader, { chunks: 1 })).items).toEqual([1]);
    await expect(readAll(reader)).rejects.toThrow("page 2 failed");
  });

  test("an empty batch hands out what is in hand", async () => {
    const reader = defineReader(async function* () {
      yield { items: [1], checkpoint: 1 };
      yield { items: [], checkpoint: 2 };
      await new Promise(() => {});
    });
    expect(await readAll(reader, { chunks: 1 })).toMatchObject({ items: [1], checkpoint: 2 });
  });

  test("closing runs the generator's finally, and does not wait for one that hangs", async () => {
    let cleaned = false;
    const tidy = defineReader(function* () {
      try {
        for (let checkpoint = 1; ; checkpoint++) yield { items: [checkpoint], checkpoint };
      } finally {
        cleaned = true;
      }
    });
    await readAll(tidy, { size: 1, chunks: 1 });
    expect(cleaned).toBe(true);
    const hanging = await defineReader(async function* () {
      yield await new Promise(() => {});
    }).open({ size: 1, report() {} });
    void hanging.read();
    await expect(hanging.close()).resolves.toBeUndefined();
  });

  test.each([
    [{ items: [1] }, "must yield { items, checkpoint }"],
    [[1, 2], "must yield { items, checkpoint }"],
    [{ items: [1], checkpoint: 1n }, "cannot be stored as JSON"],
  ])("a malformed batch is explained (%#)", async (batch, message) => {
    await expect(readAll(defineReader(() => [batch]))).rejects.toThrow(message);
  });
});
