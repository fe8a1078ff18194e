import { expect, test } from "vitest";
import { formatCommitted, formatTimeLeft } from "./words.ts";

test.each([
  [{ committed: 612_400, total: 1_000_000 }, "612,400 / 1,000,000"],
  [{ committed: 60, total: 100, totalEstimated: true }, "60 / ~100"],
  [{ committed: 1040, total: 1000 }, "1,040 (expected 1,000)"],
  [{ committed: 40, backlog: 7 }, "40, backlog 7"],
  [{ committed: 40 }, "40"],
])("%o reads %s", (amounts, text) => {
  expect(formatCommitted({ total: null, totalEstimated: false, backlog: null, ...amounts })).toBe(text);
});

test("the time left is rounded up, and never to nothing", () => {
  expect([0, 7200, 47_600, 130_000].map(formatTimeLeft)).toEqual([
    "about 1 s left",
    "about 8 s left",
    "about 50 s left",
    "about 3 min left",
  ]);
});
