import { once } from "node:events";
import { rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { isRoot, makePrivateFolder, serviceAccount } from "../../db/embedded/account.ts";
import {
  initialize,
  readPostmaster,
  type Settings,
  startPostmaster,
  stopPostmaster,
} from "../../db/embedded/postmaster.ts";

/** A throw-away PostgreSQL server on a loopback port. */
export interface TestCluster {
  /** The superuser's URL. It stays the same across restarts. */
  url: string;
  port: number;
  /** Starts it again, and waits until it accepts connections. */
  start(): Promise<void>;
  /** A clean, fast shutdown. */
  stop(): Promise<void>;
  /** Ends it with no checkpoint: unflushed WAL is lost, and the next start runs crash recovery. */
  crash(): Promise<void>;
  /** Ends it and deletes its files. */
  destroy(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** `settings` go on top of PostgreSQL's defaults, so `fsync` and `synchronous_commit` are on unless they say not. */
export async function startCluster(settings: Settings = {}): Promise<TestCluster> {
  const account = isRoot() ? serviceAccount() : undefined;
  // /tmp may be in memory, where a benchmark's flushes would cost nothing.
  const cluster = { folder: makePrivateFolder("/var/tmp/tidemark-test-", account), account };
  const port = await freePort();
  const all = { listen_addresses: "127.0.0.1", port, unix_socket_directories: "", max_connections: 200, ...settings };

  function discard(): void {
    const running = readPostmaster(cluster);
    if (running) process.kill(running.pid, "SIGQUIT");
    rmSync(cluster.folder, { recursive: true, force: true, maxRetries: 5 });
  }
  process.once("exit", discard);

  const start = (): Promise<void> => startPostmaster(cluster, all, false);
  const crash = (): Promise<void> => stopPostmaster(cluster, "SIGQUIT");
  await initialize(cluster, ["--no-sync"]);
  await start();
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    port,
    start,
    stop: () => stopPostmaster(cluster),
    crash,
    async destroy(): Promise<void> {
      await crash();
      process.off("exit", discard);
      discard();
    },
  };
}
