const recorded = new WeakSet<object>();

export function markRecorded(error: unknown): void {
  if (typeof error === "object" && error !== null) recorded.add(error);
}

/**
 * Whether a step rejected with this error. Its execution has then dealt with it, so a promise that `run` has yet to
 * await is no reason to end the process, and every other job in it.
 */
export function isRecorded(error: unknown): boolean {
  return recorded.has(error as object);
}
