export interface HeldRows<Row> {
  rows: readonly Row[];
  /** Keys of held rows that the latest answer no longer has. They show as last seen. */
  gone: ReadonlySet<string>;
  /** Rows that wait for the hold to end. */
  waiting: number;
}

/** The rows on show, in their order, each with its latest content. */
export function holdRows<Row>(
  shown: readonly Row[],
  latest: readonly Row[],
  keyOf: (row: Row) => string,
): HeldRows<Row> {
  const fresh = new Map(latest.map((row) => [keyOf(row), row]));
  const gone = new Set(shown.map(keyOf).filter((key) => !fresh.has(key)));
  return {
    rows: shown.map((row) => fresh.get(keyOf(row)) ?? row),
    gone,
    waiting: fresh.size - (shown.length - gone.size),
  };
}
