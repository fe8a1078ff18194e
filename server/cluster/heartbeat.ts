import { randomBytes } from "node:crypto";
import type { ReservedSql, Sql } from "postgres";
import { createPool, type DatabaseSettings, READ_COMMITTED } from "../../db/connection.ts";
import { PRESENCE_LOCK } from "../../db/fence.ts";
import type { NodeDefinitions, NodeRole, NodeSlots } from "../../db/schema/cluster.ts";
import { SCHEDULER_NAME } from "../../db/schema/scheduler-names.ts";
import type { Store } from "../../db/store.ts";
import { untilAborted } from "../../lib/abort.ts";
import type { Sighting } from "./judge.ts";

export interface Registration {
  host: string;
  pid: number;
  role: NodeRole;
  version: string;
  defines: NodeDefinitions;
  slots: NodeSlots;
  beatIntervalMs: number;
}

/** A node whose work has not been taken over. */
export interface UnsettledNode extends Sighting {
  draining: boolean;
  ended: boolean;
}

/** Random, since a sequence may issue a number again after a failover. It needs no quoting in SQL. */
export function newNodeId(host: string): string {
  const label = host
    .toLowerCase()
    .replace(/\..*/, "")
    .replace(/[^a-z0-9-]/g, "-")
    .slice(0, 40);
  return `${label}-${randomBytes(5).toString("hex")}`;
}

interface Joining {
  id: string;
  /** The process's id before it was given up for dead. Its start time carries over: an old deploy stays old. */
  formerId?: string;
  draining: boolean;
}

/** Safe to repeat. A worker also appears in Quartz's own table of nodes. */
export async function register(
  { sql, s }: Store,
  node: Registration,
  { id, formerId, draining }: Joining,
): Promise<void> {
  await sql`
    with node as (
      insert into ${s}.tidemark_node (id, host, pid, role, version, defines, slots, beat_interval_ms, draining, started_at)
      values (${id}, ${node.host}, ${node.pid}, ${node.role}, ${node.version}, ${JSON.stringify(node.defines)}::text::jsonb,
        ${JSON.stringify(node.slots)}::text::jsonb, ${node.beatIntervalMs}, ${draining},
        coalesce((select started_at from ${s}.tidemark_node where id = ${formerId ?? null}), now()))
      on conflict do nothing
      returning id, role, beat_at, beat_interval_ms
    )
    insert into ${s}.qrtz_scheduler_state (sched_name, instance_name, last_checkin_time, checkin_interval)
    select ${SCHEDULER_NAME}, id, extract(epoch from beat_at) * 1000, beat_interval_ms from node where role = 'worker'`;
}

/**
 * A node's beats, on a connection of their own. Between beats a transaction stays open with the node's presence
 * lock, so that the lock goes with the socket and a pooler keeps the server connection assigned. It holds no
 * snapshot, because the message uses the simple protocol.
 */
export class Heartbeat {
  readonly #settings: DatabaseSettings;
  readonly #nodeId: string;
  readonly #timeoutMs: number;
  #open: { pool: Sql; connection: Promise<ReservedSql> } | undefined;

  constructor(settings: DatabaseSettings, nodeId: string, intervalMs: number) {
    this.#settings = settings;
    this.#nodeId = nodeId;
    // Soon enough to reconnect before peers give up on a silent node.
    this.#timeoutMs = Math.max(6 * intervalMs, 3000);
  }

  /** Beats once, and returns what it saw. After a rejection the next beat uses a new connection. */
  async beat(): Promise<UnsettledNode[]> {
    try {
      return await untilAborted(AbortSignal.timeout(this.#timeoutMs), this.#send());
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  async #send(): Promise<UnsettledNode[]> {
    const first = !this.#open;
    if (!this.#open) {
      const { directUrl, url } = this.#settings;
      const pool = createPool(directUrl ?? url, { max: 1, fetch_types: false, max_lifetime: null, idle_timeout: 0 });
      this.#open = { pool, connection: pool.reserve() };
    }
    const sql = await this.#open.connection;
    const s = sql.identifier(this.#settings.schema);
    const id = sql.unsafe(`'${this.#nodeId}'`);
    const presence = sql.unsafe(`${PRESENCE_LOCK}`);
    const begin = sql.unsafe(`begin ${READ_COMMITTED};`);
    const results = await sql`
      ${first ? begin : sql``}
      set local synchronous_commit = off;
      with node as (
        update ${s}.tidemark_node set beat = beat + 1, beat_at = at,
          clock_skew_ms = ${sql.unsafe(`${Date.now()}`)} - extract(epoch from at) * 1000
        from clock_timestamp() at where id = ${id} and ended_at is null returning id, at
      )
      update ${s}.qrtz_scheduler_state set last_checkin_time = extract(epoch from at) * 1000 from node where instance_name = id;
      commit;
      ${begin}
      select pg_advisory_xact_lock_shared(${s}.tidemark_lock_key(${id}, ${presence}));
      select id, beat, beat_interval_ms as "beatIntervalMs", draining, ended_at is not null as ended,
        beat = 0 or ${s}.tidemark_lock_key(id, ${presence}) in (select key from ${s}.tidemark_locks()) as present
      from ${s}.tidemark_node where settled_at is null`.simple();
    return results.at(-1) as UnsettledNode[];
  }

  async close(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    await open?.pool.end({ timeout: 0 });
  }
}
