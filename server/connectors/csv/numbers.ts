import { CellFault, type CellParser } from "./cell.ts";

export type DecimalMark = "." | ",";

const AMBIGUOUS = new CellFault(
  'a point or comma in the number may mark decimals or thousands. State the decimal mark: `decimal: "."` or `decimal: ","`.',
  true,
);

/** Groups of three digits, with those of two that are written in India, and an optional fraction and exponent. */
function numberPattern(mark: DecimalMark, separators: string): RegExp {
  const grouped = `[1-9]\\d{0,2}([${separators}])(?:\\d{2,3}\\2)*\\d{3}`;
  return new RegExp(`^(?=[${mark}]?\\d)(${grouped}|\\d*)(?:[${mark}](\\d*))?([eE][+-]?\\d{1,4})?$`);
}

const SPACES = " \u00A0\u202F\u2009'’";
const PATTERNS = { ".": numberPattern(".", `,${SPACES}`), ",": numberPattern(",", `.${SPACES}`) };

/** Accounts write a negative amount as `(12.50)` or `12.50-`. */
function splitSign(text: string): [sign: string, digits: string] {
  if (/^[+\-−]/.test(text)) return [text[0] === "+" ? "" : "-", text.slice(1)];
  if (text.endsWith("-")) return ["-", text.slice(0, -1)];
  return text[0] === "(" && text.endsWith(")") ? ["-", text.slice(1, -1)] : ["", text];
}

/** The number as PostgreSQL and JavaScript spell it, if it is one under this mark. */
function canonical(text: string, mark: DecimalMark): string | undefined {
  const [sign, digits] = splitSign(text);
  const parts = PATTERNS[mark].exec(digits);
  if (!parts) return undefined;
  const [, whole = "", , fraction, exponent = ""] = parts;
  return `${sign}${whole.replace(/\D/g, "") || "0"}${fraction ? `.${fraction}` : ""}${exponent}`;
}

/**
 * Without a stated mark, a point is the decimal mark and a comma is refused. `1.234` is refused too where it may well
 * be a thousand: in a column of integers, or in a file whose delimiter leaves the comma free for decimals.
 */
function numberParser(
  mark: DecimalMark | undefined,
  pointMayGroup: boolean,
  notANumber: CellFault,
): CellParser<string> {
  if (mark) return (text) => canonical(text, mark) ?? notANumber;
  return (text) => {
    const byPoint = canonical(text, ".");
    if (byPoint === undefined) return canonical(text, ",") === undefined ? notANumber : AMBIGUOUS;
    const unsure = text.includes(",") || (pointMayGroup && text.includes(".") && canonical(text, ",") !== undefined);
    return unsure ? AMBIGUOUS : byPoint;
  };
}

const WAY_OUT = "Correct it, list it in `nulls` if it means no value, or read the column as text.";

/** Gives text, since a double cannot hold money exactly. */
export function decimalParser(mark: DecimalMark | undefined, delimiter: string): CellParser<string> {
  const fault = new CellFault(`the value is not a number with \`decimal: "${mark ?? "."}"\`. ${WAY_OUT}`);
  const commaIsFree = delimiter[0] !== ",";
  const parse = numberParser(mark, commaIsFree, fault);
  const plain = mark === "," ? /^-?\d+$/ : mark || !commaIsFree ? /^-?\d+(?:\.\d+)?$/ : /^-?\d+(?:\.\d\d?)?$/;
  return (text) => (plain.test(text) ? text : parse(text));
}

export function integerParser(mark: DecimalMark | undefined): CellParser<number> {
  const fault = new CellFault(`the value is not an integer. ${WAY_OUT}`);
  const tooLarge = new CellFault(
    'the integer is too large for a JavaScript number. Declare the column as "decimal", which keeps every digit.',
  );
  const parse = numberParser(mark, true, fault);
  return (text) => {
    if (/^\d{1,15}$/.test(text)) return Number(text);
    const number = parse(text);
    if (number instanceof CellFault) return number;
    // An exponent is refused: it is how a spreadsheet writes a long id whose last digits it has lost.
    if (!/^-?\d+(?:\.0+)?$/.test(number)) return fault;
    return Number.isSafeInteger(Number(number)) ? Number(number) + 0 : tooLarge;
  };
}
