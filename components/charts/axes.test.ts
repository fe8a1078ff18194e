import fc from "fast-check";
import { expect, test } from "vitest";
import { timeTicks, valueTicks } from "./axes.ts";

test("a value axis starts at zero and holds the highest value, in whole steps", () => {
  fc.assert(
    fc.property(
      fc.double({ min: 0, max: 1e12, noNaN: true }),
      fc.constantFrom("count", "duration"),
      (highest, unit) => {
        const [zero, middle, top] = valueTicks(highest, unit);
        expect([zero, Number.isInteger(middle), middle > 0, top >= highest]).toEqual([0, true, true, true]);
      },
    ),
  );
  expect(valueTicks(130_000, "duration")).toEqual([0, 120_000, 240_000]);
  expect(valueTicks(100, "count")).toEqual([0, 50, 100]);
});

test("a time axis has a few ticks, all inside its range", () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 2e12 }), fc.integer({ min: 0, max: 1e11 }), (fromMs, spanMs) => {
      const { ticks } = timeTicks(fromMs, fromMs + spanMs);
      expect(ticks.length).toBeLessThanOrEqual(6);
      expect(ticks.filter((tick) => tick < fromMs || tick > fromMs + spanMs)).toEqual([]);
    }),
  );
});
