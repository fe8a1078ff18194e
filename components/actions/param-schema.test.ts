import { expect, test } from "vitest";
import { z } from "zod";
import { fromText } from "../../lib/param-text.ts";
import { fieldsOf, fitsFields } from "./param-schema.ts";

const jobWith = (params) => ({ paramsSchema: z.toJSONSchema(params, { io: "input" }) });

test.each([
  [z.string(), "007", "007"],
  [z.string().nullable(), "12", "12"],
  [z.unknown(), "12", "12"],
  [z.int(), "007", 7],
  [z.number().nullable(), "1.50", 1.5],
  [z.number(), "9007199254740993", "9007199254740993"],
  [z.int(), "many", "many"],
  [z.boolean(), "false", false],
  [z.array(z.int()), "[1, 2]", [1, 2]],
])("text takes its parameter's type (%#)", (schema, text, value) => {
  const [field] = fieldsOf(jobWith(z.object({ only: schema })));
  expect(fromText(field.types, text)).toEqual(value);
});

test("the fields do not fit a parameter that the job has dropped, or a job that takes any", () => {
  const shape = { day: z.string() };
  expect(fitsFields(jobWith(z.object(shape)), { day: "{day}" })).toBe(true);
  expect(fitsFields(jobWith(z.object(shape)), { region: "north" })).toBe(false);
  expect(fitsFields(jobWith(z.looseObject(shape)), {})).toBe(false);
});
