import clsx from "clsx";
import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { TONE_FILL, type Tone } from "../status/tone.ts";
import { type Column, DataTable } from "../table/data-table.tsx";
import { Disclosure, Empty, Scroller, Section } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Absent } from "../ui/text.tsx";
import { UNITS, type Unit } from "./axes.ts";

export interface Point {
  /** A time for a line, and any distinct number for a bar. */
  x: number;
  /** Names it in the table and on hover. */
  label: string;
  /** Under its bar. */
  tick?: string;
  /** One for each series. Null is a gap. */
  values: (number | null)[];
  /** For a bar, in place of its series' tone. */
  tone?: Tone;
  href?: string;
}

export interface PlotProps {
  /** `steps` is for cumulative counts. Several series of bars stack. */
  kind: "steps" | "line" | "bars";
  points: Point[];
  series: { name: string; tone: Tone }[];
  unit: Unit;
  median?: number | null;
}

const Plot = dynamic(() => import("./plots.tsx"), { ssr: false });

interface ChartProps extends PlotProps {
  title: string;
  note?: string;
  /** What a point is: the table's first column. */
  per: string;
  empty: string;
}

/** A plot for the eye, and the same figures and links as a table for everyone. */
export function Chart({ title, note, per, empty, ...plot }: ChartProps): ReactNode {
  const { points, series } = plot;
  const { format } = UNITS[plot.unit];
  const columns: Column<Point>[] = [
    {
      header: per,
      phone: "title",
      fill: 50,
      cell: ({ href, label }) => (href ? <Link href={href}>{label}</Link> : label),
    },
    ...series.map(
      ({ name }, index): Column<Point> => ({
        header: name,
        align: "right",
        phone: "labelled",
        cell: ({ values }) => (typeof values[index] === "number" ? format(values[index]) : <Absent />),
      }),
    ),
  ];
  const drawn = series.filter((_, index) => points.some(({ values }) => values[index]));
  const key =
    series.length > 1 &&
    drawn.map(({ name, tone }) => (
      <span key={name} className="ml-1 flex items-center gap-1.5 text-label text-muted">
        <span className={clsx("size-2 bg-current", TONE_FILL[tone])} />
        {name}
      </span>
    ));
  return (
    <Section title={title} note={note} actions={key}>
      {points.some(({ values }) => values.some((value) => value !== null)) ? (
        <>
          <div aria-hidden className="h-36 **:outline-none">
            <Plot {...plot} />
          </div>
          <Disclosure summary="Show as a table">
            <Scroller label={`${title}, as a table`} className="max-h-72">
              <DataTable label={title} columns={columns} rows={points} keyOf={({ x }) => x} empty={empty} />
            </Scroller>
          </Disclosure>
        </>
      ) : (
        <Empty>{empty}</Empty>
      )}
    </Section>
  );
}
