// The only module that imports Recharts, which loads after the rest of a screen.

import type { ReactNode } from "react";
import {
  Bar,
  type BarShapeProps,
  CartesianGrid,
  ComposedChart,
  Line,
  Rectangle,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import { usePreferences } from "../shell/preferences.tsx";
import { useNavigation } from "../shell/source.ts";
import type { Tone } from "../status/tone.ts";
import { formatInstant } from "../time/format.ts";
import { timeTicks, UNITS, valueTicks } from "./axes.ts";
import type { PlotProps, Point } from "./chart.tsx";

const LABEL = { fill: "var(--muted)", fontSize: 12 };
const AXIS = { tick: LABEL, tickLine: false, stroke: "var(--control)" };

function colourOf(tone: Tone): string {
  return tone === "ok" || tone === "plain" ? "var(--control)" : `var(--${tone})`;
}

function PointNote({
  point,
  series,
  unit,
}: Pick<PlotProps, "series" | "unit"> & { point: Point | undefined }): ReactNode {
  if (!point) return null;
  return (
    <div className="overlay max-w-64 px-2 py-1 text-label">
      <p className="truncate text-muted">{point.label}</p>
      {series.map(({ name }, index) => {
        const value = point.values[index] ?? null;
        return value === null ? null : (
          <p key={name}>
            {name} <b>{UNITS[unit].format(value)}</b>
          </p>
        );
      })}
    </div>
  );
}

export default function Plot({ kind, points, series, unit, median }: PlotProps): ReactNode {
  const { zone } = usePreferences();
  const router = useNavigation();
  const bars = kind === "bars";
  const { ticks, pattern } = timeTicks(points[0]?.x ?? 0, points.at(-1)?.x ?? 0);
  const levels = valueTicks(
    Math.max(median ?? 0, ...points.map(({ values }) => values.reduce<number>((sum, value) => sum + (value ?? 0), 0))),
    unit,
  );
  return (
    <ComposedChart
      responsive
      width="100%"
      height="100%"
      data={points}
      accessibilityLayer={false}
      margin={{ top: 12, right: typeof median === "number" ? 48 : 4, bottom: 0, left: 0 }}
      barCategoryGap="15%"
      style={{ cursor: points[0]?.href ? "pointer" : undefined }}
    >
      <CartesianGrid vertical={false} stroke="var(--rule)" />
      {bars ? (
        <XAxis
          {...AXIS}
          dataKey="x"
          height={22}
          minTickGap={32}
          tickFormatter={(x) => points.find((point) => point.x === x)?.tick ?? ""}
        />
      ) : (
        <XAxis
          {...AXIS}
          dataKey="x"
          height={22}
          minTickGap={24}
          type="number"
          domain={["dataMin", "dataMax"]}
          ticks={ticks}
          tickFormatter={(x) => formatInstant(x, zone, pattern)}
        />
      )}
      <YAxis
        {...AXIS}
        axisLine={false}
        width="auto"
        ticks={levels}
        interval={0}
        domain={[0, levels[2]]}
        tickFormatter={(value) => (value === 0 ? "0" : UNITS[unit].formatAxis(value).replaceAll(" ", "\u00a0"))}
      />
      <Tooltip
        isAnimationActive={false}
        filterNull={false}
        cursor={{ stroke: "var(--control)" }}
        content={({ payload }) => <PointNote point={payload[0]?.payload} series={series} unit={unit} />}
      />
      {series.map(({ name, tone }, index) => {
        const shared = { name, dataKey: (point: Point) => point.values[index], isAnimationActive: false };
        return bars ? (
          <Bar
            key={name}
            {...shared}
            stackId="all"
            background={index === 0 && { fill: "transparent" }}
            onClick={({ payload }) => payload.href && router.push(payload.href)}
            maxBarSize={14}
            shape={({ x, y, width, height, payload }: BarShapeProps) => (
              <Rectangle x={x} y={y} width={width} height={height} fill={colourOf(payload.tone ?? tone)} />
            )}
          />
        ) : (
          <Line
            key={name}
            {...shared}
            type={kind === "steps" ? "stepAfter" : "linear"}
            stroke={colourOf(tone)}
            strokeWidth={1.5}
            dot={kind === "line" && points.length <= 30 && { r: 1.5, fill: colourOf(tone) }}
            activeDot={{ r: 3, stroke: "none" }}
          />
        );
      })}
      {typeof median === "number" && (
        <ReferenceLine
          y={median}
          stroke="var(--ink)"
          strokeDasharray="3 3"
          label={{ ...LABEL, value: "median", position: "right" }}
        />
      )}
    </ComposedChart>
  );
}
