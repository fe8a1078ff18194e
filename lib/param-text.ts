// Parameters that were typed as text, at the command line or in the console's forms.
import type { Json } from "./json.ts";

interface Typed {
  type?: string | string[];
  format?: string;
  anyOf?: Typed[];
}

export interface Alternative {
  type: string;
  format?: string | undefined;
}

/** What a JSON Schema allows, each with one type. */
export function alternativesIn({ type = [], format, anyOf = [] }: Typed): Alternative[] {
  return [...[type].flat().map((one) => ({ type: one, format })), ...anyOf.flatMap(alternativesIn)];
}

export function wouldRound(text: string): boolean {
  return /^[+-]?\d+$/.test(text) && !Number.isSafeInteger(Number(text));
}

export function takesText(types: readonly string[]): boolean {
  return types.length === 0 || types.includes("string");
}

/** Text that is not JSON, or that a number would round, stays text, so that the schema says what it expected. */
export function fromText(types: readonly string[], text: string): Json {
  if (takesText(types) || wouldRound(text)) return text;
  if (/^[+-]?\d+$/.test(text)) return Number(text);
  try {
    return JSON.parse(text) as Json;
  } catch {
    return text;
  }
}
