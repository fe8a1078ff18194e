import { is } from "drizzle-orm";
import { PgArray, type PgColumn } from "drizzle-orm/pg-core";
import { parse as parseArray } from "postgres-array";
import { TidemarkError } from "../../../lib/errors.ts";
import { BadRecordError } from "../errors.ts";
import { ExactDate } from "../values/exact-date.ts";
import { JSON_NULL, parseJson, RawJson, stringifyJson } from "../values/exact-json.ts";
import { jsonText, scalarText, validDate, wellFormed } from "../values/text.ts";
import type { BaseType, Column, Table } from "./catalog.ts";

/**
 * Between a column's text and an item's value. Whatever `decode` gives, `encode` turns back into the same value of
 * the same type. Neither sees SQL's NULL, though `encode` may answer with it.
 */
export interface Codec {
  decode(text: string): unknown;
  encode(value: unknown): string | null;
}

/** The text that a document was read from, which keeps its spacing, its order of keys and a number's `1.10`. */
const jsonSources = new WeakMap<object, string>();
/** The text of an array whose subscripts do not start at 1. */
const arraySources = new WeakMap<object, string>();

function jsonCodec(subject: string): Codec {
  return {
    decode(text) {
      if (text === "null") return JSON_NULL;
      const value = parseJson(text);
      if (typeof value !== "object" || value === null) return stringifyJson(value) === text ? value : new RawJson(text);
      jsonSources.set(value, text);
      return value;
    },
    encode(value) {
      const text = jsonText(value, subject);
      const source = jsonSources.get(value as object);
      return source !== undefined && source !== text && stringifyJson(parseJson(source)) === text ? source : text;
    },
  };
}

const YEAR_FIRST = /^\s*(?:\d{4,}[-/.]|\d{8}(?:\d{6})?(?!\d))/;
const NAMED_MONTH = /jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec/i;

/** PostgreSQL reads `03.01.2027` by its DateStyle setting, month first unless told otherwise. */
function refuseAmbiguousDate(text: string, subject: string): void {
  if (YEAR_FIRST.test(text) || !/\d/.test(text) || (NAMED_MONTH.test(text) && /(?<![\d+])\d{4}/.test(text))) return;
  const message = `${subject}: a date does not start with its year, so day and month could be swapped. Give YYYY-MM-DD or a Date. For a CSV file, declare the column in \`columns\` and state \`dateFormat\`.`;
  throw new TidemarkError("invalid", "AMBIGUOUS_FORMAT", message);
}

function plainEncoder(type: BaseType, subject: string): Codec["encode"] {
  // An empty cell is no number, boolean, time, interval or address. As in COPY, it is NULL.
  const emptyIsNull = "NBDTI".includes(type.category) || type.name === "uuid";
  return (value) => {
    const text = scalarText(value, subject);
    if (text !== undefined) return emptyIsNull && text === "" ? null : text;
    const found = Array.isArray(value) ? "an array" : `a value of type ${typeof value}`;
    throw new BadRecordError(`${subject} is of type ${type.cast} and cannot take ${found}. Convert it in \`process\`.`);
  };
}

