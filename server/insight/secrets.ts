// A job may copy a secret parameter into its results, checkpoints and items. They are stored as they are, since a
// restart needs them, and are masked on their way out.
import { MASK, maskSecrets } from "../../lib/stored-error.ts";
import { storableText } from "../../lib/text.ts";
import { groupBy } from "./lists.ts";
import type { Source } from "./source.ts";

/** Gives back a JSON value without its instance's secrets. */
export type Mask = <Value>(value: Value) => Value;

export const noMask: Mask = (value) => value;

/** A text that was cut short may end inside a secret. Fewer characters than this would match by chance. */
const MIN_CUT_SECRET = 4;

function leavesOf(value: unknown): string[] {
  if (typeof value === "object" && value !== null) return Object.values(value).flatMap(leavesOf);
  return typeof value === "string" || typeof value === "number" ? [String(value)] : [];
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

function maskOf(values: unknown[]): Mask {
  const plain = leavesOf(values).filter((secret) => secret !== "");
  // Also as JSON text and URLs hold them, and the longest first, since one may contain another.
  const forms = plain.flatMap((secret) => [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(storableText(secret, Infinity)),
  ]);
  const secrets = [...new Set(forms)].sort((a, b) => b.length - a.length);
  const maskText = (text: string): string => secrets.reduce(withoutCutSecret, maskSecrets(text, secrets));
  function mask(value: unknown): unknown {
    if (typeof value === "string") return maskText(value);
    if (typeof value === "number") return plain.includes(String(value)) ? MASK : value;
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map(mask);
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [maskText(key), mask(inner)]));
  }
  return mask as Mask;
}

/** For what Java stored, where nothing is marked secret: it finds only passwords in URLs and connection strings. */
export const maskPasswords: Mask = maskOf([]);

/** By instance, since a later attempt shows what an earlier one stored, and may have been given another secret. */
export async function loadMasks(source: Source, instanceIds: number[]): Promise<Map<number, Mask>> {
  if (instanceIds.length === 0) return new Map();
  const t = source.tables;
  const rows = await source.read<{ instanceId: number; value: string }>`
    select distinct job_instance_id as instance_id, value::text
    from ${t.executions} e join ${t.secrets} x using (job_execution_id) where job_instance_id = any(${instanceIds}::bigint[])`;
  const byInstance = groupBy(rows, ({ instanceId }) => instanceId);
  return new Map(Array.from(byInstance, ([id, own]) => [id, maskOf(own.map(({ value }) => JSON.parse(value)))]));
}
