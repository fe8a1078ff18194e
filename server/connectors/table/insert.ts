import { TidemarkError } from "../../../lib/errors.ts";
import { type Column, columnOf, type Table } from "./catalog.ts";

/** `true` for the primary key, or the columns of a unique key. `update` limits what a conflict overwrites. */
type UpsertOption = true | string[] | { key?: string[]; update?: string[] };

export interface Upsert {
  key: Column[];
  /** Undefined for every column that the item gives. */
  update: Column[] | undefined;
}

export function resolveUpsert(table: Table, option: UpsertOption): Upsert {
  const { key, update } = option === true ? {} : Array.isArray(option) ? { key: option } : option;
  const named = key?.map((name) => columnOf(table, name));
  const unique = table.uniqueKeys.find(({ primary, columns }) =>
    named ? columns.length === named.length && named.every(({ name }) => columns.includes(name)) : primary,
  );
  if (!unique) {
    const lacks = key ? `no unique index on exactly (${key.join(", ")})` : "no primary key";
    const message = `Table ${table.name} has ${lacks}. Add one, or give \`upsert\` the columns of a unique index.`;
    throw new TidemarkError("invalid", "KEY_NOT_UNIQUE", message);
  }
  const columns = [...table.columns.values()];
  return {
    key: unique.columns.map((name) => columns.find((column) => column.name === name) ?? columnOf(table, name)),
    update: update?.map((name) => columnOf(table, name)),
  };
}

export function list(columns: Column[]): string {
  return columns.map((column) => column.quoted).join(", ");
}

function onConflict({ key, update }: Upsert, given: Column[]): string {
  const changed = given
    .filter((column) => !key.includes(column) && !column.alwaysIdentity && (update?.includes(column) ?? true))
    .map(({ quoted }) => `${quoted} = excluded.${quoted}`);
  return `on conflict (${list(key)}) do ${changed.length > 0 ? `update set ${changed.join(", ")}` : "nothing"}`;
}

/**
 * Takes one array literal for each column, or the number of rows when there is no column. Casts name the bare type:
 * a cast to varchar(5) would cut text short, whereas assigning it to the column raises 22001.
 */
export function insertStatement(
  table: Table,
  columns: Column[],
  upsert: Upsert | undefined,
  insertOnly: Column[],
): string {
  const values = columns.map(({ type }, index) =>
    type.hasArray ? `unnest($${index + 1}::${type.cast}[])` : `unnest($${index + 1}::text[])::${type.cast}`,
  );
  return [
    `insert into ${table.quoted}`,
    columns.length > 0 && `(${list(columns)})`,
    columns.some((column) => column.alwaysIdentity) && "overriding system value",
    columns.length > 0 ? `select ${values.join(", ")}` : "select from generate_series(1, $1::int)",
    upsert &&
      onConflict(
        upsert,
        columns.filter((column) => !insertOnly.includes(column)),
      ),
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * The same for any two spellings that PostgreSQL takes as one key (`1.0` and `1`, `A` and `a` in citext). It may
 * also be the same for different keys, which costs only one more statement.
 */
export function keyFingerprint({ type }: Column, text: string): string {
  if (type.category === "N") return /^-?[1-9]\d*$/.test(text) ? text : numberFingerprint(text);
  if (type.category === "B") return String(/^\s*(t|y|1|on)/i.test(text));
  if (type.name === "date") return text.replace(/[T ].*/, "").replace(/\D0?/g, "");
  if (type.category === "D") return String(Date.parse(/\d:[\d:.]+$/.test(text) ? `${text}Z` : text) || text);
  return (type.name === "uuid" ? text.replace(/[{}-]/g, "") : text).trim().toLowerCase();
}

function numberFingerprint(text: string): string {
  const whole = /^\s*\+?(-?\d+)(?:\.0*)?\s*$/.exec(text)?.[1];
  return String(whole === undefined ? Number(text) : BigInt(whole));
}
