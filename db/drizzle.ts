import { PgDialect } from "drizzle-orm/pg-core";
import { PostgresJsDatabase, PostgresJsSession } from "drizzle-orm/postgres-js";
import type { PendingQuery, Row, Sql, TransactionSql } from "postgres";
import type { Queryable } from "./connection.ts";
import { SCHEMA_PLACEHOLDER } from "./schema/namespace.ts";

export type Drizzle = PostgresJsDatabase;

/** Drizzle parses dates, times and their arrays itself, and wants the server's text for them. */
const TEXT_PARSERS = Object.fromEntries([1082, 1083, 1114, 1115, 1182, 1184, 1185, 1231].map((oid) => [oid, null]));

/** PostgreSQL infers the type of an `unknown` parameter from the query, and the driver sends its text as it is. */
export const UNKNOWN_OID = 705;

function dialectFor(schema: string): PgDialect {
  const dialect = new PgDialect();
  const quote = dialect.escapeName;
  dialect.escapeName = (name: string): string => quote(name === SCHEMA_PLACEHOLDER ? schema : name);
  return dialect;
}

/** What Drizzle's session calls on its client. */
interface DrizzleClient {
  unsafe(text: string, params?: unknown[], options?: { prepare?: boolean }): PendingQuery<Row[]>;
  begin(run: (client: DrizzleClient) => unknown): Promise<unknown>;
  savepoint(run: (client: DrizzleClient) => unknown): Promise<unknown>;
}

function adapt(sql: Queryable): DrizzleClient {
  // Inside a transaction, the driver's `begin` is a savepoint.
  const begin: DrizzleClient["begin"] = (run) => (sql as Sql).begin((inner: TransactionSql) => run(adapt(inner)));
  const encoded = (value: unknown): unknown => (typeof value === "object" ? value : sql.typed(value, UNKNOWN_OID));
  return {
    unsafe: (text, params = [], options = {}) =>
      sql.unsafe<Row[]>(text, params.map(encoded) as never[], options).parsers(TEXT_PARSERS),
    begin,
    savepoint: begin,
  };
}

/**
 * Drizzle on a pool or an open transaction. `drizzle(sql)` would replace the client's parsers and serializers for
 * everyone who shares it, so these are chosen query by query instead.
 */
export function drizzleOn(sql: Queryable, schema: string): Drizzle {
  const dialect = dialectFor(schema);
  const session = new PostgresJsSession<Sql, Record<string, never>, Record<string, never>>(
    adapt(sql) as unknown as Sql,
    dialect,
    undefined,
  );
  return new PostgresJsDatabase(dialect, session, undefined);
}
