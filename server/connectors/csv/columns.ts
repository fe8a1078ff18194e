import { z } from "zod";
import { CellFault, type CellParser } from "./cell.ts";
import { dateFormatOption, dateParser, timestampParser, zoneOption } from "./dates.ts";
import { type DecimalMark, decimalParser, integerParser } from "./numbers.ts";

/** What a cell of each type becomes. */
export interface CsvValues {
  text: string;
  integer: number;
  /** With every digit, as `-1234.50`. */
  decimal: string;
  boolean: boolean;
  /** `YYYY-MM-DD`. */
  date: string;
  timestamp: Date;
}

/** Stated for the file, or for one column. */
export interface CsvFormats {
  /** The decimal mark. The other of the two, a space or an apostrophe may then group thousands. */
  decimal?: DecimalMark;
  /** Such as `DD.MM.YYYY`, `M/D/YY` or `D MMM YYYY`. Dates that start with their year need none. */
  dateFormat?: string;
  /** Of timestamps without an offset. UTC by default. */
  zone?: string;
  /** Texts that mean no value, as an empty cell does: `["NA"]`. */
  nulls?: readonly string[];
}

export interface CsvColumn extends CsvFormats {
  type: keyof CsvValues;
  /** Its name in the file, when that is not its key. */
  header?: string;
  /** An empty cell is a bad record, instead of null. */
  required?: boolean;
}

export type CsvColumns = Record<string, keyof CsvValues | CsvColumn>;

type ValueOf<Column> = Column extends keyof CsvValues
  ? CsvValues[Column] | null
  : Column extends CsvColumn
    ? CsvValues[Column["type"]] | (Column extends { required: true } ? never : null)
    : never;

export type CsvRow<Columns extends CsvColumns> = { -readonly [Key in keyof Columns]: ValueOf<Columns[Key]> };

export const formatOptions = {
  decimal: z.enum([".", ","]).optional(),
  dateFormat: dateFormatOption.optional(),
  zone: zoneOption.optional(),
  nulls: z.array(z.string()).optional(),
};

const columnOption = z.strictObject({
  type: z.enum(["text", "integer", "decimal", "boolean", "date", "timestamp"]),
  header: z.string().trim().min(1).optional(),
  required: z.boolean().optional(),
  ...formatOptions,
});

export const columnsOption = z
  .record(
    z.string(),
    z.preprocess((column) => (typeof column === "string" ? { type: column } : column), columnOption),
  )
  .refine((columns) => Object.keys(columns).length > 0, "expected at least one column");

const BOOLEANS = new Map<string, boolean>([
  ...["true", "t", "yes", "y", "on", "1"].map((text) => [text, true] as const),
  ...["false", "f", "no", "n", "off", "0"].map((text) => [text, false] as const),
]);
const NOT_BOOLEAN = new CellFault(
  "the value is not true or false, yes or no, 1 or 0. Correct it, list it in `nulls` if it means no value, or read the column as text.",
);
const EMPTY = new CellFault("there is no value, and the column is `required`.");

function typedParser(column: CsvColumn, file: CsvFormats, delimiter: string): CellParser<unknown> | undefined {
  const { decimal = file.decimal, dateFormat = file.dateFormat, zone = file.zone ?? "UTC" } = column;
  switch (column.type) {
    case "text":
      return undefined;
    case "integer":
      return integerParser(decimal);
    case "decimal":
      return decimalParser(decimal, delimiter);
    case "boolean":
      return (text) => BOOLEANS.get(text) ?? BOOLEANS.get(text.toLowerCase()) ?? NOT_BOOLEAN;
    case "date":
      return dateParser(dateFormat);
    case "timestamp":
      return timestampParser(dateFormat, zone);
  }
}

/** From a cell as it stands. Text keeps its spaces; other types are read without them. */
export function cellReader(column: CsvColumn, file: CsvFormats, delimiter: string): (cell: string) => unknown {
  const parse = typedParser(column, file, delimiter);
  const nulls = column.nulls ?? file.nulls;
  const empty = column.required ? EMPTY : null;
  return (cell) => {
    const text = cell.trim();
    if (text === "" || nulls?.includes(text)) return empty;
    return parse ? parse(text) : cell;
  };
}
