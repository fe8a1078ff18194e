import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { parentPort, workerData } from "node:worker_threads";
import { packagePath } from "../../lib/package.ts";

/*
 * Next has a thread of its own because it patches globals, swallows uncaught errors and uses AsyncLocalStorage,
 * which slows every `await` beside it. The thread posts its private port once it can serve pages.
 */
const { dev } = workerData as { dev: boolean };

// A thread's environment is a copy, so the jobs keep theirs.
Object.assign(process.env, { NODE_ENV: dev ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" });
// Even when quiet, Next reports its start on stdout, which is for the command's own output.
if (!dev) console.log = () => {};
const { default: next } = await import("next");

// The proxy closes idle connections; if this end did too, it could do so under a new request.
const server = createServer({ keepAliveTimeout: 0 }).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = server.address() as AddressInfo;

const app = next({ dir: packagePath(), dev, quiet: !dev, hostname: "127.0.0.1", port, httpServer: server });
await app.prepare();
server.on("request", app.getRequestHandler());
parentPort?.postMessage(port);
