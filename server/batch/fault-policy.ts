import { setTimeout as sleep } from "node:timers/promises";
import { NODE_DEAD, TRANSACTION_ENDED } from "../../db/fence.ts";
import { linkSignals } from "../../lib/abort.ts";
import { codeOf, isTidemarkError } from "../../lib/errors.ts";
import { matchesError, retryDelayMs } from "../../lib/retry.ts";
import type { RunningStep } from "./running-step.ts";
import { OutOfStep, ROLLED_BACK } from "./step-fence.ts";
import type { ChunkSettings } from "./step-options.ts";

/** Faults of the program or of the machine, and verdicts already reached. No `when` can skip or retry them. */
const FATAL_CODES = new Set<string | undefined>([
  NODE_DEAD,
  TRANSACTION_ENDED,
  ROLLED_BACK,
  "STOPPED",
  "SKIP_LIMIT_EXCEEDED",
  "INVALID_SEND_KEY",
  "NOT_JSON",
  "CONTEXT_TOO_LARGE",
]);

/** Decides what an error means for a chunk step. Retry comes first, then skip; anything else fails the step. */
export class FaultPolicy {
  readonly skipLimit: number;
  readonly #step: RunningStep;
  readonly #settings: Pick<ChunkSettings, "skip" | "retry">;

  constructor(step: RunningStep, settings: Pick<ChunkSettings, "skip" | "retry">) {
    this.#step = step;
    this.#settings = settings;
    this.skipLimit = settings.skip?.limit ?? 0;
  }

  isFatal(error: unknown): boolean {
    return this.#step.signal.aborted || error instanceof OutOfStep || FATAL_CODES.has(codeOf(error));
  }

  /** Of Tidemark's own errors only a bad record is one item's fault. The others concern the whole input or output. */
  isSkippable(error: unknown): boolean {
    const { skip } = this.#settings;
    if (!skip || this.isFatal(error) || (isTidemarkError(error) && error.code !== "BAD_RECORD")) return false;
    return matchesError(skip.when, error);
  }

  /** Waits out the back-off and returns true, or returns false at once if the error gets no further attempt. */
  async backOff(error: unknown, retriesSoFar: number): Promise<boolean> {
    const { retry } = this.#settings;
    const waitMs = this.isFatal(error) ? undefined : retryDelayMs(retry, error, retriesSoFar);
    if (waitMs === undefined) return false;
    const step = this.#step;
    step.progress.retries++;
    step.progress.enter("backoff");
    step.log("warn", `Retry ${retriesSoFar + 1} of ${retry?.limit} in ${waitMs} ms`, { error });
    const { signal, release } = linkSignals(step.signal, step.run.control.stopSignal);
    await sleep(waitMs, undefined, { signal })
      .catch(() => signal.throwIfAborted())
      .finally(release);
    return true;
  }
}
