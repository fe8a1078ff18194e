import type { Store } from "../../db/store.ts";
import type { Logger } from "../../lib/logger.ts";
import { summarizeError, toStoredError } from "../../lib/stored-error.ts";
import type { Alert, AlertChannel } from "../insight/config.ts";
import { sendAlert } from "./channels.ts";

const SEND_TIMEOUT_MS = 10_000;
/** Longer than a send may take, so that two nodes never send one alert at once. */
const CLAIM_MS = 30_000;
const MAX_BACKOFF_MS = 300_000;

interface Courier {
  store: Store;
  logger: Logger;
  /** The first retry's delay, which then doubles. */
  retryMs: number;
  signal: AbortSignal;
}

/** Gives up on time even if a channel's function ignores its signal. */
async function sendInTime(channel: AlertChannel, alert: Alert, stopping: AbortSignal): Promise<void> {
  const limit = new AbortController();
  const giveUp = (): void => limit.abort(new Error(stopping.aborted ? "The node stopped" : "No answer in time"));
  const timer = setTimeout(giveUp, SEND_TIMEOUT_MS);
  stopping.addEventListener("abort", giveUp);
  try {
    await new Promise((resolve, reject) => {
      limit.signal.addEventListener("abort", () => reject(limit.signal.reason));
      sendAlert(channel, alert, limit.signal).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    stopping.removeEventListener("abort", giveUp);
  }
}

/** Sends a channel's due alerts, oldest first, until one fails. An incident's `recovered` waits for its first alert. */
export async function deliver(
  { store, logger, retryMs, signal }: Courier,
  name: string,
  channel: AlertChannel,
): Promise<void> {
  const { sql, s } = store;
  while (!signal.aborted) {
    const [claimed] = await sql<{ id: string; alert: Alert; attempts: number }[]>`
      update ${s}.tidemark_alert set attempts = attempts + 1, due_at = now() + ${CLAIM_MS}::int * interval '1 ms'
      where id = (
        select id from ${s}.tidemark_alert a
        where channel = ${name} and delivered_at is null and due_at <= now() and not exists (
          select from ${s}.tidemark_alert earlier
          where channel = a.channel and delivered_at is null and id < a.id and incident = a.incident)
        order by id limit 1 for update skip locked)
      returning id, alert, attempts`;
    if (!claimed) return;
    const { id, alert, attempts } = claimed;
    try {
      await sendInTime(channel, alert, signal);
    } catch (cause) {
      const error = toStoredError(cause, [channel.webhook ?? "", ...Object.values(channel.headers)]);
      logger.warn(
        { channel: name, alertId: alert.id, attempts, error },
        "An alert was not delivered, and will be sent again",
      );
      const backoffMs = Math.min(MAX_BACKOFF_MS, retryMs * 2 ** (attempts - 1));
      await sql`
        update ${s}.tidemark_alert set last_error = ${summarizeError(error)}, due_at = now() + ${backoffMs}::float * interval '1 ms'
        where id = ${id}`;
      return;
    }
    await sql`update ${s}.tidemark_alert set delivered_at = now(), last_error = null where id = ${id}`;
  }
}
