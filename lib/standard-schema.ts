import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { z } from "zod";
import { TidemarkError } from "./errors.ts";

/** Any Standard Schema that also offers JSON Schema, such as Zod 4 or ArkType. */
export type Schema<Input = unknown, Output = Input> = StandardSchemaV1<Input, Output> &
  StandardJSONSchemaV1<Input, Output>;

export type InputOf<S extends Schema> = StandardSchemaV1.InferInput<S>;
export type OutputOf<S extends Schema> = StandardSchemaV1.InferOutput<S>;

/** The part of JSON Schema that Tidemark reads. */
export interface JsonSchema {
  type?: string | string[];
  format?: string;
  default?: unknown;
  properties?: Record<string, JsonSchema>;
  anyOf?: JsonSchema[];
  [keyword: string]: unknown;
}

/** An option that holds a schema. */
export const schemaOption = z.custom<Schema>(
  (value) => typeof (value as Schema | undefined)?.["~standard"]?.jsonSchema?.input === "function",
  "expected a Standard Schema that offers JSON Schema, such as z.object({ … }) from Zod 4",
);

/** The JSON Schema of what `schema` accepts. `subject` begins the message if there is none. */
export function inputJsonSchema(schema: Schema, subject: string): JsonSchema {
  try {
    return schema["~standard"].jsonSchema.input({ target: "draft-2020-12" });
  } catch (cause) {
    const message = `${subject} must accept plain JSON (${(cause as Error).message}). For a date, take z.iso.date() and transform it.`;
    throw new TidemarkError("invalid", "INVALID_OPTION", message, { cause });
  }
}

/** The schema's output for `input`. `subject` begins the message: `Invalid parameters for job "x"`. */
export async function validate<Output>(
  schema: Schema<unknown, Output>,
  input: unknown,
  code: Uppercase<string>,
  subject: string,
): Promise<Output> {
  const result = await schema["~standard"].validate(input);
  if (!result.issues) return result.value;
  const problems = result.issues.map(({ path, message }) => {
    const name = path?.map((part) => String(typeof part === "object" ? part.key : part)).join(".");
    return name ? `${name}: ${message}` : message;
  });
  throw new TidemarkError("invalid", code, `${subject}: ${problems.join("; ")}`);
}
