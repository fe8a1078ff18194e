import { defineJob } from "tidemark";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { jobKey } from "./identity.ts";
import { planLaunch } from "./launch.ts";
import { paramsFromText } from "./params.ts";

const jobWith = (shape, identity = Object.keys(shape)) =>
  defineJob({ name: "job", params: z.object(shape), identity, run: () => {} });
const keyOf = async (job, params) => jobKey((await planLaunch(job, params)).parameters);

describe("job keys equal Spring Batch 6's", () => {
  test.each([
    ["d41d8cd98f00b204e9800998ecf8427e", jobWith({}), {}],
    [
      "ad98c62659a25f9345e9f6549f4ecb36",
      jobWith({ window: z.string(), traceId: z.string() }, ["window"]),
      { window: "window-A", traceId: "t" },
    ],
    ["c10c24e08259063ee40f28b6aa617f12", jobWith({ "run.id": z.int() }), { "run.id": 1 }],
    ["6ef7622f1ef218bdaeaa3abd3a4b8624", jobWith({ runDate: z.iso.date() }), { runDate: "2026-10-31" }],
    [
      "42681c300da41b7e0382943d4f69be48",
      jobWith({ rate: z.number(), Zone: z.string() }),
      { rate: 1e7, Zone: "Zürich" },
    ],
  ])("%s", async (key, job, params) => {
    expect(await keyOf(job, params)).toBe(key);
  });
});

test.each([
  [1, "1.0"],
  [0, "0.0"],
  [0.001, "0.001"],
  [9999999, "9999999.0"],
  [1e-4, "1.0E-4"],
  [-1.25e21, "-1.25E21"],
])("the number %d is Java's Double %s", async (rate, value) => {
  const { parameters } = await planLaunch(jobWith({ rate: z.number() }), { rate });
  expect(parameters).toEqual([{ name: "rate", type: "java.lang.Double", value, identifying: true }]);
});

test("a default is filled in, so leaving it out and giving it name one instance", async () => {
  const job = jobWith({ region: z.string().default("eu") });
  expect(await keyOf(job, {})).toBe(await keyOf(job, { region: "eu" }));
});

test("the order of an object's keys does not make another instance, and its text as a string does", async () => {
  const job = jobWith({ filter: z.union([z.string(), z.record(z.string(), z.int())]) });
  const key = await keyOf(job, { filter: { a: 1, b: 2 } });
  expect(await keyOf(job, { filter: { b: 2, a: 1 } })).toBe(key);
  expect(await keyOf(job, { filter: '{"a":1,"b":2}' })).not.toBe(key);
});

test("command-line text takes the type that the schema asks for", () => {
  const job = jobWith({
    id: z.string(),
    n: z.int().nullable(),
    rate: z.number(),
    dry: z.boolean(),
    tags: z.array(z.string()),
  });
  expect(paramsFromText(job, { id: "007", n: "007", rate: "1e7", dry: "false", tags: '["a"]' })).toEqual({
    id: "007",
    n: 7,
    rate: 1e7,
    dry: false,
    tags: ["a"],
  });
  expect(() => paramsFromText(job, { n: "9007199254740993" })).toThrow(/too large/);
});

test.each([
  [{ dya: "2027-01-03" }, /no parameter "dya". Did you mean "day"/],
  [{}, /day: /],
  [{ day: "03.01.2027" }, /day: Invalid ISO date/],
  [{ day: "2027-01-03", note: "a\0b" }, /note holds a NUL/],
])("refuses the parameters %j", async (params, message) => {
  const job = jobWith({ day: z.iso.date(), note: z.string().optional() }, ["day"]);
  await expect(planLaunch(job, params)).rejects.toThrow(message);
});

test.each([
  [{ params: z.object({ day: z.string() }) }, /identity is required/],
  [{ params: z.object({ day: z.string() }), identity: ["days"] }, /identity names "days".*Did you mean "day"/],
  [{ params: z.object({ day: z.date() }), identity: [] }, /must accept plain JSON/],
  [{ timeout: 5 }, /unknown option "timeout". Did you mean "timeoutMs"/],
])("refuses a definition with a mistake in it (%#)", (options, message) => {
  expect(() => defineJob({ name: "job", run: () => {}, ...options })).toThrow(message);
});
