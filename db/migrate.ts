import type { Sql } from "postgres";
import { codeOf, TidemarkError } from "../lib/errors.ts";
import { READ_COMMITTED } from "./connection.ts";
import { SCHEMA_PLACEHOLDER } from "./schema/namespace.ts";
import { functionsScript, migrations } from "./scripts.ts";
import { type Store, storeOn } from "./store.ts";

/** How many migrations the schema has had. */
export async function schemaVersion({ sql, s, schema }: Store): Promise<number> {
  const found = await sql`select from pg_tables where schemaname = ${schema} and tablename = 'tidemark_migration'`;
  if (found.length === 0) return 0;
  const [row] = await sql<
    [{ version: number }]
  >`select coalesce(max(version), 0) as version from ${s}.tidemark_migration`;
  return row.version;
}

export function refuseNewer(schema: string, found: number, known: number): void {
  if (found <= known) return;
  const message = `Schema "${schema}" is at version ${found}, but this Tidemark knows only version ${known}. Upgrade the tidemark package; an older one could damage what the newer one stored.`;
  throw new TidemarkError("refused", "SCHEMA_TOO_NEW", message);
}

async function refuseForeignTables({ sql, schema }: Store, ddl: string): Promise<void> {
  const official = Array.from(ddl.matchAll(/^CREATE TABLE .*"((?:batch|qrtz)_\w+)" \($/gm), (match) => match[1] ?? "");
  const [found] = await sql<{ tablename: string }[]>`
    select tablename from pg_tables where schemaname = ${schema} and tablename = any(${official}) order by 1 limit 1`;
  if (!found) return;
  const message = `Schema "${schema}" already holds ${found.tablename}, which Tidemark did not create, so it was left alone. To watch that Java system, use \`tidemark attach\`. To run Tidemark beside it, set \`database: { schema: "tidemark" }\` in the config.`;
  throw new TidemarkError("refused", "FOREIGN_TABLES", message);
}

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function inSchema(schema: string, script: string): string {
  return script
    .replace(`CREATE SCHEMA "${SCHEMA_PLACEHOLDER}";`, "")
    .replaceAll(`"${SCHEMA_PLACEHOLDER}"`, () => quoted(schema));
}

async function apply(store: Store): Promise<void> {
  const { sql, s, schema } = store;
  // Nodes that start together queue here. The version is read in a new statement, so it shows the winner's work.
  await sql`select pg_advisory_xact_lock(hashtextextended(${`tidemark migration ${schema}`}, 0))`;
  const version = await schemaVersion(store);
  refuseNewer(schema, version, migrations.length);
  for (const [index, migration] of migrations.entries()) {
    if (index < version) continue;
    const ddl = inSchema(schema, migration.ddl);
    if (index === 0) {
      await refuseForeignTables(store, ddl);
      // IF NOT EXISTS would still ask for the right to create schemas.
      if ((await sql`select from pg_namespace where nspname = ${schema}`).length === 0) await sql`create schema ${s}`;
    }
    await sql.unsafe(ddl);
    await sql`insert into ${s}.tidemark_migration (version, name) values (${index + 1}, ${migration.name})`;
  }
  if (version < migrations.length) await sql.unsafe(inSchema(schema, functionsScript));
}

/** Brings the schema up to date in one transaction. A schema that is up to date is only read. */
export async function migrate(store: Store<Sql>): Promise<void> {
  const version = await schemaVersion(store);
  refuseNewer(store.schema, version, migrations.length);
  if (version === migrations.length) return;
  try {
    await store.sql.begin(READ_COMMITTED, (sql) => apply(storeOn(sql, store.schema)));
  } catch (cause) {
    if (codeOf(cause) !== "42501") throw cause;
    const message = `Cannot create Tidemark's tables in schema "${store.schema}": ${(cause as Error).message}. Grant this role CREATE on the schema, name a schema that it owns in \`database.schema\`, or have the schema's owner run what \`tidemark migrate --sql --grant <role>\` prints.`;
    throw new TidemarkError("refused", "MIGRATION_NOT_ALLOWED", message, { cause });
  }
}
