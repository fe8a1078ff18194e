import { distance } from "fastest-levenshtein";
import Papa from "papaparse";
import { z } from "zod";
import { TidemarkError } from "../../../lib/errors.ts";
import { parseOptions } from "../../../lib/options.ts";
import type { Writer } from "../../batch/contracts.ts";
import { fileWriter } from "../file/file-writer.ts";
import { pathOption } from "../file/input-file.ts";
import { asRow, jsonText, scalarText, wellFormed } from "../values/text.ts";
import { plainName } from "./layout.ts";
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

/** Text that is sure to need neither quotes nor a guard against formulas, unless it holds an unusual delimiter. */
const PLAIN = /^(?:-\d[\d.]*|[\p{L}\d](?:[^,;|"\t\r\n\uFEFF\p{Surrogate}]*[^,;|"\s\p{Surrogate}])?)$/u;

/** Nearly every cell stands as it is, and Papa Parse is asked only about the others. */
function cellWriter(layout: Layout, escapeFormulas: boolean): (value: unknown, subject: string) => string {
  const { columns, delimiter } = layout;
  const config = {
    delimiter,
    escapeFormulae: escapeFormulas && FORMULA,
    // A spreadsheet may split at another delimiter than ours.
    quotes: (text: string) => /[,;\t|]/.test(text),
  };
  const isUsual = /^[,;\t|]$/.test(delimiter);
  // A row of one empty cell must not be an empty line.
  const empty = columns.length === 1 ? '""' : "";
  return (value, subject) => {
    if (value === null || value === undefined) return empty;
    const text = scalarText(value, subject) ?? jsonText(value, subject);
    if (text === "") return empty;
    if (isUsual && (typeof value === "number" || typeof value === "boolean" || PLAIN.test(text))) return text;
    return Papa.unparse([[wellFormed(text, subject)]], config);
  };
}

function refuseNewKey(path: string, columns: string[], row: Record<string, unknown>): void {
  let index = 0;
  for (const key of Object.keys(row)) {
    if (key === columns[index++] || row[key] === undefined || columns.includes(key)) continue;
    const message = `${path}: an item has the key "${key}", which the first item lacked and so the header does too. List every key in \`columns\`.`;
    throw new TidemarkError("invalid", "UNKNOWN_COLUMN", message);
  }
}

/** In another case or spacing, with letters swapped, or with one letter more. `date` and `rate` are two words. */
function isMisspelling(name: string, key: string): boolean {
  const [a, b] = [plainName(name), plainName(key)];
  if (a === b) return true;
  if (Math.min(a.length, b.length) < 4 || a.replace(/\D/g, "") !== b.replace(/\D/g, "")) return false;
  const letters = (text: string): string => [...text].sort().join("");
  return a.length === b.length ? distance(a, b) === 2 && letters(a) === letters(b) : distance(a, b) === 1;
}

/** A listed key may be optional, so one that the first chunk lacks is an error only beside its misspelling, or if all are. */
function refuseMisspelt(path: string, columns: string[], items: object[]): void {
  const rows = items.map((item) => asRow(item, path));
  const lacking = columns.filter((column) => !rows.some((row) => column in row));
  if (lacking.length === 0) return;
  const unlisted = [...new Set(rows.flatMap(Object.keys))].filter((key) => !columns.includes(key));
  for (const column of lacking) {
    const meant = unlisted.find((key) => isMisspelling(column, key));
    if (meant === undefined && (lacking.length < columns.length || unlisted.length === 0)) continue;
    const hint = meant === undefined ? "It takes the items' keys, not headings." : `Did you mean "${meant}"?`;
    const message = `${path}: \`columns\` lists "${column}", which no item of the first chunk has. ${hint} If it is optional, give it as null.`;
    throw new TidemarkError("invalid", "UNKNOWN_COLUMN", message);
  }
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
  if (!saved && options.columns) refuseMisspelt(path, columns, items);
  const subjects = columns.map((key) => `${path}, column "${key}"`);
  const cell = cellWriter(layout, options.escapeFormulas);
  const texts = new Array<string>(columns.length);
  const lines = items.map((item) => {
    const row = asRow(item, path);
    if (!options.columns) refuseNewKey(path, columns, row);
    for (let at = 0; at < columns.length; at++) texts[at] = cell(row[columns[at] as string], subjects[at] as string);
    return texts.join(delimiter);
  });
  if (!saved && options.header && columns.length > 0)
    lines.unshift(columns.map((key) => cell(key, path)).join(delimiter));
  return {
    text: `${!saved && options.bom ? "\uFEFF" : ""}${lines.join(lineEnd)}${lines.length > 0 ? lineEnd : ""}`,
    layout,
  };
}

/** Writes each item as a row. The file appears, with a manifest beside it, when the step completes. */
export function csvWriter(path: string | URL, options: CsvWriterOptions = {}): Writer<object> {
  const file = parseOptions(pathOption, path, "csvWriter");
  const parsed = parseOptions(optionsSchema, options, "csvWriter");
  return fileWriter<object>("csv", file, (items, layout) => render(file, parsed, items, layout as Layout | undefined));
}
