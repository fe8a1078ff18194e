import { readFileSync } from "node:fs";
import postgres from "postgres";
import { createEmptyDatabase } from "../../support/server.ts";

type Dump = "spring-batch-4.3.10" | "spring-batch-5.2.6" | "spring-batch-6.0.6" | "quartz-2.5.2";

/** A new database that holds only what Java wrote. `close` drops it. */
export async function loadDumps(...dumps: Dump[]) {
  const { url, drop } = await createEmptyDatabase();
  const sql = postgres(url, { max: 1 });
  for (const dump of dumps) await sql.unsafe(readFileSync(new URL(`${dump}.sql`, import.meta.url), "utf8"));
  return { url, sql, close: () => sql.end().then(drop) };
}
