import { z } from "zod";
import { parseOptions } from "../../../lib/options.ts";
import type { Reader } from "../../batch/contracts.ts";
import { BadRecordError } from "../errors.ts";
import { fileReader, type RecordBlock, type RecordSource } from "../file/file-reader.ts";
import { pathOption } from "../file/input-file.ts";
import { badFile, encodingOption, type TextBlock } from "../file/lines.ts";
import { blankRow } from "../values/text.ts";
import { CellFault } from "./cell.ts";
import { type CsvColumns, type CsvFormats, type CsvRow, cellReader, columnsOption, formatOptions } from "./columns.ts";
import { findLayout, type Layout, SAMPLE_RECORDS } from "./layout.ts";
import { type CsvRecord, delimiterOption, type Fields, Splitter } from "./splitter.ts";

export interface CsvReaderOptions {
  /** Found among comma, semicolon, tab and pipe unless stated. */
  delimiter?: string;
  /** UTF-8 by default. */
  encoding?: string;
  /** False for a file without one, whose fields are then `columns` in order. True accepts numbers as names. */
  header?: boolean;
}

export interface TypedCsvReaderOptions<Columns extends CsvColumns> extends CsvReaderOptions, CsvFormats {
  /** The item's keys and types. The file's other columns are left out. */
  columns: Columns;
}

const optionsSchema = z
  .strictObject({
    columns: columnsOption.optional(),
    delimiter: delimiterOption.optional(),
    encoding: encodingOption,
    header: z.boolean().optional(),
    ...formatOptions,
  })
  .refine(
    ({ columns, header, decimal, dateFormat, zone, nulls }) =>
      columns || (header !== false && !(decimal ?? dateFormat ?? zone ?? nulls)),
    "`header: false`, `decimal`, `dateFormat`, `zone` and `nulls` apply to declared columns, so `columns` is needed",
  );
type Options = z.output<typeof optionsSchema>;

type Item = Record<string, unknown>;

const SAMPLE_CHARACTERS = 1_000_000;

async function takeSample(text: AsyncGenerator<TextBlock>): Promise<TextBlock[]> {
  const sample: TextBlock[] = [];
  for (let characters = 0, lines = 0; characters < SAMPLE_CHARACTERS && lines < 2 * SAMPLE_RECORDS; ) {
    const next = await text.next();
    if (next.done) break;
    sample.push(next.value);
    characters += next.value.text.length;
    lines += next.value.lineEnds;
  }
  return sample;
}

async function* recordBlocks(
  path: string,
  { delimiter, headerLine }: Layout,
  sample: TextBlock[],
  rest: AsyncGenerator<TextBlock>,
): AsyncGenerator<RecordBlock<Fields>> {
  const splitter = new Splitter(path, delimiter);
  for (const blocks of [sample, rest]) {
    for await (const source of blocks) {
      const records: CsvRecord[] = [];
      splitter.split(source, records);
      const hasHeader = records[0] !== undefined && records[0].line <= headerLine;
      yield { records: hasHeader ? records.filter(({ line }) => line > headerLine) : records, source };
    }
  }
  const records: CsvRecord[] = [];
  splitter.finish(records);
  yield { records, source: { text: "", line: 0, lineEnds: 0, progress: 1 } };
}

