import { stringify } from "csv-stringify/sync";

/** CSV text, a page at a time. A cell that a spreadsheet would run as a formula gets a leading apostrophe. */
export async function* toCsv<Row extends object>(
  columns: (keyof Row & string)[],
  pages: AsyncIterable<Row[]>,
): AsyncGenerator<string> {
  let header = true;
  for await (const rows of pages) {
    yield stringify(rows, {
      columns,
      header,
      bom: header,
      escape_formulas: true,
      record_delimiter: "windows",
      // A spreadsheet that splits on semicolons would otherwise see a new cell, and its formula, inside this one.
      quoted_string: true,
    });
    header = false;
  }
}
