import { storableText } from "../../lib/text.ts";

const grouped = new Intl.NumberFormat("en-US");

export function figure(value: number): string {
  return grouped.format(value);
}

export function counted(value: number, noun: string): string {
  return `${figure(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** In one unit, and not yet in the next until there are two of it: `90 s`, `3 min`, `27 h`. */
export function roughly(ms: number): string {
  const seconds = Math.max(0, ms) / 1000;
  if (seconds < 1) return `${seconds.toFixed(1)} s`;
  if (seconds < 120) return `${Math.floor(seconds)} s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)} h` : `${Math.floor(seconds / 86_400)} days`;
}

/** Whether it is an instant, and not a time as stored in an unknown zone. */
function hasZone(time: string): boolean {
  return time.endsWith("Z");
}

/** Never negative, even if the clock has stepped back. */
export function msBetween(from: string, to: string): number {
  const parse = (time: string): number => Date.parse(hasZone(time) ? time : `${time}Z`);
  return Math.max(0, parse(to) - parse(from));
}

/** For Spring Batch's times. Null where only one of the two has a zone: nothing can be said of that. */
export function elapsedMs(from: string, to: string): number | null {
  return hasZone(from) === hasZone(to) ? msBetween(from, to) : null;
}

export function iso(epochMs: number): string {
  return new Date(epochMs).toISOString();
}

/** As much of an error's message as fits in a sentence. */
export function firstLine(message: string): string {
  return storableText(message.split("\n", 1)[0] ?? "", 300);
}
