// What Spring Batch and Quartz store in their blobs, as plain values. Decoding loads no class and runs no code.
//
// - Maps are objects, collections and arrays are lists, and a char[] is text.
// - Raw bytes are `{ "@bytes": count }`. They may hold anything, and no mask could find a secret in their encoding.
// - Dates and times are ISO 8601 text. Decimals, and longs that a double would round, are strings of digits.
// - Any other object is `{ "@class": name, ...fields }`, with what its class wrote by itself under "@written".
// - A value that contains itself ends in `{ "@cycle": class }`.
import { parseLines } from "dot-properties";
import type { Json } from "../../../lib/json.ts";
import { readJson } from "./jackson.ts";
import { MAX_BYTES, Unreadable } from "./limits.ts";
import { isObjectStream, readObjectStream } from "./object-stream.ts";
import { toPlainValue } from "./plain-value.ts";

export type Decoded = { readonly ok: true; readonly value: Json } | { readonly ok: false; readonly reason: string };

const BASE64_STREAM_HEADER = "rO0AB";

/** An execution context: `SERIALIZED_CONTEXT`, or `SHORT_CONTEXT` where that is null. Rows can differ in format. */
export function decodeContext(text: string, batchVersion: 4 | 5 | 6 = 6): Decoded {
  return attempt(text, () => {
    if (text.startsWith(BASE64_STREAM_HEADER)) return readJava(Buffer.from(text, "base64"));
    // Version 4 stores each byte of the UTF-8 as a character of its own.
    return readJson(batchVersion === 4 ? Buffer.from(text, "latin1").toString() : text);
  });
}

/** A job's or a trigger's `JOB_DATA`. */
export function decodeJobData(bytes: Uint8Array | null): Decoded {
  if (!bytes?.length) return { ok: true, value: {} };
  return attempt(bytes, () => (isObjectStream(bytes) ? readJava(bytes) : readProperties(bytes)));
}

/** A `CALENDAR`. Quartz's own six are `{ kind, description, zone, excludes, base }`. */
export function decodeCalendar(bytes: Uint8Array): Decoded {
  return attempt(bytes, () => readJava(bytes));
}

function attempt(blob: { readonly length: number }, read: () => Json): Decoded {
  try {
    if (blob.length > MAX_BYTES) throw new Unreadable(`it is larger than ${MAX_BYTES / 2 ** 20} MiB`);
    return { ok: true, value: read() };
  } catch (error) {
    if (error instanceof Unreadable) return { ok: false, reason: `This value cannot be shown: ${error.message}.` };
    throw error;
  }
}

function readJava(bytes: Uint8Array): Json {
  return toPlainValue(readObjectStream(bytes), bytes.length);
}

function readProperties(bytes: Uint8Array): Json {
  const text = Buffer.from(bytes).toString("latin1");
  // Any bytes parse as properties, but `Properties.store` always begins with a comment.
  if (!text.startsWith("#")) throw new Unreadable("it is neither Java serialization nor properties");
  return Object.fromEntries(parseLines(text).filter((line) => Array.isArray(line)));
}
