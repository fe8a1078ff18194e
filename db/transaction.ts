import type { PostgresJsDatabase } from "drizzle-orm/postgres-js";
import type { TransactionSql } from "postgres";

/** Two views of one open transaction, as user code gets them. */
export interface Transaction {
  /** postgres.js, with its normal types. */
  readonly sql: TransactionSql;
  readonly db: PostgresJsDatabase;
}
