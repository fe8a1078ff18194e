import type { Sql } from "postgres";
import { SYSTEM_ACTOR } from "../../db/audit.ts";
import { READ_COMMITTED } from "../../db/connection.ts";
import { type Store, storeOn } from "../../db/store.ts";
import { ownSource } from "../insight/own-source.ts";
import { readSituation } from "../insight/problems.ts";
import { prefixOf } from "../insight/refs.ts";
import { databaseTime, type Reader } from "../insight/source.ts";
import type { Opened } from "../insight/sources.ts";
import { findEndings, type Incident } from "./endings.ts";
import { enqueue, toAlert, toRecovery } from "./queue.ts";
import { failures, lastingTroubles, type Trouble } from "./trouble.ts";

/** The newest open incidents that are checked for an ending. */
const MAX_OPEN = 500;

/** Returns the keys of the incidents that it opened. */
async function openIncidents(store: Store, about: Opened, troubles: Trouble[], now: string): Promise<Set<string>> {
  const { sql, s } = store;
  const opened = new Set<string>();
  const rows = await sql<{ topic: string }[]>`
    select topic from ${s}.tidemark_incident where closed_at is null and topic = any(${troubles.map(({ topic }) => topic)}::text[])`;
  const openTopics = new Set(rows.map(({ topic }) => topic));
  for (const trouble of troubles) {
    const { topic, eventKey } = trouble;
    const joins = openTopics.has(topic);
    if (joins && eventKey === undefined) continue;
    const alert = toAlert(trouble, about.source.name, about.config, now);
    const key = prefixOf(alert.source) + (eventKey ?? alert.id);
    // An event that joins an open incident is stored as closed, so that it is not news once that incident ends.
    await sql`
      insert into ${s}.tidemark_incident (key, topic, alert, closed_at)
      values (${key}, ${topic}, ${JSON.stringify(alert)}::text::json, case when ${joins}::bool then now() end)`;
    if (joins) continue;
    await enqueue(store, about.config, alert);
    openTopics.add(topic);
    opened.add(key);
  }
  return opened;
}

async function review(store: Store, about: Opened): Promise<void> {
  const { sql, s } = store;
  const { source, config } = about;
  // Alerts leave the building, so they hold no more than a viewer may see.
  const reader: Reader = { ...about, actor: { name: SYSTEM_ACTOR, role: "viewer" } };
  const prefix = prefixOf(source.name);
  const ofSource = (trouble: Trouble): Trouble => ({ ...trouble, topic: prefix + trouble.topic });
  const unseen = async (keys: string[]): Promise<string[]> => {
    const rows = await sql<{ key: string }[]>`
      select key from unnest(${keys}::text[]) key where not exists (select from ${s}.tidemark_incident i where i.key = ${prefix}::text || key.key)`;
    return rows.map(({ key }) => key);
  };
  const [now, situation] = await Promise.all([databaseTime(source), readSituation(reader)]);
  const lasting = lastingTroubles(situation).map(ofSource);
  const newKeys = new Set(await unseen(lasting.flatMap(({ eventKey }) => eventKey ?? [])));
  const news = [
    ...(await failures(reader, unseen)).map(ofSource),
    ...lasting.filter(({ eventKey }) => !eventKey || newKeys.has(eventKey)),
  ];
  const opened = await openIncidents(store, about, news, now);

  const open = await sql<Incident[]>`
    select key, topic, alert from ${s}.tidemark_incident
    where closed_at is null and alert ->> 'source' = ${source.name} and alert ->> 'kind' <> 'unreachable'
    order by opened_at desc limit ${MAX_OPEN}`;
  for (const { incident, recovery } of await findEndings(source, open, situation, lasting)) {
    await sql`update ${s}.tidemark_incident set closed_at = now() where key = ${incident.key}`;
    // A missed slot that the next fire had already made good needs no second message.
    if (recovery === undefined || (opened.has(incident.key) && incident.alert.kind === "slot")) continue;
    await enqueue(store, config, toRecovery(incident.alert, recovery, now));
  }
}

/** Opens and closes a source's incidents, and queues their alerts. One node does so at a time; the others get false. */
export async function reviewIncidents(pool: Store<Sql>, about: Opened): Promise<boolean> {
  const { attached, name } = about.source;
  return pool.sql.begin(READ_COMMITTED, async (sql) => {
    // The timeout frees the lock of a node that freezes here. The transaction is idle while another database is read.
    const [{ mine }] = await sql<[{ mine: boolean }]>`
      select pg_try_advisory_xact_lock(hashtextextended(${`tidemark alerts ${pool.schema} ${name}`}, 0)) as mine,
        set_config('idle_in_transaction_session_timeout', ${attached ? "60s" : "10s"}, true)`;
    const store = storeOn(sql, pool.schema);
    if (mine) await review(store, attached ? about : { ...about, source: ownSource(store) });
    return mine;
  });
}

/** Gives up on incidents that nothing has ended. With `keepMs` it also removes what workers otherwise do. */
export async function purgeIncidents({ sql, s }: Store, keepMs: number | null): Promise<void> {
  await sql`delete from ${s}.tidemark_incident where opened_at < now() - interval '90 days'`;
  if (keepMs === null) return;
  const before = sql`now() - ${keepMs}::float * interval '1 ms'`;
  await sql`delete from ${s}.tidemark_incident where closed_at < ${before}`;
  await sql`delete from ${s}.tidemark_alert where delivered_at < ${before}`;
}
