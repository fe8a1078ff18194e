/** What went wrong in general. Transports map it to an HTTP status or an exit code. */
export type ErrorKind = "invalid" | "refused" | "not-found" | "forbidden" | "unavailable" | "failed";

const BRAND = Symbol.for("tidemark.error");

/**
 * An error that Tidemark expects and explains: a stable `code`, and a message that names the object, what was
 * found and the way out. Messages never hold item data, so they are safe to log and to store.
 */
export class TidemarkError extends Error {
  override readonly name: string = "TidemarkError";
  readonly kind: ErrorKind;
  readonly code: Uppercase<string>;

  constructor(kind: ErrorKind, code: Uppercase<string>, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
    this.code = code;
    Object.defineProperty(this, BRAND, { value: true });
  }
}

/** Unlike `instanceof`, this holds for errors from another copy of the package. */
export function isTidemarkError(error: unknown): error is TidemarkError {
  return error instanceof Error && BRAND in error;
}

const MAX_CAUSES = 8;

/** The error and its causes, outermost first. */
export function causeChain(error: unknown): unknown[] {
  const chain = [error];
  for (let last = error; last instanceof Error && last.cause !== undefined && chain.length < MAX_CAUSES; ) {
    last = last.cause;
    chain.push(last);
  }
  return chain;
}

/** The error's own `code`: a SQLSTATE, a Node.js code or one of ours. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}
