import { createRequire } from "node:module";
import { dirname, join } from "node:path";

// The package refers to itself by name, which finds the same root from the source and from the build.
const require = createRequire(import.meta.url);
const manifest = require.resolve("tidemark/package.json");

export const packageVersion: string = (require(manifest) as { version: string }).version;

/** A path inside the installed package. */
export function packagePath(...parts: string[]): string {
  return join(dirname(manifest), ...parts);
}
