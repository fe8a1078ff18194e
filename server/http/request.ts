import type { Context } from "hono";
import { z } from "zod";
import { TidemarkError } from "../../lib/errors.ts";
import type { Endpoint } from "./endpoints/endpoint.ts";
import { InvalidRequest } from "./errors.ts";

const MAX_BODY_BYTES = 2 ** 20;
const MAX_DEPTH = 64;
const MAX_ISSUES = 10;

function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth > MAX_DEPTH || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

/** Hono's `bodyLimit` cannot do this: it needs the global `Request` replaced, and users' jobs share that. */
async function readText({ req }: Context): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of req.raw.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) {
      throw new TidemarkError("invalid", "BODY_TOO_LARGE", `A body may have ${MAX_BODY_BYTES / 2 ** 20} MiB at most.`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

async function readBody(http: Context): Promise<unknown> {
  const text = await readText(http);
  if (text === "") return {};
  // No HTML form can send this type, so another site needs a preflight, which we never grant.
  if (!/^application\/json\s*(;|$)/i.test(http.req.header("content-type") ?? "")) {
    throw new TidemarkError("invalid", "NOT_JSON_BODY", "Send the body with `Content-Type: application/json`.");
  }
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    throw new InvalidRequest([{ field: "", message: "The body is not valid JSON." }]);
  }
  if (isTooDeep(body, 1))
    throw new InvalidRequest([{ field: "", message: `The body nests deeper than ${MAX_DEPTH}.` }]);
  return body;
}

function check(schema: z.ZodType | undefined, value: unknown): unknown {
  const parsed = schema?.safeParse(value);
  if (!parsed?.error) return parsed?.data;
  const issues = parsed.error.issues.slice(0, MAX_ISSUES);
  throw new InvalidRequest(
    issues.map(({ path, message }) => ({ field: z.core.toDotPath(path), message: message.slice(0, 500) })),
  );
}

export async function readRequest(
  http: Context,
  endpoint: Endpoint,
): Promise<Record<"params" | "query" | "body", unknown>> {
  // Any route takes `source`, which the router has read.
  const { source: _, ...query } = http.req.query();
  return {
    params: check(endpoint.params, http.req.param()),
    query: check(endpoint.query, query),
    body: endpoint.body && check(endpoint.body, await readBody(http)),
  };
}
