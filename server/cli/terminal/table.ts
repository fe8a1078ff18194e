import stringWidth from "string-width";
import { NOTHING } from "./format.ts";
import { inert, note, print, printJson } from "./output.ts";

type Cell = string | number | null | undefined;
export type Columns<Row> = Record<string, (row: Row) => Cell>;

/** Aligned columns with no borders, so that grep and awk can read them. */
export function align(rows: Cell[][]): string {
  const cells = rows.map((row) => row.map((cell) => inert(String(cell ?? "")) || NOTHING));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, stringWidth(cell));
  }
  const pad = (cell: string, index: number): string => cell + " ".repeat((widths[index] ?? 0) - stringWidth(cell));
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

export function table<Row>(rows: readonly Row[], columns: Columns<Row>): string {
  return align([Object.keys(columns), ...rows.map((row) => Object.values(columns).map((cell) => cell(row)))]);
}

/** A label and a value on each line, less the values that are missing. */
export function facts(values: Record<string, Cell>): string {
  return align(Object.entries(values).filter(([, value]) => value != null && value !== "" && value !== NOTHING));
}

/** A list as the API returns it under `--json`, else as a table. */
export function printList<Row>(
  { json }: { json?: boolean },
  list: { items: Row[]; nextCursor?: string | null },
  columns: Columns<Row>,
): void {
  if (json) printJson(list);
  else if (list.items.length === 0) note("Nothing to list.");
  else print(table(list.items, columns));
  if (!json && list.nextCursor) note("There are more. Raise --limit to see them.");
}
