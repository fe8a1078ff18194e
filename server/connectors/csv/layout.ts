import { suggestion } from "../../../lib/options.ts";
import { badFile, LINE_END, type TextBlock } from "../file/lines.ts";
import { type CsvRecord, isPadded, Splitter } from "./splitter.ts";

/** How many records from the top are searched for the header and weighed for the delimiter. */
export const SAMPLE_RECORDS = 100;

const DELIMITERS = [",", ";", "\t", "|"].flatMap((delimiter) => [`${delimiter} `, delimiter]);

interface LayoutOptions {
  delimiter?: string;
  /** Undefined when not stated: there is a header, and one that looks like data is refused. */
  header?: boolean;
  /** The declared columns' names in the file. */
  headers?: string[];
}

export interface Layout {
  delimiter: string;
  /** Records begin after this line. */
  headerLine: number;
  /** The header as it stands, or the declared names when the file has none. */
  names: string[];
  /** The field that holds each declared column. */
  positions: number[];
}

type Row = { line: number; raw: string[] };

/** The top of the file as one delimiter reads it. */
interface Reading {
  delimiter: string;
  header: Row;
  below: CsvRecord[];
}

export function plainName(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\-\u200B]/g, "");
}

function sampleRecords(
  path: string,
  sample: TextBlock[],
  delimiter: string,
): { records: CsvRecord[]; fault?: unknown } {
  const splitter = new Splitter(path, delimiter);
  const records: CsvRecord[] = [];
  try {
    for (const block of sample) if (records.length < SAMPLE_RECORDS) splitter.split(block, records);
  } catch (fault) {
    // Under a wrong delimiter this is to be expected. Under the right one, reading the file meets it again.
    return { records: records.slice(0, SAMPLE_RECORDS), fault };
  }
  return { records: records.slice(0, SAMPLE_RECORDS) };
}

function isRow(record: CsvRecord | undefined): record is Row {
  return Array.isArray(record?.raw);
}

function fitting({ below }: Reading, width: number): number {
  return below.filter((record) => isRow(record) && record.raw.length === width).length;
}

function isSpaced(fields: string[]): boolean {
  return fields.length > 1 && fields.slice(1).every((field) => field.startsWith(" "));
}

/** A space after the delimiter is dropped only where the first row has one after every delimiter. */
function settlePadding(readings: Reading[]): Reading[] {
  return readings.filter(({ delimiter }) => {
    const [padded, bare] = [`${delimiter[0]} `, delimiter[0]].map((form) =>
      readings.find((other) => other.delimiter === form),
    );
    if (!padded || !bare) return true;
    const first = bare.below[0] && bare.header.line === 0 ? bare.below[0].raw : bare.header.raw;
    return (typeof first !== "string" && isSpaced(first)) === isPadded(delimiter);
  });
}

/** Among delimiters that split the header, the one under which the most rows are as wide as it is. */
function chooseReading(path: string, readings: Reading[]): Reading {
  const [best, second] = readings
    .filter(({ header }) => header.raw.length > 1)
    .map((reading) => ({ reading, fit: fitting(reading, reading.header.raw.length) }))
    .sort((a, b) => b.fit - a.fit);
  if (!best) return readings[0] as Reading;
  if (best.fit !== second?.fit || best.fit === 0) return best.reading;
  const both = [best, second].map(({ reading }) => JSON.stringify(reading.delimiter[0])).join(" and ");
  const problem = `${both} both fit as the delimiter. State \`delimiter\`.`;
  throw badFile(`${path}, line ${best.reading.header.line || 1}`, problem, "AMBIGUOUS_FORMAT");
}

/** The first of the rows that outnumber the rest and are all of one width, if that is not the header's. */
function otherMajority(reading: Reading): Row | undefined {
  const { header, below } = reading;
  return below
    .filter(isRow)
    .find(({ raw }) => raw.length !== header.raw.length && fitting(reading, raw.length) * 2 > below.length);
}

/**
 * A header that does not go with its rows would make each a bad record, and a title taken for one could make the
 * whole of each row a single column. `sure` is for a header that was found by its names or vouched for.
 */
