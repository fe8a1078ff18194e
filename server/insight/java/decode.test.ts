import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { loadDumps } from "../../../test/interop/dumps/load.ts";
import vectors from "../../../test/vectors/quartz/tables.json";
import { decodeCalendar, decodeContext, decodeJobData } from "./decode.ts";
import { MAX_BYTES } from "./limits.ts";

const contexts = {};
let calendars = [];
let jobData = [];

beforeAll(async () => {
  for (const version of ["4.3.10", "5.2.6", "6.0.6"]) {
    const { sql, close } = await loadDumps(`spring-batch-${version}`, "quartz-2.5.2");
    contexts[version] = await sql`
      select step_name as step, coalesce(serialized_context, short_context) as text
      from batch_step_execution join batch_step_execution_context using (step_execution_id) order by step_execution_id`;
    calendars = await sql`select calendar_name as name, calendar from qrtz_calendars where sched_name = 'orders'`;
    jobData = await sql`select job_data as bytes from qrtz_job_details where job_name = 'report' order by sched_name`;
    await close();
  }
});

function shown(decoded) {
  if (!decoded.ok) throw new Error(decoded.reason);
  return decoded.value;
}

const samples = (version) =>
  contexts[version]
    .filter(({ step }) => step === "remember")
    .map(({ text }) => shown(decodeContext(text, Number(version[0]))));
const refusal = (words) => ({ ok: false, reason: expect.stringContaining(words) });

// The values of bench/peers/src/main/java/tidemark/peers/Samples.java.
const COMMON = {
  text: 'Zürich 华东 🌊 "9007199254740993" \\',
  longText: "x".repeat(2600),
  int: 7,
  long: 5,
  hugeLong: "9007199254740993",
  double: 0.5,
  boolean: true,
  decimal: "-12345678901234567890.10",
  date: "2026-10-31T02:00:00.123Z",
  list: ["java.lang.Long", 2],
  map: { id: 60 },
};

describe("contexts written by Spring Batch", () => {
  test.each(["4.3.10", "5.2.6", "6.0.6"])("%s: every format gives the same plain values", (version) => {
    expect(samples(version)).toHaveLength(version === "6.0.6" ? 2 : 1);
    for (const sample of samples(version)) {
      expect(Object.fromEntries(Object.keys(COMMON).map((key) => [key, sample[key]]))).toEqual(COMMON);
      expect(sample).not.toHaveProperty("@class");
    }
  });

  test.each(["4.3.10", "5.2.6", "6.0.6"])("%s: a failed step shows its checkpoint", (version) => {
    expect(shown(decodeContext(contexts[version][0].text))["numbers.read.count"]).toBe(60);
  });

  test("numbers and names keep their exact values", () => {
    const [{ scalars, numbers, names }] = samples("6.0.6");
    expect(scalars).toEqual([-1, -2, "c", 0.1, "NaN", "-9223372036854775808", "a\0b", null]);
    expect(numbers).toEqual(["1180591620717411303424", "0", "0.005", "1E3", 3]);
    const uuid = "f81d4fae-7dec-11d0-a765-00a0c91e6bf6";
    expect(names).toEqual([uuid, "urn:a", "MONDAY", "java.lang.String", "Europe/Berlin"]);
  });

  test("dates and times are ISO 8601 text", () => {
    expect(samples("6.0.6")[0].times).toEqual([
      "2026-10-31T02:00:00.123456789Z",
      "2026-10-31T02:00:00.123456789Z",
      "1969-12-31T23:59:59.999Z",
      "2026-10-31",
      "02:00:00",
      "02:30:00",
      "00:00:05",
      "2026-10-31T03:00:00.123456789",
      "2026-10-31T03:00:00.123456789+01:00[Europe/Berlin]",
      "2026-10-31T02:00:00.123456789Z",
      "2026-10-30T22:40:00.123456789-03:20",
      "03:00:00.123456789+01:00",
      "Europe/Berlin",
      "2026",
      "2026-10",
      "--12-25",
      "P1Y2M3D",
      "-PT1.500S",
    ]);
  });

  test("collections are lists and maps are objects", () => {
    const [{ lists, maps, others }] = samples("6.0.6");
    expect(lists).toEqual(Array(13).fill([1, 2]));
    expect(maps).toEqual(Array(6).fill({ a: 1 }));
    expect(JSON.stringify(others)).toBe('[[],{},[1],["MAY"],{"MAY":5},[[[1,2],"key"]],{"__proto__":1},{"@bytes":3}]');
  });

  test("an unknown class shows its name and fields, and a cycle ends", () => {
    const name = "tidemark.peers.Samples$Account";
    expect(samples("6.0.6")[0].custom).toEqual({ "@class": name, id: 42, owner: "north", parent: { "@cycle": name } });
  });
});

