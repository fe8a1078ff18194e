import { getTableColumns, is } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import { getTableConfig, type PgColumn, PgTable } from "drizzle-orm/pg-core";
import type { Sql } from "postgres";
import { z } from "zod";
import { codeOf, TidemarkError } from "../../../lib/errors.ts";
import { suggestion } from "../../../lib/options.ts";

/** A name as SQL spells it (`orders`, `sales.orders`, `"Order Lines"`), or a Drizzle table. */
export type TableName = string | PgTable;

/** A type with its domains and its length limit taken off. */
export interface BaseType {
  /** As in pg_type: `int8`, `timestamptz`. */
  name: string;
  /** As a cast spells it. */
  cast: string;
  /** pg_type.typcategory. */
  category: string;
  /** Whether there is an array of it, with commas between the elements. */
  hasArray: boolean;
}

export interface Column {
  /** The item's key: the column's name, or its property in a Drizzle table. */
  key: string;
  name: string;
  quoted: string;
  type: BaseType;
  /** Set for an array. */
  element: BaseType | null;
  notNull: boolean;
  /** Whether leaving it out of an insert can give anything but NULL. */
  hasDefault: boolean;
  alwaysIdentity: boolean;
  generated: boolean;
  drizzle?: PgColumn;
}

export interface Table {
  oid: number;
  /** For messages. */
  name: string;
  quoted: string;
  isView: boolean;
  /** By the item's key, in the table's order. */
  columns: Map<string, Column>;
  /** Sets of column names that no two rows share, the primary key first. */
  uniqueKeys: { primary: boolean; columns: string[] }[];
}

export const tableOption = z.custom<TableName>(
  (table) => (typeof table === "string" && table !== "") || is(table, PgTable),
  "expected a table's name or a Drizzle table",
);

export const columnsOption = z
  .union([z.string(), z.array(z.string()).min(1).readonly()], "expected a column's name or a list of them")
  .transform((names) => [...new Set([names].flat())]);

function quote(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

function spell(table: TableName): string {
  if (typeof table === "string") return table;
  const { schema, name } = getTableConfig(table);
  return schema === undefined ? quote(name) : `${quote(schema)}.${quote(name)}`;
}

async function noSuchTable(sql: Sql, name: string): Promise<TidemarkError> {
  const tables = await sql<{ name: string }[]>`
    select c.oid::regclass::text as name from pg_class c join pg_namespace n on n.oid = c.relnamespace
    where c.relkind in ('r', 'p', 'v', 'f') and n.nspname !~ '^(pg_|information_schema$)' limit 10000`;
  const known = tables.map((table) => table.name);
  const hint = known.includes(quote(name))
    ? ` Write it in double quotes, as in SQL: '${quote(name)}'.`
    : suggestion(name, known) || " Create it first, or name its schema too.";
  return new TidemarkError("not-found", "TABLE_NOT_FOUND", `There is no table ${name}.${hint}`);
}

/** Partitions share their parent's unique indexes. Children by plain inheritance do not. */
async function findRelation(sql: Sql, name: string): Promise<Omit<Table, "columns">> {
  const [relation] = await sql<Omit<Table, "columns">[]>`
    select c.oid, c.oid::regclass::text as name, format('%I.%I', n.nspname, c.relname) as quoted,
      c.relkind in ('v', 'm') as "isView",
      (select coalesce(json_agg(json_build_object('primary', i.indisprimary, 'columns', array(
          select attname from pg_attribute
          where attrelid = c.oid and attnum = any ((i.indkey::int2[])[0:i.indnkeyatts - 1])
        )) order by i.indisprimary desc), '[]')
       from pg_index i
       where i.indrelid = c.oid and i.indisunique and i.indisvalid and i.indpred is null and i.indexprs is null
         and (c.relkind = 'p' or not exists (select from pg_inherits where inhparent = c.oid))) as "uniqueKeys"
    from pg_class c join pg_namespace n on n.oid = c.relnamespace
    where c.oid = to_regclass(${name}) and c.relkind in ('r', 'p', 'v', 'm', 'f')`.catch((error: unknown) => {
    // Before PostgreSQL 16, a name that does not parse is an error.
    if (["42602", "42601", "0A000"].includes(codeOf(error) ?? "")) return [];
    throw error;
  });
  if (!relation) throw await noSuchTable(sql, name);
  return relation;
}

/** Follows each column's type through its domains, and an array's element type through its own. */
function findColumns(sql: Sql, oid: number): Promise<Column[]> {
  return sql<Column[]>`
    with recursive walk (attnum, type, is_element) as (
      select attnum, atttypid, false from pg_attribute where attrelid = ${oid} and attnum > 0 and not attisdropped
      union all
      select w.attnum, case when t.typtype = 'd' then t.typbasetype else t.typelem end, w.is_element or t.typtype <> 'd'
      from walk w join pg_type t on t.oid = w.type
      where t.typtype = 'd' or (not w.is_element and t.typinput = 'array_in'::regproc)
    ), base as (
      select w.attnum, w.is_element, json_build_object(
        'name', t.typname, 'cast', format_type(t.oid, -1), 'category', t.typcategory,
        'hasArray', t.typarray <> 0 and t.typdelim = ',' and t.typcategory <> 'A') as type
      from walk w join pg_type t on t.oid = w.type and t.typtype <> 'd'
    )
    select a.attname as key, a.attname as name, quote_ident(a.attname) as quoted, b.type, e.type as element,
      a.attnotnull as "notNull", a.attidentity = 'a' as "alwaysIdentity", a.attgenerated <> '' as generated,
      a.atthasdef or a.attidentity <> '' or t.typdefault is not null or c.relkind not in ('r', 'p') as "hasDefault"
    from pg_attribute a
      join pg_class c on c.oid = a.attrelid
      join pg_type t on t.oid = a.atttypid
      join base b on b.attnum = a.attnum and not b.is_element
      left join base e on e.attnum = a.attnum and e.is_element
    where a.attrelid = ${oid}
    order by a.attnum`;
}

export function columnOf(table: Pick<Table, "name" | "columns">, key: string): Column {
  const column = table.columns.get(key);
  if (column) return column;
  const known = [...table.columns.keys()];
  const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");
  const nearest = known.find((name) => plain(name) === plain(key));
  const hint = nearest ? ` Did you mean "${nearest}"?` : suggestion(key, known) || ` It has ${known.join(", ")}.`;
  throw new TidemarkError("invalid", "UNKNOWN_COLUMN", `Table ${table.name} has no column "${key}".${hint}`);
}

export async function describeTable(sql: Sql, table: TableName): Promise<Table> {
  const relation = await findRelation(sql, spell(table));
  const columns = new Map((await findColumns(sql, relation.oid)).map((column) => [column.name, column]));
  const found = { ...relation, columns };
  if (typeof table === "string") return found;
  const properties = Object.entries(getTableColumns(table)).map(([key, drizzle]): [string, Column] => {
    // A column declared without a name takes it from the `casing` of a Drizzle client, which is not known here.
    const snake = toSnakeCase(drizzle.name);
    const name = drizzle.keyAsName && !columns.has(drizzle.name) && columns.has(snake) ? snake : drizzle.name;
    return [key, { ...columnOf(found, name), key, drizzle }];
  });
  return { ...relation, columns: new Map(properties) };
}
