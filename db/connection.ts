import postgres, { type Options, type Sql } from "postgres";
import { codeOf, TidemarkError } from "../lib/errors.ts";
import { maskSecrets } from "../lib/stored-error.ts";

/** Where the database is. Plain data, so that it can be handed to another thread. */
export interface DatabaseSettings {
  url: string;
  /** Bypasses a pooler, for the heartbeat and for LISTEN. */
  directUrl?: string;
  schema: string;
  /** Connections for users' work. The engine's own come on top. */
  poolSize: number;
  prepare: boolean;
}

/** Either a pool or an open transaction. */
export type Queryable = postgres.ISql;

/** Every engine transaction names its level, whatever the database's default: the protocols rest on it. */
export const READ_COMMITTED = "isolation level read committed";

export function createPool(url: string, options: Options<Record<string, never>>): Sql {
  return postgres(url, {
    onnotice: () => {},
    idle_timeout: 60,
    connect_timeout: 10,
    // The driver's own back-off grows to 20 s, which would delay the return from an outage.
    backoff: () => 0.25,
    // Before 1.21, PgBouncer takes its server away after the first of two pipelined transactions.
    max_pipeline: options.prepare === false ? 1 : 100,
    ...options,
    connection: { application_name: "tidemark", ...options.connection },
  });
}

// Class 08, a standby that is yet to be promoted, and the driver's and Node's codes.
const CONNECTION_CODES =
  /^(08...|25006|CONNECTION_(CLOSED|DESTROYED)|CONNECT_TIMEOUT|E(CONN(REFUSED|RESET|ABORTED)|PIPE|TIMEDOUT|NOTFOUND|AI_AGAIN|(HOST|NET)UNREACH))$/;

/** Whether a query failed because the database could not be reached, or its connection was lost. */
export function isConnectionError(error: unknown): boolean {
  const code = codeOf(error) ?? "";
  // The server ends or refuses the session: it is going down, not yet up, full, or the database is being swapped.
  if (code !== "" && /^(FATAL|PANIC)$/.test((error as { severity?: string }).severity ?? "")) return true;
  // A server on a Unix socket takes the socket file with it when it stops.
  return CONNECTION_CODES.test(code) || (code === "ENOENT" && (error as { syscall?: string }).syscall === "connect");
}

/** Whether the connection broke with no word from the server, whose side of it may therefore still be open. */
export function wasCutOff(error: unknown): boolean {
  return /^(CONNECTION_(CLOSED|DESTROYED)|E(CONNRESET|PIPE|TIMEDOUT))$/.test(codeOf(error) ?? "");
}

/** Explains why the first query on `url` failed. */
export function unreachable(url: string, cause: unknown): TidemarkError {
  const reason = (cause as Error).message || codeOf(cause);
  const message = `Cannot connect to the database at ${maskSecrets(url)}: ${reason}. Check that PostgreSQL is running there, and check DATABASE_URL or \`database.url\` in the config.`;
  return new TidemarkError("unavailable", "DATABASE_UNREACHABLE", message, { cause });
}
