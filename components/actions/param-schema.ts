// A job's parameters as a form holds them: as text.
import { alternativesIn } from "../../lib/param-text.ts";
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

export function fieldsOf(definition: WithSchema | null | undefined): ParamField[] {
  const { properties = {}, required = [] }: Schema = definition?.paramsSchema ?? {};
  return Object.entries(properties).map(([name, property]) => ({
    ...property,
    name,
    types: [...new Set(alternativesIn(property).map(({ type }) => type))],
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
