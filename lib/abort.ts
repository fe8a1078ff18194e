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
