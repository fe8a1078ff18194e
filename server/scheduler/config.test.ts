import { expect, test } from "vitest";
import { z } from "zod";
import { defineJob } from "../batch/job.ts";
import { defineConfig } from "../config.ts";
import { defineTask } from "./task.ts";

const task = defineTask({ name: "idle", run() {} });
const job = defineJob({ name: "load", params: z.object({ day: z.iso.date() }), identity: ["day"], run() {} });
const withTrigger = (trigger, more = {}) =>
  defineConfig({ jobs: [job], tasks: [task], triggers: [{ name: "t", ...trigger }], ...more });
const hourly = { task, cron: "0 * * * *" };

test("release-check: every trigger has a stored policy, a zone and an overlap rule, asked for or not", () => {
  const { triggers, misfireThresholdMs } = withTrigger(hourly);
  const defaults = { misfire: "once", zone: "UTC", overlap: "wait", priority: 5, group: "DEFAULT" };
  expect([triggers, misfireThresholdMs]).toMatchObject([[defaults], 60_000]);
});

test.each([
  [{ task, cron: "0 0/5 * * *" }, /triggers\[0\]\.cron: Invalid cron expression .* hour field/],
  [{ task, cron: "0 0 30 2 *" }, /would never fire/],
  [{ task }, /exactly one of cron, everyMs, at, interval, daily/],
  [{ ...hourly, everyMs: 5 }, /exactly one of cron/],
  [{ ...hourly, job }, /exactly one of job and task/],
  [{ ...hourly, task: "idle" }, /expected what defineTask returned/],
  [{ ...hourly, task: defineTask({ name: "other", run() {} }) }, /task "other" is not among the config's tasks/],
  [{ job, cron: "0 * * * *" }, /job "load" needs day. Give the trigger params/],
  [{ job, cron: "0 * * * *", params: async ({ day }) => ({ day }) }, /params cannot be async/],
  [{ ...hourly, params: {} }, /A task takes data/],
  [{ ...hourly, zone: "Berlin" }, /zone: "Berlin" is not a time zone/],
  [{ ...hourly, misfire: "now-with-existing-count" }, /goes only with everyMs or at/],
  [{ ...hourly, misfire: "catch-up", overlap: "skip" }, /would drop the slots .* Use overlap "wait"/],
  [{ ...hourly, missfire: "skip" }, /Did you mean "misfire"/],
  [{ ...hourly, repeat: 2 }, /repeat goes only with/],
  [{ ...hourly, start: "2031-01-01", end: "2030-01-01" }, /end is before start/],
  [{ ...hourly, start: "soon", end: "2030-01-01" }, /start: expected a Date/],
  [{ ...hourly, group: "a/b" }, /cannot hold a slash/],
  [{ ...hourly, calendar: "constructor" }, /there is no calendar "constructor"/],
  [{ task, daily: { every: 1, unit: "hour", from: "22:00", to: "02:00" } }, /ends before it begins/],
])("a bad trigger is refused when it is defined (%#)", (trigger, message) => {
  expect(() => withTrigger(trigger)).toThrow(message);
});

test("repeated names, circular calendars and tasks without one body are refused", () => {
  const triggers = Array(2).fill({ name: "t", ...hourly });
  expect(() => defineConfig({ tasks: [task], triggers })).toThrow(/two triggers named "DEFAULT\/t"/);
  expect(() => defineConfig({ tasks: [task, task] })).toThrow(/two tasks named "idle"/);
  expect(() => defineConfig({ calendars: { a: { base: "b" }, b: { base: "a" } } })).toThrow(/is its own base/);
  expect(() => defineTask({ name: "none" })).toThrow(/exactly one of run and transaction/);
});

test("a trigger whose times have all passed still loads", () => {
  expect(withTrigger({ ...hourly, end: "2020-01-01" }).triggers).toHaveLength(1);
});
