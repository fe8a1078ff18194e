import { randomBytes } from "node:crypto";
import type { Sql } from "postgres";
import { z } from "zod";
import { createPool, unreachable } from "../../db/connection.ts";
import { type Database, databaseOptions, openDatabase } from "../../db/database.ts";
import { Lease } from "../../db/embedded/lease.ts";
import { codeOf, TidemarkError } from "../../lib/errors.ts";
import { parseOptions } from "../../lib/options.ts";

const testDatabaseOptions = z.strictObject({
  /** A server on which the role may create databases. Default: TIDEMARK_TEST_DATABASE_URL, then the embedded one. */
  serverUrl: databaseOptions.shape.url,
});

export interface TestDatabase {
  /** For your own migrations and clients. */
  readonly url: string;
  readonly sql: Sql;
  /** Drops the database. */
  close(): Promise<void>;
}

const OBJECT_IN_USE = "55006";

const opened = new WeakMap<TestDatabase, Database>();

export function engineDatabase(database: TestDatabase): Database {
  const found = opened.get(database);
  if (found) return found;
  const message = "The first argument must be an open database from `await createTestDatabase()`.";
  throw new TidemarkError("invalid", "INVALID_OPTION", message);
}

/**
 * Drops what killed test processes left. A database is in use while a session carries its name, and that session is
 * opened before the database is created.
 */
async function dropAbandoned(admin: Sql): Promise<void> {
  const abandoned = await admin<{ datname: string }[]>`
    select datname from pg_database d
    where datname ~ '^tidemark_test_[0-9a-f]{12}$' and pg_get_userbyid(datdba) = current_user
      and not exists (select from pg_stat_activity a where d.datname in (a.application_name, a.datname))`;
  for (const { datname } of abandoned) {
    await admin`drop database if exists ${admin.identifier(datname)}`.catch((error: unknown) => {
      if (codeOf(error) !== OBJECT_IN_USE) throw error;
    });
  }
}

/**
 * A new database, with Tidemark's tables in the schema `tidemark` and nothing in `public`. DATABASE_URL is never
 * read, since it may name production.
 */
export async function createTestDatabase(options: z.input<typeof testDatabaseOptions> = {}): Promise<TestDatabase> {
  const given = { serverUrl: process.env.TIDEMARK_TEST_DATABASE_URL || undefined, ...options };
  const { serverUrl } = parseOptions(testDatabaseOptions, given, "createTestDatabase");
  const server = serverUrl ? { url: serverUrl, release: async () => {} } : await Lease.take(process.cwd());
  const name = `tidemark_test_${randomBytes(6).toString("hex")}`;
  const admin = createPool(server.url, {
    max: 1,
    idle_timeout: 0,
    max_lifetime: null,
    unref_sockets: true,
    connection: { application_name: name },
  });
  const url = new URL(server.url);
  url.pathname = `/${name}`;

  let created = false;
  let database: Database | undefined;
  async function drop(): Promise<void> {
    try {
      await database?.close();
      if (created) await admin`drop database if exists ${admin.identifier(name)} with (force)`;
    } finally {
      // A polite end would wait on a socket that does not keep the process alive.
      await admin.end({ timeout: 0 });
      await server.release();
    }
  }

  try {
    await admin`select 1`.catch((cause: unknown) => Promise.reject(unreachable(server.url, cause)));
    await dropAbandoned(admin);
    await admin`create database ${admin.identifier(name)}`;
    created = true;
    database = await openDatabase({ ...databaseOptions.parse({ schema: "tidemark" }), url: url.href });
  } catch (error) {
    await drop();
    throw error;
  }
  const handle: TestDatabase = {
    url: url.href,
    sql: database.work.sql,
    close: async () => (opened.delete(handle) ? drop() : undefined),
  };
  opened.set(handle, database);
  return handle;
}
