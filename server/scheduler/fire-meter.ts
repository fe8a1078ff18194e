import { channel } from "node:diagnostics_channel";
import type { FireCause, FireOutcome } from "../../db/schema/scheduler.ts";
import type { HistoryEntry } from "./store/history.ts";

/** A row that this process added to the history. `count` is 1, or the number of missed slots. */
interface FireMeasurement {
  group: string;
  name: string;
  jobName: string;
  cause: FireCause;
  outcome: FireOutcome;
  lagMs: number | undefined;
  count: number;
}

const fires = channel("tidemark:fire");

/** Returns the function that stops listening. */
export function onFire(listener: (fire: FireMeasurement) => void): () => void {
  const receive = (message: unknown): void => listener(message as FireMeasurement);
  fires.subscribe(receive);
  return () => fires.unsubscribe(receive);
}

export function publishFires(entries: readonly HistoryEntry[]): void {
  if (!fires.hasSubscribers) return;
  for (const { group, name, jobName, cause = "schedule", outcome, lagMs, missedCount = 1 } of entries) {
    fires.publish({ group, name, jobName, cause, outcome, lagMs, count: missedCount } satisfies FireMeasurement);
  }
}
