import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../time/format.ts";

const MAX_TICKS = 5;
const SIXTIETHS = [1, 2, 5, 10, 15, 30];
const STEPS_MS = [
  ...[1, 5, 10, 50, 100, 200, 500],
  ...SIXTIETHS.map((count) => count * SECOND_MS),
  ...SIXTIETHS.map((count) => count * MINUTE_MS),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR_MS),
];

/** Round times for an axis, and a pattern that tells them apart. */
export function timeTicks(fromMs: number, toMs: number): { ticks: number[]; pattern: string } {
  const leastMs = (toMs - fromMs) / MAX_TICKS;
  const stepMs = STEPS_MS.find((candidate) => candidate >= leastMs) ?? Math.ceil(leastMs / DAY_MS) * DAY_MS;
  const ticks: number[] = [];
  for (let tick = Math.ceil(fromMs / stepMs) * stepMs; tick <= toMs; tick += stepMs) ticks.push(tick);
  if (stepMs < SECOND_MS) return { ticks, pattern: "HH:mm:ss.SSS" };
  if (stepMs < MINUTE_MS) return { ticks, pattern: "HH:mm:ss" };
  return { ticks, pattern: stepMs < 6 * HOUR_MS ? "HH:mm" : "MM-dd HH:mm" };
}
