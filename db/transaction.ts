import type { TransactionSql } from "postgres";
import { type Drizzle, drizzleOn } from "./drizzle.ts";

/** Two views of one open transaction, as user code gets them. */
export interface Transaction {
  /** postgres.js, with its normal types. */
  readonly sql: TransactionSql;
  readonly db: Drizzle;
}

export function transactionOn(sql: TransactionSql, schema: string): Transaction {
  let db: Drizzle | undefined;
  return {
    sql,
    get db(): Drizzle {
      db ??= drizzleOn(sql, schema);
      return db;
    },
  };
}

/** postgres.js sends a query only when it is awaited, so a returned list of queries would otherwise never run. */
export async function settleQueries(returned: unknown): Promise<unknown> {
  const value = await returned;
  return Array.isArray(value) ? Promise.all(value) : value;
}
