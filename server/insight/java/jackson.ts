// JSON contexts. Spring Batch has Jackson tag values with their class, as the pair ["class", value]. Up to
// version 5, objects carry an "@class" key instead.
import type { Json, JsonObject } from "../../../lib/json.ts";
import { dateText, epochMsText, timeText } from "./java-time.ts";
import { checkDepth, Unreadable } from "./limits.ts";

/** A tagged big number, a quote, an escape, or any other number that is long enough to be out of range. */
const TOKEN = /("java\.math\.Big(?:Decimal|Integer)",)(-?\d[\d.eE+-]*)|"|\\.|-?\d[\d.eE+-]{4,}/g;
const MAX_CLASS_NAME = 500;
const CLASS = /^([a-z]\w*\.)+[A-Z][\w$]*$/;
const JDK_CLASS = /^(java\.[\w.$]+|\[+([BCDFIJSZ]|L[\w.$]+;))$/;
const JDK_MAP = /^java\.util\..*(Map|Map1|MapN|Hashtable|Properties)$/;

/** Throws `Unreadable`. */
export function readJson(text: string): Json {
  return untag(parseExactly(text), 0);
}

/** Numbers that a double would round become strings. Node 20's JSON.parse does not show a reviver their text. */
function parseExactly(text: string): Json {
  let inString = false;
  const exact = text.replace(TOKEN, (token, tag?: string, bigNumber?: string) => {
    if (token === '"') inString = !inString;
    if (inString) return token;
    if (tag) return `${tag}"${bigNumber}"`;
    const rounds = /^-?\d+$/.test(token) ? !Number.isSafeInteger(Number(token)) : Math.abs(Number(token)) === Infinity;
    return rounds ? `"${token}"` : token;
  });
  try {
    return JSON.parse(exact);
  } catch {
    // The parser's own message quotes the text.
    throw new Unreadable("it is neither JSON nor Java serialization");
  }
}

function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function untag(value: Json, depth: number): Json {
  if (typeof value !== "object" || value === null) return value;
  checkDepth(depth);
  const inner = (item: Json | undefined): Json => untag(item ?? null, depth + 1);
  if (isObject(value)) {
    const entries = Object.entries(value).filter(([key, item]) => key !== "@class" || !matches(JDK_MAP, item));
    return Object.fromEntries(entries.map(([key, item]) => [key, inner(item)]));
  }
  const [tag, payload] = value;
  if (value.length !== 2) return value.map(inner);
  if (isObject(payload) && matches(CLASS, tag)) return inner({ "@class": tag, ...payload });
  if (tag === "[B" && typeof payload === "string") return { "@bytes": Buffer.byteLength(payload, "base64") };
  // A pair that ends in a scalar or a list may well be data, so only the JDK's classes count as its tag.
  if (!matches(JDK_CLASS, tag)) return value.map(inner);
  // A collection's items may be tagged, but the list that holds them is not.
  const untagged = Array.isArray(payload) ? payload.map(inner) : inner(payload);
  return timeOf(String(tag), untagged) ?? untagged;
}

function matches(pattern: RegExp, value: Json | undefined): boolean {
  return typeof value === "string" && value.length <= MAX_CLASS_NAME && pattern.test(value);
}

/** Jackson 2 writes instants as epoch milliseconds, and local dates and times as lists of their parts. */
function timeOf(tag: string, payload: Json): string | undefined {
  if (typeof payload === "number") {
    return /^java\.(util\.(Date|GregorianCalendar)|sql\.(Date|Timestamp))$/.test(tag)
      ? epochMsText(payload)
      : undefined;
  }
  if (!Array.isArray(payload) || !payload.every(Number.isInteger)) return undefined;
  const [first = 0, second = 0, third = 0, ...rest]: number[] = payload;
  if (tag === "java.time.LocalDate") return dateText(first, second, third);
  if (tag === "java.time.LocalTime") return timeText(first, second, third, rest[0]);
  if (tag !== "java.time.LocalDateTime") return undefined;
  return `${dateText(first, second, third)}T${timeText(rest[0] ?? 0, rest[1] ?? 0, rest[2], rest[3])}`;
}
