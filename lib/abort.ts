/** Settles as `work` does, or rejects as soon as `signal` aborts. The work itself is left to end by itself. */
export function untilAborted<T>(signal: AbortSignal, work: PromiseLike<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
    void Promise.resolve(work)
      .then(resolve, reject)
      .then(() => signal.removeEventListener("abort", abort));
  });
}

/**
 * A signal that aborts with any of `sources`, until it is released. Node keeps an `AbortSignal.any` alive for as long
 * as it has a listener, and with it whatever a listener that user code never removed refers to.
 */
export function linkSignals(...sources: AbortSignal[]): AbortController & { release(): void } {
  const controller = new AbortController();
  const forward = (): void => controller.abort(sources.find(({ aborted }) => aborted)?.reason);
  if (sources.some(({ aborted }) => aborted)) forward();
  for (const source of sources) source.addEventListener("abort", forward);
  return Object.assign(controller, {
    release(): void {
      for (const source of sources) source.removeEventListener("abort", forward);
    },
  });
}
