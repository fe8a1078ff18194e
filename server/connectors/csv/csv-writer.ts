import Papa from "papaparse";
import { z } from "zod";
import { TidemarkError } from "../../../lib/errors.ts";
import { parseOptions } from "../../../lib/options.ts";
import type { Writer } from "../../batch/contracts.ts";
import { fileWriter } from "../file/file-writer.ts";
import { pathOption } from "../file/input-file.ts";
import { asRow, jsonText, scalarText, wellFormed } from "../values/text.ts";
import { delimiterOption } from "./splitter.ts";

export interface CsvWriterOptions {
  /** The keys to write, in order. By default, those of the first item. */
  columns?: readonly string[];
  /** A comma by default. */
  delimiter?: string;
  /** False leaves out the header. */
  header?: boolean;
  lineEnd?: "\n" | "\r\n";
  /** A byte order mark, without which Excel does not take the file as UTF-8. */
  bom?: boolean;
  /** False writes text such as `=1+1` as it is, for a file that no spreadsheet will open. */
  escapeFormulas?: boolean;
}

const optionsSchema = z.strictObject({
  columns: z.array(z.string()).min(1).optional(),
  delimiter: delimiterOption.default(","),
  header: z.boolean().default(true),
  lineEnd: z.enum(["\n", "\r\n"]).default("\n"),
  bom: z.boolean().default(false),
  escapeFormulas: z.boolean().default(true),
});
type Options = z.output<typeof optionsSchema>;

/** What the file began with. The rest must match, whatever the options say by the time of a restart. */
type Layout = { columns: string[]; delimiter: string; lineEnd: string };

/** Text that a spreadsheet would run. A signed number is not such text. */
const FORMULA = /^(?![+-](?:\d[\d.,]*|\.\d+)(?:[eE][+-]?\d+)?$|-Infinity$)(?:[\t\r]|\s*[=+\-@＝＋－＠])/;

function cells(item: unknown, columns: string[], subjects: string[], path: string, strict: boolean): string[] {
  const row = asRow(item, path);
  let found = 0;
  const texts = columns.map((key, index) => {
    const value = row[key];
    if (Object.hasOwn(row, key)) found++;
    if (value === null || value === undefined) return "";
    const subject = subjects[index] as string;
    return wellFormed(scalarText(value, subject) ?? jsonText(value, subject), subject);
  });
  if (strict && found < Object.keys(row).length) {
    const extra = Object.keys(row).find((key) => row[key] !== undefined && !columns.includes(key));
    const message = `${path}: an item has the key "${extra}", which the first item lacked and so the header does too. List every key in \`columns\`.`;
    if (extra !== undefined) throw new TidemarkError("invalid", "UNKNOWN_COLUMN", message);
  }
  return texts;
}

function render(
  path: string,
  options: Options,
  items: object[],
  saved: Layout | undefined,
): { text: string; layout: Layout } {
  const layout = saved ?? {
    columns: options.columns ?? (items.length > 0 ? Object.keys(asRow(items[0], path)) : []),
    delimiter: options.delimiter,
    lineEnd: options.lineEnd,
  };
  const { columns, delimiter, lineEnd } = layout;
  const subjects = columns.map((key) => `${path}, column "${key}"`);
  const rows = items.map((item) => cells(item, columns, subjects, path, options.columns === undefined));
  if (!saved && options.header && columns.length > 0) rows.unshift(columns);
  const body = Papa.unparse(rows, {
    delimiter,
    newline: lineEnd,
    escapeFormulae: options.escapeFormulas && FORMULA,
    // A spreadsheet may split at another delimiter than ours, and a row of one empty cell must not be an empty line.
    quotes: (text: string) => /[,;\t|]/.test(text) || (text === "" && columns.length === 1),
  });
  return { text: `${!saved && options.bom ? "\uFEFF" : ""}${body}${rows.length > 0 ? lineEnd : ""}`, layout };
}

/** Writes each item as a row. The file appears, with a manifest beside it, when the step completes. */
export function csvWriter(path: string | URL, options: CsvWriterOptions = {}): Writer<object> {
  const file = parseOptions(pathOption, path, "csvWriter");
  const parsed = parseOptions(optionsSchema, options, "csvWriter");
  return fileWriter<object>("csv", file, (items, layout) => render(file, parsed, items, layout as Layout | undefined));
}