function refuseMisfit(path: string, chosen: Reading, readings: Reading[], sure: boolean): void {
  const width = chosen.header.raw.length;
  if (width > 1 && (chosen.below.length < 2 || (sure && fitting(chosen, width) > 0))) return;
  const row = (width === 1 ? readings : [chosen]).map(otherMajority).find(Boolean);
  if (!row) return;
  const wayOut = sure
    ? "Correct the header or `columns`, or state `delimiter`."
    : "If it is a title, declare `columns`, and the header is found below it. Otherwise state `delimiter` or `header: true`.";
  const problem = `the header has ${width} ${width === 1 ? "field" : "fields"}, but most rows have ${row.raw.length}, as line ${row.line} does. ${wayOut}`;
  throw badFile(`${path}, line ${chosen.header.line || 1}`, problem, "BAD_HEADER");
}

function refuseDuplicate(path: string, { line }: Row, names: string[], matters: (name: string) => boolean): void {
  const seen = new Map<string, number>();
  for (const [index, name] of names.entries()) {
    const earlier = seen.get(name);
    if (earlier !== undefined && matters(name)) {
      const problem = `it has the same name as column ${earlier + 1}. Rename one, or declare \`columns\` without that name.`;
      throw badFile(`${path}, line ${line}, column ${index + 1}`, problem, "BAD_HEADER");
    }
    seen.set(name, index);
  }
}

/** A number or a date, other than a year: years are common headings. */
const LOOKS_LIKE_DATA = /^(?!(?:19|20)\d\d$)[+-]?\d[\d.,:/ TZ+-]*$/;

/** How many rows a title may have, counting the header below it. */
const TITLE_ROWS = 6;
const NO_VALUE = /^(?:n\/?a|nan|null|none|nil|unknown)$/i;

/** An email address, a URL or a code such as `A-17`. */
const LOOKS_LIKE_CODE = /^(?=.*(?:[\d@]|:\/\/))\S+$/;

/** Kinds of value, each with the number of cells that it takes to show that a column holds nothing else. */
const VALUE_KINDS = [
  { pattern: LOOKS_LIKE_DATA, least: 2 },
  { pattern: LOOKS_LIKE_CODE, least: 3 },
];

function isNames({ raw }: Row): boolean {
  const names = raw.map((name) => name.trim());
  return names.every((name) => /\p{L}/u.test(name) && !NO_VALUE.test(name));
}

/** A row of names near the top, with values of one kind below one of them, and none of that kind up to it. */
function headerOverValues({ below }: Reading): Row | undefined {
  const rows = below.filter(isRow);
  return rows.slice(0, TITLE_ROWS).find((candidate, at) => {
    const { raw } = candidate;
    if (!isNames(candidate)) return false;
    return VALUE_KINDS.some(({ pattern, least }) => {
      const isValue = (cell: string): boolean => pattern.test(cell.trim());
      if (raw.some(isValue)) return false;
      return raw.some((_name, column) => {
        const cellsOf = (some: Row[]): string[] =>
          some.flatMap((row) => (row.raw.length === raw.length && row.raw[column]?.trim()) || []);
        const [above, under] = [cellsOf(rows.slice(0, at)), cellsOf(rows.slice(at + 1))];
        return under.length >= least && under.every(isValue) && !above.some(isValue);
      });
    });
  });
}

function lineAfter({ line, raw }: Row): number {
  return line + raw.join().split(LINE_END).length;
}

/** A second row of names, when the first is set apart: by an empty line, or by a space after each delimiter, as in prose. */
function headerSetApart({ header, below }: Reading): Row | undefined {
  const rows = below.filter(isRow);
  const [second, third] = rows;
  if (!second || !third || !isNames(second)) return undefined;
  const byLine = second.line > lineAfter(header) && third.line === lineAfter(second);
  return byLine || (isSpaced(header.raw) && !rows.some(({ raw }) => isSpaced(raw))) ? second : undefined;
}

/** A title that is as wide as the rows passes for a header, and the real one would be the first item. */
function refuseTitle(path: string, chosen: Reading, readings: Reading[], unpadded: Reading): void {
  const row =
    (chosen.header.raw.length === 1 ? readings : [chosen]).map(headerOverValues).find(Boolean) ??
    headerSetApart(unpadded);
  if (!row) return;
  const problem = `line ${row.line} looks more like the header than this line does. If this is a title, declare \`columns\`, and the header is found below it. If it is the header, state \`header: true\`.`;
  throw badFile(`${path}, line ${chosen.header.line}`, problem, "BAD_HEADER");
}

function refuseMissingHeader(path: string, { line }: Row, names: string[]): void {
  const index = names.findIndex((name) => LOOKS_LIKE_DATA.test(name));
  if (index === -1) return;
  const problem =
    "a number or a date stands where a column's name should. If the file has no header, declare `columns` with `header: false`. If this is the header, state `header: true`.";
  throw badFile(`${path}, line ${line}, column ${index + 1}`, problem, "BAD_HEADER");
}

