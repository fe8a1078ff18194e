import { type Context, Hono } from "hono";
import { recordAudit } from "../../db/audit.ts";
import type { Database } from "../../db/database.ts";
import type { Store } from "../../db/store.ts";
import { TidemarkError } from "../../lib/errors.ts";
import type { Logger } from "../../lib/logger.ts";
import { toStoredError } from "../../lib/stored-error.ts";
import type { Refusal } from "../batch/rules.ts";
import type { Config } from "../config.ts";
import { ownSource } from "../insight/own-source.ts";
import { prefixOf } from "../insight/refs.ts";
import { databaseTime, type Source } from "../insight/source.ts";
import type { Sources } from "../insight/sources.ts";
import { type Actor, hasRole } from "../roles.ts";
import type { Authenticate, Caller } from "./auth.ts";
import { accessEndpoints } from "./endpoints/access.ts";
import type { Endpoint } from "./endpoints/endpoint.ts";
import { API_ROOT, endpoints } from "./endpoints/index.ts";
import { errorResponse } from "./errors.ts";
import { apiHeaders } from "./guard.ts";
import { accessHandlers } from "./handlers/access.ts";
import { attachedHandlers } from "./handlers/attached.ts";
import { batchHandlers } from "./handlers/batch.ts";
import type { Handlers } from "./handlers/handler.ts";
import { schedulerHandlers } from "./handlers/scheduler.ts";
import { systemHandlers } from "./handlers/system.ts";
import { readRequest } from "./request.ts";
import { SharedResults } from "./shared-results.ts";

interface RouterOptions {
  database: Database;
  reads: Store;
  sources: Sources;
  config: Config;
  logger: Logger;
  authenticate: Authenticate;
}

const handlers: Handlers<typeof endpoints> = {
  ...systemHandlers,
  ...batchHandlers,
  ...schedulerHandlers,
  ...accessHandlers,
};

/** `Handlers` has matched each handler to its schemas, which one loop over all of them cannot express. */
type AnyHandler = (call: object, request: object) => unknown;

const VERBS: Record<string, string> = { GET: "read", POST: "create", PUT: "update", DELETE: "delete" };

/** The routes that are about Tidemark itself, whichever source the console shows. */
const SOURCELESS = new Set([
  ...Object.keys(accessEndpoints),
  "GET /sources",
  "GET /settings",
  "GET /purge",
  "POST /purge",
]);

