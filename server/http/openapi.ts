import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import { z } from "zod";
import { packageVersion } from "../../lib/package.ts";
import { Time } from "../insight/views/common.ts";
import { ApiError, type Endpoint } from "./endpoints/endpoint.ts";
import { API_ROOT, endpoints } from "./endpoints/index.ts";

function json(schema: z.ZodType): { "application/json": { schema: z.ZodType } } {
  return { "application/json": { schema } };
}

function toRoute(route: string, { summary, role, params, query, body, response }: Endpoint): RouteConfig {
  const [method = "", path = ""] = route.split(" ");
  const content =
    response === "csv" ? { "text/csv": { schema: z.string() } } : json(z.object({ ...response.shape, now: Time }));
  return {
    method: method.toLowerCase() as RouteConfig["method"],
    path,
    operationId: route.toLowerCase().replace(/\W+(\w?)/g, (_, first: string) => first.toUpperCase()),
    summary,
    "x-role": role,
    security: role === "anyone" ? [] : [{ token: [] }],
    request: { params, query, body: body && { content: json(body) } },
    responses: {
      200: { description: "Done", content },
      default: { description: "Refused or failed; `error.code` is stable", content: json(ApiError) },
    },
  };
}

export function openApiDocument(): object {
  const app = new OpenAPIHono();
  app.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  for (const [route, endpoint] of Object.entries(endpoints)) app.openAPIRegistry.registerPath(toRoute(route, endpoint));
  return app.getOpenAPI31Document({
    openapi: "3.1.0",
    info: {
      title: "Tidemark",
      version: packageVersion,
      description: "`x-role` is the least role that may call a route.",
    },
    servers: [{ url: API_ROOT }],
  });
}
