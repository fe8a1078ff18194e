import { expect, test } from "vitest";
import { instant, parseAssignments, wholeNumber } from "./options.ts";

test("a parameter splits at its first equals sign, and any name is only a name", () => {
  const params = parseAssignments(["query=a=b", "note=", "__proto__=x"]);
  expect(Object.entries(params)).toEqual([
    ["query", "a=b"],
    ["note", ""],
    ["__proto__", "x"],
  ]);
});

test("a malformed or repeated parameter is refused without echoing its value", () => {
  expect(() => parseAssignments(["a=1", "hunter2"])).toThrow(/^Parameter 2 is not name=value(?!.*hunter2)/);
  expect(() => parseAssignments(["=1"])).toThrow("Parameter 1 is not name=value");
  expect(() => parseAssignments(["a=1", "a=2"])).toThrow('Parameter "a" is given twice');
});

test("a time needs its offset, and a day is a UTC day that exists", () => {
  expect(instant("2026-10-31")).toBe("2026-10-31T00:00:00.000Z");
  expect(instant("2026-10-31T02:30+01:00")).toBe("2026-10-31T01:30:00.000Z");
  for (const text of ["2026-10-31T02:30", "2026-02-30", "2026-13-01", "2026-10-31T25:00Z", "yesterday"]) {
    expect(() => instant(text), text).toThrow("Expected a day");
  }
});

test("a whole number is digits within its range", () => {
  expect(wholeNumber(0, 65_535)("8080")).toBe(8080);
  for (const text of ["", "-1", "1e3", "0x10", "1.5", "65536"])
    expect(() => wholeNumber(0, 65_535)(text), text).toThrow();
});