describe("JSON contexts", () => {
  test("JSON without class tags stays as it is", () => {
    const value = fc.jsonValue().filter((json) => !/\d{16}/.test(JSON.stringify(json)));
    fc.assert(
      fc.property(value, (json) => {
        const text = JSON.stringify({ json, pair: ["shop.Order", 5] });
        expect(JSON.stringify(shown(decodeContext(text)))).toBe(text);
      }),
    );
  });

  test("local dates as lists of parts, arrays and unknown classes", () => {
    const text = JSON.stringify({
      "@class": "java.util.HashMap",
      day: ["java.time.LocalDate", [2026, 10, 31]],
      time: ["java.time.LocalTime", [2, 0, 5, 120000000]],
      at: ["java.time.LocalDateTime", [2026, 10, 31, 2, 0]],
      names: ["[Ljava.lang.String;", ["java.lang.Long", "b"]],
      order: { "@class": "shop.Order", id: ["java.lang.Long", 5] },
      refund: ["shop.Refund", { id: ["java.lang.Long", 6] }],
    });
    expect(shown(decodeContext(text))).toEqual({
      day: "2026-10-31",
      time: "02:00:05.120",
      at: "2026-10-31T02:00:00",
      names: ["java.lang.Long", "b"],
      order: { "@class": "shop.Order", id: 5 },
      refund: { "@class": "shop.Refund", id: 6 },
    });
  });
});

describe("blobs written by Quartz", () => {
  test("job data, as properties and serialized", () => {
    const strings = { region: "华东 a=b", "two words": " line\nbreak" };
    const values = jobData.map(({ bytes }) => shown(decodeJobData(bytes)));
    expect(values).toEqual([strings, { ...strings, id: "9007199254740993" }]);
  });

  test("job data that is empty, of strings or typed", () => {
    const blobs = vectors.sampleRows.qrtz_job_details.map((row) => Buffer.from(row.job_data.slice(2), "hex"));
    const strings = { region: "华东 a=b" };
    const typed = { flag: true, int: 7, long: "9007199254740993", ratio: 0.5 };
    const values = [...blobs, null, Buffer.alloc(0)].map((bytes) => shown(decodeJobData(bytes)));
    expect(values).toEqual([{}, strings, typed, {}, strings, {}, {}]);
  });

  test("each kind of calendar says what it excludes", () => {
    const plain = { description: null, zone: null, base: null };
    const berlin = { ...plain, zone: "Europe/Berlin" };
    expect(Object.fromEntries(calendars.map((row) => [row.name, shown(decodeCalendar(row.calendar))]))).toEqual({
      annual: { ...berlin, kind: "annual", excludes: ["--12-25"] },
      cron: { ...berlin, kind: "cron", excludes: "* * 0-5 ? * *" },
      daily: { ...plain, kind: "daily", excludesAllBut: { from: "09:00:00", to: "17:30:15.250" } },
      monthly: { ...plain, kind: "monthly", excludes: [1, 31] },
      holidays: {
        ...berlin,
        kind: "holiday",
        description: "Weekends and holidays",
        excludes: ["2026-12-24T23:00:00Z"],
        base: { ...plain, kind: "weekly", excludes: ["SUN", "SAT"] },
      },
    });
  });
});

