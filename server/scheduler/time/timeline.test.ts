import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { describeSchedule } from "../describe.ts";
import { nextFireTimes, parseTiming } from "../preview.ts";
import { scheduleOf } from "../timing-options.ts";
import { parseCron } from "./cron.ts";
import { settleLateness } from "./misfire.ts";
import { slotAfter, slotsFrom, upcoming } from "./timeline.ts";
import { DAY, HOUR, MINUTE } from "./zone.ts";

const times = (timing, after, count, calendar?) =>
  nextFireTimes(timing, { after, count, calendar }).map((date) => date.toISOString().replace(".000", ""));

function positionOf(timing, start, calendar = []) {
  const settings = parseTiming(timing);
  const plan = { schedule: scheduleOf(settings, start), calendar, zone: settings.zone };
  return { ...plan, next: slotAfter(plan, start - 1), timesTriggered: 0 };
}

describe("clock changes", () => {
  const zone = "America/New_York";

  test("a daily time in the gap fires once, as the gap ends", () => {
    expect(times({ cron: "0 30 2 * * ?", zone }, "2025-03-08T12:00:00Z", 2)).toEqual([
      "2025-03-09T07:00:00Z",
      "2025-03-10T06:30:00Z",
    ]);
  });

  test("a frequent expression runs through both passes of a repeated hour, and a daily one fires once", () => {
    const frequent = times({ cron: "*/15 * * * * ?", zone }, "2025-11-02T04:59:45Z", 481);
    expect([frequent[0], frequent.at(-1)]).toEqual(["2025-11-02T05:00:00Z", "2025-11-02T07:00:00Z"]);
    expect(times({ cron: "0 30 1 * * ?", zone }, "2025-11-02T04:00:00Z", 2)).toEqual([
      "2025-11-02T05:30:00Z",
      "2025-11-03T06:30:00Z",
    ]);
  });

  test("a daily interval fires at 02:30 on every day that has one", () => {
    const timing = { interval: { every: 1, unit: "day" }, start: "2025-03-28T02:30", zone: "Europe/Amsterdam" };
    expect(times(timing, "2025-03-28T00:00:00Z", 4)).toEqual([
      "2025-03-28T01:30:00Z",
      "2025-03-29T01:30:00Z",
      "2025-03-30T01:00:00Z",
      "2025-03-31T00:30:00Z",
    ]);
  });

  const changes = fc.constantFrom(
    ["America/New_York", "2025-03-09T07:00:00Z"],
    ["America/New_York", "2025-11-02T06:00:00Z"],
    ["Australia/Lord_Howe", "2025-04-05T15:00:00Z"],
    ["Australia/Lord_Howe", "2025-10-04T15:30:00Z"],
    ["America/Santiago", "2025-04-06T03:00:00Z"],
    ["America/Santiago", "2025-09-07T04:00:00Z"],
    ["Pacific/Apia", "2011-12-30T10:00:00Z"],
  );
  const timings = fc.constantFrom(
    { cron: "0 */10 * * * ?" },
    { cron: "0,30 0/20 0-3,23 * * ?" },
    { cron: "0 30 2 * * ?" },
    { everyMs: 7 * MINUTE },
    { interval: { every: 1, unit: "day" } },
    { interval: { every: 25, unit: "minute" } },
    { daily: { every: 20, unit: "minute" } },
    { daily: { every: 15, unit: "minute", from: "00:10", to: "02:20" } },
    { daily: { every: 1, unit: "hour", from: "23:30" } },
  );
  const calendars = fc.subarray([
    { kind: "weekly", days: [2] },
    { kind: "daily", fromMs: 90 * MINUTE, toMs: 150 * MINUTE, invert: false },
    { kind: "cron", expression: "* 0-14 * * * ?", zone: "Asia/Kathmandu" },
  ]);
  const reach = fc.integer({ min: 0, max: 3 * DAY });

  test("across a gap or an overlap, every kind's times rise strictly and are counted exactly", () => {
    const property = fc.property(
      changes,
      timings,
      calendars,
      reach,
      reach,
      ([zone, at], timing, calendar, back, on) => {
        const [start, until] = [Date.parse(at) - back, Date.parse(at) + on];
        const position = positionOf({ ...timing, zone }, start, calendar);
        const slots = upcoming(position, Infinity, until);
        fc.pre(slots.length > 0);
        expect(slots.every((slot, index) => index === 0 || slot > slots[index - 1])).toBe(true);
        expect(slotsFrom(position, slots[0], until)).toEqual({
          first: slots[0],
          last: slots.at(-1),
          count: slots.length,
        });
      },
    );
    fc.assert(property, { numRuns: 400 });
  });
});

