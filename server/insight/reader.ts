import postgres from "postgres";
import type { Queryable } from "../../db/connection.ts";
import type { Source } from "./source.ts";

/** int8 and numeric. Ids and counts stay far below 2^53. */
const NUMBER_PARSERS = { 20: Number, 1700: Number };
const TIMESTAMP_WITHOUT_ZONE = 1114;

/**
 * Runs each query in one transaction with `settings`, which so end with it, behind a pooler too.
 * `wallTime` writes out a timestamp that has no zone, which the driver has read as UTC.
 */
export function readerOn(
  sql: Queryable,
  settings: Record<string, string>,
  wallTime = (wall: Date): string => wall.toISOString(),
): Source["read"] {
  const [names, given] = [Object.keys(settings), Object.values(settings)];
  return async <Row>(strings: TemplateStringsArray, ...values: unknown[]): Promise<Row[]> => {
    const [, rows] = await sql.batch([
      sql`select set_config(name, value, true) from unnest(${names}::text[], ${given}::text[]) setting (name, value)`,
      sql(strings, ...(values as never[])).parsers(NUMBER_PARSERS),
    ]);
    const columns = rows.columns.map(({ name, type }) => [name, postgres.toCamel(name), type] as const);
    return rows.map((cells) => {
      const row: Record<string, unknown> = {};
      for (const [name, key, type] of columns) {
        const cell: unknown = cells[name];
        if (!(cell instanceof Date)) row[key] = cell;
        else row[key] = type === TIMESTAMP_WITHOUT_ZONE ? wallTime(cell) : cell.toISOString();
      }
      return row as Row;
    });
  };
}
