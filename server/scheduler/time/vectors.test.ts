import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { nextFireTimes } from "../preview.ts";
import { timeOfDayMs } from "../timing-options.ts";
import { parseCron } from "./cron.ts";
import { misfirePolicy, settleLateness } from "./misfire.ts";
import { slotAfter, upcoming } from "./timeline.ts";

function vectors(name) {
  const text = readFileSync(new URL(`../../../test/vectors/quartz/${name}.jsonl`, import.meta.url), "utf8");
  return text
    .trim()
    .split("\n")
    .map((line, index) => ({ line: index + 1, ...JSON.parse(line) }));
}

const ms = (text) => (text == null ? undefined : Date.parse(text));
const iso = (time) => new Date(time).toISOString();

function cronTimes({ expr, zone, after }, daylightSaving) {
  const schedule = { kind: "cron", expression: expr, zone, start: 0, end: null, daylightSaving };
  const timing = { schedule, calendar: [], zone };
  return upcoming({ ...timing, next: slotAfter(timing, ms(after)), timesTriggered: 0 }, 6).map(iso);
}

function scheduleOf(trigger) {
  const bounds = { start: ms(trigger.start), end: ms(trigger.end) ?? null, zone: trigger.zone };
  const steps = { every: trigger.interval, unit: trigger.unit?.toLowerCase() };
  if (trigger.kind === "simple") return { ...trigger, ...bounds };
  if (trigger.kind === "cron") return { kind: "cron", ...bounds, expression: trigger.expr };
  if (trigger.kind === "calendarInterval") return { kind: "interval", ...bounds, ...steps };
  const window = { fromMs: timeOfDayMs(trigger.startTimeOfDay), toMs: timeOfDayMs(trigger.endTimeOfDay) };
  return {
    kind: "daily",
    ...bounds,
    ...steps,
    ...window,
    weekdays: trigger.daysOfWeek,
    repeatCount: trigger.repeatCount,
  };
}

function calendarOf(calendar) {
  if (!calendar) return [];
  const range = calendar.from && { fromMs: timeOfDayMs(calendar.from), toMs: timeOfDayMs(calendar.to) };
  return [{ ...calendar, ...range, expression: calendar.expr }, ...calendarOf(calendar.base)];
}

function timingOf({ trigger, calendar }) {
  return { schedule: scheduleOf(trigger), calendar: calendarOf(calendar), zone: "UTC" };
}

function firesOf(vector, overrides = {}) {
  const timing = timingOf(vector);
  Object.assign(timing.schedule, overrides);
  return upcoming({ ...timing, next: slotAfter(timing, -1), timesTriggered: 0 }, 12);
}

const expectedTimes = (vector) => (vector.byRule ?? vector.next).map(ms).map(iso);

describe("cron", () => {
  const lines = vectors("cron");

  test("gives Quartz's times away from clock changes, and the right ones where Quartz drops a W", () => {
    const plain = lines.filter(({ dst }) => !dst);
    expect(plain).toHaveLength(457);
    for (const vector of plain) {
      const times = nextFireTimes({ cron: vector.expr, zone: vector.zone }, { after: vector.after, count: 6 });
      expect(times.map(iso), vector.expr).toEqual(expectedTimes(vector));
    }
  });

  test("gives Quartz's times on every line under Quartz's daylight-saving policy", () => {
    expect(lines).toHaveLength(601);
    for (const vector of lines) expect(cronTimes(vector, "quartz"), vector.expr).toEqual(expectedTimes(vector));
  });

  test("follows Tidemark's daylight-saving rule", () => {
    const dst = vectors("cron-dst");
    expect(dst).toHaveLength(72);
    for (const vector of dst) expect(cronTimes(vector), vector.expr).toEqual(expectedTimes(vector));
  });

  const OBVIOUS = {
    "14 12 * * *": "0 14 12 * * ?",
    "12 4 * * *": "0 12 4 * * ?",
    "@daily": "0 0 0 * * ?",
    "0 16 6 * * *": "0 16 6 * * ?",
    "0 0 8 * * *": "0 0 8 * * ?",
    "0 0 21 ? * SUNDAY": "0 0 21 ? * SUN",
    "0 1 7 ? * FRIDAY": "0 1 7 ? * FRI",
    "13 0 14 ? * TUESDAY-FRIDAY": "13 0 14 ? * TUE-FRI",
    "0 30 4 ? * MONDAY-FRIDAY": "0 30 4 ? * MON-FRI",
    "0 53 18 ? * MON-FRI/3": "0 53 18 ? * 2-6/3",
    "53 0 8 ? * MON-FRI/2": "53 0 8 ? * 2-6/2",
    "0 42 9 1 APR/4 ?": "0 42 9 1 4/4 ?",
    "0 15 7 1 JAN/3 ?": "0 15 7 1 1/3 ?",
  };

  test("refuses a malformed expression, unless it has one obvious meaning", () => {
    const invalid = vectors("cron-invalid");
    expect(invalid).toHaveLength(164);
    for (const { expr } of invalid) {
      if (expr in OBVIOUS) expect(parseCron(expr)).toEqual(parseCron(OBVIOUS[expr]));
      else expect(() => parseCron(expr), expr).toThrow(/^Invalid cron expression .* fields?\b/);
    }
  });
});

