import fc from "fast-check";
import { expect, test } from "vitest";
import { createPool } from "../../../db/connection.ts";
import { readAll, writeRows } from "../../../test/support/connectors.ts";
import { createTestDatabase, databaseForFile } from "../../../test/support/database.ts";
import { JSON_NULL, RawJson, tableReader, tableWriter } from "../public.ts";

const database = databaseForFile();

const VALUES = {
  smallint: ["-32768"],
  bigint: ["9223372036854775807", "-9007199254740993"],
  numeric: ["1.10", "NaN", "Infinity", "123456789012345678901234567890.123456789"],
  real: ["0.1", "-0", "NaN", "3.4028235e38"],
  "double precision": ["0.30000000000000004", "-0", "NaN", "Infinity", "-Infinity", "5e-324"],
  money: ["12.34"],
  boolean: ["t", "f"],
  text: ["", "NULL", ' "a\\b", {c} ', "line\r\nbreak", "😀"],
  "char(3)": ["ab"],
  "bit(3)": ["101"],
  varbit: ["", "10"],
  bytea: ["", "\\x00ff5c22"],
  uuid: ["a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"],
  date: ["2027-01-03", "0044-03-15 BC", "infinity"],
  time: ["24:00", "01:02:03.000004"],
  timetz: ["01:02:03+05:30"],
  timestamp: ["2027-01-03 01:02:03.000004", "0001-01-01", "0044-03-15 12:00 BC", "-infinity", "294276-12-31"],
  timestamptz: ["2027-01-03 01:02:03.999999+05:45", "1800-01-01 00:00+00", "infinity", "12345-01-01 00:00+00"],
  interval: ["1 year -2 mons 3 days -00:00:00.000001"],
  json: [
    "null",
    " null",
    '"text"',
    '"{\\"a\\":1}"',
    '{"b": 1,  "a": 2, "b": 3}',
    "1.0",
    "-0",
    '"\\u0041"',
    '{"__proto__":1}',
    "1e999",
  ],
  jsonb: [
    "null",
    '"null"',
    '""',
    "[]",
    "false",
    "12345678901234567890",
    '{"n": [12345678901234567890.10, 1.10, null]}',
  ],
  xml: ["<a>b</a>"],
  "int[]": ["{}", "{{1,2},{3,NULL}}", "[0:1]={1,2}", "[0:0][-1:0]={{1,2}}"],
  "text[]": ['{"NULL",NULL,"","a,b","\\"\\\\","{"}'],
  "float8[]": ["{-0,NaN}"],
  "bytea[]": ['{"\\\\x00ff"}'],
  "timestamptz[]": ['{"2027-01-03 01:02:03.000004+00",infinity}'],
  "jsonb[]": ['{"[1, 2]","null",NULL,"\\"a\\""}', '{{"[1]"},{"{}"}}'],
  "box[]": ["{(1,1),(0,0);(2,2),(1,1)}"],
  box: ["(1,1),(0,0)"],
  point: ["(0.1,-0)"],
  inet: ["10.0.0.1/8"],
  tsvector: ["'a':1 'b''c':2"],
  int4range: ["empty", "[1,)"],
  tstzrange: ['["2027-01-03 01:02:03.000004+00",infinity)'],
  datemultirange: ["{[2027-01-03,2027-02-01)}"],
  mood: ["so so"],
  "mood[]": ['{"so so"}'],
  pair: ['(1,"a ""b""")', "(,)"],
  "pair[]": ['{"(1,a)"}'],
  moment: ["2027-01-03 01:02:03.000004+00"],
  "moment[]": ['{"2027-01-03 01:02:03.000004+00"}'],
  numbers: ["{1,2}"],
  "numbers[]": ['{"{1,2}","{3}"}'],
};

async function copyEveryType(sql, connection) {
  await sql.unsafe(`
    create type mood as enum ('so so'); create type pair as (a int, b text);
    create domain moment as timestamptz; create domain numbers as int[];
    create table source (id int primary key, ${Object.keys(VALUES).map((type) => `"${type}" ${type}`)});
    create table target (like source); insert into source (id) select generate_series(0, 10)`);
  for (const [type, values] of Object.entries(VALUES)) {
    for (const [id, value] of values.entries()) {
      await sql.unsafe(`update source set "${type}" = $1::text::${type} where id = ${id}`, [value]);
    }
  }
  const { items } = await readAll(tableReader("source", { key: "id" }), { sql: connection, size: 4 });
  await writeRows(
    connection,
    tableWriter("target"),
    items.map((item) => ({ ...item })),
  );
  const asText = Object.keys(VALUES).map((type) => `"${type}"::text`);
  const [source, target] = await Promise.all(
    ["source", "target"].map((table) => sql.unsafe(`select ${asText} from ${table} order by id`)),
  );
  expect([...target]).toEqual([...source]);
  return items;
}

