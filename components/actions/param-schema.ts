// A job's parameters as a form holds them: as text.
import type { JobDetail } from "../../server/http/api-types.ts";

export type JobDefinition = NonNullable<JobDetail["definition"]>;

/** As much of JSON Schema as a form needs. The server checks the rest. */
interface Schema {
  type?: string | string[];
  anyOf?: Schema[];
  format?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: unknown;
}

export interface ParamField extends Pick<Schema, "format" | "description" | "default" | "enum"> {
  name: string;
  types: string[];
  required: boolean;
}

type WithSchema = Pick<JobDefinition, "paramsSchema">;

function typesOf({ type = [], anyOf = [] }: Schema): string[] {
  return [...new Set([type, ...anyOf.map(typesOf)].flat())];
}

export function fieldsOf(definition: WithSchema | null | undefined): ParamField[] {
  const { properties = {}, required = [] }: Schema = definition?.paramsSchema ?? {};
  return Object.entries(properties).map(([name, property]) => ({
    ...property,
    name,
    types: typesOf(property),
    required: required.includes(name),
  }));
}

/** Whether the fields can show these parameters, and any others that the job takes. */
export function fitsFields({ paramsSchema }: WithSchema, params: object): boolean {
  const { properties = {}, additionalProperties }: Schema = paramsSchema ?? {};
  return !additionalProperties && Object.keys(params).every((name) => Object.hasOwn(properties, name));
}

export function toText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Text that is not JSON, or that a number would round, stays text, so that the schema says what it expected. */
export function fromText({ types }: ParamField, text: string): unknown {
  if (types.length === 0 || types.includes("string")) return text;
  if (/^[+-]?\d+$/.test(text)) return Number.isSafeInteger(Number(text)) ? Number(text) : text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