describe("fire times", () => {
  test("1W on a Sunday the 1st is Monday the 2nd", () => {
    expect(times({ cron: "0 0 0 1W * ?", zone: "Asia/Shanghai" }, "2023-01-01T00:00", 1)).toEqual([
      "2023-01-01T16:00:00Z",
    ]);
  });

  test("a daily window gives nothing after the end time", () => {
    const timing = { daily: { every: 1, unit: "hour", from: "09:00", to: "17:00" }, end: "2030-01-01T09:30:00Z" };
    expect(times(timing, "2030-01-01", 5)).toEqual(["2030-01-01T09:00:00Z"]);
  });

  test("a preview counts the fires that a limited trigger has already made", () => {
    const timing = { daily: { every: 12, unit: "hour" }, repeat: 3, start: "2030-01-01" };
    expect(times(timing, "2030-01-02T01:00:00Z", 5)).toEqual(["2030-01-02T12:00:00Z"]);
    expect(times(timing, "2030-01-03", 5)).toEqual([]);
  });

  test("a calendar without a zone is read in the trigger's", () => {
    const timing = { cron: "30 0 * * *", zone: "Europe/Berlin" };
    expect(times(timing, "2030-12-24T12:00", 1, { holiday: ["2030-12-25"] })).toEqual(["2030-12-25T23:30:00Z"]);
  });

  test("a calendar that excludes every slot ends the search", () => {
    expect(times({ cron: "0 0 * * SAT" }, "2030-01-01", 1, { weekly: ["SAT"] })).toEqual([]);
    expect(() => times({ cron: "* * * * *" }, "2030-01-01", 1, { cron: "0 * * * * ?" })).toThrow(/excludes at least/);
  });
});

describe("cron text", () => {
  test("cron-validation: Quartz's form is accepted, and a five-field hybrid is refused", () => {
    expect(parseCron("0 0/5 * * * ?").minutes).toHaveLength(12);
    expect(() => parseCron("0 0/5 * * *")).toThrow(
      /hour field, "0\/5" is Quartz syntax, but five fields are Unix cron/,
    );
    expect(() => parseCron("10 59 4RR * * ?")).toThrow(/in the hour field, "4RR" is not a number from 0 to 23/);
  });

  test.each([
    ["30 2 * * *", "0 30 2 * * ?"],
    ["*/5 9-17 * * 1-5", "0 */5 9-17 ? * MON-FRI"],
    ["0 0 * * 0", "0 0 0 ? * SUN"],
    ["0 0 * * 7", "0 0 0 ? * SUN"],
    ["0 0 * * 5-7", "0 0 0 ? * SUN,FRI,SAT"],
    ["0 0 * * fri-sun", "0 0 0 ? * SUN,FRI,SAT"],
    ["0 0 * * */2", "0 0 0 ? * SUN,TUE,THU,SAT"],
    ["0 0 1 april,july,December *", "0 0 0 1 APR,JUL,DEC ?"],
    ["0 0 0 ? JUL FRIL", "0 0 0 ? JUL FRIL"],
    ["0 0 0 ? * FRIDAYL", "0 0 0 ? * FRIL"],
  ])("%s is stored as %s", (written, stored) => {
    expect(parseCron(written).expression).toBe(stored);
  });

  test("Unix cron that restricts both days is refused with the reason", () => {
    expect(() => parseCron("0 0 1 * MON")).toThrow(/restricts both .* Use one trigger for each/);
  });

  test("any text is refused or has a stored form with the same meaning", () => {
    const item = fc.constantFrom(
      ..."* ? 0 1 7 5-2 */3 2/2 L LW 3W 6L 2#3 MON MONDAY-FRI/2 JUL MAY/2 1,5 , -".split(" "),
    );
    const plain = fc.constantFrom("*", "1", "*/3");
    const property = fc.property(fc.tuple(plain, plain, plain, item, item, item), fc.boolean(), (fields, unix) => {
      let cron: ReturnType<typeof parseCron>;
      try {
        cron = parseCron(fields.slice(unix ? 1 : 0).join(" "));
      } catch (error) {
        expect(error.code).toBe("INVALID_CRON");
        return;
      }
      expect(parseCron(cron.expression)).toEqual(cron);
    });
    fc.assert(property, { numRuns: 3000 });
  });

  test.each([
    [{ cron: "0 30 2 ? * 2-6" }, "At 02:30, Monday through Friday"],
    [{ cron: "30 2 * * 1" }, "At 02:30, only on Monday"],
    [{ cron: "0 0 9 ? * 1" }, "At 09:00, only on Sunday"],
    [{ cron: "0 0 9 ? * 6L" }, "At 09:00, on the last Friday of the month"],
    [{ cron: "0 0 9 ? * 7#2" }, "At 09:00, on the second Saturday of the month"],
    [{ cron: "0 0 9 ? * L" }, "At 09:00, only on Saturday"],
    [{ cron: "0 0 9 L * ?" }, "At 09:00, on the last day of the month"],
    [{ everyMs: 90_000, repeat: 2 }, "Every 90 seconds, 3 times in all"],
    [{ interval: { every: 2, unit: "week" }, end: "2030-01-01" }, "Every 2 weeks, until 2030-01-01"],
    [
      { daily: { every: 1, unit: "hour", from: "09:00", to: "17:00", days: ["MON"] } },
      "Every hour from 09:00 to 17:00, on Mon",
    ],
  ])("%j in words is %s", (timing, words) => {
    expect(describeSchedule(timing)).toBe(words);
  });
});