test("every type arrives unchanged, and items hold ordinary values", async () => {
  const [first, second] = await copyEveryType(database.sql, database.sql);
  expect(first).toMatchObject({
    smallint: -32768,
    bigint: "9223372036854775807",
    numeric: "1.10",
    boolean: true,
    date: "2027-01-03",
    timestamp: new Date("2027-01-03T01:02:03Z"),
    timestamptz: new Date("2027-01-02T19:17:03.999Z"),
    "text[]": ["NULL", null, "", "a,b", '"\\', "{"],
    numbers: [1, 2],
  });
  expect(first.jsonb).toBe(JSON_NULL);
  expect(second).toMatchObject({
    jsonb: "null",
    "int[]": [
      [1, 2],
      [3, null],
    ],
    bytea: Buffer.from([0, 255, 92, 34]),
  });
  expect(second.timestamp.toISOString()).toBe("0001-01-01T00:00:00.000Z");
});

test("every type arrives unchanged whatever the server's settings, and without prepared statements", async ({
  onTestFinished,
}) => {
  const other = await createTestDatabase();
  const connection = {
    TimeZone: "Asia/Kathmandu",
    DateStyle: "German",
    IntervalStyle: "sql_standard",
    extra_float_digits: -3,
    bytea_output: "escape",
  };
  const odd = createPool(other.settings.url, { prepare: false, max: 1, connection });
  onTestFinished(() => odd.end().then(other.close));
  await copyEveryType(other.sql, odd);
  expect(await odd`select from pg_prepared_statements`).toHaveLength(0);
});

test("values keep their digits under another key, in another type and inside a changed document", async () => {
  const { sql } = database;
  await sql.unsafe(`
    create table events (id int primary key, at timestamptz, doc jsonb, tags int[]);
    insert into events values (1, '2027-01-03 01:02:03.000004+00', '{"n": 12345678901234567890, "k": 1}', '[0:1]={1,2}');
    create table renamed (plain timestamp, moved timestamptz, spread jsonb, mutated jsonb, n numeric, tags int[])`);
  const [{ at, doc, tags }] = (await readAll(tableReader("events", { key: "id" }), { sql })).items;
  const [{ at: moved }] = (await readAll(tableReader("events", { key: "id" }), { sql })).items;
  moved.setUTCFullYear(2030);
  const spread = { ...doc, at };
  doc.k = 2;
  tags.push(3);
  expect(doc.n).toEqual(new RawJson("12345678901234567890"));
  await writeRows(sql, tableWriter("renamed"), [{ plain: at, moved, spread, mutated: doc, n: doc.n, tags }]);
  expect(await sql`select plain::text, moved, spread::text, mutated::text, n, tags::text from renamed`).toEqual([
    {
      plain: "2027-01-03 01:02:03.000004",
      moved: new Date("2030-01-03T01:02:03Z"),
      spread: '{"k": 1, "n": 12345678901234567890, "at": "2027-01-03T01:02:03.000004Z"}',
      mutated: '{"k": 2, "n": 12345678901234567890}',
      n: "12345678901234567890",
      tags: "{1,2,3}",
    },
  ]);
});

test("any text, number, date and bytes are read back as they were written", async () => {
  const { sql } = database;
  await sql`create table drawn (id serial primary key, t text, list text[], f float8, at timestamptz, b bytea)`;
  const t = fc
    .oneof(fc.string({ unit: "binary" }), fc.string({ unit: fc.constantFrom(...'"\\{}, NUL') }))
    .filter((text) => !text.includes("\0"));
  const at = fc.date({ min: new Date("-004000-01-01"), max: new Date("+200000-01-01"), noInvalidDate: true });
  const row = fc.record(
    { t, list: fc.array(fc.option(t)), f: fc.double(), at, b: fc.uint8Array().map((bytes) => Buffer.from(bytes)) },
    { noNullPrototype: true },
  );
  const rows = fc.sample(row, 500);
  await writeRows(sql, tableWriter("drawn"), rows);
  const reader = tableReader("drawn", { key: "id", columns: ["t", "list", "f", "at", "b"] });
  expect((await readAll(reader, { sql })).items).toEqual(rows);
});
