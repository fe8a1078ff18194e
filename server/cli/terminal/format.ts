import prettyMs from "pretty-ms";
import type { Progress } from "../../insight/views/batch.ts";

export const NOTHING = "-";

export function count(value: number): string {
  return value.toLocaleString("en-US", { maximumFractionDigits: value < 10 ? 1 : 0 });
}

export function duration(ms: number | null): string {
  return ms === null ? NOTHING : prettyMs(Math.round(ms), { unitCount: 2, secondsDecimalDigits: ms < 10_000 ? 1 : 0 });
}

/** UTC, to the second. */
export function time(iso: string | null): string {
  return iso === null ? NOTHING : `${iso.slice(0, 10)} ${iso.slice(11, 19)}Z`;
}

export function ago(iso: string | null, now: string): string {
  return iso === null ? NOTHING : `${duration(Math.max(0, Date.parse(now) - Date.parse(iso)))} ago`;
}

/** `60 / 100`, or what is known of an input with no total. */
export function amount(progress: Progress | null): string {
  if (!progress) return NOTHING;
  const { committed, total, totalEstimated, backlog } = progress;
  if (total !== null) return `${count(committed)} / ${totalEstimated ? "~" : ""}${count(total)}`;
  return backlog === null ? count(committed) : `${count(committed)}, ${count(backlog)} waiting`;
}

/** `Sun 2026-03-29 03:00:00 GMT+2`. Swedish formats dates as ISO 8601 does. */
export function wallTime(iso: string, timeZone: string): string {
  const at = new Date(iso);
  const named = at.toLocaleString("en-US", { timeZone, weekday: "short", timeZoneName: "shortOffset" }).split(/,? /);
  return `${named[0]} ${at.toLocaleString("sv-SE", { timeZone })} ${timeZone === "UTC" ? "UTC" : named.at(-1)}`;
}
