import fc from "fast-check";
import { expect, test } from "vitest";
import { formatAge, formatDuration, formatInstant, fromWallTime, toWallTime } from "./format.ts";

test.each([
  [0, "0 ms"],
  [999.9, "999 ms"],
  [1250, "1.2 s"],
  [59_999, "59 s"],
  [60_000, "1 min"],
  [192_000, "3 min 12 s"],
  [3_605_000, "1 h"],
  [97_200_000, "1 d 3 h"],
])("a duration of %d ms reads %s", (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test.each([
  [-200, "0.2 s ago"],
  [-90_000, "90 s ago"],
  [-97_200_000, "27 h ago"],
  [300, "0.0 s ago"],
  [300_000, "in 5 min"],
])("a time %d ms from now reads %s", (ms, text) => {
  expect(formatAge(1e12 + ms, 1e12)).toBe(text);
});

test("the repeated hour is told apart by its offset", () => {
  const shown = ["2026-10-25T00:30:00Z", "2026-10-25T01:30:00Z"].map((at) =>
    formatInstant(at, "Europe/Berlin", "HH:mm xxx"),
  );
  expect(shown).toEqual(["02:30 +02:00", "02:30 +01:00"]);
});

test("a time typed in a zone shows as it was typed", () => {
  const zones = fc.constantFrom("UTC", "Europe/Berlin", "America/St_Johns", "Asia/Kathmandu", "Australia/Lord_Howe");
  fc.assert(
    fc.property(fc.integer({ min: 1e9, max: 2e9 }), zones, (seconds, zone) => {
      const typed = toWallTime(seconds * 1000, zone);
      expect(toWallTime(fromWallTime(typed, zone), zone)).toBe(typed);
    }),
  );
  expect(fromWallTime("2026-07-01T12:00", "Asia/Tokyo")).toBe("2026-07-01T03:00:00.000Z");
  expect(fromWallTime("", "UTC")).toBeUndefined();
});

test("a time with no zone keeps its digits in any display zone", () => {
  expect(formatInstant("2026-03-29T02:30:00.000", "Europe/Berlin")).toBe("2026-03-29 02:30:00");
});
