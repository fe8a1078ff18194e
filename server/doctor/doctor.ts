import { createPool, unreachable } from "../../db/connection.ts";
import type { LocatedDatabase } from "../../db/locate.ts";
import { schemaVersion } from "../../db/migrate.ts";
import { migrations } from "../../db/scripts.ts";
import { type Store, storeOn } from "../../db/store.ts";
import { codeOf } from "../../lib/errors.ts";
import type { Config } from "../config.ts";
import { checkMisfires, checkNodes } from "./cluster-checks.ts";
import { type Finding, fail, findings, warn } from "./finding.ts";
import { checkDrift, checkRights } from "./schema-checks.ts";
import { checkClock, checkPooler, checkStore } from "./server-checks.ts";

async function checkVersion({ sql, schema }: Store, found: number, known: number): Promise<Finding[]> {
  const [{ foreign, mayMigrate }] = await sql<[{ foreign: boolean; mayMigrate: boolean }]>`
    select exists (select from pg_tables where schemaname = ${schema} and tablename in ('batch_job_instance', 'qrtz_triggers')) as foreign,
      coalesce(
        (select pg_has_role(tableowner, 'USAGE') from pg_tables where schemaname = ${schema} and tablename = 'tidemark_migration'),
        (select has_schema_privilege(oid, 'CREATE') from pg_namespace where nspname = ${schema}),
        has_database_privilege(current_database(), 'CREATE')) as "mayMigrate"`;
  const state = `Schema "${schema}" is at version ${found}, and this Tidemark has version ${known}`;
  const script = `\`tidemark migrate --sql --from ${found} --grant <role>\``;
  const javas = found === 0 && foreign;
  return findings(
    "schema",
    `Schema "${schema}" is up to date, at version ${found}.`,
    found > known && fail(`${state}.`, "Upgrade the tidemark package."),
    javas &&
      fail(
        `Schema "${schema}" holds a Java system's tables.`,
        "Set `database.schema`, or watch it with `tidemark attach`.",
      ),
    found < known &&
      !javas &&
      (mayMigrate
        ? warn(`${state}.`, "Run `tidemark migrate`, or start a node. The remaining checks need the tables.")
        : fail(`${state}; this role may not migrate it.`, `Have the schema's owner run what ${script} prints.`)),
  );
}

async function checkTables(store: Store, config: Config): Promise<Finding[]> {
  const known = migrations.length;
  const found = await schemaVersion(store).catch((error: unknown) =>
    codeOf(error) === "42501" ? undefined : Promise.reject(error),
  );
  if (found === undefined) return checkRights(store);
  const version = await checkVersion(store, found, known);
  if (found !== known) return version;
  const schema = [...version, ...(await checkDrift(store)), ...(await checkRights(store))];
  // The rest reads the tables, which a failure here may have made impossible.
  if (schema.some(({ status }) => status === "fail")) return schema;
  return [...schema, ...(await checkMisfires(store, config)), ...(await checkNodes(store))];
}

/** Looks, and changes nothing: unlike other commands, it does not migrate. */
export async function examine(
  { settings, embedded }: Pick<LocatedDatabase, "settings" | "embedded">,
  config: Config,
): Promise<Finding[]> {
  const sql = createPool(settings.url, { max: 1, prepare: false });
  try {
    await sql`select 1`.catch((cause: unknown) => Promise.reject(unreachable(settings.url, cause)));
    return [
      ...(await checkStore(sql, embedded)),
      ...(await checkPooler(settings)),
      ...(await checkClock(sql)),
      ...(await checkTables(storeOn(sql, settings.schema), config)),
    ];
  } finally {
    await sql.end();
  }
}
