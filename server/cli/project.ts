import type { Database } from "../../db/database.ts";
import { acquireDatabase } from "../../db/locate.ts";
import { isTidemarkError, TidemarkError } from "../../lib/errors.ts";
import { type Config, defineConfig } from "../config.ts";
import { findProject } from "./find-project.ts";
import { loadConfig } from "./load-config.ts";
import type { GlobalOptions } from "./options.ts";

export interface Project {
  dir: string;
  config: Config;
  options: GlobalOptions;
}

/** Commands that run no job need no config when DATABASE_URL says where to look. */
export async function loadProject(options: GlobalOptions, { needsConfig = false } = {}): Promise<Project> {
  const { dir, configFile } = findProject(options.config);
  if (configFile) return { dir, options, config: await loadConfig(configFile) };
  if (!needsConfig && process.env.DATABASE_URL) return { dir, options, config: defineConfig({}) };
  const message = `There is no tidemark.config.ts in ${dir}. Run \`tidemark init\` to create a project here, or name a config with --config.`;
  throw new TidemarkError("invalid", "NO_CONFIG", message);
}

export async function withDatabase<T>(
  { dir, config, options }: Project,
  use: (database: Database) => Promise<T>,
): Promise<T> {
  const where = { projectDir: dir, allowEmbedded: options.embedded };
  const database = await acquireDatabase(config.database, where).catch((cause: unknown) => {
    // Scripts take the exit code of a refusal to mean that the work is done or under way. A refused schema is not that.
    throw isTidemarkError(cause) ? new TidemarkError("unavailable", cause.code, cause.message, { cause }) : cause;
  });
  try {
    return await use(database);
  } finally {
    await database.close();
  }
}
