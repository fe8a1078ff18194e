import { parseAsString, useQueryState } from "nuqs";

type SortValue = string | number | null;

interface Sortable<Row> {
  header: string;
  sortBy?(row: Row): SortValue;
}

export interface Sorting {
  header: string;
  direction: "ascending" | "descending";
  toggle(header: string): void;
  sort<Row>(rows: readonly Row[], columns: readonly Sortable<Row>[]): readonly Row[];
}

const collator = new Intl.Collator("en", { numeric: true });

/** Missing values go last in either direction. */
function compare(a: SortValue, b: SortValue, sign: number): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return sign * (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b)));
}

/** For a list that arrives whole. The URL holds the column's header, after a minus sign when descending. */
export function useSorting(initial: string): Sorting {
  const [value, setValue] = useQueryState("sort", parseAsString.withDefault(initial));
  const descending = value.startsWith("-");
  const header = descending ? value.slice(1) : value;
  return {
    header,
    direction: descending ? "descending" : "ascending",
    toggle: (next) => void setValue(next === value ? `-${next}` : next),
    sort(rows, columns) {
      const sortBy = columns.find((column) => column.header === header)?.sortBy;
      return sortBy ? rows.toSorted((a, b) => compare(sortBy(a), sortBy(b), descending ? -1 : 1)) : rows;
    },
  };
}
