import { z } from "zod";
import { TidemarkError } from "../../../lib/errors.ts";
import type { InputFile } from "./input-file.ts";

/** The longest record, in characters. It bounds what a missing line end or an unclosed quote can make us hold. */
export const MAX_RECORD_LENGTH = 16 * 1024 * 1024;

export const LINE_END = /\r\n|\n|\r/;

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

export const encodingOption = z
  .string()
  .refine(isEncoding, 'expected an encoding such as "utf-8", "windows-1252" or "utf-16le"')
  .default("utf-8");

/** A fault of the whole file: no `skip` of bad records covers it. */
export function badFile(place: string, problem: string, code: Uppercase<string> = "BAD_FILE"): TidemarkError {
  return new TidemarkError("invalid", code, `${place}: ${problem}`);
}

/** Whole lines with their line ends. Only a file's last line may lack one. */
export interface TextBlock {
  text: string;
  /** The number of its first line, from 1. */
  line: number;
  /** How many line ends it holds. */
  lineEnds: number;
  progress: number;
}

function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) count++;
  for (let at = text.indexOf("\r"); at !== -1; at = text.indexOf("\r", at + 1)) if (text[at + 1] !== "\n") count++;
  return count;
}

/** A CR at the very end does not count: its LF may be still to come. */
function endOfLastLine(text: string): number {
  const afterLf = text.lastIndexOf("\n") + 1;
  return afterLf + text.slice(afterLf, -1).lastIndexOf("\r") + 1;
}

/** The decoder does not say where it failed, so the file is decoded again, the failing block byte by byte. */
async function textBeforeBadByte(file: InputFile, encoding: string, goodBytes: number): Promise<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let text = "";
  let left = goodBytes;
  try {
    for await (const { bytes } of file.content()) {
      const good = Math.min(left, bytes.length);
      left -= good;
      decoder.decode(bytes.subarray(0, good), { stream: true });
      for (let at = good; at < bytes.length; at++) text += decoder.decode(bytes.subarray(at, at + 1), { stream: true });
    }
  } catch {
    // The decoder has reached the byte.
  }
  return text;
}

/** The file's text, without a byte order mark. */
export async function* textBlocks(file: InputFile, encoding: string): AsyncGenerator<TextBlock> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let line = 1;
  let rest = "";
  let goodBytes = 0;

  function notText(before: string, found: string): TidemarkError {
    const lines = (rest + before).split(LINE_END);
    const place = `${file.path}, line ${line + lines.length - 1}, character ${(lines.at(-1) as string).length + 1}`;
    const problem = `${found}. State the file's \`encoding\`, such as "windows-1252" or "utf-16le", or save it as UTF-8 text.`;
    return badFile(place, problem, "BAD_ENCODING");
  }

  async function decode(bytes?: Buffer): Promise<string> {
    let text: string;
    try {
      text = decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw notText(await textBeforeBadByte(file, encoding, goodBytes), `the bytes are not ${decoder.encoding}`);
    }
    // UTF-16 without a byte order mark is valid UTF-8, with a NUL in every other place.
    const nul = line === 1 && goodBytes === 0 ? text.slice(0, 2).indexOf("\0") : -1;
    if (nul !== -1) throw notText(text.slice(0, nul), `a NUL shows that this is not ${decoder.encoding} text`);
    goodBytes += bytes?.length ?? 0;
    return text;
  }

  function block(text: string, progress: number): TextBlock {
    const made = { text, line, lineEnds: countLineEnds(text), progress };
    line += made.lineEnds;
    return made;
  }

  for await (const { bytes, progress } of file.content()) {
    const text = await decode(bytes);
    const end = endOfLastLine(text);
    if (end > 0) yield block(rest + text.slice(0, end), progress);
    rest = end > 0 ? text.slice(end) : rest + text;
    if (rest.length > MAX_RECORD_LENGTH) {
      const problem = `the line is longer than the limit of ${MAX_RECORD_LENGTH} characters. Check that the file has one record a line.`;
      throw badFile(`${file.path}, line ${line}`, problem);
    }
  }
  rest += await decode();
  if (rest !== "") yield block(rest, 1);
}
