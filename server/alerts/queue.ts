import { randomUUID } from "node:crypto";
import type { Store } from "../../db/store.ts";
import type { Config } from "../config.ts";
import { type Alert, OWN_SOURCE } from "../insight/config.ts";
import { pathOfRef } from "../insight/refs.ts";

export type AlertContent = Pick<Alert, "kind" | "title" | "summary" | "next" | "subject" | "nodeId">;

/** The first alert of an incident. */
export function toAlert(
  { kind, title, summary, next, subject, nodeId }: AlertContent,
  source: string,
  { console }: Config,
  at: string,
): Alert {
  const id = randomUUID();
  const path = pathOfRef(subject) + (source === OWN_SOURCE ? "" : `?source=${encodeURIComponent(source)}`);
  const url = console.publicUrl === undefined ? null : new URL(path, console.publicUrl).href;
  const environment = console.environment ?? null;
  return { id, incident: id, kind, title, summary, next, subject, source, nodeId, environment, url, at };
}

export function toRecovery(first: Alert, summary: string, at: string): Alert {
  return { ...first, id: randomUUID(), kind: "recovered", summary, next: null, at };
}

/** Call it in the transaction that opens or closes the incident. */
export async function enqueue({ sql, s }: Store, config: Config, alert: Alert): Promise<void> {
  const channels = Object.entries(config.alerts).flatMap(([name, { on }]) => (on.includes(alert.kind) ? name : []));
  await sql`
    insert into ${s}.tidemark_alert (channel, incident, alert)
    select unnest(${channels}::text[]), ${alert.incident}, ${JSON.stringify(alert)}::text::json`;
}
