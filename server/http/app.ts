import type { IncomingMessage, ServerResponse } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { createPool } from "../../db/connection.ts";
import type { Database } from "../../db/database.ts";
import { storeOn } from "../../db/store.ts";
import type { TidemarkError } from "../../lib/errors.ts";
import type { Logger } from "../../lib/logger.ts";
import type { Config } from "../config.ts";
import { Metrics } from "../insight/metrics.ts";
import { ownSource } from "../insight/own-source.ts";
import { Sources } from "../insight/sources.ts";
import { createLoginLink } from "../operations/sessions.ts";
import { createAuthenticator } from "./auth.ts";
import { errorResponse } from "./errors.ts";
import { apiHeaders, consoleUrl, createGuard, pageHeaders } from "./guard.ts";
import { createRouter } from "./router.ts";
import { SharedResults } from "./shared-results.ts";

interface ApiOptions {
  database: Database;
  config: Config;
  logger: Logger;
  /** What the server is bound to. */
  host: string;
  port: number;
  /** Whether the node has started and is not shutting down. */
  isReady: () => boolean;
  /** The pages are Next's development build. */
  dev?: boolean;
  /** Leaves Tidemark's own jobs and triggers out. Logins and the audit log are still in its database. */
  attachedOnly?: boolean;
  /** An admin's bearer token. The default is TIDEMARK_TOKEN. */
  adminToken?: string | undefined;
}

export interface Api {
  /** The console's address. */
  readonly url: string;
  /** Takes every request. One for a page goes on to `toPages` once its Host is known and its headers are set. */
  handle(request: IncomingMessage, response: ServerResponse, toPages: () => void): void;
  loginLink(): Promise<string>;
  close(): Promise<void>;
}

/** Consoles queue for these few connections, and so cannot take the engine's. */
const READ_POOL_SIZE = 3;
const READ_TIMEOUT_SECONDS = 10;

const OWN_PATHS = /^\/(api\/|(metrics|healthz|readyz)(\?|$))/;

export function createApi(options: ApiOptions): Api {
  const {
    database,
    config,
    logger,
    host,
    port,
    isReady,
    dev = false,
    adminToken = process.env.TIDEMARK_TOKEN,
  } = options;
  const { url: databaseUrl, schema, prepare } = database.settings;
  const reads = storeOn(
    createPool(databaseUrl, { max: READ_POOL_SIZE, prepare, query_timeout: READ_TIMEOUT_SECONDS }),
    schema,
  );
  const authenticate = createAuthenticator(reads, config, adminToken);
  const guard = createGuard(config.console, host);
  const url = consoleUrl(config.console, host, port);
  const sources = new Sources(options.attachedOnly ? undefined : ownSource(reads), config);
  const metrics = new Metrics(sources, logger);
  const probes = new SharedResults<unknown>();
  const app = createRouter({ database, reads, sources, config, logger, authenticate });

  app.get("/healthz", (http) => http.json({ status: "ok" }));
  app.get("/readyz", async (http) => {
    if (!isReady()) {
      return http.json({ status: "starting or stopping" }, 503);
    }
    const reached = await probes.get("database", () => reads.sql`select 1`.execute()).catch(() => undefined);
    return reached ? http.json({ status: "ok" }) : http.json({ status: "database unreachable" }, 503);
  });
  app.get("/metrics", async (http) => {
    await authenticate(http);
    return http.body(await metrics.scrape(), 200, { "content-type": metrics.contentType });
  });

  // Users' jobs share this thread's globals.
  const toApp = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const refuse = (error: TidemarkError): ReturnType<typeof getRequestListener> =>
    getRequestListener(() => errorResponse(error, logger, apiHeaders(config.console)), {
      overrideGlobalObjects: false,
    });

  return {
    url,
    handle(request, response, toPages): void {
      const refusal = guard(request.headers.host, request.headers.origin);
      if (refusal || OWN_PATHS.test(request.url ?? "")) {
        (refusal ? refuse(refusal) : toApp)(request, response).catch(() => response.destroy());
        return;
      }
      const { nonce, headers } = pageHeaders(config.console, dev);
      for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
      Object.assign(request.headers, {
        "content-security-policy": headers["content-security-policy"],
        "x-nonce": nonce,
      });
      toPages();
    },
    loginLink: () => createLoginLink(database, url),
    async close(): Promise<void> {
      metrics.close();
      await Promise.all([reads.sql.end({ timeout: 0 }), sources.close()]);
    },
  };
}
