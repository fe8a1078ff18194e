import { z } from "zod";
import { ExactDate, microsOf, utcMidnight } from "../values/exact-date.ts";
import { CellFault, type CellParser } from "./cell.ts";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const DAY_MS = 86_400_000;

const TOKENS = /Y+|M+|D+|[^YMD]/gi;

export const dateFormatOption = z.string().refine((format) => {
  const tokens = format.toUpperCase().match(/[A-Z]+?(?<=([A-Z]))(?!\1)/g) ?? [];
  return /^D{1,2} M{1,4} (YY|YYYY)$/.test(tokens.sort().join(" "));
}, 'expected a day, a month and a year, such as "DD.MM.YYYY", "M/D/YY" or "D MMM YYYY". A time after the date needs no format');

const TIME =
  "(?:(?:T|,? +)(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?" +
  "(?:\\s?(?<half>[AP])M)? ?(?<offset>Z|UTC|GMT|[+-]\\d\\d(?::?[0-5]\\d)?)?)?$";

/** A date that starts with its year can be read in only one way. */
const YEAR_FIRST = new RegExp(`^(?<year>\\d{4})(?<mark>[-/.])(?<month>\\d\\d?)\\k<mark>(?<day>\\d\\d?)${TIME}`, "i");

/** The usual forms, where they are sure to be valid, take a short cut. PostgreSQL reads them as they stand. */
const SURE_DAY = "[12]\\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\\d|2[0-8])";
const PLAIN_DATE = new RegExp(`^${SURE_DAY}$`);
const PLAIN_TIMESTAMP = new RegExp(
  `^${SURE_DAY}[T ](?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(?:\\.\\d{1,6})?(?:Z|[+-](?:0\\d|1[0-4])(?::[0-5]\\d)?)?$`,
);

/** Dates in some other order, with or without a month's name, in one run of digits, or as a spreadsheet's day count. */
const OTHER_FORMAT = /^(?:\d\d?[-/. ]+(?:\d\d?|[a-z]{3,9})[-/., ]+\d{2,4}|[a-z]{3,9}\.? \d\d?,? \d{4}|\d{8})(?!\d)/i;

function compile(format: string): RegExp {
  // Only a separator tells where a day or month of one digit ends.
  const digits = /^[YMD]+$/i.test(format) ? "\\d\\d" : "\\d\\d?";
  const date = format.replace(TOKENS, (token) => {
    const letter = token[0]?.toUpperCase();
    if (letter === "Y") return `(?<year>\\d{${token.length}})`;
    if (letter === "M") return `(?<month>${token.length > 2 ? "[a-z]{3,9}" : digits})`;
    return letter === "D" ? `(?<day>${digits})` : `\\u{${token.charCodeAt(0).toString(16)}}`;
  });
  return new RegExp(`^${date}${TIME}`, "iu");
}

interface WallTime {
  /** As if it were UTC. */
  midnight: number;
  /** Since midnight. */
  micros: number;
  offset: string | undefined;
}

function wallTime(parts: Record<string, string | undefined>): WallTime | undefined {
  const { year = "", month = "", half } = parts;
  const fullYear = Number(year) + (year.length > 2 ? 0 : Number(year) < 69 ? 2000 : 1900);
  const monthNumber =
    Number(month) || MONTHS.findIndex((name) => month.length > 2 && name.startsWith(month.toLowerCase())) + 1;
  const [day, minute, second] = [Number(parts.day), Number(parts.minute ?? 0), Number(parts.second ?? 0)];
  const clockHour = Number(parts.hour ?? 0);
  const hour = half ? (clockHour % 12) + (half.toUpperCase() === "P" ? 12 : 0) : clockHour;
  const midnight = utcMidnight(fullYear, monthNumber, day);
  const realDay =
    fullYear > 0 &&
    monthNumber >= 1 &&
    monthNumber <= 12 &&
    day >= 1 &&
    midnight < utcMidnight(fullYear, monthNumber + 1, 1);
  if (!realDay || clockHour > (half ? 12 : 23) || minute > 59 || second > 59) return undefined;
  return {
    midnight,
    micros: (hour * 3600 + minute * 60 + second) * 1e6 + microsOf(parts.fraction),
    offset: parts.offset,
  };
}

