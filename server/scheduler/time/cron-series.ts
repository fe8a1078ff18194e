// Places an expression's wall times in a zone. The policies differ only where the clocks change.
import type { CronClock } from "./cron-clock.ts";
import { type Series, sparseSeries } from "./series.ts";
import { floorTo, SECOND, type Zone } from "./zone.ts";

/** `quartz` predicts what a Java scheduler will do. Tidemark's own triggers never use it. */
export type DaylightSaving = "tidemark" | "quartz";

/** Every instant at which the clock shows a match: both passes of a repeated hour, and nothing for a gap. */
function elapsedSeries(clock: CronClock, zone: Zone): Series {
  return {
    after(instant: number): number | undefined {
      for (let from = instant + 1; ; ) {
        const offset = zone.offset(from);
        const match = clock.after(from + offset - 1);
        if (match === undefined) return undefined;
        const change = zone.nextChange(from, match - offset);
        if (change === undefined) return match - offset;
        from = change;
      }
    },
    count(after: number, until: number): number {
      let count = 0;
      for (let from = after + 1; from <= until; ) {
        const offset = zone.offset(from);
        const end = zone.nextChange(from, until) ?? until + 1;
        count += clock.count(from + offset - 1, end + offset - 1);
        from = end;
      }
      return count;
    },
  };
}

/** Each matching wall time once: on the first pass of a repeated hour, and at the end of a gap. */
function wallSeries(clock: CronClock, zone: Zone): Series {
  return {
    after(instant: number): number | undefined {
      const match = clock.after(zone.highestWall(instant));
      return match === undefined ? undefined : zone.firstReaches(match);
    },
    count(after: number, until: number): number {
      let count = clock.count(zone.highestWall(after), zone.highestWall(until));
      for (let at = zone.nextChange(after, until); at !== undefined; at = zone.nextChange(at, until)) {
        // The matches in a gap, and one at its end, are a single instant.
        count -= Math.max(0, clock.count(zone.wall(at - 1), zone.wall(at)) - 1);
      }
      return count;
    },
  };
}

/** Nothing for a gap, and only the second pass of a repeated hour. */
function quartzSeries(clock: CronClock, zone: Zone): Series {
  return sparseSeries((instant) => {
    let match = clock.after(zone.wall(floorTo(instant, SECOND) + SECOND) - 1);
    while (match !== undefined && zone.instants(match).length === 0) match = clock.after(match);
    return match === undefined ? undefined : zone.instants(match).at(-1);
  });
}

export function cronSeries(clock: CronClock, zone: Zone, daylightSaving: DaylightSaving = "tidemark"): Series {
  if (daylightSaving === "quartz") return quartzSeries(clock, zone);
  return clock.cron.hours.length === 24 ? elapsedSeries(clock, zone) : wallSeries(clock, zone);
}
