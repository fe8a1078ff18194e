// Parses Quartz's cron, strictly, and Unix cron by rewriting it as Quartz's.
import { TidemarkError } from "../../../lib/errors.ts";
import { LAST_YEAR } from "./zone.ts";

/** One item of a day field. Weekdays run from 1, Sunday, to 7. */
export type DayRule =
  | { kind: "days"; days: number[] }
  /** `15W`, `L`, `L-2`, `L-2W`. With `fromEnd`, `day` counts back from the month's last. */
  | { kind: "day"; day: number; fromEnd: boolean; nearestWeekday: boolean }
  | { kind: "weekdays"; weekdays: number[] }
  | { kind: "nth-weekday"; weekday: number; nth: number | "last" };

/** The lists are sorted. */
export interface Cron {
  /** The form that is stored, which Quartz reads with the same meaning. */
  expression: string;
  seconds: number[];
  minutes: number[];
  hours: number[];
  days: DayRule[];
  months: number[];
  /** Undefined: every year. */
  years: number[] | undefined;
}

interface Field {
  name: string;
  min: number;
  max: number;
  /** Full names, from `min` on. The first three letters do as well. */
  names?: readonly string[];
}

const WEEKDAY_NAMES = "SUNDAY MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY".split(" ");
const MONTH_NAMES = "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER".split(" ");
export const WEEKDAYS = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"] as const;

const SECONDS: Field = { name: "second", min: 0, max: 59 };
const MINUTES: Field = { name: "minute", min: 0, max: 59 };
const HOURS: Field = { name: "hour", min: 0, max: 23 };
const DAYS: Field = { name: "day of month", min: 1, max: 31 };
const MONTHS: Field = { name: "month", min: 1, max: 12, names: MONTH_NAMES };
const DAYS_OF_WEEK: Field = { name: "day of week", min: 1, max: 7, names: WEEKDAY_NAMES };
const UNIX_DAYS_OF_WEEK: Field = { ...DAYS_OF_WEEK, min: 0 };
const YEARS: Field = { name: "year", min: 1970, max: LAST_YEAR };

const MACROS = new Map([
  ["@YEARLY", "0 0 1 1 *"],
  ["@ANNUALLY", "0 0 1 1 *"],
  ["@MONTHLY", "0 0 1 * *"],
  ["@WEEKLY", "0 0 * * 0"],
  ["@DAILY", "0 0 * * *"],
  ["@HOURLY", "0 * * * *"],
]);

/** The width of Quartz's column. */
const MAX_LENGTH = 120;

/** What is wrong. `parseCron` adds the expression. */
class Problem extends Error {}

function refuse(field: Field, problem: string): never {
  throw new Problem(`in the ${field.name} field, ${problem}`);
}

function numberIn(field: Field, text: string, min: number, max: number, what: string = ""): number {
  const value = Number(text);
  if (!/^\d+$/.test(text) || value < min || value > max) {
    const hint = field === DAYS_OF_WEEK && what === "" ? ", where 1 is Sunday" : "";
    refuse(field, `${what}"${text}" is not a number from ${min} to ${max}${hint}`);
  }
  return value;
}

function isName(text: string): boolean {
  return /^[A-Z]/.test(text);
}

function parseValue(field: Field, text: string): number {
  if (!field.names || !isName(text)) return numberIn(field, text, field.min, field.max);
  const index = field.names.findIndex((name) => text === name || text === name.slice(0, 3));
  if (index < 0) refuse(field, `"${text}" is none of ${field.names.map((name) => name.slice(0, 3)).join(", ")}`);
  return field.min + index;
}

/** `*`, `a` or `a-b`, each with or without `/step`. A backward range wraps, and keeps its step across the wrap. */
function parseItem(field: Field, item: string): number[] {
  const match = /^(?:\*|(\w+)(?:-(\w+))?|(?=\/))(?:\/(\w*))?$/.exec(item);
  if (!match) refuse(field, `"${item}" is not a value, a range such as 1-5 or a step such as */2`);
  const [, from, to, every] = match;
  if (from !== undefined && to !== undefined && field.names && isName(from) !== isName(to)) {
    refuse(field, `the range "${item}" mixes a name and a number`);
  }
  const step = every === undefined ? 1 : numberIn(field, every, 1, field.max, "the step ");
  const first = from === undefined ? field.min : parseValue(field, from);
  const open = from === undefined || every !== undefined;
  let last = to === undefined ? (open ? field.max : first) : parseValue(field, to);
  const size = field === UNIX_DAYS_OF_WEEK ? 7 : field.max - field.min + 1;
  if (last < first && field === YEARS) refuse(field, `the range "${item}" runs backwards`);
  if (last < first) last += size;
  const values: number[] = [];
  for (let value = first; value <= last; value += step) values.push(field.min + ((value - field.min) % size));
  return values;
}

function parseList(field: Field, text: string): number[] {
  return [...new Set(text.split(",").flatMap((item) => parseItem(field, item)))].sort((a, b) => a - b);
}

