import { once } from "node:events";
import { createServer, type Server, ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import type { Database } from "../../db/database.ts";
import { codeOf, TidemarkError } from "../../lib/errors.ts";
import type { Logger } from "../../lib/logger.ts";
import type { Config } from "../config.ts";
import { type Api, createApi } from "./app.ts";
import { answerPlainly, ConsoleProxy } from "./console-proxy.ts";

export interface ServeOptions {
  database: Database;
  config: Config;
  logger: Logger;
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** The prebuilt pages, pages compiled on demand with hot reload, or only the API. */
  pages: "built" | "dev" | "none";
  attachedOnly?: boolean;
  isReady(): boolean;
}

export interface HttpServer {
  url: string;
  loginLink(): Promise<string>;
  close(): Promise<void>;
}

async function listen(server: Server, host: string, port: number): Promise<number> {
  try {
    await once(server.listen(port, host), "listening");
    return (server.address() as AddressInfo).port;
  } catch (cause) {
    const message =
      codeOf(cause) === "EADDRINUSE"
        ? `Port ${port} on ${host} is taken, perhaps by another \`tidemark start\`. Stop that program, or choose another port with --port.`
        : `Cannot listen on ${host}, port ${port}: ${(cause as Error).message}. Check --host and --port.`;
    throw new TidemarkError("unavailable", "CANNOT_LISTEN", message, { cause });
  }
}

/** The public server. Every request passes the API's guards; those that the API does not answer are pages. */
export async function serve({ pages, ...options }: ServeOptions): Promise<HttpServer> {
  const server = createServer();
  const port = await listen(server, options.host, options.port);
  let api: Api;
  try {
    api = createApi({ ...options, port, dev: pages === "dev" });
  } catch (error) {
    server.close();
    throw error;
  }
  const proxy = pages === "none" ? undefined : new ConsoleProxy(pages === "dev", options.logger);

  server.on("request", (request, response) =>
    api.handle(request, response, () => {
      if (proxy) proxy.forward(request, response);
      else answerPlainly(response, 404, "This node was started with --no-console.");
    }),
  );
  if (pages === "dev") {
    server.on("upgrade", (request, socket: Socket, head) => {
      const refusal = new ServerResponse(request).once("finish", () => socket.end());
      refusal.assignSocket(socket.on("error", () => socket.destroy()));
      api.handle(request, refusal, () => proxy?.tunnel(request, socket, head));
    });
  }

  return {
    url: api.url,
    loginLink: () => api.loginLink(),
    async close(): Promise<void> {
      server.close();
      await Promise.all([api.close(), proxy?.close()]);
      server.closeAllConnections();
    },
  };
}
