import type { Sql, TransactionSql } from "postgres";
import { z } from "zod";
import { createPool, type DatabaseSettings, unreachable } from "./connection.ts";
import { type Drizzle, drizzleOn } from "./drizzle.ts";
import { briefly } from "./fence.ts";
import { migrate } from "./migrate.ts";
import { Notifications } from "./notifications.ts";
import { type Store, storeOn } from "./store.ts";

const url = z.string().regex(/^postgres(ql)?:\/\//, "expected a URL such as postgres://user:password@host/database");

export const databaseOptions = z.strictObject({
  url: url.optional(),
  directUrl: url.optional(),
  schema: z
    .string()
    .regex(/^[^\0$]{1,63}$/, "expected a schema name of at most 63 characters, without $")
    .default("public"),
  poolSize: z.int().min(1).max(1000).default(10),
  prepare: z.boolean().default(true),
});

export type DatabaseOptions = z.input<typeof databaseOptions>;

/** Claims, launches and operator actions have their own connections, so that users' work cannot starve them. */
const CONTROL_POOL_SIZE = 5;

/** An open transaction of the engine's, for SQL and for Drizzle. */
export interface Session extends Store<TransactionSql> {
  readonly db: Drizzle;
}

/** Tidemark's own database. As a `Store`, and through `db`, it is the engine's small control pool. */
export interface Database extends Store<Sql> {
  readonly settings: DatabaseSettings;
  readonly db: Drizzle;
  /** The pool for users' readers, writers and transactions. */
  readonly work: Store<Sql>;
  readonly notifications: Notifications;
  /** A short READ COMMITTED transaction on the control pool. */
  transaction<T>(run: (session: Session) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** Connects, and creates or migrates the tables. */
export async function openDatabase(settings: DatabaseSettings): Promise<Database> {
  const { schema, prepare } = settings;
  const sql = createPool(settings.url, { max: CONTROL_POOL_SIZE, prepare });
  const work = createPool(settings.url, { max: settings.poolSize, prepare });
  const notifications = new Notifications(settings);
  const database: Database = {
    ...storeOn(sql, schema),
    settings,
    db: drizzleOn(sql, schema),
    work: storeOn(work, schema),
    notifications,
    transaction: (run) => briefly(database, (store) => run({ ...store, db: drizzleOn(store.sql, schema) })),
    async close(): Promise<void> {
      await Promise.all([notifications.close(), sql.end({ timeout: 1 }), work.end({ timeout: 0 })]);
    },
  };
  try {
    await sql`select 1`.catch((cause: unknown) => Promise.reject(unreachable(settings.url, cause)));
    await migrate(database);
  } catch (error) {
    await database.close();
    throw error;
  }
  return database;
}
