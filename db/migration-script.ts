// SQL for teams whose application role may run no DDL.
import { inSchema, quoted, refuseNewer } from "./migrate.ts";
import { functionsScript, migrations } from "./scripts.ts";
import { ownRelations } from "./snapshot.ts";

/** All that a role needs to run Tidemark on an up-to-date schema. */
async function grantScript(schema: string, role: string): Promise<string> {
  const { tables, sequences } = await ownRelations();
  const list = (names: string[]): string => names.map((name) => `\n  ${quoted(schema)}.${quoted(name)}`).join(",");
  return [
    `GRANT USAGE ON SCHEMA ${quoted(schema)} TO ${quoted(role)};`,
    `GRANT SELECT, INSERT, UPDATE, DELETE ON${list(Object.keys(tables))}\nTO ${quoted(role)};`,
    `GRANT USAGE ON SEQUENCE${list(sequences)}\nTO ${quoted(role)};`,
  ].join("\n");
}

/**
 * The migrations after version `from`, as one transaction for someone else to run. It fails on a schema at any other
 * version, and on tables that exist already.
 */
export async function migrationScript(schema: string, from: number, grantTo?: string): Promise<string> {
  refuseNewer(schema, from, migrations.length);
  const s = quoted(schema);
  // A schema's name holds no dollar sign.
  const opening =
    from === 0
      ? `IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = $name$${schema}$name$) THEN CREATE SCHEMA ${s}; END IF;`
      : `IF (SELECT max(version) FROM ${s}.tidemark_migration) <> ${from} THEN RAISE 'The schema is not at version ${from}'; END IF;`;
  const parts = ["BEGIN;", `DO $check$ BEGIN ${opening} END $check$;`];
  for (const [index, { name, ddl }] of migrations.entries()) {
    if (index < from) continue;
    parts.push(inSchema(schema, ddl).replaceAll("--> statement-breakpoint", "").trim());
    parts.push(`INSERT INTO ${s}.tidemark_migration (version, name) VALUES (${index + 1}, '${name}');`);
  }
  if (from < migrations.length) parts.push(inSchema(schema, functionsScript));
  if (grantTo !== undefined) parts.push(await grantScript(schema, grantTo));
  return [...parts, "COMMIT;"].join("\n\n");
}
