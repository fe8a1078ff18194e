import { BadRecordError } from "../errors.ts";
import { byteaText, stringifyJson } from "./exact-json.ts";

/** `subject` says where the value was going: `Column "doc" of orders`. */
export function jsonText(value: unknown, subject: string): string {
  try {
    return stringifyJson(value);
  } catch (cause) {
    throw new BadRecordError(
      `${subject}: the value cannot be written as JSON. Give plain data: no cycle, Map, Set or Invalid Date.`,
      {
        cause,
      },
    );
  }
}

/** The text of a value that has one of its own, or undefined for an array, a plain object or the like. */
export function scalarText(value: unknown, subject: string): string | undefined {
  if (typeof value === "string") return value;
  if (typeof value === "number") return Object.is(value, -0) ? "-0" : String(value);
  if (typeof value === "boolean" || typeof value === "bigint") return String(value);
  if (value instanceof Date) return validDate(value, subject).toJSON();
  if (value instanceof Uint8Array) return byteaText(value);
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  // A Decimal, a URL or a Temporal value says how it is written.
  const writesItself = typeof value.toString === "function" && value.toString !== Object.prototype.toString;
  return writesItself ? value.toString() : undefined;
}

export function validDate(date: Date, subject: string): Date {
  if (Number.isNaN(date.getTime())) throw new BadRecordError(`${subject}: the value is an Invalid Date.`);
  return date;
}

/** UTF-8 has no form for half a surrogate pair, and encoding one would replace it unseen. */
export function wellFormed(text: string, subject: string): string {
  if (/\p{Surrogate}/u.test(text)) {
    throw new BadRecordError(`${subject}: the text holds half of a surrogate pair, as when an emoji is cut in two.`);
  }
  return text;
}

/** Items are objects whose keys name columns. */
export function asRow(item: unknown, subject: string): Record<string, unknown> {
  const isObject = typeof item === "object" && item !== null && !Array.isArray(item);
  // A Map, a Promise or a class of getters has no keys, and would be taken for a row with no values.
  if (isObject && (item.constructor === Object || Object.keys(item).length > 0)) return item as Record<string, unknown>;
  throw new BadRecordError(`${subject}: an item must be an object whose keys name columns. Shape it in \`process\`.`);
}

/** Copy it to start a row: every row then has one shape, and `__proto__` is a key like any other. */
export function blankRow(keys: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(keys.map((key) => [key, null]));
}
