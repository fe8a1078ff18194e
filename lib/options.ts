import { closest, distance } from "fastest-levenshtein";
import { z } from "zod";
import { TidemarkError } from "./errors.ts";

/** ` Did you mean "x"?` when one of `known` is close to `name`, else nothing. */
export function suggestion(name: string, known: readonly string[]): string {
  if (known.length === 0) return "";
  const nearest = known.find((candidate) => candidate.startsWith(name)) ?? closest(name, known);
  const close = nearest.startsWith(name) || distance(name, nearest) <= Math.max(2, name.length / 3);
  return close ? ` Did you mean "${nearest}"?` : "";
}

/** An option that holds a function of type F. */
export function callback<F>(): z.ZodCustom<F, F> {
  return z.custom<F>((value) => typeof value === "function", "expected a function");
}

/** A duration that a timer can hold: Node.js runs a longer one at once. */
export const durationMs = z
  .number()
  .min(0)
  .max(2 ** 31 - 1);

/** Spring Batch's columns hold 100 characters. */
export function nameOption(maxLength: number = 100): z.ZodString {
  return z
    .string()
    .min(1)
    .max(maxLength)
    .regex(/^[^\p{Cc}\p{Surrogate}]*$/u, "expected a name without control characters");
}

export const timeoutOption = durationMs.positive().optional();

function explainUnknownKeys(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "unrecognized_keys" || !(issue.inst instanceof z.ZodObject)) return undefined;
  const known = Object.keys(issue.inst.shape);
  return issue.keys
    .map((key) => `unknown option "${key}".${suggestion(key, known) || ` The options are ${known.join(", ")}.`}`)
    .join(" ");
}

/**
 * Checks options that a user wrote. Build `schema` with `z.strictObject`, so that a misspelt option is an error
 * and not a silent default. `subject` begins the message: `Job "import-orders"`.
 */
export function parseOptions<Schema extends z.ZodType>(
  schema: Schema,
  options: unknown,
  subject: string,
): z.output<Schema> {
  const parsed = schema.safeParse(options, { error: explainUnknownKeys });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message,
  );
  throw new TidemarkError("invalid", "INVALID_OPTION", `${subject}: ${problems.join("; ")}`);
}
