import { expect, test } from "vitest";
import { definitionOf, draftOf } from "./trigger-draft.ts";

const common = { name: "n", group: "g", zone: "Asia/Tokyo", misfire: "skip", overlap: "allow", priority: 9 };

test.each([
  { job: "j", cron: "0 2 * * *", params: { day: "{day}" }, calendar: "holidays", end: "2040-01-01" },
  { task: "t", everyMs: 90_000, repeat: 3, data: [1] },
  { task: "job:t", everyMs: 1500 },
  { job: "j", at: "2040-01-01T00:00" },
  { job: "j", interval: { every: 2, unit: "month" }, pauseAfterFailures: 2 },
  { job: "j", daily: { every: 5, unit: "minute", from: "09:00", to: "17:00", days: ["MON"] } },
])("saving %o untouched changes nothing", (options) => {
  const definition = { ...common, ...options };
  expect(definitionOf(draftOf(definition), definition)).toEqual(definition);
});

test("options that a new kind of schedule or target does not take are dropped", () => {
  const base = { ...common, task: "t", data: 1, everyMs: 1000, repeat: 3, start: "2040-01-01" };
  const draft = { ...draftOf(base), kind: "at", at: "2041-01-01", target: "job:j", input: "" };
  expect(definitionOf(draft, base)).toEqual({ ...common, job: "j", at: "2041-01-01" });
});
