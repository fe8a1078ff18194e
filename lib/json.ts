import type { Jsonify } from "type-fest";
import { TidemarkError } from "./errors.ts";

export type Json = string | number | boolean | null | readonly Json[] | JsonObject;
export type JsonObject = { readonly [key: string]: Json | undefined };

/** What a value of type T is after it has been stored as JSON: a Date, for one, is a string. */
export type Stored<T> = unknown extends T ? T : T extends void ? undefined : Jsonify<T>;

/** The value as it will be read back, so that a first run and a restart see the same thing. */
export function toStored<T>(value: T, subject: string): Stored<T> {
  try {
    const text: string | undefined = JSON.stringify(value);
    return (text === undefined ? undefined : JSON.parse(text)) as Stored<T>;
  } catch (cause) {
    const message = `${subject} cannot be stored as JSON. Use plain data: no bigint and no circular reference.`;
    throw new TidemarkError("invalid", "NOT_JSON", message, { cause });
  }
}
