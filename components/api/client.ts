// The only module that talks to the server.

import type { Api } from "../../server/http/api-types.ts";
import { withSource } from "../shell/source.ts";

export type Route = keyof Api;
export type ResponseOf<R extends Route> = Api[R]["response"];

/** URL state is null where it is not set. */
type Nullable<Query> = { [Key in keyof Query]: Query[Key] | null };

type Part<R extends Route, Name extends "params" | "query" | "body"> = Api[R][Name] extends undefined
  ? { [Key in Name]?: undefined }
  : Record<never, never> extends Api[R][Name]
    ? { [Key in Name]?: Name extends "query" ? Nullable<Api[R][Name]> : Api[R][Name] }
    : { [Key in Name]: Api[R][Name] };

export type InputOf<R extends Route> = Part<R, "params"> & Part<R, "query"> & Part<R, "body">;

const SERVER_UNREACHABLE = "SERVER_UNREACHABLE";
const DATABASE_UNREACHABLE = "DATABASE_UNREACHABLE";

export class RequestError extends Error {
  /** Zero when no answer came. */
  readonly status: number;
  readonly code: string;
  readonly requestId: string | undefined;

  constructor(status: number, error: { code: string; message: string; requestId?: string }) {
    super(error.message);
    this.status = status;
    this.code = error.code;
    this.requestId = error.requestId;
  }

  get unreachable(): "server" | "database" | undefined {
    if (this.code === SERVER_UNREACHABLE) return "server";
    return this.code === DATABASE_UNREACHABLE ? "database" : undefined;
  }
}

/** Empty values are left out. */
export function queryString(query: object = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== "");
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

export function urlOf<R extends Route>(route: R, input: InputOf<R>): string {
  const { params = {}, query } = input as { params?: Record<string, string | number>; query?: object };
  const path = route.replace(/^\w+ /, "").replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(params[name] ?? ""));
  return `/api/v1${path}${queryString(query)}`;
}

/** Rejects only with a `RequestError`. An answer that is not ours, such as a proxy's 502 page, counts as none. */
export async function request<R extends Route>(
  route: R,
  input: InputOf<R>,
  signal?: AbortSignal,
): Promise<ResponseOf<R>> {
  const method = route.slice(0, route.indexOf(" "));
  const content = { headers: { "content-type": "application/json" }, body: JSON.stringify(input.body ?? {}) };
  const url = withSource(urlOf(route, input), new URLSearchParams(window.location.search).get("source"));
  const response = await fetch(url, { method, signal, ...(method !== "GET" && content) }).catch(() => {});
  const answer = await response?.json().catch(() => {});
  if (response?.ok && answer) return answer;
  if (response && answer?.error?.code) throw new RequestError(response.status, answer.error);
  throw new RequestError(0, { code: SERVER_UNREACHABLE, message: "The Tidemark server did not answer." });
}
