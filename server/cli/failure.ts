import { isTidemarkError } from "../../lib/errors.ts";
import { summarizeError, toStoredError } from "../../lib/stored-error.ts";
import type { GlobalOptions } from "./options.ts";
import { inertLines, note, printJson } from "./terminal/output.ts";

export const EXIT_CODES = { COMPLETED: 0, OTHER: 1, FAILED: 2, REFUSED: 3, STOPPED: 4 } as const;

/** One message and an exit code. The stack is for `--log-level debug`. */
export function reportFailure(error: unknown, { json, logLevel }: GlobalOptions): void {
  const stored = toStoredError(error);
  const message = isTidemarkError(error) ? stored.message : summarizeError(stored);
  if (json) printJson({ error: { code: stored.code ?? "UNEXPECTED", message } });
  note(`error: ${inertLines(message)}`);
  if (logLevel === "debug") {
    for (let link: typeof stored.cause = stored; link; link = link.cause) note(inertLines(link.stack ?? ""));
  }
  const refused = isTidemarkError(error) && (error.kind === "refused" || error.code === "INVALID_PARAMS");
  process.exitCode = refused ? EXIT_CODES.REFUSED : EXIT_CODES.OTHER;
}
