import { setMaxListeners } from "node:events";
import { TidemarkError } from "../../lib/errors.ts";

/** Thrown by the step that a stop ended, and by every step called after it. */
export class Stopped extends TidemarkError {
  constructor() {
    super("refused", "STOPPED", "The execution was asked to stop.");
  }
}

/** `operator`: the work ends as STOPPED. `handover`: this node is leaving, and the work goes on elsewhere. */
type StopCause = "operator" | "handover";

/** How running work is told to end: at its next commit (a stop), or at once and without a trace (an abort). */
export class RunControl {
  readonly #abort = new AbortController();
  readonly #stop = new AbortController();
  readonly #operatorStop = new AbortController();
  #cause: StopCause | undefined;

  /** The work is no longer this node's. Whoever took it has recorded, or will record, its end. */
  readonly signal = this.#abort.signal;
  readonly stopSignal = this.#stop.signal;
  /** A hand-over lets an outside effect finish; an operator's stop asks it not to. */
  readonly operatorStopSignal = this.#operatorStop.signal;

  constructor() {
    // Each parallel step listens.
    setMaxListeners(0, this.signal, this.stopSignal, this.operatorStopSignal);
  }

  get stopCause(): StopCause | undefined {
    return this.#cause;
  }

  stop(cause: StopCause): void {
    if (this.#cause === "operator") return;
    this.#cause = cause;
    this.#stop.abort(new Stopped());
    if (cause === "operator") this.#operatorStop.abort(new Stopped());
  }

  abort(message: string): void {
    this.#abort.abort(new TidemarkError("refused", "TAKEN_OVER", message));
  }
}