function parseDayOfMonth(item: string): DayRule {
  const last = /^L(?:-(\d*))?(W?)$/.exec(item);
  if (last) {
    const day = numberIn(DAYS, last[1] ?? "0", 0, 30, "the offset ");
    return { kind: "day", day, fromEnd: true, nearestWeekday: last[2] === "W" };
  }
  if (!item.endsWith("W")) return { kind: "days", days: parseItem(DAYS, item) };
  const day = numberIn(DAYS, item.slice(0, -1), 1, 31, "before W, ");
  return { kind: "day", day, fromEnd: false, nearestWeekday: true };
}

function parseDayOfWeek(text: string): DayRule {
  if (text === "L") return { kind: "weekdays", weekdays: [7] };
  if (/[L#]/.test(text) && text.includes(",")) refuse(DAYS_OF_WEEK, "L and # cannot be part of a list");
  const [, day, nth] = /^(\w+)(?:L|#(\d*))$/.exec(text) ?? [];
  if (day === undefined) return { kind: "weekdays", weekdays: parseList(DAYS_OF_WEEK, text) };
  const weekday = parseValue(DAYS_OF_WEEK, day);
  const position = nth === undefined ? "last" : numberIn(DAYS_OF_WEEK, nth, 1, 5, "after #, ");
  return { kind: "nth-weekday", weekday, nth: position };
}

/** Quartz reads three letters of a name and ignores a step after one, so neither is stored as written. */
function storedNames(field: Field, text: string): string {
  const names = new RegExp(field.names?.flatMap((name) => [name, name.slice(0, 3)]).join("|") ?? "", "g");
  const stored = (item: string): string =>
    item.replace(names, (name) => (item.includes("/") ? String(parseValue(field, name)) : name.slice(0, 3)));
  return text.split(",").map(stored).join(",");
}

function parseQuartz(fields: string[]): Cron {
  const [second = "", minute = "", hour = "", day = "", month = "", written = "", year] = fields;
  const weekday = day === "*" && written === "*" ? "?" : written;
  const cron = {
    seconds: parseList(SECONDS, second),
    minutes: parseList(MINUTES, minute),
    hours: parseList(HOURS, hour),
    days: [
      ...(day === "?" ? [] : day.split(",").map(parseDayOfMonth)),
      ...(weekday === "?" ? [] : [parseDayOfWeek(weekday)]),
    ],
    months: parseList(MONTHS, month),
    years: year === undefined || year === "*" ? undefined : parseList(YEARS, year),
  };
  if ((day === "?") === (weekday === "?")) {
    throw new Problem("exactly one of the day of month field and the day of week field must be ?");
  }
  const stored = [second, minute, hour, day, storedNames(MONTHS, month), storedNames(DAYS_OF_WEEK, weekday), year];
  return { expression: stored.join(" ").trimEnd(), ...cron };
}

/** Names, with runs of three or more as ranges. `weekdays` are sorted, and count from 0. */
function weekdayNames(weekdays: number[]): string {
  const runs = weekdays
    .filter((first) => !weekdays.includes(first - 1))
    .map((first) => {
      let last = first;
      while (weekdays.includes(last + 1)) last++;
      return last - first > 1 ? `${WEEKDAYS[first]}-${WEEKDAYS[last]}` : WEEKDAYS.slice(first, last + 1).join(",");
    });
  return runs.join(",");
}

function unixAsQuartz(fields: string[]): string[] {
  for (const [index, field] of [MINUTES, HOURS, DAYS, MONTHS, UNIX_DAYS_OF_WEEK].entries()) {
    for (const item of (fields[index] ?? "").split(",")) {
      const quartzOnly = /^\w*\/|[?#]/.test(item) || (field === DAYS && /[LW]/.test(item));
      if (!quartzOnly) continue;
      refuse(field, `"${item}" is Quartz syntax, but five fields are Unix cron. Quartz cron has six, seconds first`);
    }
  }
  const [minute = "", hour = "", day = "", month = "", weekday = ""] = fields;
  if (weekday === "*") return ["0", minute, hour, day, month, "?"];
  if (day !== "*") {
    throw new Problem(
      "it restricts both the day of month field and the day of week field, which Quartz's tables cannot hold. Use one trigger for each",
    );
  }
  return ["0", minute, hour, "?", month, weekdayNames(parseList(UNIX_DAYS_OF_WEEK, weekday))];
}

function parse(text: string): Cron {
  const tooLong = `it is longer than ${MAX_LENGTH} characters`;
  const written = text.trim().toUpperCase();
  if (written.length > MAX_LENGTH) throw new Problem(tooLong);
  const fields = (MACROS.get(written) ?? written).match(/\S+/g) ?? [];
  if (fields.length < 5 || fields.length > 7) {
    throw new Problem(`it has ${fields.length} fields. Unix cron has five, and Quartz cron six or seven`);
  }
  const cron = parseQuartz(fields.length === 5 ? unixAsQuartz(fields) : fields);
  if (cron.expression.length > MAX_LENGTH) throw new Problem(`in Quartz's form ${tooLong}`);
  return cron;
}

export function parseCron(text: string): Cron {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const message = `Invalid cron expression "${text.slice(0, MAX_LENGTH)}": ${error.message}.`;
    throw new TidemarkError("invalid", "INVALID_CRON", message);
  }
}
