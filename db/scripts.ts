// The build replaces this module with its values, so that `connect()` reads no file of the package: an application's
// bundler, such as Next.js's, takes the code and leaves the files behind. Export only JSON from here.
import { readdirSync, readFileSync } from "node:fs";
import { packagePath } from "../lib/package.ts";

/** In order. A schema's version is how many of them it has had. */
export const migrations: { name: string; ddl: string }[] = readdirSync(packagePath("db/migrations"))
  .filter((name) => name.endsWith(".sql"))
  .sort()
  .map((name) => ({ name, ddl: readFileSync(packagePath("db/migrations", name), "utf8") }));

export const functionsScript: string = readFileSync(packagePath("db/functions.sql"), "utf8");
