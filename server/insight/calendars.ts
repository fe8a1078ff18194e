import { type Calendar, type CalendarRule, stretchAt } from "../scheduler/time/calendar.ts";
import { WEEKDAYS } from "../scheduler/time/cron.ts";
import { DAY } from "../scheduler/time/zone.ts";
import { databaseTime, type Reader } from "./source.ts";
import { loadCalendars, loadTriggers } from "./trigger-facts.ts";
import type { CalendarView } from "./views/scheduler.ts";
import { counted, iso } from "./words.ts";

const MAX_TRIGGERS = 1000;
/** A rule may cover a day an hour at a time. One that changes more often than that covers no whole day. */
const MAX_STRETCHES_A_DAY = 24;

function describeRule(rule: CalendarRule): string {
  const clock = (ms: number): string => iso(ms).slice(11, 19);
  switch (rule.kind) {
    case "holiday":
      return counted(rule.dates.length, "date");
    case "annual":
      return `${counted(rule.days.length, "day")} of every year`;
    case "monthly":
      return `day ${rule.days.join(", ")} of every month`;
    case "weekly":
      return `every ${rule.days.map((day) => WEEKDAYS[day - 1]).join(", ")}`;
    case "daily":
      return `${rule.invert ? "all but " : ""}${clock(rule.fromMs)} to ${clock(rule.toMs)} each day`;
    case "cron":
      return `what ${rule.expression} matches`;
  }
}

function describeCalendar(calendar: Calendar | undefined): string {
  if (!calendar) return "This calendar cannot be read here: it is damaged, or of the application's own class";
  return `Excludes ${calendar.map((rule) => describeRule(rule) + (rule.zone ? ` (${rule.zone})` : "")).join("; ") || "nothing"}`;
}

/** By the clock on the wall, in whatever zone the calendar is read. */
function excludedDays(calendar: Calendar, year: number): string[] {
  const wall = calendar.map((rule) => ({ ...rule, zone: undefined }));
  const days: string[] = [];
  for (let midnight = Date.UTC(year, 0); midnight < Date.UTC(year + 1, 0); midnight += DAY) {
    let covered = midnight;
    for (let stretches = 0; stretches < MAX_STRETCHES_A_DAY && covered < midnight + DAY; stretches++) {
      const { excluded, until } = stretchAt(wall, "UTC", covered);
      if (!excluded) break;
      covered = until;
    }
    if (covered >= midnight + DAY) days.push(iso(midnight).slice(0, 10));
  }
  return days;
}

export async function listCalendars(
  { source }: Reader,
  request: { year?: number | undefined },
): Promise<{ year: number; items: CalendarView[] }> {
  const [calendars, triggers, now] = await Promise.all([
    loadCalendars(source),
    loadTriggers(source, { where: source.sql`q.calendar_name is not null`, limit: MAX_TRIGGERS }),
    databaseTime(source),
  ]);
  const year = request.year ?? new Date(now).getUTCFullYear();
  const items = Array.from(calendars, ([name, calendar]) => ({
    name,
    words: describeCalendar(calendar),
    excludedDays: excludedDays(calendar ?? [], year),
    triggers: triggers.flatMap((row) => (row.calendarName === name ? { group: row.group, name: row.name } : [])),
  }));
  return { year, items };
}
