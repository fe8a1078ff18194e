// Compares the schema with what the migrations make. Only the catalogs are read, so this needs no rights.
import { functionsScript } from "../../db/scripts.ts";
import { ownRelations, type SnapshotTable } from "../../db/snapshot.ts";
import type { Store } from "../../db/store.ts";
import { missingIndexes } from "../insight/settings.ts";
import { type Finding, fail, findings, listed, warn } from "./finding.ts";

interface LiveTable {
  name: string;
  unlogged: boolean;
  /** Primary, unique and foreign keys. */
  keys: number;
  columns: Record<string, { type: string; notNull: boolean; required: boolean }>;
}

/** From Drizzle's spelling of a type to `format_type`'s. */
function catalogType(type: string): string {
  return type
    .replace(/^varchar/, "character varying")
    .replace(/^char\(/, "character(")
    .replace(/^timestamp$/, "timestamp without time zone")
    .replace(", ", ",");
}

function differences(expected: SnapshotTable, live: LiveTable | undefined): string[] {
  const table = expected.name;
  if (!live) return [`table ${table} is missing`];
  const columns = Object.values(expected.columns);
  const changed = columns.flatMap(({ name, type, notNull }) => {
    const found = live.columns[name];
    if (!found) return `${table}.${name} is missing`;
    if (found.type !== catalogType(type)) return `${table}.${name} is ${found.type}, not ${type}`;
    return found.notNull === notNull ? [] : `${table}.${name} ${notNull ? "allows" : "refuses"} null`;
  });
  const added = Object.entries(live.columns).filter(([name, { required }]) => required && !expected.columns[name]);
  const keys =
    Object.keys({ ...expected.foreignKeys, ...expected.compositePrimaryKeys, ...expected.uniqueConstraints }).length +
    columns.filter(({ primaryKey }) => primaryKey).length;
  return [
    ...changed,
    ...added.map(([name]) => `${table}.${name} was added, and needs a value`),
    ...(live.keys < keys ? [`${table} has ${live.keys} of its ${keys} keys`] : []),
    ...(live.unlogged ? [`${table} is unlogged`] : []),
  ];
}

export async function checkDrift(store: Store): Promise<Finding[]> {
  const { sql, schema } = store;
  const { tables, sequences } = await ownRelations();
  const namespace = sql`(select oid from pg_namespace where nspname = ${schema})`;
  const live = await sql<LiveTable[]>`
    select relname as name, relpersistence = 'u' as unlogged,
      (select count(*)::int from pg_constraint where conrelid = c.oid and contype in ('p', 'u', 'f')) as keys,
      (select json_object_agg(attname, json_build_object('type', format_type(atttypid, atttypmod), 'notNull', attnotnull,
          'required', attnotnull and not atthasdef and attidentity = ''))
        from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped) as columns
    from pg_class c where relnamespace = ${namespace} and relname = any(${[...Object.keys(tables), ...sequences]})`;
  const functions = await sql<
    { name: string }[]
  >`select proname as name from pg_proc where pronamespace = ${namespace}`;
  const wanted = Array.from(
    functionsScript.matchAll(/^create or replace function .*?\.(tidemark_\w+)\(/gm),
    ([, name = ""]) => name,
  );
  const present = new Set([...live, ...functions].map(({ name }) => name));
  const drift = [
    ...Object.values(tables).flatMap((table) =>
      differences(
        table,
        live.find(({ name }) => name === table.name),
      ),
    ),
    ...[...sequences, ...wanted].filter((name) => !present.has(name)).map((name) => `${name} is missing`),
  ];
  const indexes = await missingIndexes(store);
  return findings(
    "drift",
    "Tables, keys, indexes and functions are as the migrations made them, with BIGINT fire times.",
    drift.length > 0 &&
      fail(
        `The schema was changed: ${listed(drift)}.`,
        "Undo each change. `tidemark migrate --sql` prints the definitions.",
      ),
    indexes.length > 0 &&
      warn(
        `Indexes are missing or invalid: ${listed(indexes)}.`,
        "Create each again, CONCURRENTLY, as `tidemark migrate --sql` prints it.",
      ),
  );
}

export async function checkRights({ sql, schema }: Store): Promise<Finding[]> {
  const { tables, sequences } = await ownRelations();
  const [{ role, lacking, others }] = await sql<[{ role: string; lacking: string[]; others: string[] }]>`
    select current_user as role,
      array(
        select 'USAGE on the schema' from pg_namespace where nspname = ${schema} and not has_schema_privilege(oid, 'USAGE')
        union all
        select privilege || ' on ' || relname
        from pg_class c join pg_namespace n on n.oid = relnamespace,
          unnest(case relkind when 'S' then '{USAGE}' else '{SELECT,INSERT,UPDATE,DELETE}' end::text[]) privilege
        where nspname = ${schema} and relname = any(${[...Object.keys(tables), ...sequences]})
          and not case relkind when 'S' then has_sequence_privilege(c.oid, privilege) else has_table_privilege(c.oid, privilege) end
        union all
        select 'EXECUTE on ' || proname from pg_proc p join pg_namespace n on n.oid = pronamespace
        where nspname = ${schema} and starts_with(proname, 'tidemark_') and not has_function_privilege(p.oid, 'EXECUTE')
      ) as lacking,
      array(
        select distinct rolname::text from pg_stat_activity join pg_roles r on r.oid = usesysid
        where datname = current_database() and application_name = 'tidemark'
          and not pg_has_role(r.oid, 'USAGE') and (rolsuper or not pg_has_role('pg_signal_backend', 'USAGE'))
      ) as others`;
  return findings(
    "rights",
    `Role ${role} has the rights that it needs.`,
    lacking.length > 0 &&
      fail(
        `Role ${role} lacks ${listed(lacking)}.`,
        "Have the schema's owner run the GRANT statements at the end of `tidemark migrate --sql --grant <role>`.",
      ),
    others.length > 0 &&
      warn(
        `Tidemark is also connected as ${listed(others)}, whose sessions ${role} could not end in a takeover.`,
        "Run all nodes as one role, or GRANT pg_signal_backend to each. Only a superuser can end a superuser's.",
      ),
  );
}
