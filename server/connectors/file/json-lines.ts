import type { Row } from "postgres";
import { z } from "zod";
import { parseOptions } from "../../../lib/options.ts";
import type { Reader, Writer } from "../../batch/contracts.ts";
import { BadRecordError } from "../errors.ts";
import { parseJson } from "../values/exact-json.ts";
import { jsonText } from "../values/text.ts";
import { type FileRecord, fileReader, type RecordBlock } from "./file-reader.ts";
import { fileWriter } from "./file-writer.ts";
import { pathOption } from "./input-file.ts";
import { badFile, encodingOption, LINE_END, type TextBlock } from "./lines.ts";

export interface JsonLinesReaderOptions {
  /** UTF-8 by default. */
  encoding?: string;
}

const optionsSchema = z.strictObject({ encoding: encodingOption });

/** The first line of an indented document, or of an array of records. */
const ONE_DOCUMENT = /^(?:\{$|\[\s*(?:\{|$))/;

async function* nonEmptyLines(path: string, text: AsyncIterable<TextBlock>): AsyncGenerator<RecordBlock<string>> {
  let first: FileRecord<string> | undefined;
  for await (const source of text) {
    const records = source.text
      .split(LINE_END)
      .map((raw, index) => ({ line: source.line + index, raw: raw.trim() }))
      .filter(({ raw }) => raw !== "");
    if (!first && records[0]) {
      first = records[0];
      if (ONE_DOCUMENT.test(first.raw)) {
        const problem =
          "this is an array or an indented document, and JSON Lines has one record a line. Convert it with `jq -c`, or parse it and use arrayReader.";
        throw badFile(`${path}, line ${first.line}`, problem);
      }
    }
    yield { records, source };
  }
}

function parseLine(path: string, { line, raw }: FileRecord<string>): unknown {
  try {
    return parseJson(raw);
  } catch (error) {
    // The parser's own message quotes the text, so only its position is passed on.
    const position = /at position (\d+)(?: \(line \d+ column \d+\))?$/.exec((error as Error).message)?.[1];
    const place = `${path}, line ${line}${position === undefined ? "" : `, character ${Number(position) + 1}`}`;
    const problem = error instanceof RangeError ? "it is nested too deeply" : "it is not one complete JSON value";
    throw new BadRecordError(`${place}: ${problem}. Correct the line, or skip BadRecordError.`);
  }
}

/** Reads one JSON value a line. `Item` is not checked: validate in `process`. */
export function jsonLinesReader<Item = Row>(path: string | URL, options: JsonLinesReaderOptions = {}): Reader<Item> {
  const file = parseOptions(pathOption, path, "jsonLinesReader");
  const { encoding } = parseOptions(optionsSchema, options, "jsonLinesReader");
  return fileReader<string, Item>("json-lines", file, encoding, async (text) => ({
    blocks: nonEmptyLines(file, text),
    convert: (record) => parseLine(file, record) as Item,
  }));
}

/** Writes one JSON value a line. The file appears, with a manifest beside it, when the step completes. */
export function jsonLinesWriter(path: string | URL): Writer<unknown> {
  const file = parseOptions(pathOption, path, "jsonLinesWriter");
  return fileWriter("json-lines", file, (items) => ({
    text: items.map((item) => `${jsonText(item, file)}\n`).join(""),
    layout: null,
  }));
}
