import { TidemarkError } from "../lib/errors.ts";
import { parseOptions } from "../lib/options.ts";
import type { DatabaseSettings } from "./connection.ts";
import { type Database, type DatabaseOptions, databaseOptions, openDatabase } from "./database.ts";

interface Whereabouts {
  /** The folder whose `.tidemark/` holds the embedded database. */
  projectDir: string;
  /** Allows the embedded database under NODE_ENV=production. */
  allowEmbedded?: boolean | undefined;
}

export interface LocatedDatabase {
  settings: DatabaseSettings;
  embedded: boolean;
  /** Leaves the embedded database, which stops if this process was its last user. */
  release(): Promise<unknown>;
}

/** The URL that the config or the environment gives, if either does. */
export function configuredUrl(options: Pick<DatabaseOptions, "url">): string | undefined {
  const { DATABASE_URL } = process.env;
  if (options.url !== undefined || !DATABASE_URL) return options.url;
  return parseOptions(databaseOptions.shape.url, DATABASE_URL, "DATABASE_URL");
}

/** Finds the database without opening it: `database.url`, else DATABASE_URL, else the project's embedded one. */
export async function locateDatabase(options: DatabaseOptions, where: Whereabouts): Promise<LocatedDatabase> {
  const parsed = parseOptions(databaseOptions, options, "The database options");
  const url = configuredUrl(parsed);
  if (url !== undefined) return { settings: { ...parsed, url }, embedded: false, release: async () => {} };
  if (process.env.NODE_ENV === "production" && !where.allowEmbedded) {
    const message =
      "NODE_ENV is production and no database is set. Set DATABASE_URL or `database.url`. To keep the data on this machine's disk instead, where no other machine can share it, give the `tidemark` command --embedded.";
    throw new TidemarkError("invalid", "NO_DATABASE", message);
  }
  const { Lease } = await import("./embedded/lease.ts");
  const lease = await Lease.take(where.projectDir);
  const settings = { ...parsed, url: lease.url, directUrl: undefined };
  return { settings, embedded: true, release: () => lease.release() };
}

/** Finds, opens and migrates the database. Closing it also leaves the embedded one. */
export async function acquireDatabase(options: DatabaseOptions, where: Whereabouts): Promise<Database> {
  const { settings, release } = await locateDatabase(options, where);
  try {
    const database = await openDatabase(settings);
    return { ...database, close: () => database.close().finally(release) };
  } catch (error) {
    await release();
    throw error;
  }
}
