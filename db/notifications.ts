import { createHash } from "node:crypto";
import { EventEmitter } from "node:events";
import type { PendingQuery, Row } from "postgres";
import { createPool, type DatabaseSettings } from "./connection.ts";
import type { Store } from "./store.ts";

/**
 * `work`: an execution or a partition is waiting, or was asked to stop. `ended`: one has ended.
 * `triggers`: a trigger is due sooner than before, or has been freed.
 */
export type Topic = "work" | "ended" | "triggers";

/** Channels belong to the database, and their names are shorter than a prefix plus a schema's may be. */
export function channelOf(schema: string): string {
  return `tidemark_${createHash("md5").update(schema).digest("hex")}`;
}

/** Delivered when the surrounding transaction commits. */
export function notify({ sql, schema }: Store, topic: Topic): PendingQuery<Row[]> {
  return sql`select pg_notify(${channelOf(schema)}, ${topic})`;
}

/** Notifications only shorten a wait. They can be lost, so every listener also polls. */
export class Notifications {
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #settings: DatabaseSettings;
  #close: (() => Promise<void>) | undefined;

  constructor(settings: DatabaseSettings) {
    this.#settings = settings;
  }

  /** Returns the function that stops listening. */
  on(topic: Topic, listener: () => void): () => void {
    this.#connect();
    this.#events.on(topic, listener);
    return () => this.#events.off(topic, listener);
  }

  #connect(): void {
    const { url, directUrl, prepare, schema } = this.#settings;
    // `prepare: false` means a transaction pooler, where LISTEN would stay behind on a server connection.
    if (this.#close || (!prepare && directUrl === undefined)) return;
    const sql = createPool(directUrl ?? url, { max: 1 });
    this.#close = () => sql.end({ timeout: 0 });
    sql
      .listen(channelOf(schema), (topic) => this.#events.emit(topic))
      // The driver reconnects by itself once it has listened. Until then, polling carries on alone.
      .catch(() => {});
  }

  async close(): Promise<void> {
    await this.#close?.();
  }
}
