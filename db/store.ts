import type { Helper } from "postgres";
import type { Queryable } from "./connection.ts";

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
