import type { Sql } from "postgres";
import { createPool, isConnectionError } from "../../../db/connection.ts";
import { codeOf, isTidemarkError, TidemarkError } from "../../../lib/errors.ts";
import { maskSecrets } from "../../../lib/stored-error.ts";
import { zoneNamed } from "../../scheduler/time/zone.ts";
import type { SourceSettings } from "../config.ts";
import { readerOn } from "../reader.ts";
import type { Source } from "../source.ts";
import { iso } from "../words.ts";

const READ_POOL_SIZE = 3;
/** The server enforces the statement timeout. This much later, the driver gives up on a server that is silent. */
const BACKSTOP_SECONDS = 5;

/** A failed login, a missing database, table or column, and a missing privilege. */
const SETUP_CODES = /^(28...|3D000|3F000|42P01|42703|42501|25006)$/;

/** The URL is never quoted, since it may hold a password. */
export function sourceUnavailable(name: string, cause: unknown): TidemarkError {
  if (isTidemarkError(cause)) return cause;
  const reason = maskSecrets((cause as Error).message || (codeOf(cause) ?? ""));
  const advice = /startup parameter/.test(reason)
    ? "Behind PgBouncer, attach with --pooler or `pooler: true`."
    : "Check its URL, that PostgreSQL is running there, and the role's grants.";
  return new TidemarkError("unavailable", "SOURCE_UNAVAILABLE", `Source "${name}" failed: ${reason}. ${advice}`);
}

/** Keeps trouble with an attached database from being reported as trouble with Tidemark's own. */
export function blameSource(name: string, error: unknown): never {
  throw isConnectionError(error) || SETUP_CODES.test(codeOf(error) ?? "") ? sourceUnavailable(name, error) : error;
}

/** Of a repeated hour the later pass is taken, so that a recent commit never looks an hour old. */
function wallTimeIn(zoneName: string | undefined): (wall: Date) => string {
  if (zoneName === undefined) return (wall) => wall.toISOString().slice(0, -1);
  const zone = zoneNamed(zoneName);
  return (wall) => iso(zone.instants(wall.getTime()).at(-1) ?? zone.firstReaches(wall.getTime()));
}

/** Statements are not prepared: without our indexes, the right plan depends on the values. */
export function attachedPool({ url, statementTimeoutMs }: SourceSettings, max: number, connection = {}): Sql {
  return createPool(url, {
    max,
    prepare: false,
    query_timeout: statementTimeoutMs / 1000 + BACKSTOP_SECONDS,
    connection,
  });
}

export interface Connection extends Pick<Source, "read"> {
  sql: Sql;
}

/** Connections that cannot write. A pooler takes no session settings, so each transaction states them too. */
export function connectReadOnly(name: string, settings: SourceSettings): Connection {
  const timeout = String(settings.statementTimeoutMs);
  const session = { default_transaction_read_only: "on", statement_timeout: timeout };
  const sql = attachedPool(settings, READ_POOL_SIZE, settings.pooler ? {} : session);
  const local = { transaction_read_only: "on", statement_timeout: timeout, jit: "off" };
  const read = readerOn(sql, local, wallTimeIn(settings.zone));
  return {
    sql,
    read: <Row>(strings: TemplateStringsArray, ...values: unknown[]): Promise<Row[]> =>
      read<Row>(strings, ...values).catch((error: unknown) => blameSource(name, error)),
  };
}
