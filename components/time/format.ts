import { TZDate, tz } from "@date-fns/tz";
import { format, isValid, parseISO } from "date-fns";
import { formatCount } from "../ui/format.ts";

export type Instant = string | number;

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** Spring Batch stores wall times. Where their zone is not known they come without a `Z`, and keep their digits. */
export function isZoneless(instant: Instant): boolean {
  return typeof instant === "string" && !instant.endsWith("Z");
}

export function toMs(instant: Instant): number {
  return new Date(isZoneless(instant) ? `${instant}Z` : instant).getTime();
}

export function formatInstant(instant: Instant, zone: string, pattern = "yyyy-MM-dd HH:mm:ss"): string {
  return format(new TZDate(toMs(instant), isZoneless(instant) ? "UTC" : zone), pattern);
}

export function zoneNames(): string[] {
  return [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];
}

/** The value of a `datetime-local` input that shows this instant in a zone. */
export function toWallTime(instant: Instant, zone: string): string {
  return formatInstant(instant, zone, "yyyy-MM-dd'T'HH:mm:ss");
}

/** The instant that a `datetime-local` input names in a zone; undefined while it is incomplete. */
export function fromWallTime(wallTime: string, zone: string): string | undefined {
  const date = parseISO(wallTime, { in: tz(zone) });
  return isValid(date) ? new Date(date.getTime()).toISOString() : undefined;
}

const UNITS = [
  ["d", DAY_MS],
  ["h", HOUR_MS],
  ["min", MINUTE_MS],
  ["s", SECOND_MS],
] as const;

/** A measured duration, in at most two units. It rounds down, so "60 s" never appears. */
export function formatDuration(durationMs: number): string {
  const ms = Math.max(0, durationMs);
  if (ms < SECOND_MS) return `${Math.floor(ms)} ms`;
  if (ms < 10 * SECOND_MS) return `${Math.floor(ms / 100) / 10} s`;
  const parts: string[] = [];
  let restMs = ms;
  for (const [unit, size] of UNITS.filter(([, length]) => ms >= length).slice(0, 2)) {
    if (restMs >= size) parts.push(`${Math.floor(restMs / size)} ${unit}`);
    restMs %= size;
  }
  return parts.join(" ");
}

/** A span in one unit, for reading at a glance. A unit takes over at two of it: "90 s", "27 h". */
export function formatSpan(spanMs: number): string {
  const ms = Math.max(0, spanMs);
  if (ms < SECOND_MS) return `${(Math.floor(ms / 100) / 10).toFixed(1)} s`;
  const [unit, size] = UNITS.find(([, length]) => ms >= 2 * length) ?? UNITS[3];
  return `${formatCount(Math.floor(ms / size))} ${unit}`;
}

/** A row written just after the snapshot's time is not in the future, hence the allowance. */
export function formatAge(instant: Instant, nowMs: number): string {
  const ageMs = nowMs - toMs(instant);
  return ageMs > -SECOND_MS ? `${formatSpan(ageMs)} ago` : `in ${formatSpan(-ageMs)}`;
}
