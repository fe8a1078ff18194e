import { expect, test } from "vitest";
import { suggestTerms, vocabularyOf } from "./suggestions.ts";

const rowWith = (value) => ({
  job: "copy",
  nodeId: null,
  startedBy: "cli",
  params: [{ name: "window", value, identifying: true }],
});
const vocabulary = vocabularyOf(["copy", "load"], [rowWith("A 1"), rowWith('say "a"'), rowWith("A 1")]);
const suggested = (text) => suggestTerms(text, vocabulary).map(({ value }) => value);

test("the last term is finished, and the earlier ones are kept", () => {
  expect(suggested("job:copy win")).toEqual(["job:copy param.window:"]);
  expect(suggested("status:FAI")).toEqual(["status:failed "]);
  expect(suggested("job:")).toEqual(["job:copy ", "job:load "]);
});

test("a value with a space is quoted, and one that cannot be written is not offered", () => {
  expect(suggested("param.window:a")).toEqual(['param.window:"A 1" ']);
});