describe("lateness", () => {
  const start = Date.parse("2030-01-01T00:00:00Z");
  const settle = (timing, rules, lateMs, calendar?) =>
    settleLateness(positionOf(timing, start, calendar), { thresholdMs: 60_000, ...rules }, start + lateMs);

  test.each([
    [{ cron: "* * * * * ?", zone: "Europe/Berlin" }],
    [{ everyMs: 1000 }],
    [{ interval: { every: 1, unit: "second" } }],
    [{ daily: { every: 1, unit: "second" } }],
  ])("a year of missed seconds of %j is one run", (timing) => {
    const year = 365 * DAY;
    expect(settle(timing, { policy: "skip" }, year).missed.count).toBe(31_536_001);
    expect(settle(timing, { policy: "once" }, year)).toMatchObject({
      missed: { first: start, last: start + year - 1000, count: 31_536_000 },
      position: { next: start + year },
    });
  });

  test("under a calendar that changes every second, a long run is settled in parts", () => {
    const calendar = [{ kind: "cron", expression: "0/2 * * * * ?" }];
    const first = settle({ cron: "* * * * * ?" }, { policy: "skip" }, 12 * HOUR, calendar);
    const second = settleLateness(first.position, { policy: "skip", thresholdMs: 0 }, start + 12 * HOUR);
    expect([first.settled, second.settled, first.missed.count + second.missed.count]).toEqual([false, true, 21_600]);
  });

  test("misfire-threshold: a trigger misfires only when it is later than the threshold", () => {
    expect(settle({ everyMs: 15_000 }, { policy: "skip" }, 60_000).missed).toBeUndefined();
    expect(settle({ everyMs: 15_000 }, { policy: "skip" }, 60_001).missed.count).toBe(5);
  });

  test("misfire-simple-default: smart depends on the repeat count", () => {
    const next = (timing) => settle(timing, { policy: "smart" }, 95_000).position;
    expect(next({ everyMs: 10_000, repeat: 0 }).next).toBe(start);
    expect(next({ everyMs: 10_000 })).toMatchObject({ next: start + 100_000, timesTriggered: 10 });
    expect(next({ everyMs: 10_000, repeat: 20 })).toMatchObject({
      next: start + 95_000,
      schedule: { repeatCount: 20 },
    });
    const now = settle({ everyMs: 10_000, repeat: 20 }, { policy: "now-with-remaining-count" }, 95_000).position;
    expect(now).toMatchObject({ next: start + 95_000, schedule: { repeatCount: 11 } });
  });

  test("clock-step: a slot that is not due is settled, even if the last run seems to end after it", () => {
    const rules = { policy: "once", busyUntil: start + 60_000 };
    expect(settle({ everyMs: 10_000 }, rules, -5000)).toMatchObject({ settled: true, position: { next: start } });
  });

  test("misfire-max-window: catch-up keeps the slots inside the window, and 0 still lets a punctual slot fire", () => {
    const { missed, position } = settle({ everyMs: 10_000 }, { policy: "catch-up", maxLatenessMs: 30_000 }, 600_000);
    expect([missed.count, missed.reason, position.next]).toEqual([57, "max-lateness", start + 570_000]);
    expect(settle({ everyMs: 10_000 }, { policy: "once", maxLatenessMs: 0 }, 5).missed).toBeUndefined();
    expect(settle({ everyMs: 10_000 }, { policy: "once", maxLatenessMs: 0 }, 1500).missed.count).toBe(1);
  });
});
