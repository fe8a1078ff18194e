import { codeOf } from "../../../lib/errors.ts";
import type { Fragment, Keyset } from "./keyset.ts";

/** Counting stops here, or after this long when a filter makes even that slow. */
export const MAX_COUNTED = 100_000;
const COUNT_TIMEOUT = "1s";

/** How many wanted rows lie within `bounds`: at most MAX_COUNTED + 1, or undefined when counting took too long. */
export async function countRows(keyset: Keyset, bounds: Fragment): Promise<number | undefined> {
  const query = keyset.sql`
    select count(*) from (select from ${keyset.from} where ${keyset.where()} and ${bounds} limit ${MAX_COUNTED + 1}) as rows`;
  try {
    const [row] = await keyset.rows(query, {
      statement_timeout: COUNT_TIMEOUT,
      enable_bitmapscan: String(keyset.filtered),
    });
    return Number(row?.[0]);
  } catch (error) {
    if (codeOf(error) === "57014") return undefined;
    throw error;
  }
}

/** The planner's guess, which reads no row. */
export async function estimateRows(keyset: Keyset, bounds: Fragment): Promise<number> {
  const [row] = await keyset.rows(
    keyset.sql`explain (format json) select from ${keyset.from} where ${keyset.where()} and ${bounds}`,
  );
  const [{ Plan }] = JSON.parse(row?.[0] as string) as [{ Plan: { "Plan Rows": number } }];
  return Math.round(Plan["Plan Rows"]);
}
