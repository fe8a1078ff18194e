import type { Fragment } from "postgres";
import { z } from "zod";
import { TidemarkError } from "../../lib/errors.ts";
import type { Source } from "./source.ts";
import type { Page } from "./views/common.ts";

export interface PageRequest {
  limit: number;
  cursor?: string | undefined;
}

/** The sort key of the last row of the page before. */
export function readCursor<Key>({ cursor }: Pick<PageRequest, "cursor">, key: z.ZodType<Key>): Key | undefined {
  if (cursor === undefined) return undefined;
  try {
    return key.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch (cause) {
    const message = "The cursor is not one that this list gave out. Start again from the first page.";
    throw new TidemarkError("invalid", "INVALID_CURSOR", message, { cause });
  }
}

export function idCursor(request: PageRequest): number | undefined {
  return readCursor(request, z.int());
}

/** `rows` were fetched with `limit + 1`, so that the extra one tells whether there is more. */
export function toPage<Row>(rows: Row[], { limit }: PageRequest, keyOf: (row: Row) => unknown): Page<Row> {
  const items = rows.slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  return { items, nextCursor: last ? Buffer.from(JSON.stringify(keyOf(last))).toString("base64url") : null };
}

/** Each page of a list in turn. */
export async function* eachPage<Item>(list: (request: PageRequest) => Promise<Page<Item>>): AsyncGenerator<Item[]> {
  let cursor: string | undefined;
  do {
    const page = await list({ limit: 500, cursor });
    yield page.items;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}

/** The conditions that are given, joined by `and`. */
export function allOf({ sql }: Source, conditions: (Fragment | false | undefined | "")[]): Fragment {
  return conditions.reduce<Fragment>((all, next) => (next ? sql`${all} and ${next}` : all), sql`true`);
}

/** `column = any(ids)`, with bounds that let a scan turn most rows away more cheaply than the list can. */
export function among({ sql }: Source, column: Fragment, ids: number[]): Fragment {
  const sorted = ids.toSorted((a, b) => a - b);
  return sql`${column} between ${sorted[0] ?? 0} and ${sorted.at(-1) ?? -1} and ${column} = any(${ids}::bigint[])`;
}

/**
 * The condition and order for the rows before `cursor`, newest first, whose `column` holds `value` if one is given.
 * It is written as a range, which only the index on (column, id) can serve in that order. Given an equality, the
 * planner may walk the primary key instead, and so read the whole table for a value that is rare.
 */
export function newestFirst(
  { sql, indexed }: Source,
  id: Fragment,
  cursor: number = Number.MAX_SAFE_INTEGER,
  [column, value]: [Fragment?, (string | undefined)?] = [],
): { where: Fragment; order: Fragment } {
  if (!column || value === undefined) return { where: sql`${id} < ${cursor}`, order: sql`${id} desc` };
  if (!indexed) return { where: sql`${column} = ${value} and ${id} < ${cursor}`, order: sql`${id} desc` };
  return {
    where: sql`${column} >= ${value} and (${column}, ${id}) < (${value}, ${cursor})`,
    order: sql`${column} desc, ${id} desc`,
  };
}
