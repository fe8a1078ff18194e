import { randomUUID } from "node:crypto";

/** Stands in a string for a piece of JSON text, on its way through the native parser or serializer. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(\\d+)"`, "g");

/** The pieces met by the `stringifyJson` call under way. */
let pieces: string[] | undefined;

/**
 * A JSON value that JavaScript has no exact form for: a number with more digits than a double holds, or a column's
 * JSON `null`, which is not SQL's NULL. Writers write its `text` as it is.
 */
export class RawJson {
  readonly text: string;
  readonly #value: unknown;

  constructor(text: string) {
    this.#value = JSON.parse(text);
    this.text = text;
  }

  /** The nearest JavaScript value. */
  valueOf(): unknown {
    return this.#value;
  }

  toString(): string {
    return this.text;
  }

  /** `JSON.stringify` cannot write such a number, so it gets the digits as a string. */
  toJSON(): unknown {
    if (pieces) return `${MARK}${pieces.push(this.text) - 1}`;
    return typeof this.#value === "number" ? this.text : this.#value;
  }
}

/** JSON's `null` in a json or jsonb column, where a plain `null` is SQL's NULL. */
export const JSON_NULL: RawJson = new RawJson("null");

const MAY_BE_INEXACT = /(?:^|[\s:,[])-?(?:[\d.]{16}|[\d.]+[eE][+-]?\d{3})/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

function significantDigits(number: string): string {
  const digits = number.replace(/[eE].*|\D/g, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return digits.slice(0, end).replace(/^0+/, "");
}

function isExact(number: string): boolean {
  return significantDigits(number) === significantDigits(String(Number(number)));
}

/** `JSON.parse`, except that a number which it would round becomes a RawJson. */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!MAY_BE_INEXACT.test(text)) return value;
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    token[0] === '"' || isExact(token) ? token : `"${MARK}${token}"`,
  );
  if (marked.length === text.length) return value;
  return JSON.parse(marked, (_key, inner: unknown) =>
    typeof inner === "string" && inner.startsWith(MARK) ? new RawJson(inner.slice(MARK.length)) : inner,
  );
}

export function byteaText(bytes: Uint8Array): string {
  return `\\x${Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString("hex")}`;
}

/** Steps in where `JSON.stringify` would lose a value. NaN, Infinity and bytes are strings, as in PostgreSQL's to_json. */
function keepValue(this: Record<string, unknown>, key: string, value: unknown): unknown {
  if (typeof value === "bigint") return new RawJson(String(value)).toJSON();
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (typeof value !== "object") return value;
  const given = this[key];
  if (given instanceof Uint8Array) return byteaText(given);
  if (value instanceof Map || value instanceof Set || given instanceof Date) {
    throw new TypeError("JSON has no form for a Map, a Set or an Invalid Date");
  }
  return value;
}

/** `JSON.stringify` that keeps every digit of a bigint or RawJson. Throws for what JSON cannot hold. */
export function stringifyJson(value: unknown): string {
  const outer = pieces;
  const found: string[] = [];
  pieces = found;
  try {
    const text: string | undefined = JSON.stringify(value, keepValue);
    if (text === undefined) throw new TypeError(`JSON has no form for a value of type ${typeof value}`);
    return found.length === 0 ? text : text.replace(MARKED, (_match, index: string) => found[Number(index)] as string);
  } finally {
    pieces = outer;
  }
}
