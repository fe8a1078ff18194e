import { TidemarkError } from "../../lib/errors.ts";

/**
 * One record is bad and the others may be fine: `skip: { when: [BadRecordError], limit }`. A fault of the whole
 * input, such as its header, its encoding or an ambiguous format, is never of this class.
 */
export class BadRecordError extends TidemarkError {
  override readonly name: string = "BadRecordError";

  constructor(message: string, options?: ErrorOptions) {
    super("invalid", "BAD_RECORD", message, options);
  }

  /** By code, so that it also holds for errors from another copy of the package. */
  static override [Symbol.hasInstance](error: unknown): boolean {
    return error instanceof Error && (error as TidemarkError).code === "BAD_RECORD";
  }
}

/** A checkpoint means nothing on an input other than the one that it was made on. */
export function inputChanged(found: string): TidemarkError {
  const message = `${found}, so the checkpoint no longer says what was read. Put the input back as it was and restart, or abandon this execution and load the new input as another instance.`;
  return new TidemarkError("refused", "INPUT_CHANGED", message);
}
