import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, join, relative } from "node:path";
import { createJiti, type Jiti, type JitiOptions } from "jiti";
import * as zod from "zod";
import { isTidemarkError, TidemarkError } from "../../lib/errors.ts";
import { type Config, isConfig } from "../config.ts";
import * as tidemark from "../index.ts";

function canResolve(file: string, name: string): boolean {
  const folders = createRequire(file).resolve.paths(name) ?? [];
  return folders.some((folder) => existsSync(join(folder, name)));
}

function loaderFor(file: string): Jiti {
  const options: JitiOptions = {
    // The config gets the library that is running, and its zod too if the project has none. `server-only` is
    // a marker that Next.js resolves by itself, in modules that an app shares with its tasks.
    virtualModules: { tidemark, "server-only": {}, ...(canResolve(file, "zod") ? {} : { zod }) },
    // Without node_modules jiti would cache code in the shared /tmp, where another user could replace it.
    fsCache: existsSync(join(dirname(file), "node_modules")) || join(homedir(), ".cache", "tidemark"),
  };
  try {
    return createJiti(file, { ...options, tsconfigPaths: true });
  } catch {
    // A production install lacks the development package that a tsconfig.json often extends.
    return createJiti(file, options);
  }
}

/** The innermost line of the project's own code in the error's stack. */
function placeOf(error: unknown, projectDir: string): string | undefined {
  const frames = Array.from(
    (error as Error | null)?.stack?.matchAll(/^ +at (?:.*? \()?(?:file:\/\/)?(\/.*:\d+):\d+\)?$/gm) ?? [],
  );
  const places = frames.map(([, place = ""]) => relative(projectDir, place));
  return places.find((place) => !/^\.\.|node_modules/.test(place));
}

export async function loadConfig(file: string): Promise<Config> {
  const name = relative("", file);
  let exported: unknown;
  try {
    exported = await loaderFor(file).import(file, { default: true });
  } catch (cause) {
    const place = placeOf(cause, dirname(file));
    const text = isTidemarkError(cause) ? cause.message : String(cause);
    const reason = text.replace(/\nRequire stack:[\s\S]*/, "").replace(/\s*\n\s*/g, " ");
    const message = `Cannot load ${name}${place ? ` (at ${place})` : ""}: ${reason}`;
    throw new TidemarkError("invalid", "INVALID_CONFIG", message, { cause });
  }
  if (isConfig(exported)) return exported;
  const message = `${name} does not export a config. End it with \`export default defineConfig({ jobs: [...] })\`.`;
  throw new TidemarkError("invalid", "INVALID_CONFIG", message);
}