function wallTimeParser(format: string | undefined): CellParser<WallTime> {
  const stated = format === undefined ? undefined : compile(format);
  const noSuchDay = new CellFault(`there is no such date or time. Correct it, or check \`dateFormat\`.`);
  const notADate = new CellFault(
    `the value is not a date as ${format ?? "YYYY-MM-DD"}. Correct it, state another \`dateFormat\`, or list it in \`nulls\` if it means no value.`,
  );
  const ambiguous = new CellFault(
    'the date is not written as YYYY-MM-DD, and its order is not guessed. State `dateFormat`, such as "DD.MM.YYYY" or "MM/DD/YYYY".',
    true,
  );
  return (text) => {
    const parts = (stated?.exec(text) ?? YEAR_FIRST.exec(text))?.groups;
    if (parts) return wallTime(parts) ?? noSuchDay;
    return !stated && OTHER_FORMAT.test(text) ? ambiguous : notADate;
  };
}

/** Gives `YYYY-MM-DD`: a day is not an instant, so it is not a Date. */
export function dateParser(format: string | undefined): CellParser<string> {
  const parse = wallTimeParser(format);
  const hasTime = new CellFault('the date has a time of day, which would be lost. Declare the column as "timestamp".');
  return (text) => {
    if (format === undefined && PLAIN_DATE.test(text)) return text;
    const wall = parse(text);
    if (wall instanceof CellFault) return wall;
    return wall.micros > 0 ? hasTime : new Date(wall.midnight).toISOString().slice(0, 10);
  };
}

/** From `Z`, `+01`, `-0530` or `GMT+05:30:15`. */
function offsetMs(text: string): number {
  const [, sign, hours = 0, minutes = 0, seconds = 0] = /([+-])(\d\d):?(\d\d)?:?(\d\d)?/.exec(text) ?? [];
  return (sign === "-" ? -1000 : 1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

function zoneFormat(zone: string): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
}

export const zoneOption = z.string().refine((zone) => {
  try {
    return Boolean(zoneFormat(zone));
  } catch {
    return false;
  }
}, 'expected a time zone such as "Europe/Berlin"');

/** The offsets that a wall time can have in the zone: none in a gap, two in a repeated hour. */
function zoneOffsets(zone: string): (wall: WallTime) => number[] {
  const format = zoneFormat(zone);
  const offsetAt = (time: number): number => offsetMs(format.format(time));
  // Intl is slow, and a file's times fall on few days.
  const around = new Map<number, number[]>();
  return ({ midnight, micros }) => {
    if (around.size > 100_000) around.clear();
    const offsets = around.get(midnight) ?? [
      ...new Set([offsetAt(midnight - DAY_MS), offsetAt(midnight + 2 * DAY_MS)]),
    ];
    around.set(midnight, offsets);
    return offsets.length === 1
      ? offsets
      : offsets.filter((offset) => offsetAt(midnight + micros / 1000 - offset) === offset);
  };
}

/** `zone` is for values that carry no offset. */
export function timestampParser(format: string | undefined, zone: string): CellParser<Date> {
  const parse = wallTimeParser(format);
  const offsetsOf = zoneOffsets(zone);
  const unclear = new CellFault(
    `the clocks of ${zone} skip or repeat this time. Write it with its offset, or check \`zone\`.`,
  );
  const isUtc = zone === "UTC";
  return (text) => {
    if (format === undefined && PLAIN_TIMESTAMP.test(text)) {
      if (text.endsWith("Z")) return ExactDate.fromServer(`${text.slice(0, -1)}+00`, "timestamptz");
      if (text.includes("+", 19) || text.includes("-", 19)) return ExactDate.fromServer(text, "timestamptz");
      if (isUtc) return ExactDate.fromServer(`${text}+00`, "timestamptz");
    }
    const wall = parse(text);
    if (wall instanceof CellFault) return wall;
    const offsets = wall.offset === undefined ? offsetsOf(wall) : [offsetMs(wall.offset)];
    return offsets.length === 1 ? ExactDate.at(wall.midnight - (offsets[0] as number), wall.micros) : unclear;
  };
}
