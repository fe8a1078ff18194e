import { ArrowDown, ArrowUp } from "lucide-react";
import { type MouseEvent, type ReactNode, useState } from "react";
import { useSnapshot } from "../api/snapshot.ts";
import { Button } from "../ui/button.tsx";
import { Empty } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { type HeldRows, holdRows } from "./held-rows.ts";
import type { Sorting } from "./sorting.ts";

export interface Column<Row> {
  header: string;
  cell(row: Row): ReactNode;
  /** The header is for screen readers only. */
  unlabelled?: boolean;
  align?: "right";
  /** Takes this share of the table's width, in percent, and clips what does not fit. */
  fill?: number;
  wrap?: boolean;
  /** The narrowest window that has room for it. */
  needs?: "laptop" | "desktop" | "monitor";
  /** It is left out unless this holds for some row. */
  onlyFor?(row: Row): boolean;
  /** Its place in a phone's two-line row. Without one it is left out there. */
  phone?: "title" | "detail" | "labelled" | "end";
  sortBy?(row: Row): string | number | null;
}

export interface Selection {
  keys: ReadonlySet<string>;
  onChange(keys: Set<string>): void;
}

interface DataTableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  keyOf(row: Row): string | number;
  empty: ReactNode;
  dim?(row: Row): boolean;
  sorting?: Sorting;
  selection?: Selection;
  /** For a list whose order changes as it refreshes: rows keep their places while pointed at or selected. */
  hold?: boolean;
  /** Below the table, given the rows that are selected. */
  toolbar?(selected: Row[]): ReactNode;
}

/** The link that a click on its row, or Enter after `j` and `k`, follows. */
export function RowLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} data-row-link className="link inline-block max-w-full truncate align-bottom -outline-offset-1">
      {children}
    </Link>
  );
}

function followRowLink({ target, currentTarget, metaKey, ctrlKey }: MouseEvent<HTMLElement>): void {
  const inRow = target instanceof Element && currentTarget.contains(target);
  if (!inRow || target.closest("a, button, label, summary") || getSelection()?.type === "Range") return;
  const link = currentTarget.querySelector<HTMLAnchorElement>("[data-row-link]");
  if (link && (metaKey || ctrlKey)) window.open(link.href);
  else link?.click();
}

function useHeldRows<Row>(
  latest: readonly Row[],
  keyOf: (row: Row) => string,
  held: boolean,
): HeldRows<Row> & { release(): void } {
  const { url } = useSnapshot();
  const [seen, setSeen] = useState({ url, held, rows: latest });
  const release = (): void => setSeen({ url, held, rows: latest });
  if (seen.url !== url || seen.held !== held) release();
  return { ...holdRows(held && seen.rows.length > 0 ? seen.rows : latest, latest, keyOf), release };
}

function layoutOf<Row>({ align, fill, wrap, needs }: Column<Row>): Record<string, unknown> {
  return { "data-align": align, "data-fill": fill, "data-wrap": wrap, "data-needs": needs };
}

function Header<Row>({ column, sorting }: { column: Column<Row>; sorting?: Sorting | undefined }): ReactNode {
  const { header, fill, sortBy, unlabelled } = column;
  const direction = sorting?.header === header ? sorting.direction : undefined;
  const Arrow = direction === "descending" ? ArrowDown : ArrowUp;
  return (
    <th scope="col" aria-sort={direction} style={{ width: fill && `${fill}%` }} {...layoutOf(column)}>
      {sorting && sortBy ? (
        <button
          type="button"
          className="inline-flex h-6 items-center gap-1 hover:text-ink"
          onClick={() => sorting.toggle(header)}
        >
          {header}
          {direction && <Arrow className="size-3" />}
        </button>
      ) : (
        <span className={unlabelled ? "sr-only" : undefined}>{header}</span>
      )}
    </th>
  );
}

function Select({ label, keys, selection }: { label: string; keys: string[]; selection: Selection }): ReactNode {
  const checked = keys.every((key) => selection.keys.has(key));
  const toggled = checked ? [...selection.keys].filter((key) => !keys.includes(key)) : [...selection.keys, ...keys];
  return (
    <label className="flex size-6 cursor-pointer items-center justify-center">
      <input
        type="checkbox"
        aria-label={label}
        checked={checked}
        onChange={() => selection.onChange(new Set(toggled))}
      />
    </label>
  );
}

export function DataTable<Row>(props: DataTableProps<Row>): ReactNode {
  const { label, empty, dim, sorting, selection, hold = false, toolbar } = props;
  const keyOf = (row: Row): string => String(props.keyOf(row));
  const [pointed, setPointed] = useState(false);
  const latest = sorting ? sorting.sort(props.rows, props.columns) : props.rows;
  const { rows, gone, waiting, release } = useHeldRows(
    latest,
    keyOf,
    hold && (pointed || Boolean(selection?.keys.size)),
  );

  const columns = props.columns.filter(({ onlyFor }) => !onlyFor || rows.some(onlyFor));

  if (rows.length === 0) return typeof empty === "string" ? <Empty>{empty}</Empty> : empty;
  return (
    <div className="relative" onPointerLeave={() => setPointed(false)}>
      {waiting > 0 && (
        <Button small look="primary" className="-translate-x-1/2 absolute top-0.5 left-1/2 z-10" onClick={release}>
          <ArrowUp />
          {waiting} new
        </Button>
      )}
      <div className="relative md:overflow-x-auto">
        <table aria-label={label} className="data-table">
          <thead>
            <tr>
              {selection && (
                <th scope="col" className="w-6 pr-0">
                  <Select label="Select all rows" keys={rows.map(keyOf)} selection={selection} />
                </th>
              )}
              {columns.map((column) => (
                <Header key={column.header} column={column} sorting={sorting} />
              ))}
            </tr>
          </thead>
          <tbody onPointerMove={(event) => setPointed(event.pointerType === "mouse")}>
            {rows.map((row) => (
              <tr key={keyOf(row)} data-dim={dim?.(row) || gone.has(keyOf(row)) || undefined} onClick={followRowLink}>
                {selection && (
                  <td className="pr-0">
                    <Select label={`Select ${keyOf(row)}`} keys={[keyOf(row)]} selection={selection} />
                  </td>
                )}
                {columns.map((column) => (
                  <td key={column.header} data-phone={column.phone} data-label={column.header} {...layoutOf(column)}>
                    {column.cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {toolbar?.(rows.filter((row) => selection?.keys.has(keyOf(row))))}
    </div>
  );
}
