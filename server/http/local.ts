import type { Logger } from "../../lib/logger.ts";
import { ownSource } from "../insight/own-source.ts";
import { Sources } from "../insight/sources.ts";
import type { OperationContext } from "../operations/perform.ts";
import type { Caller } from "./auth.ts";
import { API_ROOT } from "./endpoints/index.ts";
import { createRouter } from "./router.ts";

/** Calls the API inside this process as `actor`, with no server and no login. `body` is JSON text or a value. */
export async function callApi(
  { database, config, logger, actor }: OperationContext & { logger: Logger },
  method: string,
  path: string,
  body?: unknown,
): Promise<Response> {
  const authenticate = async (): Promise<Caller> => ({ actor, via: "token" });
  const sources = new Sources(ownSource(database), config);
  const router = createRouter({ database, reads: database, sources, config, logger, authenticate });
  const response = router.request(path.startsWith(API_ROOT) ? path : `${API_ROOT}/${path.replace(/^\//, "")}`, {
    method: method.toUpperCase(),
    headers: { "content-type": "application/json" },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
  return Promise.resolve(response).finally(() => sources.close());
}
