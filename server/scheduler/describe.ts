import cronstrue from "cronstrue";
import { parseTiming } from "./preview.ts";
import { parseCron, WEEKDAYS } from "./time/cron.ts";
import type { MisfirePolicy } from "./time/misfire.ts";
import { DAY, HOUR, MINUTE, SECOND } from "./time/zone.ts";
import type { TimingOptions, TimingSettings } from "./timing-options.ts";

function every(count: number, unit: string): string {
  return count === 1 ? `Every ${unit}` : `Every ${count.toLocaleString("en-US")} ${unit}s`;
}

function everyElapsed(ms: number): string {
  const units = Object.entries({ day: DAY, hour: HOUR, minute: MINUTE, second: SECOND });
  const [unit, size] = units.find(([, each]) => ms % each === 0) ?? ["millisecond", 1];
  return every(ms / size, unit);
}

function describeKind({ cron, everyMs, at, interval, daily }: TimingSettings): string {
  if (cron !== undefined) {
    return cronstrue.toString(parseCron(cron).expression, {
      dayOfWeekStartIndexZero: false,
      use24HourTimeFormat: true,
    });
  }
  if (everyMs !== undefined) return everyElapsed(everyMs);
  if (interval) return every(interval.every, interval.unit);
  if (!daily) return `Once, at ${at}`;
  const days = WEEKDAYS.filter((day) => daily.days.includes(day)).map((day) => day[0] + day.slice(1).toLowerCase());
  const on = days.length < WEEKDAYS.length ? `, on ${days.join(", ")}` : "";
  return `${every(daily.every, daily.unit)} from ${daily.from} to ${daily.to}${on}`;
}

/** A schedule in words, without its zone: "At 02:30, Monday through Friday". */
export function describeSchedule(timing: TimingOptions): string {
  const settings = parseTiming(timing);
  const { repeat, start, end } = settings;
  const times = repeat === undefined ? undefined : repeat === 0 ? "once" : `${repeat + 1} times in all`;
  return [describeKind(settings), times, start && `starting ${start}`, end && `until ${end}`]
    .filter(Boolean)
    .join(", ");
}

const MISFIRE_WORDS: Record<MisfirePolicy, string> = {
  once: "Fires once, for the latest missed slot",
  skip: "Drops the missed slots and waits for the next",
  "catch-up": "Fires every missed slot, in order",
  smart: "Fires once; an endless everyMs waits for its next slot, and a counted one starts again with its repeats",
  "now-with-existing-count": "Starts again now, with every repeat that has not fired",
  "now-with-remaining-count": "Starts again now, without the missed repeats",
  "next-with-remaining-count": "Waits for the next slot, and counts the missed ones as fired",
  "next-with-existing-count": "Waits for the next slot, and does not count the missed ones as fired",
};

export function describeMisfire(policy: MisfirePolicy): string {
  return MISFIRE_WORDS[policy];
}
