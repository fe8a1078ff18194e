import { z } from "zod";
import { isStorableText } from "../../../lib/text.ts";
import type { Role } from "../../roles.ts";

/** One route's contract. Validation, permission, the OpenAPI document and the console's types all come from it. */
export interface Endpoint {
  summary: string;
  /** The least role that may call it. */
  role: Role | "anyone";
  /** Callers of one role share a reading for up to a few seconds, or until an action on this server. */
  shared?: true;
  params?: z.ZodObject;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** JSON responses also carry `now`, the database's time. */
  response: z.ZodObject | "csv";
}

/** Keyed by method and path under `/api/v1`. */
export type Endpoints = Record<`${"GET" | "POST" | "PUT" | "DELETE"} /${string}`, Endpoint>;

export const MAX_PAGE = 200;

export function text(maxLength: number): z.ZodString {
  return z.string().max(maxLength).refine(isStorableText, "must not hold NUL or half of a surrogate pair");
}

export const name = text(200).min(1);
export const id = z.coerce.number<number>().int().min(0);
export const byId = z.object({ id });
/** Passed on in UTC, since ISO 8601 has years and offsets that PostgreSQL refuses. */
export const time = z.iso
  .datetime({ offset: true, abort: true })
  .refine((value) => Date.parse(value) >= 0 && Date.parse(value) < Date.UTC(3000), "expected a time from 1970 on")
  .overwrite((value) => new Date(value).toISOString());

export const fromSource = {
  source: name.optional().describe("The database to use. The default is the first in /sources"),
};
export const source = z.strictObject(fromSource);

export const paged = {
  ...fromSource,
  limit: z.coerce.number<number>().int().min(1).max(MAX_PAGE).default(50),
  cursor: text(1000).optional(),
};

export const action = {
  reason: text(2000).optional(),
  expected: text(20).optional().describe("The status that you saw. The action is refused if it has changed"),
  idempotencyKey: name.optional().describe("A repeat with this key returns the first result and changes nothing"),
};
export const actionBody = z.strictObject(action);

export const done = z.looseObject({});

export const ApiError = z
  .object({
    error: z.object({
      code: z.string(),
      message: z.string(),
      requestId: z.string(),
      fields: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
    }),
  })
  .meta({ id: "Error" });
export type ApiError = z.infer<typeof ApiError>;
