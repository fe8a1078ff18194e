import { setTimeout as sleep } from "node:timers/promises";
import { isConnectionError } from "./connection.ts";

const RECONNECT_MS = 250;

/**
 * Repeats `attempt` for as long as the database is away, or until `signal` aborts. An attempt whose answer was lost
 * may have committed, or may still, so it has to be safe to repeat.
 */
export async function throughOutage<T>(signal: AbortSignal | undefined, attempt: () => PromiseLike<T>): Promise<T> {
  for (;;) {
    signal?.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      if (!isConnectionError(error)) throw error;
    }
    await sleep(RECONNECT_MS);
  }
}
