import { randomUUID } from "node:crypto";
import { isConnectionError } from "../../db/connection.ts";
import { causeChain, codeOf, type ErrorKind, isTidemarkError, TidemarkError } from "../../lib/errors.ts";
import type { Logger } from "../../lib/logger.ts";
import { toStoredError } from "../../lib/stored-error.ts";
import type { ApiError } from "./endpoints/endpoint.ts";

type Fields = NonNullable<ApiError["error"]["fields"]>;

export class InvalidRequest extends TidemarkError {
  readonly fields: Fields;

  constructor(fields: Fields) {
    const problems = fields.map(({ field, message }) => (field ? `${field}: ${message}` : message));
    super("invalid", "INVALID_REQUEST", problems.join("; "));
    this.fields = fields;
  }
}

const STATUS_BY_KIND: Record<ErrorKind, number> = {
  invalid: 400,
  forbidden: 403,
  "not-found": 404,
  refused: 409,
  failed: 500,
  unavailable: 503,
};

const STATUS_BY_CODE: Record<string, number> = {
  UNAUTHENTICATED: 401,
  LOGIN_FAILED: 401,
  BODY_TOO_LARGE: 413,
  NOT_JSON_BODY: 415,
  TOO_MANY_ATTEMPTS: 429,
};

function explain(error: unknown): TidemarkError | undefined {
  if (isTidemarkError(error)) return error;
  const chain = causeChain(error);
  if (chain.some(isConnectionError)) {
    return new TidemarkError("unavailable", "DATABASE_UNREACHABLE", "The server cannot reach its database.");
  }
  if (!chain.some((link) => codeOf(link) === "QUERY_TIMEOUT" || codeOf(link) === "57014")) return undefined;
  return new TidemarkError("unavailable", "QUERY_TIMEOUT", "The database took too long. Retry, or narrow the filter.");
}

/** An error that we did not expect is logged under the request's id, and its text stays out of the answer. */
export function errorResponse(error: unknown, logger: Logger, headers: Record<string, string>): Response {
  const requestId = randomUUID();
  const { kind, code, message } =
    explain(error) ?? new TidemarkError("failed", "INTERNAL", "The server failed. Its log has this request's id.");
  const status = STATUS_BY_CODE[code] ?? STATUS_BY_KIND[kind];
  if (status >= 500) logger.error({ requestId, error: toStoredError(error) }, "A request failed");
  const fields = error instanceof InvalidRequest ? error.fields : undefined;
  const body: ApiError = { error: { code, message, requestId, fields } };
  return Response.json(body, {
    status,
    headers: { ...headers, ...(status === 401 && { "www-authenticate": "Bearer" }) },
  });
}
