import { createHash } from "node:crypto";
import type { Json, JsonObject } from "../../lib/json.ts";
import type { AnyJob } from "./job.ts";
import { alternativesOf } from "./params.ts";

/** A parameter as Spring Batch stores and hashes it. */
export interface JobParameter {
  name: string;
  /** A Java class. */
  type: string;
  value: string;
  identifying: boolean;
}

/** Java's `Double.toString`. */
function javaDouble(value: number): string {
  const withPoint = (digits: string): string => (digits.includes(".") ? digits : `${digits}.0`);
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-3 && size < 1e7)) return withPoint(String(value));
  const [digits = "", exponent] = value.toExponential().split("e");
  return `${withPoint(digits)}E${Number(exponent)}`;
}

/** Keys are sorted, so that the order in which they were written does not make another instance. */
function canonicalJson(value: Json): string {
  return JSON.stringify(value, (_key, inner: Json) =>
    typeof inner === "object" && inner !== null && !Array.isArray(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );
}

function javaValue(job: AnyJob, name: string, value: Json): Pick<JobParameter, "type" | "value"> {
  const allowed = alternativesOf(job, name);
  switch (typeof value) {
    case "string": {
      const isDate = allowed.some(({ format }) => format === "date");
      return { type: isDate ? "java.time.LocalDate" : "java.lang.String", value };
    }
    case "boolean":
      return { type: "java.lang.Boolean", value: String(value) };
    case "number":
      return Number.isSafeInteger(value) && !allowed.some(({ type }) => type === "number")
        ? { type: "java.lang.Long", value: String(value) }
        : { type: "java.lang.Double", value: javaDouble(value) };
    default:
      // Null, arrays and objects have no Spring Batch type. This one keeps them apart from strings of the same text.
      return { type: "java.lang.Object", value: canonicalJson(value) };
  }
}

export function jobParameters(job: AnyJob, input: JsonObject, identity: readonly string[]): JobParameter[] {
  return Object.entries(input).map(([name, value]) => ({
    name,
    ...javaValue(job, name, value ?? null),
    identifying: identity.includes(name),
  }));
}

/** Spring Batch 6's JOB_KEY. */
export function jobKey(parameters: readonly JobParameter[]): string {
  const text = parameters
    .filter(({ identifying }) => identifying)
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(
      ({ name, value, type }) => `JobParameter{name='${name}', value=${value}, type=class ${type}, identifying=true}`,
    )
    .join("");
  return createHash("md5").update(text).digest("hex");
}

/** 32 hexadecimal digits that stand for the parts. Effect keys are built from it, and never show the JOB_KEY. */
export function digest(...parts: (string | number)[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);
}
