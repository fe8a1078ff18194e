// Finds out, from the catalog, where a Java system keeps its tables and which version wrote them.
import type { Fragment } from "postgres";
import { TidemarkError } from "../../../lib/errors.ts";
import type { SourceSettings } from "../config.ts";
import type { Connection } from "./connection.ts";

export interface TableSet {
  schema: string;
  prefix: string;
  /** Of the table by which the set was found. */
  oid: number;
}

export interface Layout {
  batch: (TableSet & { version: 4 | 5 | 6 }) | undefined;
  quartz: (TableSet & { schedulers: string[] }) | undefined;
}

const KINDS = {
  batch: { library: "Spring Batch", marker: "job_execution_params", usual: "batch_", option: "batchPrefix" },
  quartz: { library: "Quartz", marker: "fired_triggers", usual: "qrtz_", option: "quartzPrefix" },
} as const;

const MAX_SCHEDULERS = 100;

export function tableIn({ sql }: Pick<Connection, "sql">, { schema, prefix }: TableSet, name: string): Fragment {
  return sql`${sql.identifier(schema)}.${sql.identifier(prefix + name)}`;
}

function unusable(name: string, problem: string): TidemarkError {
  return new TidemarkError("unavailable", "SOURCE_UNAVAILABLE", `Source "${name}" ${problem}`);
}

/** Tidemark's own tables have these names too. They are left out, since acting on them here would bypass its engine. */
function candidates({ read }: Connection, marker: string): Promise<(TableSet & { visible: boolean })[]> {
  return read`
    select nspname as schema, left(relname, -length(${marker}::text)) as prefix, c.oid::bigint, pg_table_is_visible(c.oid) as visible
    from pg_class c join pg_namespace n on n.oid = relnamespace
    where relkind in ('r', 'p', 'v', 'f') and right(relname, length(${marker}::text)) = ${marker}
      and not exists (select from pg_class t where t.relnamespace = n.oid and t.relname = 'tidemark_migration')
    order by 1, 2`;
}

/** Java does not quote these names, so PostgreSQL has folded them. As in Java, a prefix may begin with its schema. */
async function findSet(
  connection: Connection,
  name: string,
  settings: SourceSettings,
  kind: keyof typeof KINDS,
): Promise<TableSet | undefined> {
  const { library, marker, usual, option } = KINDS[kind];
  const [prefix, schema = settings.schema] = settings[option]?.toLowerCase().split(".").reverse() ?? [];
  const all = await candidates(connection, marker);
  const fitting = all.filter((set) => (schema ?? set.schema) === set.schema && (prefix ?? set.prefix) === set.prefix);
  const likeliest = fitting
    .filter((set) => set.visible || schema !== undefined)
    .filter((set) => set.prefix === (prefix ?? usual));
  const [found, other] = likeliest.length > 0 ? likeliest : fitting;
  if (!other && (found || prefix === undefined)) return found;
  const listed = (other ? fitting : all).map((set) => `${set.schema}.${set.prefix}`).join(", ") || "none";
  const problem = other
    ? `several sets of ${library} tables`
    : `no ${library} tables with the prefix "${settings[option]}"`;
  throw unusable(name, `has ${problem}. It has: ${listed}. Name one with --${kind}-prefix or \`${option}\`.`);
}

/** Only version 4 has KEY_NAME, and only 6 has this name for the instances' sequence. */
async function batchVersion({ read }: Connection, { oid, schema, prefix }: TableSet): Promise<4 | 5 | 6> {
  const [found] = await read<{ version: 4 | 5 | 6 }>`
    select case
      when exists (select from pg_attribute where attrelid = ${oid}::bigint and attname = 'key_name') then 4
      when exists (select from pg_class c join pg_namespace n on n.oid = relnamespace
        where nspname = ${schema} and relname = ${`${prefix}job_instance_seq`}) then 6
      else 5 end as version`;
  return found?.version ?? 5;
}

async function schedulersIn(connection: Connection, name: string, set: TableSet, wanted?: string): Promise<string[]> {
  const rows = await connection.read<{ name: string }>`
    select sched_name as name from ${tableIn(connection, set, "job_details")}
    union select sched_name from ${tableIn(connection, set, "locks")} order by 1`;
  const names = rows.map((row) => row.name);
  if (wanted !== undefined && names.includes(wanted)) return [wanted];
  if (wanted === undefined && names.length <= MAX_SCHEDULERS) return names;
  const problem = wanted === undefined ? `over ${MAX_SCHEDULERS} Quartz schedulers` : `no Quartz scheduler "${wanted}"`;
  const listed = names.slice(0, MAX_SCHEDULERS).join(", ") || "none";
  throw unusable(name, `has ${problem}. It has: ${listed}. Name one with --scheduler or \`scheduler\`.`);
}

export async function probe(connection: Connection, name: string, settings: SourceSettings): Promise<Layout> {
  const { zone, scheduler, schema } = settings;
  // PostgreSQL has its own list of zones, and has to know this one too.
  await connection.read`select now() at time zone ${zone ?? "UTC"}::text`;
  const batch = await findSet(connection, name, settings, "batch");
  const quartz = await findSet(connection, name, settings, "quartz");
  if (!quartz && (!batch || scheduler !== undefined)) {
    const what = `no ${batch ? "" : "Spring Batch or "}Quartz tables${schema ? ` in schema "${schema}"` : ""}`;
    throw unusable(name, `has ${what}. Check the URL's database. For Tidemark's own tables, use \`tidemark start\`.`);
  }
  // The catalog shows tables that the role may not read.
  if (batch) await connection.read`select from ${tableIn(connection, batch, "job_execution")} limit 0`;
  return {
    batch: batch && { ...batch, version: await batchVersion(connection, batch) },
    quartz: quartz && { ...quartz, schedulers: await schedulersIn(connection, name, quartz, scheduler) },
  };
}