describe("triggers", () => {
  const lines = vectors("triggers");

  // By line: Quartz's time, and ours in its place.
  /** A wall time that occurs twice is its first pass. Quartz takes the second. */
  const FIRST_PASS = {
    98: ["2025-04-06T03:51:49Z", "2025-04-06T02:51:49Z"],
    185: ["2012-11-04T06:00:00Z", "2012-11-04T05:00:00Z"],
    199: ["2029-10-28T01:20:00Z", "2029-10-28T00:20:00Z"],
    213: ["2014-04-05T15:15:00Z", "2014-04-05T14:45:00Z"],
    227: ["2018-02-18T02:00:00Z", "2018-02-18T01:00:00Z"],
    241: ["2025-04-06T03:00:00Z", "2025-04-06T02:00:00Z"],
  };
  /** A wall time in a gap is the gap's end. Quartz moves it by the gap's length or, with skip-day (null), drops it. */
  const END_OF_GAP = {
    174: [null, "2018-03-11T07:00:00Z"],
    187: ["2028-03-26T01:20:00Z", "2028-03-26T01:00:00Z"],
    188: [null, "2024-03-31T01:00:00Z"],
    215: ["2013-10-20T03:15:00Z", "2013-10-20T03:00:00Z"],
    216: [null, "2014-10-19T03:00:00Z"],
    220: ["2014-10-19T03:20:00Z", "2014-10-19T03:00:00Z"],
    230: [null, "2023-09-03T04:00:00Z"],
    234: ["2025-09-07T04:20:00Z", "2025-09-07T04:00:00Z"],
  };

  test("every kind, under every calendar, fires when Quartz's does", () => {
    const sound = lines.filter(({ fault }) => !fault);
    expect(sound).toHaveLength(323);
    for (const vector of sound) {
      const [theirs, ours] = (FIRST_PASS[vector.line] ?? END_OF_GAP[vector.line] ?? []).map(ms);
      const fires = [...vector.fires.map(ms).filter((time) => time !== theirs), ...(ours ? [ours] : [])];
      const expected = fires.sort((a, b) => a - b).slice(0, 12);
      expect(firesOf(vector).map(iso), `line ${vector.line}`).toEqual(expected.map(iso));
    }
  });

  const faulty = (fault) => lines.filter((vector) => vector.fault === fault);
  const local = (time, timeZone) => new Date(time).toLocaleString("sv", { timeZone });

  test("a daily trigger does not fire after its end", () => {
    for (const vector of faulty("after-end")) {
      expect(firesOf(vector)).toEqual(vector.fires.map(ms).filter((time) => time <= ms(vector.trigger.end)));
    }
    expect.assertions(4);
  });

  test("an interval returns to its time of day after a gap", () => {
    for (const vector of faulty("dst-drift")) {
      const times = firesOf(vector).map((time) => local(time, vector.trigger.zone).slice(11));
      expect(times.filter((time) => time !== times[0]).length, `line ${vector.line}`).toBeLessThanOrEqual(1);
    }
    expect.assertions(12);
  });

  test("an interval returns to its day of the month after a short month", () => {
    for (const vector of faulty("month-end-drift")) {
      const dates = firesOf(vector).map((time) => local(time, vector.trigger.zone).slice(0, 10).split("-").map(Number));
      const right = dates.map(([year, month]) =>
        Math.min(dates[0][2], new Date(Date.UTC(year, month, 0)).getUTCDate()),
      );
      expect(dates.map((date) => date[2])).toEqual(right);
    }
    expect.assertions(11);
  });

  test("a daily calendar does not exclude midnight", () => {
    for (const vector of faulty("midnight-excluded")) {
      const extra = firesOf(vector).filter((time) => !vector.fires.map(ms).includes(time));
      expect(new Set(extra.map((time) => local(time, vector.calendar.zone).slice(11)))).toEqual(new Set(["00:00:00"]));
    }
    expect.assertions(3);
  });
});

