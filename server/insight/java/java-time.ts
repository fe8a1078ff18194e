// Java's dates and times as ISO 8601 text. Local ones stay local: no zone is assumed.
import type { DataInput } from "./data-input.ts";

function pad(value: number, width = 2): string {
  return String(value).padStart(width, "0");
}

function fraction(nanos: number): string {
  return nanos === 0 ? "" : `.${pad(nanos, 9).replace(/(000)+$/, "")}`;
}

function yearText(year: number): string {
  if (year < 0) return `-${pad(-year, 4)}`;
  return year > 9999 ? `+${year}` : pad(year, 4);
}

export function dateText(year: number, month: number, day: number): string {
  return `${yearText(year)}-${pad(month)}-${pad(day)}`;
}

export function monthDayText(month: number, day: number): string {
  return `--${pad(month)}-${pad(day)}`;
}

export function timeText(hour: number, minute: number, second = 0, nanos = 0): string {
  return `${pad(hour)}:${pad(minute)}:${pad(second)}${fraction(nanos)}`;
}

/** Undefined beyond the years that a JavaScript Date holds. */
export function instantText(epochSeconds: number, nanos: number): string | undefined {
  const date = new Date(epochSeconds * 1000);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString().replace(".000", fraction(nanos));
}

export function epochMsText(epochMs: number): string | undefined {
  const seconds = Math.floor(epochMs / 1000);
  return instantText(seconds, (epochMs - seconds * 1000) * 1e6);
}

function readDate(input: DataInput): string {
  return dateText(input.int(), input.byte(), input.byte());
}

/** Trailing zero parts are left out, and the last part written is complemented. */
function readTime(input: DataInput): string {
  const parts: [number, number, number] = [0, 0, 0];
  for (const index of parts.keys()) {
    const part = input.byte();
    parts[index] = part < 0 ? ~part : part;
    if (part < 0) return timeText(...parts);
  }
  return timeText(...parts, input.int());
}

function readDateTime(input: DataInput): string {
  return `${readDate(input)}T${readTime(input)}`;
}

/** Quarters of an hour in one byte, or 127 and then seconds. */
function readOffset(input: DataInput): string {
  const quarters = input.byte();
  const total = quarters === 127 ? input.int() : quarters * 900;
  if (total === 0) return "Z";
  const seconds = Math.abs(total);
  const text = timeText(Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60);
  return `${total < 0 ? "-" : "+"}${text.replace(/:00$/, "")}`;
}

function readDuration(input: DataInput): string {
  const billion = 10n ** 9n;
  const total = input.long() * billion + BigInt(input.int());
  const nanos = total < 0n ? -total : total;
  return `${total < 0n ? "-" : ""}PT${nanos / billion}${fraction(Number(nanos % billion))}S`;
}

const ZONE_REGION = 7;

const READERS: Readonly<Record<number, (input: DataInput) => string | undefined>> = {
  1: readDuration,
  2: (input) => instantText(Number(input.long()), input.int()),
  3: readDate,
  4: readTime,
  5: readDateTime,
  6: (input) => readDateTime(input) + readOffset(input) + (input.byte() === ZONE_REGION ? `[${input.utf()}]` : ""),
  [ZONE_REGION]: (input) => input.utf(),
  8: readOffset,
  9: (input) => readTime(input) + readOffset(input),
  10: (input) => readDateTime(input) + readOffset(input),
  11: (input) => yearText(input.int()),
  12: (input) => `${yearText(input.int())}-${pad(input.byte())}`,
  13: (input) => monthDayText(input.byte(), input.byte()),
  14: (input) => `P${input.int()}Y${input.int()}M${input.int()}D`,
};

/** Every `java.time` value is serialized as a `java.time.Ser`, whose first byte tells its class. */
export function readJavaTime(input: DataInput): string | undefined {
  return READERS[input.byte()]?.(input);
}
