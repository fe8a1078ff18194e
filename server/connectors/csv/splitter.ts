import Papa from "papaparse";
import { z } from "zod";
import type { FileRecord } from "../file/file-reader.ts";
import { badFile, MAX_RECORD_LENGTH, type TextBlock } from "../file/lines.ts";

export const delimiterOption = z
  .string()
  .regex(/^[^\r\n"\uFEFF]+$/, "expected a delimiter without quotes or line ends");

/** A record's fields, or its text when its quotes are wrong. */
export type Fields = string[] | string;
export type CsvRecord = FileRecord<Fields>;

const LINE_AND_END = /(\r\n|\n|\r)/;

/** In a delimiter such as `", "` the space is optional, as it is in a file that someone typed. */
export function isPadded(delimiter: string): boolean {
  return /^[,;\t|] $/.test(delimiter);
}

function isBlank(fields: string[]): boolean {
  return fields.every((field) => field.trim() === "");
}

/**
 * Cuts text into records and leaves out the empty ones. Papa Parse reads the fields. What this adds is the line of
 * each record, mixed line ends, and that a wrong quote costs its own line or else the file, never the lines after it.
 */
export class Splitter {
  readonly #path: string;
  readonly #parser: Papa.Parser;
  /** Matches the start of each field, with the space before it and its quoted text. */
  readonly #padding: RegExp | undefined;
  /** The record so far, when a line has ended inside quotes. */
  #open: { line: number; text: string; lines: number } | undefined;

  constructor(path: string, delimiter: string) {
    const mark = isPadded(delimiter) ? delimiter.slice(0, -1) : delimiter;
    this.#path = path;
    this.#parser = new Papa.Parser({ delimiter: mark, newline: "\n" });
    if (mark !== delimiter) this.#padding = new RegExp(`(?:([${mark}]) ?|(?<![^\\n]))("[^"]*(?:""[^"]*)*"?)?`, "g");
  }

  /** Adds the block's complete records to `records`. */
  split(block: TextBlock, records: CsvRecord[]): void {
    if (!this.#open && this.#splitWhole(block, records)) return;
    const parts = block.text.split(LINE_AND_END);
    for (let at = 0; at < parts.length; at += 2) {
      this.#splitLine(parts[at] as string, parts[at + 1] ?? "", block.line + at / 2, records);
    }
  }

  /** At the end of the file. */
  finish(records: CsvRecord[]): void {
    const open = this.#open;
    if (!open) return;
    if (open.lines > 1) throw this.#unclosed(open.line, "is never closed");
    records.push({ line: open.line, raw: open.text.trimEnd() });
  }

  #parse(text: string): Papa.ParseResult<string[]> {
    return this.#parser.parse(this.#padding ? text.replace(this.#padding, "$1$2") : text, 0, false);
  }

  /** The usual case: every line is one well-formed record. */
  #splitWhole({ text, line, lineEnds }: TextBlock, records: CsvRecord[]): boolean {
    const { data, errors } = this.#parse(text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text);
    if (errors.length > 0 || data.length !== lineEnds + 1) return false;
    data.forEach((raw, index) => {
      if (!isBlank(raw)) records.push({ line: line + index, raw });
    });
    return true;
  }

  #splitLine(text: string, lineEnd: string, line: number, records: CsvRecord[]): void {
    const open = this.#open;
    // A line that goes on with a quoted field reads like one that begins with a quote.
    const { data, errors } = this.#parse(`${open ? '"' : ""}${text}\n`);
    const malformed = errors.some((error) => error.code === "InvalidQuotes");
    const staysOpen = errors.length > 0 && !malformed;
    if (!open) {
      if (staysOpen) this.#open = { line, text: text + lineEnd, lines: 1 };
      else if (malformed) records.push({ line, raw: text });
      else if (!isBlank(data[0] as string[])) records.push({ line, raw: data[0] as string[] });
      return;
    }
    if (malformed) throw this.#unclosed(open.line, `is still open at another quote on line ${line}`);
    if (!staysOpen) {
      const raw = this.#parse(`${open.text}${text}\n`).data[0] as string[];
      if (!isBlank(raw)) records.push({ line: open.line, raw });
      this.#open = undefined;
      return;
    }
    open.text += text + lineEnd;
    if (text !== "") open.lines++;
    if (open.text.length > MAX_RECORD_LENGTH) {
      throw this.#unclosed(open.line, `is still open after ${MAX_RECORD_LENGTH} characters, the limit for a record`);
    }
  }

  #unclosed(line: number, what: string): Error {
    const problem = `a quote opens and ${what}, so it would swallow the rows after it. Close it, and write a quote inside a quoted field as two.`;
    return badFile(`${this.#path}, line ${line}`, problem, "UNCLOSED_QUOTE");
  }
}
