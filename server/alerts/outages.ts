// An attached database that cannot be read hides all its other trouble. The first failure is only noted, and any node's
// success takes the note back, so neither a short break nor one node's bad route alerts.
import type { Sql } from "postgres";
import { briefly } from "../../db/fence.ts";
import type { Store } from "../../db/store.ts";
import { summarizeError, toStoredError } from "../../lib/stored-error.ts";
import type { Config } from "../config.ts";
import type { Alert } from "../insight/config.ts";
import { ownSource } from "../insight/own-source.ts";
import { prefixOf } from "../insight/refs.ts";
import { databaseTime } from "../insight/source.ts";
import { type AlertContent, enqueue, toAlert, toRecovery } from "./queue.ts";

/** A note is an incident with its topic for a key. Once it has alerted, its key is the alert's id. */
function topicOf(source: string): string {
  return `${prefixOf(source)}unreachable`;
}

/** Alerts once no node has read the source for `stallAfterMs`. */
export function noteOutage(pool: Store<Sql>, config: Config, source: string, cause: unknown): Promise<void> {
  const topic = topicOf(source);
  const content: AlertContent = {
    kind: "unreachable",
    title: "Attached database",
    summary: summarizeError(toStoredError(cause)),
    next: "Until it can be read again, its failures and stalls go unnoticed. `tidemark doctor` checks it.",
    subject: { kind: "node", id: null },
    nodeId: null,
  };
  return briefly(pool, async (store) => {
    const { sql, s } = store;
    const alert = toAlert(content, source, config, await databaseTime(ownSource(store)));
    const stored = JSON.stringify(alert);
    await sql`
      insert into ${s}.tidemark_incident (key, topic, alert) values (${topic}, ${topic}, ${stored}::text::json)
      on conflict do nothing`;
    const { count } = await sql`
      update ${s}.tidemark_incident set key = ${alert.id}, alert = ${stored}::text::json
      where key = ${topic} and opened_at < now() - ${config.monitoring.stallAfterMs}::float * interval '1 ms'`;
    if (count > 0) await enqueue(store, config, alert);
  });
}

export function endOutage(pool: Store<Sql>, config: Config, source: string): Promise<void> {
  const topic = topicOf(source);
  return briefly(pool, async (store) => {
    const { sql, s } = store;
    await sql`delete from ${s}.tidemark_incident where key = ${topic}`;
    const [ended] = await sql<{ alert: Alert; at: Date }[]>`
      update ${s}.tidemark_incident set closed_at = now() where topic = ${topic} and key <> topic and closed_at is null
      returning alert, closed_at as at`;
    if (ended) await enqueue(store, config, toRecovery(ended.alert, "It can be read again.", ended.at.toISOString()));
  });
}
