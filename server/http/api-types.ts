// All that the console knows of the server: types only.
import type { z } from "zod";
import type { endpoints } from "./endpoints/index.ts";

export type * from "../insight/views/batch.ts";
export type * from "../insight/views/common.ts";
export type * from "../insight/views/scheduler.ts";
export type * from "../insight/views/system.ts";
export type { ApiError } from "./endpoints/endpoint.ts";

type All = typeof endpoints;

type InputOf<Endpoint, Part extends string> = Endpoint extends Record<Part, infer Schema> ? z.input<Schema> : undefined;

/** Each route under `/api/v1`, by method and path: `Api["GET /executions/{id}"]["response"]`. */
export type Api = {
  [Route in keyof All]: {
    params: InputOf<All[Route], "params">;
    query: InputOf<All[Route], "query">;
    body: InputOf<All[Route], "body">;
    response: All[Route]["response"] extends "csv" ? string : z.output<All[Route]["response"]> & { now: string };
  };
};
