// A job may copy a secret parameter into its results, checkpoints and items. They are stored as they are, since a
// restart needs them, and are masked on their way out.

import { leavesOf, secretForms } from "../../lib/secret-forms.ts";
import { MASK, maskSecrets, type StoredError } from "../../lib/stored-error.ts";
import { groupBy } from "./lists.ts";
import type { Source } from "./source.ts";
import type { Parameter } from "./views/batch.ts";

/** Gives back a JSON value without its instance's secrets. */
export type Mask = <Value>(value: Value) => Value;

const noMask: Mask = (value) => value;

/** A text that was cut short may end inside a secret. Fewer characters than this would match by chance. */
const MIN_CUT_SECRET = 4;

/** Java marks nothing as secret, so a name that ends in one of these decides. PostgreSQL reads the pattern too. */
const SECRET_WORDS =
  "(?:pass(?:word|wd|phrase)|pwd|secret|token|credentials?|authorization|(?:api|access|private|secret)[-_. ]?key)";
const SECRET_NAME = new RegExp(`${SECRET_WORDS}$`, "i");
/** As a query string, a `toString` or JSON text holds one. */
const SECRET_IN_TEXT = new RegExp(String.raw`(${SECRET_WORDS}=)[^\s&]+|(${SECRET_WORDS}" ?: ?")(?:[^"\\]|\\.)+`, "gi");
/** A shorter value under such a name is more likely a switch, as in `useToken=true`, and would match by chance. */
const MIN_GUESSED_SECRET = 6;

export function hasSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

function withoutCutSecret(text: string, secret: string): string {
  if (!text.endsWith("…")) return text;
  const kept = text.slice(0, -1);
  const start = secret.slice(0, MIN_CUT_SECRET);
  for (let at = kept.indexOf(start, kept.length - secret.length); at >= 0; at = kept.indexOf(start, at + 1)) {
    if (secret.startsWith(kept.slice(at))) return `${kept.slice(0, at)}${MASK}…`;
  }
  return text;
}

function maskOf(values: unknown[], { byName }: { byName: boolean }): Mask {
  const plain = leavesOf(values);
  const secrets = secretForms(values);
  function maskText(text: string): string {
    const masked = secrets.reduce(withoutCutSecret, maskSecrets(text, secrets));
    return byName ? masked.replace(SECRET_IN_TEXT, `$1$2${MASK}`) : masked;
  }
  function mask(value: unknown): unknown {
    if (typeof value === "string") return maskText(value);
    if (typeof value === "number") return plain.includes(String(value)) ? MASK : value;
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map(mask);
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [maskText(key), byName && hasSecretName(key) ? MASK : mask(inner)]),
    );
  }
  return mask as Mask;
}

/** For what Java stored outside any instance. */
export const maskByName: Mask = maskOf([], { byName: true });

export function maskError(error: StoredError, mask: Mask): StoredError {
  return { ...error, message: mask(error.message), cause: error.cause && maskError(error.cause, mask) };
}

export function maskJavaParams(params: Parameter[], mask: Mask): Parameter[] {
  return params.map((param) => ({ ...param, value: hasSecretName(param.name) ? MASK : mask(param.value) }));
}

/** By instance, since a later attempt shows what an earlier one stored, and may have been given another secret. */
export async function loadMasks(source: Source, instanceIds: number[]): Promise<(instanceId: number) => Mask> {
  if (instanceIds.length === 0) return () => noMask;
  const { sql, tables: t, attached } = source;
  const secrets = attached
    ? sql`(select job_execution_id, to_json(parameter_value) as value from ${t.params} p
        where parameter_name ~* ${SECRET_NAME.source} and length(parameter_value) >= ${MIN_GUESSED_SECRET})`
    : t.secrets;
  const rows = await source.read<{ instanceId: number; value: string }>`
    select distinct job_instance_id as instance_id, value::text
    from ${t.executions} e join ${secrets} x using (job_execution_id) where job_instance_id = any(${instanceIds}::bigint[])`;
  const byInstance = groupBy(rows, ({ instanceId }) => instanceId);
  return (instanceId) => {
    const values = byInstance.get(instanceId)?.map(({ value }) => JSON.parse(value));
    if (values) return maskOf(values, { byName: attached });
    return attached ? maskByName : noMask;
  };
}
