import { DAY_MS, formatDuration, HOUR_MS, MINUTE_MS, SECOND_MS } from "../time/format.ts";
import { formatCompact, formatCount } from "../ui/format.ts";

export const UNITS = {
  count: { format: formatCount, formatAxis: formatCompact },
  duration: { format: formatDuration, formatAxis: formatDuration },
};
export type Unit = keyof typeof UNITS;

const MAX_TICKS = 5;
const SIXTIETHS = [1, 2, 3, 5, 10, 15, 20, 30];
const STEPS_MS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...SIXTIETHS.map((count) => count * SECOND_MS),
  ...SIXTIETHS.map((count) => count * MINUTE_MS),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR_MS),
];

function roundDuration(leastMs: number): number {
  return STEPS_MS.find((candidate) => candidate >= leastMs) ?? Math.ceil(leastMs / DAY_MS) * DAY_MS;
}

function roundCount(least: number): number {
  const magnitude = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return Math.max(1, Math.ceil(least / magnitude)) * magnitude;
}

/** Zero, the middle and a top that is at least `highest`. */
export function valueTicks(highest: number, unit: Unit): [number, number, number] {
  const step = unit === "count" ? roundCount(highest / 2) : roundDuration(highest / 2);
  return [0, step, 2 * step];
}

/** Round times for an axis, and a pattern that tells them apart. */
export function timeTicks(fromMs: number, toMs: number): { ticks: number[]; pattern: string } {
  const stepMs = roundDuration((toMs - fromMs) / MAX_TICKS);
  const ticks: number[] = [];
  for (let tick = Math.ceil(fromMs / stepMs) * stepMs; tick <= toMs; tick += stepMs) ticks.push(tick);
  if (stepMs < SECOND_MS) return { ticks, pattern: "HH:mm:ss.SSS" };
  if (stepMs < MINUTE_MS) return { ticks, pattern: "HH:mm:ss" };
  return { ticks, pattern: stepMs < 6 * HOUR_MS ? "HH:mm" : "MM-dd HH:mm" };
}
