// Quartz's stored triggers and calendars, as Tidemark's definitions. Java accepts more than Tidemark's evaluator does,
// and one trigger that it cannot follow must not hide the others.
import { z } from "zod";
import { isTidemarkError } from "../../../lib/errors.ts";
import type { Json } from "../../../lib/json.ts";
import { describeSchedule } from "../../scheduler/describe.ts";
import { parseTiming } from "../../scheduler/preview.ts";
import type { Calendar, CalendarRule } from "../../scheduler/time/calendar.ts";
import { WEEKDAYS } from "../../scheduler/time/cron.ts";
import { misfirePolicy } from "../../scheduler/time/misfire.ts";
import { FOREVER } from "../../scheduler/time/schedule.ts";
import { HOUR, zoneNamed } from "../../scheduler/time/zone.ts";
import {
  cronOption,
  type TimingOptions,
  timeOfDayMs,
  weekdayNumbers,
  zoneOption,
} from "../../scheduler/timing-options.ts";
import { decodeCalendar, decodeJobData } from "../java/decode.ts";
import type { TriggerRow } from "../trigger-facts.ts";
import { iso } from "../words.ts";

/** The `definition` of an attached source's `triggerDetails`. `parts` is the row in the table for its type. */
interface StoredTrigger {
  type: string;
  description: string | null;
  misfireCode: number | null;
  exclusive: boolean | null;
  parts: Record<string, string | number | null> | null;
}

/** Java writes a fixed offset as GMT+08:00. IANA has names for whole hours, with the opposite sign. */
function ianaName(id: string): string {
  return id.replace(/^GMT([+-])0?(\d+):00$/, (_, sign, hours) => `Etc/GMT${sign === "+" ? "-" : "+"}${hours}`);
}

function timingOf({ type, parts }: StoredTrigger, row: TriggerRow, jvmZone: string | undefined): object {
  if (!parts) return {};
  const step = { every: parts.int_prop_1, unit: String(parts.str_prop_1).toLowerCase() };
  const repeat = row.repeatCount === FOREVER ? undefined : row.repeatCount;
  const zoneIn = (column: string): string | undefined => (parts[column] ? ianaName(String(parts[column])) : jvmZone);
  switch (type) {
    case "CRON":
      return { cron: parts.cron_expression, zone: zoneIn("time_zone_id") };
    case "SIMPLE":
      return {
        zone: jvmZone,
        ...(repeat === 0 ? { at: iso(row.startTime) } : { everyMs: parts.repeat_interval, repeat }),
      };
    case "CAL_INT":
      return { interval: step, zone: zoneIn("str_prop_2") };
    case "DAILY_I": {
      const window = String(parts.str_prop_3)
        .split(",")
        .map((part) => part.padStart(2, "0"));
      const [from, to] = [window.slice(0, 3), window.slice(3)].map(
        (time) => time.join(":").replace(/:00$/, "") || undefined,
      );
      const days = String(parts.str_prop_2)
        .split(",")
        .map((day) => WEEKDAYS[Number(day) - 1]);
      return { daily: { ...step, from, to, days }, repeat, zone: jvmZone };
    }
    default:
      return {};
  }
}

export function describeJavaTrigger(row: TriggerRow, jvmZone: string | undefined): TriggerRow {
  const stored = row.definition as unknown as StoredTrigger;
  const timing: TimingOptions = timingOf(stored, row, jvmZone);
  const common = {
    group: row.group,
    name: row.name,
    task: row.jobName,
    description: stored.description ?? undefined,
    misfire: misfirePolicy(stored.misfireCode ?? 0, stored.type === "SIMPLE" ? "simple" : "cron") ?? "smart",
    overlap: stored.exclusive ? "wait" : "allow",
    calendar: row.calendarName ?? undefined,
    priority: row.priority ?? 0,
  } as const;
  try {
    const definition = { ...parseTiming(timing), ...common };
    // A daily window and most calendars are read in the JVM's zone, which Quartz does not store.
    const needsZone = stored.type !== "SIMPLE" && timing.zone === undefined;
    const opaque = needsZone || (row.calendarName !== null && jvmZone === undefined);
    return { ...row, definition, opaque: opaque ? { words: describeSchedule(timing), zone: timing.zone } : undefined };
  } catch (error) {
    if (!isTidemarkError(error)) throw error;
    const words = `A ${stored.type} schedule that only Java can evaluate`;
    const definition = { ...common, cron: timing.cron, zone: timing.zone ?? "UTC" };
    return { ...row, definition, opaque: { words, zone: timing.zone } };
  }
}

const span = z.object({ from: z.iso.time(), to: z.iso.time() });
const storedRule = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("weekly"), excludes: z.array(z.enum(WEEKDAYS)) }),
  z.object({ kind: z.literal("monthly"), excludes: z.array(z.int()) }),
  z.object({ kind: z.literal("annual"), excludes: z.array(z.string()) }),
  z.object({ kind: z.literal("holiday"), excludes: z.array(z.iso.datetime()) }),
  z.object({ kind: z.literal("cron"), excludes: cronOption }),
  z.object({ kind: z.literal("daily"), excludes: span }),
]);
const storedLink = z.object({
  zone: z.string().transform(ianaName).pipe(zoneOption).nullable(),
  excludesAllBut: span.optional(),
  base: z.unknown(),
});

function ruleOf(rule: z.infer<typeof storedRule>, zone: string | undefined, invert: boolean): CalendarRule {
  switch (rule.kind) {
    case "weekly":
      return { zone, kind: rule.kind, days: weekdayNumbers(rule.excludes) };
    case "monthly":
      return { zone, kind: rule.kind, days: rule.excludes };
    case "annual":
      return { zone, kind: rule.kind, days: rule.excludes.map((day) => day.slice(2)) };
    case "holiday": {
      // Each is a midnight. Its noon is on the right date even in UTC, if the zone is not known.
      const dates = rule.excludes.map((midnight) => zoneNamed(zone ?? "UTC").date(Date.parse(midnight) + 12 * HOUR));
      return { zone, kind: rule.kind, dates };
    }
    case "cron":
      return { zone, kind: rule.kind, expression: rule.excludes };
    case "daily":
      return {
        zone,
        kind: rule.kind,
        fromMs: timeOfDayMs(rule.excludes.from),
        toMs: timeOfDayMs(rule.excludes.to),
        invert,
      };
  }
}

/** Undefined if it, or one of its bases, is not one of Quartz's own six. */
export function javaCalendar(bytes: Buffer, jvmZone: string | undefined): Calendar | undefined {
  const decoded = decodeCalendar(bytes);
  if (!decoded.ok) return undefined;
  const rules: CalendarRule[] = [];
  for (let value: unknown = decoded.value; value !== null; ) {
    const link = storedLink.safeParse(value).data;
    const rule = link && storedRule.safeParse({ excludes: link.excludesAllBut, ...(value as object) }).data;
    if (!link || !rule) return undefined;
    rules.push(ruleOf(rule, link.zone ?? jvmZone, link.excludesAllBut !== undefined));
    value = link.base;
  }
  return rules;
}

/** What the job sees: its own data, overlaid with the trigger's. */
export function javaJobData(...blobs: (Buffer | null)[]): Json {
  const maps = blobs
    .map((bytes) => decodeJobData(bytes))
    .map((each) => (each.ok ? each.value : { "@unreadable": each.reason }));
  return Object.fromEntries(maps.flatMap((map) => Object.entries(map ?? {})));
}
