import { setTimeout as sleep } from "node:timers/promises";
import type { Sql } from "postgres";
import { codeOf } from "../../lib/errors.ts";
import { createPool, isConnectionError, unreachable } from "../connection.ts";
import { ensureCluster, socketFolder } from "./place.ts";
import {
  type Cluster,
  initialize,
  POLL_MS,
  readPostmaster,
  type Settings,
  startPostmaster,
  stopPostmaster,
} from "./postmaster.ts";

/*
 * The server itself counts its users: each holds this advisory lock, shared, on a session of its own. A process
 * that dies loses its lock with its socket, and whoever can take the lock exclusively is the last.
 */
const USERS_LOCK = "hashtextextended('tidemark embedded database', 0)";

/** How long a server may refuse to start or to answer: after a crash, its old backends take a moment to go. */
const PATIENCE_MS = 10_000;
const RETRY_MS = 100;

function serverSettings(socket: string): Settings {
  return {
    listen_addresses: "",
    port: 5432,
    unix_socket_directories: socket,
    unix_socket_permissions: "0700",
    max_connections: 300,
    log_checkpoints: "off",
  };
}

/** One process's use of a project's embedded database. */
export class Lease {
  readonly url: string;
  readonly cluster: Cluster;
  #session: Sql | undefined;
  #renewal: Promise<void> = Promise.resolve();
  #released: Promise<boolean> | undefined;

  private constructor(cluster: Cluster) {
    this.cluster = cluster;
    // Everything is spelt out, so that PGPORT, PGSSLMODE and the like do not apply.
    this.url = `postgres://postgres@localhost/postgres?host=${socketFolder(cluster)}&port=5432&sslmode=disable`;
  }

  /** Creates the cluster if the project has none, and starts its server unless one is running. */
  static async take(projectDir: string): Promise<Lease> {
    const lease = new Lease(await ensureCluster(projectDir));
    await initialize(lease.cluster);
    await lease.#join();
    return lease;
  }

  async #join(): Promise<void> {
    for (let deadline = Date.now() + PATIENCE_MS; !this.#released; ) {
      const running = readPostmaster(this.cluster);
      try {
        if (!running) await startPostmaster(this.cluster, serverSettings(socketFolder(this.cluster)), true);
        else if (running.state !== "ready") await sleep(POLL_MS);
        else if (await this.#lock()) return;
        // A long recovery or a long last checkpoint is progress.
        deadline = Date.now() + PATIENCE_MS;
      } catch (error) {
        const lost = isConnectionError(error);
        // The loser of a race to start the server is told of the winner's lock file.
        const inUse =
          codeOf(error) === "EMBEDDED_DATABASE_FAILED" && /lock file|still in use/.test((error as Error).message);
        if (!(lost || inUse) || Date.now() > deadline) throw lost ? unreachable(this.url, error) : error;
        await sleep(RETRY_MS);
      }
    }
  }

  async #lock(): Promise<boolean> {
    const session: Sql = createPool(this.url, {
      max: 1,
      idle_timeout: 0,
      max_lifetime: null,
      fetch_types: false,
      unref_sockets: true,
      connection: { application_name: "tidemark lease" },
      onclose: () => this.#renew(session),
    });
    try {
      await session.unsafe(`select pg_advisory_lock_shared(${USERS_LOCK})`);
      // The lock also comes free when the last user's shutdown ends its session.
      if (readPostmaster(this.cluster)?.state === "ready") this.#session = session;
      return this.#session === session;
    } finally {
      if (this.#session !== session) await session.end({ timeout: 0 });
    }
  }

  /** A server that crashed has forgotten its users. They come back, and start it again if they must. */
  #renew(lost: Sql): void {
    if (this.#session !== lost) return;
    this.#session = undefined;
    // If this fails, the process's own queries report the outage.
    this.#renewal = Promise.all([lost.end({ timeout: 0 }), this.#join()]).then(
      () => {},
      () => {},
    );
  }

  /** Stops the server if no other process uses it, and says whether it did. The data stays. */
  release(): Promise<boolean> {
    this.#released ??= this.#renewal.then(() => this.#leave());
    return this.#released;
  }

  async #leave(): Promise<boolean> {
    const session = this.#session;
    this.#session = undefined;
    if (!session) return false;
    try {
      // Unlocking first means that of several who leave together, one finds the lock free.
      await session.unsafe(`select pg_advisory_unlock_shared(${USERS_LOCK})`);
      const [row] = await session.unsafe<[{ last: boolean }]>(`select pg_try_advisory_lock(${USERS_LOCK}) as last`);
      if (row.last) await stopPostmaster(this.cluster);
      return row.last;
    } catch (error) {
      if (isConnectionError(error)) return false;
      throw error;
    } finally {
      await session.end({ timeout: 0 });
    }
  }
}
