import { once } from "node:events";
import { Agent, type IncomingHttpHeaders, type IncomingMessage, request, type ServerResponse } from "node:http";
import { connect } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import type { Worker } from "node:worker_threads";
import type { Logger } from "../../lib/logger.ts";
import { toStoredError } from "../../lib/stored-error.ts";
import { startThread } from "../../lib/thread.ts";

/** These describe one connection, and are not passed on to the next. */
const HOP_BY_HOP = new Set(["connection", "keep-alive", "transfer-encoding", "upgrade", "te", "trailer", "expect"]);

function endToEnd(headers: IncomingHttpHeaders): [string, string | string[]][] {
  return Object.entries(headers).flatMap(([name, value]) =>
    HOP_BY_HOP.has(name) || value === undefined ? [] : [[name, value]],
  );
}

export function answerPlainly(response: ServerResponse, status: number, text: string): void {
  if (response.headersSent) response.destroy();
  else response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${text}\n`);
}

/** Serves the console's pages from Next's thread. A thread that dies is replaced at the next request. */
export class ConsoleProxy {
  readonly #agent = new Agent({ keepAlive: true, timeout: 60_000 });
  readonly #dev: boolean;
  readonly #logger: Logger;
  #thread: { worker: Worker; port: Promise<number> } | undefined;

  constructor(dev: boolean, logger: Logger) {
    this.#dev = dev;
    this.#logger = logger;
    // The failure is logged, and the next request tries again.
    this.#port().catch(() => {});
  }

  #port(): Promise<number> {
    if (this.#thread) return this.#thread.port;
    const worker = startThread("server/http/console-thread", { dev: this.#dev });
    worker.on("error", (error) => this.#logger.error({ error: toStoredError(error) }, "The console's pages failed"));
    const exited = new Promise<never>((_, reject) => {
      worker.once("exit", () => {
        this.#thread = undefined;
        reject(new Error("The console's thread ended"));
      });
    });
    this.#thread = { worker, port: Promise.race([once(worker, "message").then(([port]) => port as number), exited]) };
    return this.#thread.port;
  }

  /** Pages take no input, so no body reaches Next. Headers already set on `response` win over Next's. */
  forward(incoming: IncomingMessage, response: ServerResponse): void {
    const { method, url: path } = incoming;
    if (method !== "GET" && method !== "HEAD") {
      answerPlainly(response.setHeader("allow", "GET, HEAD"), 405, "The console's pages take only GET and HEAD.");
      return;
    }
    const headers = Object.fromEntries(endToEnd(incoming.headers).filter(([name]) => name !== "content-length"));
    const fail = (): void => answerPlainly(response, 502, "The console's pages are not available. See the node's log.");
    this.#port()
      .then((port) => {
        const outgoing = request({ host: "127.0.0.1", port, method, path, headers, agent: this.#agent }, (page) => {
          for (const [name, value] of endToEnd(page.headers)) {
            if (!response.hasHeader(name)) response.setHeader(name, value);
          }
          pipeline(page, response.writeHead(page.statusCode ?? 502), () => {});
        });
        outgoing.on("error", fail).end();
      })
      .catch(fail);
  }

  /** Passes on the WebSocket that hot reloading uses. */
  tunnel({ url, headers }: IncomingMessage, socket: Duplex, head: Buffer): void {
    this.#port().then(
      (port) => {
        const upstream = connect(port, "127.0.0.1");
        const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
        upstream.write(`GET ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
        upstream.write(head);
        pipeline(socket, upstream, socket, () => {});
      },
      () => socket.destroy(),
    );
  }

  async close(): Promise<void> {
    this.#agent.destroy();
    await this.#thread?.worker.terminate();
  }
}
