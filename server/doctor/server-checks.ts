// Checks of the server and the way to it. They need none of Tidemark's tables.
import { createPool, type DatabaseSettings, type Queryable, unreachable } from "../../db/connection.ts";
import { type Finding, fail, findings, warn } from "./finding.ts";

export const MAX_SKEW_MS = 1000;
export const CLOCK_REMEDY =
  "Run NTP on both machines. Due times follow the database's clock, so make sure that it is the right one.";

export async function checkStore(sql: Queryable, embedded: boolean): Promise<Finding[]> {
  const [server] = await sql<[{ version: string; standby: boolean; fsync: string; commit: string }]>`
    select current_setting('server_version') as version, current_setting('transaction_read_only')::bool as standby,
      current_setting('fsync') as fsync, current_setting('synchronous_commit') as commit`;
  return findings(
    "store",
    `PostgreSQL ${server.version}, with durable commits.`,
    embedded &&
      warn(
        "This is the embedded database, which one machine uses and nothing backs up.",
        "Set DATABASE_URL for production.",
      ),
    server.standby && fail("The database is read-only.", "Point the URL at the primary, with a role that may write."),
    server.fsync === "off" && warn("fsync is off, so a power cut can corrupt the database.", "Set fsync = on."),
    server.commit === "off" &&
      warn(
        "synchronous_commit is off, so a crash of the server can undo commits and repeat outside effects.",
        "ALTER ROLE <role> SET synchronous_commit = on;",
      ),
  );
}

/** A pooler greets a client with a process id of its own making, since no backend is that client's yet. */
async function isPooled(url: string): Promise<boolean> {
  const sql = createPool(url, { max: 1, prepare: false });
  try {
    const rows = await sql<[{ pid: number }]>`select pg_backend_pid() as pid`;
    return rows[0].pid !== rows.state.pid;
  } catch (cause) {
    throw unreachable(url, cause);
  } finally {
    await sql.end();
  }
}

export async function checkPooler({ url, directUrl, prepare }: DatabaseSettings): Promise<Finding[]> {
  const pooled = await isPooled(url);
  const directPooled = directUrl === undefined ? pooled : await isPooled(directUrl);
  return findings(
    "pooler",
    pooled ? "There is a pooler, and the settings suit it." : "The connection is direct.",
    pooled &&
      prepare &&
      warn(
        "A pooler or proxy is in the way, and prepared statements are on. They fail in transaction mode.",
        "Set `database.prepare: false`, unless it keeps one server connection for each client.",
      ),
    directPooled &&
      warn(
        "Heartbeats go through a pooler or proxy, where a full pool makes a live node look dead.",
        "Set `database.directUrl` to PostgreSQL's own address.",
      ),
  );
}

/** The database read its clock at some point of the round trip, so only what lies outside that is skew. */
export async function checkClock(sql: Queryable): Promise<Finding[]> {
  const sentAt = Date.now();
  const [{ at }] = await sql<[{ at: Date }]>`select clock_timestamp() as at`;
  const aheadMs = sentAt - at.getTime();
  const skewMs = Math.max(aheadMs, at.getTime() - Date.now());
  const side = aheadMs > 0 ? "ahead of" : "behind";
  return findings(
    "clock",
    "This machine's clock agrees with the database's.",
    skewMs > MAX_SKEW_MS &&
      warn(`This machine's clock is ${(skewMs / 1000).toFixed(1)} s ${side} the database's.`, CLOCK_REMEDY),
  );
}
