import fc from "fast-check";
import { expect, test } from "vitest";
import { holdRows } from "./held-rows.ts";

test("held rows keep their places and take their latest content, and every other row is counted as waiting", () => {
  const keys = fc.uniqueArray(fc.constantFrom(..."abcdefgh"));
  fc.assert(
    fc.property(keys, keys, (before, after) => {
      const rowsOf = (list, fresh) => list.map((key) => ({ key, fresh }));
      const { rows, gone, waiting } = holdRows(rowsOf(before, false), rowsOf(after, true), ({ key }) => key);
      expect(rows).toEqual(before.map((key) => ({ key, fresh: after.includes(key) })));
      expect([...gone]).toEqual(before.filter((key) => !after.includes(key)));
      expect(waiting).toBe(after.filter((key) => !before.includes(key)).length);
    }),
  );
});
