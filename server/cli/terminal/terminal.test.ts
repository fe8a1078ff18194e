import fc from "fast-check";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { ago, time } from "./format.ts";
import { inert, inertLines } from "./output.ts";
import { progressLine } from "./progress.ts";
import { align } from "./table.ts";

const anyText = fc.oneof(fc.string({ unit: "binary-ascii" }), fc.string({ unit: "binary" }));

test("inert text holds no control character, and inert JSON still means the same", () => {
  fc.assert(
    fc.property(anyText, (random) => {
      const text = `${random}\x9b\u202e`;
      expect(inert(text)).not.toMatch(/[\p{Cc}\u202e]/u);
      expect(JSON.parse(inertLines(JSON.stringify({ text }, null, 2)))).toEqual({ text });
    }),
  );
});

test("a time with no zone is not called UTC, and has no age", () => {
  const now = "2026-03-01T12:00:00.000Z";
  const shown = (iso) => [time(iso), ago(iso, now)];
  expect(shown("2026-03-01T11:00:00.000Z")).toEqual(["2026-03-01 11:00:00Z", "1h ago"]);
  expect(shown("2026-03-01T11:00:00.000")).toEqual(["2026-03-01 11:00:00", "2026-03-01 11:00:00"]);
});

test("columns line up beside wide characters, and a cell cannot start a row", () => {
  const rows = [
    ["東京", 1],
    ["a\nb", null],
    ["x", 0],
  ];
  expect(align(rows)).toBe("東京  1\na\\nb  -\nx     0");
});

function running(name, progress) {
  const known = { step: name, committed: 60, total: 100, percent: 60, backlog: null, skipped: 0, ...progress };
  return { status: "STARTED", currentStep: { name }, progress: { ratePerSecond: 25, etaMs: 1600, ...known } };
}

test("the bar shows the share, the count, the rate and the time left", () => {
  expect(progressLine(running("load"), 47)).toBe("load  ██████░░░░  60%  60 / 100  25/s  2s left");
});

test("progress-growing-input: with no total there is a backlog, and no bar or percentage", () => {
  const growing = running("sync", { total: null, percent: null, etaMs: null, backlog: 1200 });
  expect(progressLine(growing, 80)).toBe("sync  60, 1,200 waiting  25/s");
});

test("the bar's line never wraps", () => {
  fc.assert(
    fc.property(anyText, fc.integer({ min: 1, max: 200 }), fc.nat(100), (name, columns, percent) => {
      expect(stringWidth(progressLine(running(name, { percent }), columns))).toBeLessThan(columns);
    }),
  );
});