function dateEncoder(type: BaseType, subject: string): Codec["encode"] {
  const plain = plainEncoder(type, subject);
  const isRange = type.category === "R";
  return (value) => {
    if (value instanceof Date) return ExactDate.toServer(validDate(value, subject), type.name);
    const text = plain(value);
    if (text === null) return null;
    if (!isRange) refuseAmbiguousDate(text, subject);
    else for (const bound of text.split(/[[\](){},"]/)) refuseAmbiguousDate(bound, subject);
    return text;
  };
}

const asText = (text: string): string => text;

function scalarCodec(type: BaseType, subject: string): Codec {
  const encode = /^(date|timestamp(tz)?|(date|ts|tstz)(multi)?range)$/.test(type.name)
    ? dateEncoder(type, subject)
    : plainEncoder(type, subject);
  switch (type.name) {
    case "json":
    case "jsonb":
      return jsonCodec(subject);
    case "int2":
    case "int4":
    case "oid":
    case "float4":
    case "float8":
      return { decode: Number, encode };
    case "bool":
      return { decode: (text) => text === "t", encode };
    case "bytea":
      return { decode: (text) => Buffer.from(text.slice(2), "hex"), encode };
    case "timestamp":
    case "timestamptz":
      return { decode: (text) => ExactDate.fromServer(text, type.name), encode };
    default:
      return { decode: asText, encode };
  }
}

/** Values as the Drizzle column types them. Its own mapping of dates and JSON loses digits, so those stay ours. */
function drizzleCodec(type: BaseType, column: PgColumn, subject: string): Codec {
  const { decode, encode } = scalarCodec(type, subject);
  if (column.dataType === "json" && type.name.startsWith("json")) return { decode, encode };
  if (column.dataType === "date") return { decode: (text) => ExactDate.fromServer(text, type.name), encode };
  if (column.dataType === "string") return { decode: asText, encode };
  if (column.dataType === "number" && (type.name === "int8" || type.name === "numeric")) {
    const decodeExact = (text: string): number => {
      if (!/^-?\d/.test(text) || !(parseJson(text) instanceof RawJson)) return Number(text);
      const message = `${subject} holds a value that a JavaScript number would round. Give the Drizzle column another \`mode\` than "number".`;
      throw new TidemarkError("invalid", "INEXACT_NUMBER", message);
    };
    return { decode: decodeExact, encode };
  }
  return {
    decode: (text) => column.mapFromDriverValue(type.category === "D" ? text : decode(text)),
    encode(value) {
      const mapped = column.mapToDriverValue(value);
      // A custom JSON type hands its driver the finished text.
      if (mapped === null || (typeof mapped === "string" && type.name.startsWith("json"))) return mapped;
      return encode(mapped);
    },
  };
}

const NEEDS_CARE = /["\\\ud800-\udfff]/;

/** Escaping doubles every backslash, so no escaped text can look like this between its quotes. */
const NULL_MARK = "\\N";

/** A one-dimensional array literal of `valueAt(0)` and on. One join makes far less garbage than a string for each element. */
export function arrayLiteral(
  length: number,
  valueAt: (index: number) => unknown,
  { encode }: Codec,
  subject: string,
): string {
  if (length === 0) return "{}";
  const texts = new Array<string>(length);
  let hasNull = false;
  for (let index = 0; index < length; index++) {
    const value = valueAt(index);
    const text = value === null || value === undefined ? null : encode(value);
    if (text === null) hasNull = true;
    const plain = text === null || !NEEDS_CARE.test(text);
    texts[index] = plain ? (text ?? NULL_MARK) : wellFormed(text, subject).replace(/["\\]/g, "\\$&");
  }
  // Braces put around the joined text would make the driver copy all of it once more.
  texts[0] = `{"${texts[0]}`;
  texts[length - 1] += '"}';
  const literal = texts.join('","');
  return hasNull ? literal.replaceAll(`"${NULL_MARK}"`, "NULL") : literal;
}

function arrayCodec(element: Codec, subject: string, check: (literal: string) => void): Codec {
  const isDimension = (value: unknown): value is unknown[] => Array.isArray(value) && !jsonSources.has(value);
  const literal = (values: unknown[]): string =>
    values.length > 0 && values.every(isDimension)
      ? `{${values.map(literal)}}`
      : arrayLiteral(values.length, (index) => values[index], element, subject);
  const parse = (text: string): unknown[] => parseArray(text.slice(text.indexOf("{")), element.decode);
  return {
    decode(text) {
      const values = parse(text);
      if (text[0] === "[") arraySources.set(values, text);
      return values;
    },
    encode(value) {
      if (value === "") return null;
      if (typeof value === "string") {
        check(value);
        return value;
      }
      if (!Array.isArray(value)) throw new BadRecordError(`${subject} is an array column, and the value is no array.`);
      const text = literal(value);
      const source = arraySources.get(value);
      return source !== undefined && literal(parse(source)) === text ? source : text;
    },
  };
}

export function subjectOf(table: Table, column: Column): string {
  return `Column "${column.name}" of ${table.name}`;
}

export function codecOf(table: Table, column: Column): Codec {
  const subject = subjectOf(table, column);
  let { drizzle } = column;
  // An array of boxes, or of a domain over arrays, has no plain nested form and stays text.
  if (!column.element?.hasArray || (drizzle && !is(drizzle, PgArray))) {
    return drizzle ? drizzleCodec(column.type, drizzle, subject) : scalarCodec(column.type, subject);
  }
  while (is(drizzle, PgArray)) drizzle = drizzle.baseColumn;
  const element = drizzle ? drizzleCodec(column.element, drizzle, subject) : scalarCodec(column.element, subject);
  const holdsDates = column.element.category === "D" || column.element.category === "R";
  const checkDates = scalarCodec(column.element, subject).encode;
  return arrayCodec(element, subject, (literal) => {
    if (holdsDates) parseArray(literal.slice(literal.indexOf("{")), checkDates);
  });
}
