import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { TidemarkError } from "../../lib/errors.ts";

const CONFIG_NAMES = ["ts", "mts", "js", "mjs"].map((extension) => `tidemark.config.${extension}`);

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** The config that `--config` names, or else the one in the working directory, if any. The project is its folder. */
export function findProject(given: string | undefined): { dir: string; configFile: string | undefined } {
  const found = (given === undefined ? CONFIG_NAMES : [given]).find(isFile);
  if (given !== undefined && found === undefined) {
    throw new TidemarkError("invalid", "NO_CONFIG", `There is no config file at ${resolve(given)}. Check --config.`);
  }
  return { dir: resolve(dirname(found ?? ".")), configFile: found && resolve(found) };
}

/** Variables that are already set win, and then `.env.local`, so a Next.js app and its worker find one database. */
export function loadEnvironment(given: string | undefined): void {
  const files = [".env.local", ".env"].map((name) => resolve(dirname(given ?? "."), name));
  for (const file of files.filter(isFile)) process.loadEnvFile(file);
}
