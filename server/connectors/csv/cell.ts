/** Why a cell has no value. An ambiguous one is a fault of the file's format, and stops the step. */
export class CellFault {
  readonly problem: string;
  readonly ambiguous: boolean;

  constructor(problem: string, ambiguous = false) {
    this.problem = problem;
    this.ambiguous = ambiguous;
  }
}

/** Takes a cell's text, trimmed and not empty. */
export type CellParser<Value> = (text: string) => Value | CellFault;
