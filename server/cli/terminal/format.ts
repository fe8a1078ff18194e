import prettyMs from "pretty-ms";
import type { Progress } from "../../insight/views/batch.ts";

export const NOTHING = "-";

export function count(value: number): string {
  return value.toLocaleString("en-US", { maximumFractionDigits: value < 10 ? 1 : 0 });
}

export function duration(ms: number | null): string {
  return ms === null ? NOTHING : prettyMs(Math.round(ms), { unitCount: 2, secondsDecimalDigits: ms < 10_000 ? 1 : 0 });
}

/** To the second: in UTC, or as stored if it is from an attached source whose zone is not known. */
export function time(iso: string | null): string {
  return iso === null ? NOTHING : `${iso.slice(0, 10)} ${iso.slice(11, 19)}${iso.endsWith("Z") ? "Z" : ""}`;
}

/** A time with no zone has no age, and is given as it is. */
export function ago(iso: string | null, now: string): string {
  return iso?.endsWith("Z") ? `${duration(Math.max(0, Date.parse(now) - Date.parse(iso)))} ago` : time(iso);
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
