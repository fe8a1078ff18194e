import fc from "fast-check";
import { expect, test } from "vitest";
import { ExactDate, utcMidnight } from "./exact-date.ts";

test("its JSON is a Date's, with the microseconds", () => {
  fc.assert(
    fc.property(fc.date({ noInvalidDate: true }), (date) => {
      expect(ExactDate.at(date.getTime(), 0).toJSON()).toBe(date.toJSON());
      expect(ExactDate.at(date.getTime(), 7).toJSON()).toBe(date.toJSON().replace("Z", "007Z"));
    }),
  );
});

test("utcMidnight agrees with Date for every year, and for the month after December", () => {
  const year = fc.oneof(fc.integer({ min: -5000, max: 270_000 }), fc.integer({ min: -1, max: 2400 }));
  fc.assert(
    fc.property(year, fc.integer({ min: 1, max: 13 }), fc.integer({ min: 1, max: 31 }), (year, month, day) => {
      expect(utcMidnight(year, month, day)).toBe(new Date(0).setUTCFullYear(year, month - 1, day));
    }),
    { numRuns: 2000 },
  );
});
