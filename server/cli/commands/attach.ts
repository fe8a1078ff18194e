import { once } from "node:events";
import type { Command } from "commander";
import { createPool, unreachable } from "../../../db/connection.ts";
import type { Database } from "../../../db/database.ts";
import { configuredUrl } from "../../../db/locate.ts";
import { TidemarkError } from "../../../lib/errors.ts";
import { startAlerts } from "../../alerts/alerts.ts";
import { type Config, defineConfig } from "../../config.ts";
import { serve } from "../../http/serve.ts";
import { type AttachedSource, attach } from "../../insight/attached/source.ts";
import { readerOn } from "../../insight/reader.ts";
import { findProject } from "../find-project.ts";
import { loadConfig } from "../load-config.ts";
import { withDatabase } from "../project.ts";
import { announce, pagesOf, type ServerOptions, serverLogger, withServerFlags } from "../serving.ts";
import { stopSignal } from "../signals.ts";
import { type SourceFlags, sourcesFromFlags, withSourceFlags } from "../source-options.ts";
import { inert, note } from "../terminal/output.ts";

/** Two URLs can lead to one database, so this asks whether `url` leads to the very table that the probe found. */
async function leadsTo(url: string, { layout, read }: AttachedSource): Promise<boolean> {
  const { oid = 0 } = layout.batch ?? layout.quartz ?? {};
  const identity = async (query: AttachedSource["read"]): Promise<string> => {
    const [row] = await query<{ identity: string }>`
      select concat_ws(' ', d.oid, datname, relname, relfilenode) as identity from pg_database d, pg_class c
      where datname = current_database() and c.oid = ${oid}::bigint`;
    return row?.identity ?? "";
  };
  const sql = createPool(url, { max: 1, prepare: false });
  try {
    const other = await identity(readerOn(sql, {})).catch((cause: unknown) => Promise.reject(unreachable(url, cause)));
    return other === (await identity(read));
  } finally {
    await sql.end({ timeout: 0 });
  }
}

/** Tidemark's own tables must not be created in an attached database. A Java shop's DATABASE_URL often names just that. */
async function keepApart(config: Config, source: AttachedSource): Promise<void> {
  const ownUrl = configuredUrl(config.database);
  if (ownUrl === undefined || !(await leadsTo(ownUrl, source))) return;
  if (config.database.url !== undefined) {
    const message = `\`database.url\` leads to the database of source "${source.name}", and \`attach\` creates nothing there. Give Tidemark another database for its logins and audit log, or use \`tidemark start\` with \`sources\` and \`database.schema\`.`;
    throw new TidemarkError("invalid", "SAME_DATABASE", message);
  }
  note("DATABASE_URL leads to the attached database, so it is not used for Tidemark's own logins and audit log.");
  delete process.env.DATABASE_URL;
}

/** Before anything is started, so that a wrong URL is an error and not an empty console. */
async function checkAndDescribe(config: Config, quietly: boolean): Promise<void> {
  for (const [name, settings] of Object.entries(config.sources)) {
    const { sources, close } = await attach(name, settings);
    await keepApart(config, sources[0] as AttachedSource).finally(close);
    for (const { view } of quietly ? [] : sources) {
      const times =
        view.batch && view.zone === null ? " Without --zone, its times are shown as stored and have no ages." : "";
      note(inert(`Attached "${view.name}"${view.readOnly ? ", read-only" : ""}: ${view.description}.${times}`));
    }
  }
}

async function serveSources(
  config: Config,
  database: Database,
  options: ServerOptions,
  stop: AbortSignal,
): Promise<void> {
  const shared = { database, config, logger: await serverLogger(options), attachedOnly: true };
  const { host, port } = options;
  const server = await serve({ ...shared, host, port, pages: pagesOf(options), isReady: () => !stop.aborted });
  const alerts = startAlerts(shared);
  try {
    await announce(database, server, options);
    if (!stop.aborted) await once(stop, "abort");
  } finally {
    await Promise.all([alerts.stop(), server.close()]);
  }
}

export function register(program: Command): void {
  const command = program
    .command("attach")
    .description("serve the console and API for a Spring Batch or Quartz database")
    .argument("[url]", "its postgres:// URL (default: the config's sources)")
    .option("--operate", "allow stop, recover, abandon, pause, resume and fire now");
  withServerFlags(withSourceFlags(command)).action(async (url: string | undefined) => {
    const options = command.optsWithGlobals<ServerOptions & SourceFlags>();
    const given = sourcesFromFlags(url, options);
    const { dir, configFile } = findProject(options.config);
    const written = configFile ? await loadConfig(configFile) : defineConfig({});
    const config = { ...written, sources: given ?? written.sources };
    if (Object.keys(config.sources).length === 0) {
      const message = "There is nothing to attach to. Give a URL: tidemark attach postgres://user@host/database";
      throw new TidemarkError("invalid", "NO_SOURCE", message);
    }
    await checkAndDescribe(config, options.json === true);
    const stop = stopSignal();
    await withDatabase({ dir, config, options }, (database) => serveSources(config, database, options, stop));
  });
}
