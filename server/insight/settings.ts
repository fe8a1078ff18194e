import { schemaVersion } from "../../db/migrate.ts";
import { migrations } from "../../db/scripts.ts";
import type { Store } from "../../db/store.ts";
import type { Config } from "../config.ts";
import { ownSource } from "./own-source.ts";
import type { Settings } from "./views/system.ts";

/** The indexes that the migrations make and that the schema lacks, or has in an invalid state. */
export async function missingIndexes({ sql, schema }: Store): Promise<string[]> {
  const expected = new Set<string>();
  for (const { ddl } of migrations) {
    for (const [, verb, name = ""] of ddl.matchAll(/^(CREATE|DROP) (?:UNIQUE )?INDEX (?:"[^"]+"\.)?"(\w+)"/gm)) {
      if (verb === "CREATE") expected.add(name);
      else expected.delete(name);
    }
  }
  const found = await sql<{ name: string }[]>`
    select relname as name from pg_index join pg_class on oid = indexrelid
    where indisvalid and relnamespace = (select oid from pg_namespace where nspname = ${schema})`;
  return [...expected].filter((name) => !found.some((index) => index.name === name));
}

/** Named one by one, so that a new section that holds a secret is not shown by accident. */
const SHOWN_SECTIONS = ["worker", "misfireThresholdMs", "retention", "console", "monitoring"];

function optionsOf(config: Config): Settings["options"] {
  const { poolSize, prepare } = config.database;
  const sections = Object.entries(config).filter(([name]) => SHOWN_SECTIONS.includes(name));
  const option = (name: string, value: unknown): Settings["options"] =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.entries(value).flatMap(([key, inner]) => option(`${name}.${key}`, inner))
      : [{ name, value: JSON.stringify(value) ?? "not set" }];
  return [...option("database", { poolSize, prepare }), ...sections.flatMap(([name, value]) => option(name, value))];
}

export async function showSettings(store: Store, config: Config): Promise<Settings> {
  const { read } = ownSource(store);
  const [[server], version, missing, alerts] = await Promise.all([
    read<{ version: string }>`select current_setting('server_version') as version`,
    schemaVersion(store),
    missingIndexes(store),
    read<Settings["alerts"][number]>`
      select id, created_at as at, alert ->> 'kind' as kind, alert ->> 'title' as title, channel, delivered_at, attempts, last_error
      from ${store.s}.tidemark_alert order by id desc limit 50`,
  ]);
  return {
    database: {
      serverVersion: server?.version ?? "",
      schema: store.schema,
      schemaVersion: version,
      missingIndexes: missing,
    },
    options: optionsOf(config),
    // A webhook's URL is its secret.
    alertChannels: Object.entries(config.alerts).map(([name, { send, format, on }]) => ({
      name,
      kind: send ? "function" : `webhook (${format})`,
      on,
    })),
    alerts,
  };
}