/** Named as the operation would have named it: `POST /executions/88/stop` is `execution.stop` on `execution:88`. */
function actionOf(http: Context, route: string): { action: `${string}.${string}`; target: string } {
  const [method = "", collection = "", ...rest] = route.split(/ ?\//);
  const entity = collection.replace(/s$/, "");
  const ids = rest.flatMap((part) => (part.startsWith("{") ? (http.req.param(part.slice(1, -1)) ?? []) : []));
  return {
    action: `${entity}.${rest.find((part) => !part.startsWith("{")) ?? VERBS[method]}`,
    target: `${entity}:${ids.join("/").slice(0, 500) || "*"}`,
  };
}

/** The first page is read before the answer begins, so that a missing object is still a 404. */
async function csvResponse(http: Context, pages: AsyncGenerator<string>, logger: Logger): Promise<Response> {
  const first = await pages.next();
  const body = new ReadableStream<string>({
    start: (stream) => stream.enqueue(first.value ?? ""),
    async pull(stream): Promise<void> {
      const page = await pages.next().catch((error: unknown) => {
        logger.error({ error: toStoredError(error) }, "An export was cut short");
        throw error;
      });
      if (page.done) stream.close();
      else stream.enqueue(page.value);
    },
  });
  const fileName = http.req.path.slice(API_ROOT.length + 1).replace(/[^\w.]/g, "-");
  return http.body(body.pipeThrough(new TextEncoderStream()), 200, {
    "content-type": "text/csv; charset=utf-8",
    "content-disposition": `attachment; filename="${fileName}"`,
  });
}

/** Every route of the endpoint table, behind one sequence: login, role, validation, handler. */
export function createRouter({ database, reads, sources, config, logger, authenticate }: RouterOptions): Hono {
  const app = new Hono();
  const own = ownSource(reads);
  const shared = new SharedResults<string>();
  const headers = apiHeaders(config.console);

  /** Only attempts to act are audited: a page that polls for something out of reach would flood the log. */
  async function refuse(
    http: Context,
    route: string,
    actor: Actor,
    source: string,
    error: TidemarkError,
  ): Promise<never> {
    if (!route.startsWith("GET")) {
      const { action, target } = actionOf(http, route);
      const result = { code: error.code, message: error.message };
      await recordAudit(database, {
        actor: actor.name,
        action,
        target: prefixOf(source) + target,
        outcome: "refused",
        result,
      });
    }
    throw error;
  }

  /** On an attached source, a route that is not a plain read must never reach the handler for Tidemark's own jobs. */
  function handlerOn(source: Source, route: string, endpoint: Endpoint): AnyHandler | undefined {
    const isRead = route.startsWith("GET") && endpoint.query?.shape.source !== undefined;
    const table: Record<string, unknown> = !source.attached || isRead ? handlers : attachedHandlers;
    return table[route] as AnyHandler | undefined;
  }

  async function serve(http: Context, route: string, endpoint: Endpoint): Promise<Response> {
    const caller = endpoint.role === "anyone" ? undefined : await authenticate(http);
    const name = SOURCELESS.has(route) ? undefined : (http.req.query("source") ?? sources.names[0]);
    if (caller && endpoint.role !== "anyone" && !hasRole(caller.actor, endpoint.role)) {
      const { actor } = caller;
      const message = `This needs the ${endpoint.role} role, and ${actor.name} has the ${actor.role} role.`;
      await refuse(http, route, actor, name ?? own.name, new TidemarkError("forbidden", "FORBIDDEN", message));
    }
    const request = await readRequest(http, endpoint);
    const opened = name === undefined ? { source: own, config } : await sources.find(name);
    const { source } = opened;
    const call = { ...caller, ...opened, database, reads, sources, http };
    const handler = handlerOn(source, route, endpoint);
    if (!handler) {
      const { code, message } = source.refuses(route) as Refusal;
      return refuse(http, route, (caller as Caller).actor, source.name, new TidemarkError("refused", code, message));
    }
    if (endpoint.response === "csv") return csvResponse(http, handler(call, request) as AsyncGenerator<string>, logger);
    // The time is read last, so that nothing in the answer is in its future.
    const answer = async (): Promise<string> =>
      JSON.stringify({ ...((await handler(call, request)) as object), now: await databaseTime(call.source) });
    const key = `${caller?.actor.role} ${source.name} ${route} ${JSON.stringify([request.params, request.query])}`;
    const json = await (endpoint.shared ? shared.get(key, answer) : answer());
    if (!route.startsWith("GET") && !route.endsWith("preview")) shared.clear();
    return http.body(json, 200, { "content-type": "application/json" });
  }

  app.onError((error) => errorResponse(error, logger, headers));
  app.notFound(() => {
    const message = `There is no such route. ${API_ROOT}/openapi.json lists them.`;
    return errorResponse(new TidemarkError("not-found", "UNKNOWN_ROUTE", message), logger, headers);
  });
  app.use((http, next) => {
    for (const [name, value] of Object.entries(headers)) http.header(name, value);
    return next();
  });

  for (const [route, endpoint] of Object.entries(endpoints)) {
    const [method = "", path = ""] = route.split(" ");
    app.on(method, API_ROOT + path.replace(/\{(\w+)\}/g, ":$1"), (http) => serve(http, route, endpoint));
  }

  let document: object | undefined;
  app.get(`${API_ROOT}/openapi.json`, async (http) => {
    await authenticate(http);
    // Loaded on demand, since few processes are ever asked for it.
    document ??= (await import("./openapi.ts")).openApiDocument();
    return http.json(document);
  });
  return app;
}