/** A file that was joined on brings its byte order mark along, and a quote after that is read as text. */
function repeatsHeader(fields: string[], names: string[]): boolean {
  const first = fields[0] as string;
  const name = first.startsWith("\uFEFF") ? first.replace(/^\uFEFF("?)(.*)\1$/, "$2") : first;
  return name === names[0] && fields.every((field, index) => index === 0 || field === names[index]);
}

/** Checks what is the same with and without declared columns, and returns the record's fields. */
function fieldChecker(path: string, { names, headerLine }: Layout): (record: CsvRecord) => string[] {
  // A delimiter at the end of the header makes a last column that has no name and that rows need not have.
  const least = names.findLastIndex((name) => name.trim() !== "") + 1;
  return ({ line, raw }) => {
    if (typeof raw === "string") {
      throw new BadRecordError(
        `${path}, line ${line}: a quoted field is not closed where it should end. Write a quote inside it as two, or skip BadRecordError.`,
      );
    }
    if (raw.length < least || raw.length > names.length) {
      const column = Math.min(raw.length, names.length) + 1;
      throw new BadRecordError(
        `${path}, line ${line}, column ${column}: the row has ${raw.length} fields instead of ${names.length}. Quote fields that hold the delimiter, check \`delimiter\`, or skip BadRecordError.`,
      );
    }
    if (headerLine > 0 && least > 1 && repeatsHeader(raw, names)) {
      throw new BadRecordError(
        `${path}, line ${line}: the header is repeated, as when files are joined. Remove the line, or skip BadRecordError.`,
      );
    }
    return raw;
  };
}

function plainConverter(path: string, layout: Layout): (record: CsvRecord) => Item {
  const { names, positions, headerLine } = layout;
  const fieldsOf = fieldChecker(path, layout);
  const keys = positions.map((position) => (names[position] as string).trim());
  const nameless = [...names.keys()].filter((position) => (names[position] as string).trim() === "");
  const blank = blankRow(keys);
  return (record) => {
    const fields = fieldsOf(record);
    for (const position of nameless) {
      if (position >= fields.length) break;
      if (fields[position]?.trim() === "") continue;
      const problem = `the header gives this column no name, yet line ${record.line} has a value in it. Name it, or declare \`columns\`, which also finds a header below a title.`;
      throw badFile(`${path}, line ${headerLine}, column ${position + 1}`, problem, "BAD_HEADER");
    }
    const item = { ...blank };
    for (let index = 0; index < keys.length; index++) item[keys[index] as string] = fields[positions[index] as number];
    return item;
  };
}

function typedConverter(path: string, layout: Layout, options: Options): (record: CsvRecord) => Item {
  const fieldsOf = fieldChecker(path, layout);
  const columns = Object.entries(options.columns ?? {}).map(([key, column], index) => ({
    key,
    name: column.header ?? key,
    position: layout.positions[index] as number,
    read: cellReader(column, options, layout.delimiter),
  }));
  const blank = blankRow(columns.map(({ key }) => key));
  return (record) => {
    const fields = fieldsOf(record);
    const item = { ...blank };
    for (const { key, name, position, read } of columns) {
      const value = read(fields[position] as string);
      if (value instanceof CellFault) {
        const place = `${path}, line ${record.line}, column "${name}"`;
        throw value.ambiguous
          ? badFile(place, value.problem, "AMBIGUOUS_FORMAT")
          : new BadRecordError(`${place}: ${value.problem}`);
      }
      item[key] = value;
    }
    return item;
  };
}

async function openCsv(
  path: string,
  options: Options,
  text: AsyncGenerator<TextBlock>,
): Promise<RecordSource<Fields, Item>> {
  const { columns, delimiter, header } = options;
  const sample = await takeSample(text);
  const headers = columns && Object.entries(columns).map(([key, column]) => column.header ?? key);
  const layout = findLayout(path, sample, { delimiter, header, headers });
  return {
    blocks: recordBlocks(path, layout, sample, text),
    convert: columns ? typedConverter(path, layout, options) : plainConverter(path, layout),
  };
}

/** Reads each row as an object: of the declared `columns` and their types, or else of strings under the header's names. */
export function csvReader<const Columns extends CsvColumns>(
  path: string | URL,
  options: TypedCsvReaderOptions<Columns>,
): Reader<CsvRow<Columns>>;
export function csvReader(path: string | URL, options?: CsvReaderOptions): Reader<Record<string, string>>;
export function csvReader(path: string | URL, options: unknown = {}): Reader<Item> {
  const file = parseOptions(pathOption, path, "csvReader");
  const parsed = parseOptions(optionsSchema, options, "csvReader");
  return fileReader("csv", file, parsed.encoding, (text) => openCsv(file, parsed, text));
}
