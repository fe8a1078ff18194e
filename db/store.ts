import type { Helper, PendingQuery, Row } from "postgres";
import type { Queryable } from "./connection.ts";

/** A statement that has not been sent, or a part of one. */
export type Query = PendingQuery<Row[]>;

/** A pool or a transaction, with the schema that holds Tidemark's tables: `${s}.batch_job_execution`. */
export interface Store<Client extends Queryable = Queryable> {
  readonly sql: Client;
  readonly s: Helper<string, []>;
  /** The schema's name. */
  readonly schema: string;
}

export function storeOn<Client extends Queryable>(sql: Client, schema: string): Store<Client> {
  return { sql, s: sql.identifier(schema), schema };
}
