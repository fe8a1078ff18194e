import { TidemarkError } from "../../lib/errors.ts";
import { type Json, type JsonObject, toStored } from "../../lib/json.ts";
import { suggestion } from "../../lib/options.ts";
import { type Alternative, alternativesIn, fromText, takesText, wouldRound } from "../../lib/param-text.ts";
import { secretForms } from "../../lib/secret-forms.ts";
import { inputJsonSchema, type JsonSchema, validate } from "../../lib/standard-schema.ts";
import { maskSecrets } from "../../lib/stored-error.ts";
import { isStorableText } from "../../lib/text.ts";
import type { AnyJob } from "./job.ts";

const MAX_INPUT_LENGTH = 1_000_000;

function invalid(job: AnyJob, problem: string): TidemarkError {
  return new TidemarkError("invalid", "INVALID_PARAMS", `Invalid parameters for job "${job.name}": ${problem}`);
}

export function alternativesOf(job: AnyJob, name: string): Alternative[] {
  return alternativesIn(job.paramsJsonSchema.properties?.[name] ?? {});
}

function paramFromText(job: AnyJob, name: string, text: string): Json {
  const types = alternativesOf(job, name).map(({ type }) => type);
  if (takesText(types) || !wouldRound(text)) return fromText(types, text);
  throw invalid(job, `${name} is too large to hold exactly as a number. Declare it as a string.`);
}

/** Gives `name=value` text the JSON types that the job's schema asks for. */
export function paramsFromText(job: AnyJob, texts: Record<string, string>): JsonObject {
  return Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, paramFromText(job, name, text)]));
}

/** The forms of the job's secret parameters, to be masked wherever they turn up. */
export function secretsOf(job: AnyJob, input: JsonObject): string[] {
  return secretForms(job.secret.map((name) => input[name]));
}

/** What `run` gets: the schema's output for the stored input. */
export async function parseParams(job: AnyJob, input: JsonObject): Promise<unknown> {
  if (!job.params) return {};
  try {
    return await validate(job.params, input, "INVALID_PARAMS", `Invalid parameters for job "${job.name}"`);
  } catch (error) {
    if (error instanceof Error) error.message = maskSecrets(error.message, secretsOf(job, input));
    throw error;
  }
}

/** A default may be a function of the clock, so the schema is asked again for each launch. */
function defaultsOf(job: AnyJob): JsonObject {
  const withDefault = (schema: JsonSchema): [string, JsonSchema][] =>
    Object.entries(schema.properties ?? {}).filter(([, property]) => property.default !== undefined);
  if (!job.params || withDefault(job.paramsJsonSchema).length === 0) return {};
  const current = withDefault(inputJsonSchema(job.params, `Job "${job.name}": params`));
  return Object.fromEntries(current.map(([name, property]) => [name, property.default as Json]));
}

/** The input that is stored and hashed: plain JSON, with defaults filled in, which the schema has accepted. */
export async function prepareInput(job: AnyJob, given: unknown = {}): Promise<JsonObject> {
  if (typeof given !== "object" || given === null || Array.isArray(given)) throw invalid(job, "expected an object.");
  const input = { ...defaultsOf(job), ...(toStored(given, `The parameters of job "${job.name}"`) as JsonObject) };
  const { properties = {}, additionalProperties } = job.paramsJsonSchema;
  const declared = Object.keys(properties);
  for (const [name, value] of Object.entries(input)) {
    // A schema may drop an unknown key silently, and a misspelt one would then launch the wrong instance.
    if (!declared.includes(name) && !additionalProperties) {
      const known = declared.length > 0 ? ` It takes ${declared.join(", ")}.` : " It takes none.";
      throw invalid(job, `there is no parameter "${name}".${suggestion(name, declared) || known}`);
    }
    if (name.length > 100) throw invalid(job, "a parameter's name may have at most 100 characters.");
    if (!isStorableText(typeof value === "string" ? `${name} ${value}` : name)) {
      throw invalid(job, `${name} holds a NUL or a lone surrogate, which PostgreSQL cannot store.`);
    }
  }
  if (JSON.stringify(input).length > MAX_INPUT_LENGTH) {
    throw invalid(job, "they are longer than 1,000,000 characters as JSON. Put the data in a table and pass its key.");
  }
  await parseParams(job, input);
  return input;
}
