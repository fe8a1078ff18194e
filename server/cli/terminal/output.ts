// Data goes to stdout; logs, progress and advice go to stderr.

/** Control characters, and the marks that reorder the text around them. */
const ACTIVE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

function escaped(character: string): string {
  return character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** One line that a terminal shows and does not obey. The escapes are JSON's, so JSON text stays valid. */
export function inert(text: string): string {
  return text.replace(ACTIVE, escaped);
}

export function inertLines(text: string): string {
  return text.split(/\r?\n/).map(inert).join("\n");
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(inertLines(JSON.stringify(value, null, 2)));
}

/** Data as JSON under `--json`, else in words. */
export function printResult({ json }: { json?: boolean }, data: unknown, words: string): void {
  if (json) printJson(data);
  else print(inertLines(words));
}

const CLEAR_LINE = "\r\x1b[K";
let status = "";

/** Keeps one line, such as a progress bar, below all that `note` writes. Only for a terminal; "" removes it. */
export function setStatusLine(line: string): void {
  if (line !== status) process.stderr.write(CLEAR_LINE + line);
  status = line;
}

export function note(text: string): void {
  process.stderr.write(`${status && CLEAR_LINE}${text}\n${status}`);
}