describe("hostile blobs", () => {
  const int = (value) => value.toString(16).padStart(8, "0");
  const reference = (handle) => `71${int(0x7e0000 + handle)}`;
  /** A class with no fields. It takes the next handle. */
  const type = (name, parent = "70") =>
    `72${int(name.length).slice(4)}${Buffer.from(name).toString("hex")}${"00".repeat(8)}02000078${parent}`;
  const firstArray = (length) => `75${type("[Ljava.lang.Object;")}${int(length)}`;
  const array = (length) => `75${reference(0)}${int(length)}`;
  const decode = (hex) => decodeJobData(Buffer.from(`aced0005${hex}`, "hex"));

  test("shared values are repeated, but back references cannot multiply them without bound", () => {
    const doubling = (levels) => {
      const pairs = Array.from({ length: levels }, (_, level) => array(2) + reference(level + 2).repeat(2));
      return decode(firstArray(levels + 1) + array(0) + pairs.join(""));
    };
    expect(JSON.stringify(shown(doubling(2)))).toBe("[[],[[],[]],[[[],[]],[[],[]]]]");
    expect(doubling(60)).toEqual(refusal("expands"));
  });

  test("a long string cannot be repeated without bound", () => {
    expect(decode(`${firstArray(5001)}74ffff${"61".repeat(0xffff)}${reference(2).repeat(5000)}`)).toEqual(
      refusal("expands"),
    );
  });

  test("a long line of superclasses cannot be walked without bound", () => {
    const classes = Array.from({ length: 20_000 }, (_, index) => type("C", reference(index ? index + 1 : 0)));
    expect(decode(firstArray(classes.length) + classes.join(""))).toEqual(refusal("expands"));
  });

  test("nesting is bounded in the stream, through back references and in JSON", () => {
    expect(decode(firstArray(1) + array(1).repeat(100_000))).toEqual(refusal("nested"));
    const chain = Array.from({ length: 300 }, (_, level) => array(1) + reference(level + 2));
    expect(decode(firstArray(301) + array(0) + chain.join(""))).toEqual(refusal("nested"));
    expect(decodeContext("[".repeat(100_000) + "]".repeat(100_000))).toEqual(refusal("nested"));
  });

  test("a claimed length allocates nothing", () => {
    expect(decode(firstArray(0x7fffffff))).toEqual(refusal("cut short"));
    expect(decode("7c7fffffffffffffff")).toEqual(refusal("cut short"));
  });

  test("a class cannot extend itself", () => {
    expect(decode(`73${type("C", reference(0))}`)).toEqual(refusal("damaged"));
  });

  test("a blob that is too large or of no known format is refused without being quoted", () => {
    expect(decodeJobData(Buffer.alloc(MAX_BYTES + 1, "#"))).toEqual(refusal("4 MiB"));
    for (const decoded of [decodeContext("{secret"), decodeJobData(Buffer.from('{"secret":1}'))]) {
      expect(decoded).toEqual(refusal("neither"));
      expect(decoded.reason).not.toContain("secret");
    }
  });
});

describe("fuzzing", () => {
  const asContext = (text) =>
    text.startsWith("{")
      ? { bytes: Buffer.from(text), decode: (bytes) => decodeContext(bytes.toString()) }
      : { bytes: Buffer.from(text, "base64"), decode: (bytes) => decodeContext(bytes.toString("base64")) };
  const corpus = () => [
    ...Object.values(contexts).flatMap((rows) =>
      rows.filter(({ step }) => step === "remember").map(({ text }) => asContext(text)),
    ),
    ...calendars.map((row) => ({ bytes: row.calendar, decode: decodeCalendar })),
    ...jobData.map(({ bytes }) => ({ bytes, decode: decodeJobData })),
  ];

  test("every truncation of a serialized blob is refused", () => {
    for (const { bytes, decode } of corpus().filter(({ bytes }) => bytes[0] === 0xac)) {
      const accepted = [...bytes.keys()].filter((length) => length > 0 && decode(bytes.subarray(0, length)).ok);
      expect(accepted).toEqual([]);
    }
  });

  test("a mutated blob gives a reason, or JSON of bounded size", () => {
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 0xff, 0x7f), fc.integer({ min: 0x70, max: 0x7e }));
    const place = fc.noBias(fc.nat());
    const edit = fc.record({ at: place, bytes: fc.array(byte, { maxLength: 4 }), shift: fc.constantFrom(0, 0, 0, 1) });
    const outcomes = new Set();
    fc.assert(
      fc.property(fc.constantFrom(...corpus()), fc.array(edit, { minLength: 1, maxLength: 3 }), (blob, edits) => {
        const mutated = edits.reduce((all, { at, bytes, shift }) => {
          const start = at % all.length;
          return Buffer.concat([
            all.subarray(0, start),
            Buffer.from(bytes),
            all.subarray(start + bytes.length + shift),
          ]);
        }, blob.bytes);
        const decoded = blob.decode(mutated);
        outcomes.add(decoded.ok);
        expect(JSON.stringify(decoded).length).toBeLessThan(2 ** 22);
      }),
      { numRuns: 10_000 },
    );
    expect(outcomes).toEqual(new Set([true, false]));
  });
});
