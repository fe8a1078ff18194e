import type { Json, JsonObject } from "../../../lib/json.ts";
import { monthDayText, timeText } from "./java-time.ts";
import { damaged, isJava } from "./object-stream.ts";
import type { Presenter, SerialForm } from "./serial-form.ts";

/** By `java.util.Calendar`'s numbers, which start at 1. */
const WEEKDAYS = [null, "SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];
/** Positions in `java.util.Calendar.fields`. */
const MONTH = 2;
const DAY_OF_MONTH = 5;

/** A calendar excludes what it names and what its `base` excludes. A null `zone` is the JVM's. */
function calendar(kind: string, details: (form: SerialForm) => JsonObject): Presenter {
  return (form) => ({
    kind,
    description: form.field("description"),
    zone: form.field("timeZone"),
    ...details(form),
    base: form.field("baseCalendar"),
  });
}

function excludedIndexes(form: SerialForm): number[] {
  return form.list("excludeDays").flatMap((excluded, index) => (excluded === true ? [index] : []));
}

/** Quartz compares each day's month and day fields. Its instant could fall on another date in UTC. */
function annualDays(form: SerialForm): Json {
  const list = form.raw("excludeDays");
  if (!isJava("object", list)) throw damaged();
  return (list.written[0]?.objects ?? []).map((day) => {
    const fields = isJava("object", day) ? form.plain(day.fields.get("fields") ?? null) : null;
    if (!Array.isArray(fields) || !fields.every((field) => typeof field === "number")) throw damaged();
    return monthDayText(Number(fields[MONTH]) + 1, Number(fields[DAY_OF_MONTH]));
  });
}

/** A cron calendar keeps its zone in its expression. */
function cronDetails(form: SerialForm): JsonObject {
  const expression = form.part("cronExpression");
  return { zone: expression.field("timeZone"), excludes: expression.field("cronExpression") };
}

function dailyBound(form: SerialForm, bound: "rangeStarting" | "rangeEnding"): string {
  const part = (name: string): number => form.int(bound + name);
  return timeText(part("HourOfDay"), part("Minute"), part("Second"), part("Millis") * 1e6);
}

export const QUARTZ_CLASSES: Readonly<Record<string, Presenter>> = {
  // The superclass of JobDataMap.
  "org.quartz.utils.DirtyFlagMap": (form) => form.field("map"),
  "org.quartz.impl.calendar.WeeklyCalendar": calendar("weekly", (form) => ({
    excludes: excludedIndexes(form).map((day) => WEEKDAYS[day] ?? null),
  })),
  "org.quartz.impl.calendar.MonthlyCalendar": calendar("monthly", (form) => ({
    excludes: excludedIndexes(form).map((index) => index + 1),
  })),
  "org.quartz.impl.calendar.AnnualCalendar": calendar("annual", (form) => ({ excludes: annualDays(form) })),
  // Each holiday is stored as the instant at which it begins.
  "org.quartz.impl.calendar.HolidayCalendar": calendar("holiday", (form) => ({ excludes: form.field("dates") })),
  "org.quartz.impl.calendar.CronCalendar": calendar("cron", cronDetails),
  "org.quartz.impl.calendar.DailyCalendar": calendar("daily", (form) => ({
    [form.raw("invertTimeRange") === true ? "excludesAllBut" : "excludes"]: {
      from: dailyBound(form, "rangeStarting"),
      to: dailyBound(form, "rangeEnding"),
    },
  })),
};
