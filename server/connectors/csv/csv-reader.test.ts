import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readAll, scratchFile } from "../../../test/support/connectors.ts";
import { MAX_RECORD_LENGTH } from "../file/lines.ts";
import { BadRecordError, csvReader } from "../public.ts";

const read = (content, options?, name?) => readAll(csvReader(scratchFile(content, name), options));

/** The error of a fault that stops the step, whatever its `skip`. */
async function refusal(content, options?, name?) {
  const error = await read(content, options, name).then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error, "the file was read").toBeDefined();
  expect(error).not.toBeInstanceOf(BadRecordError);
  expect(error.message).not.toContain("secret");
  return `${error.code} ${error.message}`;
}

const PEOPLE = [
  { id: "1", name: "Zoë" },
  { id: "2", name: "Lee, Ann" },
];

describe("with no options", () => {
  test.each(
    Object.entries({
      commas: 'id,name\n1,Zoë\n2,"Lee, Ann"\n',
      semicolons: "id;name\n1;Zoë\n2;Lee, Ann\n",
      tabs: "id\tname\n1\tZoë\n2\tLee, Ann\n",
      pipes: "id|name\n1|Zoë\n2|Lee, Ann",
      "a byte order mark": '\uFEFF"id",name\n1,Zoë\n2,"Lee, Ann"\n',
      CRLF: 'id,name\r\n1,Zoë\r\n2,"Lee, Ann"\r\n',
      CR: 'id,name\r1,Zoë\r2,"Lee, Ann"\r',
      "mixed line ends": 'id,name\r\n1,Zoë\r2,"Lee, Ann"\n',
      "empty rows": '\n \nid,name\n\n1,Zoë\n,\n"",""\n2,"Lee, Ann"\n\n',
      "a space after each delimiter": 'id, name\n1, Zoë\n2, "Lee, Ann"\n',
      "a space after most delimiters": 'id, name\n1, Zoë\n2,"Lee, Ann"\n',
      "spaces around names": ' id ,name \n1,Zoë\n2,"Lee, Ann"\n',
      "a delimiter at the end of lines": "id;name;\n1;Zoë;\n2;Lee, Ann\n",
      "Excel's sep line": "sep=;\nid;name\n1;Zoë\n2;Lee, Ann\n",
    }),
  )("reads %s", async (_name, content) => {
    expect(await read(content)).toMatchObject({ items: PEOPLE, bad: [], atOpen: { total: 2 } });
  });

  test("reads .gz, and refuses one that is cut short", async () => {
    const packed = gzipSync("id;name\n1;Zoë\n2;Lee, Ann\n");
    expect((await read(packed, {}, "in.csv.gz")).items).toEqual(PEOPLE);
    expect(await refusal(packed.subarray(0, -6), {}, "in.csv.gz")).toContain("not a complete gzip file");
  });

  test("keeps quoted line breaks as they are, and knows each record's line", async () => {
    expect(await read('id,"long\nname"\n1,"a\r\n\r\nb"\n\n2,"say ""hi"""\n')).toMatchObject({
      items: [{ "long\nname": "a\r\n\r\nb" }, { "long\nname": 'say "hi"' }],
      lines: [3, 7],
    });
  });

  test("drops a space after the delimiter only if the header has it, and never inside quotes", async () => {
    expect((await read("a,b\n1, x\n")).items).toEqual([{ a: "1", b: " x" }]);
    expect((await read('a, b\n"1, 2", " x, ""y"",\n z, "\n5", 6\n')).items).toEqual([
      { a: "1, 2", b: ' x, "y",\n z, ' },
      { a: '5"', b: "6" },
    ]);
  });

  test("takes # as text, years as names and __proto__ as a key", async () => {
    expect((await read("x\na\n#b\nc\n")).items).toEqual([{ x: "a" }, { x: "#b" }, { x: "c" }]);
    const [item] = (await read("__proto__,2026\na,b\n")).items;
    expect(JSON.stringify(item)).toBe('{"2026":"b","__proto__":"a"}');
  });

  test("any fields, under any quoting and line ends, are read as they were written", async () => {
    const field = fc.string({ unit: fc.constantFrom(...'ab ,;"\r\né😀') });
    const row = fc.record({ a: field, b: field, always: fc.boolean(), end: fc.constantFrom("\n", "\r\n", "\r") });
    await fc.assert(
      fc.asyncProperty(fc.array(row, { minLength: 1 }), fc.integer({ min: 0, max: 60 }), async (rows, shift) => {
        const quoted = (text, always) => (always || /[,"\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
        const lines = rows.map(({ a, b, always, end }, id) => `${id},${quoted(a, always)},${quoted(b, always)}${end}`);
        // The padding puts the end of the first block of bytes somewhere inside the rows.
        const { items, bad } = await read(`id,a,b\npad,,${"x".repeat(65_523 - shift)}\n${lines.join("")}`);
        expect(bad).toEqual([]);
        expect(items.slice(1)).toEqual(rows.map(({ a, b }, id) => ({ id: String(id), a, b })));
      }),
    );
  });
});

describe("a bad record costs only itself", () => {
  test.each([
    ["too few fields", "secret", "line 3, column 2: the row has 1 fields instead of 2"],
    ["too many fields", "2,secret,c", "line 3, column 3: the row has 3 fields instead of 2"],
    ["text after a closing quote", '2,"secret"b', "line 3: a quoted field is not closed where it should end"],
    ["a repeated header", "id,name", "line 3: the header is repeated"],
  ])("%s", async (_name, row, message) => {
    const { items, bad, atOpen } = await read(`id,name\n1,a\n${row}\n3,"c"\n`);
    expect(items.map((item) => item.id)).toEqual(["1", "3"]);
    expect(bad).toEqual([{ index: 1, line: 3, error: expect.any(BadRecordError), raw: expect.anything() }]);
    expect(bad[0].error.message).toContain(message);
    expect(bad[0].error.message).not.toContain("secret");
    expect(String(bad[0].raw)).toBe(row);
    expect(atOpen).toEqual({ total: 3 });
  });

  test.each(["id,name", '"id","name"'])("the header %s of a joined file that has a byte order mark", async (header) => {
    const { items, bad } = await read(`\uFEFF${header}\n1,a\n\uFEFF${header}\n2,b\n`);
    expect(items.map((item) => item.id)).toEqual(["1", "2"]);
    expect(bad[0].error.message).toContain("line 3: the header is repeated");
  });

  test("a lone quote at the end of the file", async () => {
    expect(await read('a,b\n1,2\nx,"')).toMatchObject({ items: [{ a: "1" }], bad: [{ line: 3, raw: 'x,"' }] });
  });
});

test.each([
  ["a first row without its number", "name,age\nAnn,N/A\nBo,3\nCy,4\n", undefined],
  ["a column of words and numbers", "name,size\nAnn,large\nBo,3\nCy,small\n", undefined],
  [
    "a row of a file with an empty line after each",
    "name,city\r\r\nAnn,Oslo\r\r\nBo,Rome\r\r\nCy,Bern\r\r\n",
    undefined,
  ],
  ["a row under a header of two lines", 'name,"home\ncity"\nAnn,Oslo\nBo,Rome\nCy,Bern\n', undefined],
  ["a row of a file with spaces throughout", "name, city\nAnn, Oslo\nBo, Rome\nCy, Bern\n", undefined],
  ["a row with an address", "name,mail\nAnn,a@x.org\nBo,b@x.org\nCy,c@x.org\n", undefined],
  ["a header that is vouched for", "name,size\nAnn,large\nBo,3\nCy,4\n", { header: true }],
])("%s is not taken for a header below a title", async (_name, content, options) => {
  expect((await read(content, options)).items.map((item) => item.name)).toEqual(["Ann", "Bo", "Cy"]);
});

describe("a fault of the whole file stops the step", () => {
  test.each([
    ["an empty file", "", /BAD_HEADER .*line 1: the file is empty/],
    ["a duplicate name", "id,name,id\n1,a,2\n", /line 1, column 3: it has the same name as column 1/],
    ["no header", "1,secret\n2,b\n", /line 1, column 1: .*`header: false`/],
    ["a value under no name", "id,,name\n1,secret,a\n", /line 1, column 2: .*line 2 has a value/],
    ["a title", "Report\nid;name\n1;secret\n", /line 1: the header has 1 field, but most rows have 2.*`columns`/],
    ["a title with a comma", "Report, May\nid,a,b\n1,secret,c\n", /line 1: the header has 2 fields.*`columns`/],
    ["a title as wide as the header", "Report, May\nid,name\n1,secret\n2,b\n", /line 1: .*line 2 .*title.*`columns`/],
    ["two such titles", "Bank;Ours\nOwner;secret\n\nday;sum\n2027-01-03;1,5\n2027-01-04;2\n", /line 4 .*title/],
    ["a title with a number", "Account;4711\nid;name\n1;secret\n2;b\n", /line 2 .*title/],
    ["a title in prose over text", "Staff, May\nname,city\nsecret,Oslo\n", /line 2 .*title/],
    ["a title that an empty line sets apart from text", "Owner;Ann\n\nname;city\nsecret;Oslo\n", /line 3 .*title/],
    ["a title over addresses", "Staff;May\nname;mail\nsecret;a@x.org\nBo;b@x.org\nCy;c@x.org\n", /line 2 .*title/],
    ["a title over codes", "Stock;May\nsku;name\nA-1;secret\nA-2;b\nB-7;c\n", /line 2 .*title/],
    ["a title over one column", "Report\nid\n1\n2\n", /line 2 .*title/],
    ["more titles than rows", "Report\nMay\nSales\nDraft\nid;name\n1;secret\n2;b\n", /line 5 .*title/],
    ["two delimiters that fit", "name;price, net\nsecret;1,5\n", /AMBIGUOUS_FORMAT .*`delimiter`/],
    [
      "an unclosed quote",
      'id,name\n1,"secret\n2,b\n3,c\n',
      /UNCLOSED_QUOTE .*line 2: a quote opens and is never closed/,
    ],
    ["an unclosed quote before another", 'id,name\n1,"secret\n2,b\n3,"c"\n', /UNCLOSED_QUOTE .*line 2: .*line 4/],
    [
      "Latin-1",
      Buffer.from("id,name\n1,a\n2,Zoë secret\n", "latin1"),
      /BAD_ENCODING .*line 3, character 5: .*`encoding`/,
    ],
    ["UTF-16", Buffer.from("\uFEFFid,name\n", "utf16le"), /BAD_ENCODING .*line 1, character 1: .*`encoding`/],
    [
      "UTF-16 without its mark",
      Buffer.from("id,name\n", "utf16le"),
      /BAD_ENCODING .*line 1, character 2: .*`encoding`/,
    ],
    ["half a character at the end", Buffer.from("id,name\n1,é").subarray(0, -1), /BAD_ENCODING .*line 2, character 3/],
  ])("%s", async (_name, content, message) => {
    expect(await refusal(content)).toMatch(message);
  });

  test("a bad byte far into the file is placed exactly", async () => {
    const content = Buffer.concat([Buffer.from(`id,name\n${"1,é\r\n".repeat(40_000)}2,`), Buffer.from([0xff])]);
    expect(await refusal(content)).toContain("line 40002, character 3");
  });

  test("an unclosed quote or an endless line cannot fill memory", async () => {
    const lines = `2,${"b".repeat(1022)}\n`.repeat(MAX_RECORD_LENGTH / 1024);
    expect(await refusal(`id,name\n1,"a\n${lines}`)).toMatch(/line 2: .*the limit for a record/);
    expect(await refusal(`id,name\n${"b".repeat(MAX_RECORD_LENGTH + 1)}`)).toMatch(/line 2: .*longer than the limit/);
  });
});

describe("with options", () => {
  const columns = { id: "integer", cost: { type: "decimal", header: "Cost Total $" }, paid_on: "date" };

  test("the header is found below a title, whatever its case, spaces and order", async () => {
    const content = '"Q1" report\nAccount;4711\n\nPaid On;Remark;COST  TOTAL $; ID\n2027-01-03;x;1.50;7\n;y;;8\n';
    expect(await read(content, { columns })).toMatchObject({
      items: [
        { id: 7, cost: "1.50", paid_on: "2027-01-03" },
        { id: 8, cost: null, paid_on: null },
      ],
      lines: [5, 6],
    });
  });

  test.each([
    [
      "Title\nid,Cost Totl $,paid_on\n",
      /line 2: the header has no column "Cost Total \$". Did you mean "Cost Totl \$"/,
    ],
    ["1,secret,2027-01-03\n", /line 1: none of the first 100 rows is a header.*`header: false`/],
    ["id,ID,cost total $,paid on\n", /line 1, column 2: it has the same name as column 1/],
    ["id,cost total $,paid on\n1,2,,\n3,4,,\n", /line 1: the header has 3 fields, but most rows have 4/],
  ])("a header that does not match is refused: %j", async (content, message) => {
    expect(await refusal(content, { columns })).toMatch(message);
  });

  test("`header`, `delimiter` and `encoding` settle what was refused", async () => {
    const typed = { id: "text", name: "text" };
    expect((await read("1;Zoë\n2;Lee, Ann\n", { header: false, columns: typed })).items).toEqual(PEOPLE);
    expect((await read("1,2\na,b\n", { header: true })).items).toEqual([{ 1: "a", 2: "b" }]);
    expect((await read("a;b, c\nx;1,5\n", { delimiter: ";" })).items).toEqual([{ a: "x", "b, c": "1,5" }]);
    expect((await read(Buffer.from([0x61, 10, 0x80, 0xeb]), { encoding: "windows-1252" })).items).toEqual([
      { a: "€ë" },
    ]);
    const utf16 = Buffer.from("\uFEFFid\tname\r\n1\tZoë\r\n2\tLee, Ann\r\n", "utf16le");
    expect((await read(utf16, { encoding: "utf-16le" })).items).toEqual(PEOPLE);
  });

  test.each([
    [{ delimeter: ";" }, 'Did you mean "delimiter"'],
    [{ encoding: "utf-9" }, "expected an encoding"],
    [{ decimal: "," }, "`columns` is needed"],
    [{ columns: { id: "int" } }, "columns.id.type"],
    [{ columns, dateFormat: "DD.MM" }, "expected a day, a month and a year"],
    [{ columns, zone: "Berlin" }, "expected a time zone"],
  ])("a wrong option is an error at once: %j", (options, message) => {
    expect(() => csvReader("in.csv", options)).toThrow(message);
  });
});

describe("cells", () => {
  const BAD = Symbol("bad record");
  const AMBIGUOUS = Symbol("ambiguous");

  test.each([
    ["integer", {}, " -12 ", -12],
    ["integer", {}, "12.0", 12],
    ["integer", {}, "1 234", 1234],
    ["integer", {}, "12.5", BAD],
    ["integer", {}, "1.23E+15", BAD],
    ["integer", {}, "9007199254740993", BAD],
    ["integer", {}, "1,234", AMBIGUOUS],
    ["integer", {}, "1.000", AMBIGUOUS],
    ["integer", { decimal: "." }, "1,234", 1234],
    ["integer", { decimal: "," }, "1.234", 1234],
    ["integer", { nulls: ["NA"] }, "NA", null],
    ["integer", { required: true }, "", BAD],
    ["decimal", {}, "12345678901234567890.10", "12345678901234567890.10"],
    ["decimal", {}, "0.125", "0.125"],
    ["decimal", {}, "(12.50)", "-12.50"],
    ["decimal", {}, "12.50-", "-12.50"],
    ["decimal", {}, "−.5E-3", "-0.5E-3"],
    ["decimal", {}, "1,234", AMBIGUOUS],
    ["decimal", {}, "12,5", AMBIGUOUS],
    ["decimal", {}, "1.234", AMBIGUOUS],
    ["decimal", {}, "12 EUR", BAD],
    ["decimal", {}, "-", BAD],
    ["decimal", { decimal: "." }, "12,34,567.5", "1234567.5"],
    ["decimal", { decimal: "." }, "1,23", BAD],
    ["decimal", { decimal: "," }, "-1.234,50", "-1234.50"],
    ["decimal", { decimal: "," }, "1.5", BAD],
    ["boolean", {}, "TRUE", true],
    ["boolean", {}, "no", false],
    ["boolean", {}, "maybe", BAD],
    ["text", {}, " 007 ", " 007 "],
    ["date", {}, "2028/2/29", "2028-02-29"],
    ["date", {}, "2027-01-03 00:00:00", "2027-01-03"],
    ["date", {}, "2027-01-03 10:00", BAD],
    ["date", {}, "2027-02-29", BAD],
    ["date", {}, "soon", BAD],
    ["date", {}, "03.01.2027", AMBIGUOUS],
    ["date", {}, "31/1/27", AMBIGUOUS],
    ["date", { dateFormat: "DD.MM.YYYY" }, "03.01.2027", "2027-01-03"],
    ["date", { dateFormat: "dd.MM.yyyy" }, "3/1/2027", BAD],
    ["date", { dateFormat: "M/D/YY" }, "1/3/69", "1969-01-03"],
    ["date", { dateFormat: "M/D/YY" }, "13/1/27", BAD],
    ["date", { dateFormat: "D MMM YYYY" }, "3 SEPT 2027", "2027-09-03"],
    ["date", { dateFormat: "YYYYMMDD" }, "20270103", "2027-01-03"],
    ["date", { dateFormat: "YYYYMMDD" }, "2027113", BAD],
    ["timestamp", {}, "2027-01-03 10:15", "2027-01-03T10:15:00.000Z"],
    ["timestamp", {}, "2027-01-03T10:15:00.000004-05:30", "2027-01-03T15:45:00.000004Z"],
    ["timestamp", {}, "2027-01-03 25:00", BAD],
    ["timestamp", {}, "1/3/2027 10:15", AMBIGUOUS],
    ["timestamp", { dateFormat: "M/D/YYYY" }, "1/3/2027 12:15 AM", "2027-01-03T00:15:00.000Z"],
    ["timestamp", { zone: "Europe/Berlin" }, "2027-03-28 01:59", "2027-03-28T00:59:00.000Z"],
    ["timestamp", { zone: "Europe/Berlin" }, "2027-03-28 03:00", "2027-03-28T01:00:00.000Z"],
    ["timestamp", { zone: "Europe/Berlin" }, "2027-03-28 02:30", BAD],
    ["timestamp", { zone: "Europe/Berlin" }, "2027-10-31 02:30", BAD],
  ])("%s %j reads %j", async (type, options, cell, expected) => {
    const args = [`n;v\n1;${cell}\n`, { columns: { v: { type, ...options } } }];
    if (expected === AMBIGUOUS) {
      expect(await refusal(...args)).toMatch(/AMBIGUOUS_FORMAT .*line 2, column "v": .*`(decimal|dateFormat)/);
      return;
    }
    const { items, bad } = await read(...args);
    if (expected === BAD) expect(bad[0].error.message).toContain('line 2, column "v"');
    else expect(JSON.stringify(items)).toBe(JSON.stringify([{ v: expected }]));
  });

  test("where commas delimit, a point is the decimal mark", async () => {
    expect((await read("n,v\n1,1.234\n", { columns: { v: "decimal" } })).items).toEqual([{ v: "1.234" }]);
  });
});