describe("misfires", () => {
  const lines = vectors("misfire").map((vector) => {
    const timing = timingOf(vector);
    const { kind, repeatCount } = timing.schedule;
    const repeats = kind === "simple" && repeatCount !== 0;
    // Quartz's "fire now" on a repeating simple trigger is its "now with remaining count".
    const policy = misfirePolicy(repeats && vector.instruction === 1 ? 3 : vector.instruction, kind);
    const before = { ...timing, next: ms(vector.before.next), timesTriggered: vector.before.timesTriggered ?? 0 };
    const now = ms(vector.now);
    const settlement = settleLateness(before, { policy, thresholdMs: 60_000 }, now);
    const firesOnce = policy === "once" || (policy === "smart" && !repeats);
    return { ...vector, policy, before, now, firesOnce, ...settlement };
  });
  /** Every slot up to the clock, found one at a time. */
  const overdue = ({ before, now }) => {
    const slots = [];
    for (let slot = before.next; slot <= now; slot = slotAfter(before, slot)) slots.push(slot);
    return slots;
  };

  test("a single fire stands for the latest missed slot, where Quartz's stands for the clock", () => {
    const once = lines.filter(({ firesOnce }) => firesOnce);
    expect(once).toHaveLength(79);
    for (const vector of once) {
      const expected = [overdue(vector).at(-1), ...vector.fires.slice(1).map(ms)];
      expect(upcoming(vector.position, 6), `line ${vector.line}`).toEqual(expected);
    }
  });

  /** "Now" obeys the calendar and the end time like any other slot. On these lines Quartz fires though they forbid it. */
  const FORBIDDEN_NOW = [46, 58, 68, 92, 94];

  test("every other instruction gives Quartz's times and counts", () => {
    expect(lines).toHaveLength(298);
    for (const vector of lines.filter(({ firesOnce }) => !firesOnce)) {
      const { position, after, line } = vector;
      const dropped = FORBIDDEN_NOW.includes(line) ? 1 : 0;
      expect(upcoming(position, 6 - dropped), `line ${line}`).toEqual(vector.fires.slice(dropped).map(ms));
      if (position.schedule.kind !== "simple" || after.next === null) continue;
      const { start, repeatCount } = position.schedule;
      expect([start, repeatCount, position.timesTriggered], `line ${line}`).toEqual([
        ms(after.start),
        after.repeatCount,
        after.timesTriggered,
      ]);
    }
  });

  test("the missed run is exactly the slots that will not fire", () => {
    for (const vector of lines) {
      const slots = vector.policy === "catch-up" ? [] : overdue(vector).slice(0, vector.firesOnce ? -1 : undefined);
      const run = { first: slots[0], last: slots.at(-1), count: slots.length, reason: vector.policy };
      expect(vector.missed, `line ${vector.line}`).toEqual(slots.length > 0 ? run : undefined);
    }
  });
});