function headerNotFound(path: string, records: CsvRecord[], headers: string[]): Error {
  const missingFrom = (row: Row): string[] => {
    const names = new Set(row.raw.map(plainName));
    return headers.filter((header) => !names.has(plainName(header)));
  };
  const [nearest] = records
    .filter(isRow)
    .map((row) => ({ row, missing: missingFrom(row) }))
    .sort((a, b) => a.missing.length - b.missing.length);
  const list = (nearest?.missing ?? headers).map((header) => `"${header}"`).join(", ");
  if (!nearest || nearest.missing.length === headers.length) {
    const problem = `none of the first ${SAMPLE_RECORDS} rows is a header with ${list}. Check \`columns\` and \`delimiter\`, or state \`header: false\` if the file has no header.`;
    return badFile(`${path}, line 1`, problem, "BAD_HEADER");
  }
  const unused = nearest.row.raw.filter((name) => !headers.some((header) => plainName(header) === plainName(name)));
  const problem = `the header has no column ${list}.${suggestion(nearest.missing[0] as string, unused)} In \`columns\`, give its name in the file as \`header\`.`;
  return badFile(`${path}, line ${nearest.row.line}`, problem, "BAD_HEADER");
}

/** Excel takes a first line such as `sep=;` as the delimiter. */
function delimiterHint(sample: TextBlock[]): string | undefined {
  return /^"?sep=([^"])"?$/i.exec(sample[0]?.text.split(LINE_END, 1)[0] ?? "")?.[1];
}

/** Works out from the top of a file how it is delimited and where its header is, or says what must be stated. */
export function findLayout(path: string, sample: TextBlock[], { delimiter, header, headers }: LayoutOptions): Layout {
  const hint = delimiterHint(sample);
  const stated = delimiter ?? hint;
  const samples = (stated === undefined ? DELIMITERS : [stated]).map((candidate) => {
    const { records, fault } = sampleRecords(path, sample, candidate);
    return { delimiter: candidate, fault, records: records.filter(({ line }) => line > 1 || hint === undefined) };
  });
  const wanted = headers?.map(plainName);
  const isHeader = (record: CsvRecord): boolean => {
    if (!wanted) return true;
    const names = isRow(record) ? record.raw.map(plainName) : [];
    return wanted.every((name) => names.includes(name));
  };
  const candidates = samples.flatMap(({ delimiter, records }): Reading[] => {
    if (header === false) return [{ delimiter, header: { line: hint ? 1 : 0, raw: headers ?? [] }, below: records }];
    const at = records.findIndex(isHeader);
    const found = records[at];
    return isRow(found) ? [{ delimiter, header: found, below: records.slice(at + 1) }] : [];
  });
  const readings = settlePadding(candidates);
  if (readings.length === 0) {
    const records = samples.flatMap((candidate) => candidate.records);
    if (headers && records.length > 0) throw headerNotFound(path, records, headers);
    const problem =
      records.length > 0
        ? "the header's quotes are wrong. Correct them, or state `delimiter`."
        : "the file is empty, or its first quote is never closed. A file without rows must still have its header.";
    throw samples[0]?.fault ?? badFile(`${path}, line ${records[0]?.line ?? 1}`, problem, "BAD_HEADER");
  }

  const chosen = chooseReading(path, readings);
  const { line, raw } = chosen.header;
  const layout = { delimiter: chosen.delimiter, headerLine: line, names: raw };
  refuseMisfit(path, chosen, readings, wanted !== undefined || header === true);
  if (header === false) return { ...layout, positions: raw.map((_name, index) => index) };
  if (wanted) {
    const names = raw.map(plainName);
    refuseDuplicate(path, chosen.header, names, (name) => wanted.includes(name));
    return { ...layout, positions: wanted.map((name) => names.indexOf(name)) };
  }
  const names = raw.map((name) => name.trim());
  if (header === undefined) {
    refuseTitle(path, chosen, readings, candidates.find((other) => other.delimiter === chosen.delimiter[0]) ?? chosen);
    refuseMissingHeader(path, chosen.header, names);
  }
  refuseDuplicate(path, chosen.header, names, (name) => name !== "");
  return { ...layout, positions: names.flatMap((name, index) => (name === "" ? [] : [index])) };
}
