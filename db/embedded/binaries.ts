import { execFile } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";
import { TidemarkError } from "../../lib/errors.ts";

/** Packagers keep the server off the PATH, in `<parent>/<name with a version>/bin`. */
const VERSIONED_FOLDERS: [parent: string, name: RegExp][] = [
  ["/usr/lib/postgresql", /^\d/],
  ["/usr", /^pgsql-/],
  ["/usr/libexec", /^postgresql/],
  ["/opt/homebrew/opt", /^postgresql/],
  ["/usr/local/opt", /^postgresql/],
  ["/Applications/Postgres.app/Contents/Versions", /^\d/],
];

function candidates(): string[] {
  const { TIDEMARK_POSTGRES_BIN: chosen, PATH = "" } = process.env;
  if (chosen) return [resolve(chosen)];
  const versioned = VERSIONED_FOLDERS.filter(([parent]) => existsSync(parent)).flatMap(([parent, name]) =>
    readdirSync(parent)
      .filter((entry) => name.test(entry))
      .map((entry) => join(parent, entry, "bin")),
  );
  return [...versioned, ...PATH.split(delimiter).map((folder) => resolve(folder))];
}

interface Installation {
  bin: string;
  major: number;
}

async function inspect(bin: string): Promise<Installation[]> {
  if (!existsSync(join(bin, "initdb"))) return [];
  // A folder with only the client, or with a server that cannot run here, is no installation.
  const { stdout } = await promisify(execFile)(join(bin, "postgres"), ["--version"]).catch(() => ({ stdout: "" }));
  const major = /\(PostgreSQL\) (\d+)/.exec(stdout)?.[1];
  return major ? [{ bin, major: Number(major) }] : [];
}

function installCommand(major?: number): string {
  if (process.platform === "darwin") return `brew install postgresql@${major ?? 17}`;
  if (existsSync("/usr/bin/dnf")) return `sudo dnf install postgresql${major ?? ""}-server`;
  if (existsSync("/sbin/apk")) return `sudo apk add postgresql${major ?? ""}`;
  return `sudo apt-get install postgresql${major ? `-${major}` : ""}`;
}

/** The folder with `initdb` and `postgres`: of the major version that made the data, or else the newest. */
export async function findBinaries(data?: { folder: string; major: number }): Promise<string> {
  const found = (await Promise.all(candidates().map(inspect))).flat().sort((a, b) => b.major - a.major);
  const usable = found.find(({ major }) => !data || major === data.major);
  if (usable) return usable.bin;
  const waysOut = `Install it with \`${installCommand(data?.major)}\`, name its bin folder in TIDEMARK_POSTGRES_BIN, or set DATABASE_URL to use a database that you already have.`;
  if (data && found[0]) {
    const message = `The embedded database in ${data.folder} was made by PostgreSQL ${data.major} and opens only with that version, but this machine has ${found[0].major}. ${waysOut} \`tidemark db delete\` discards the data and starts afresh.`;
    throw new TidemarkError("unavailable", "POSTGRES_VERSION_MISMATCH", message);
  }
  const message = `The embedded database needs the PostgreSQL server, which was not found. ${waysOut}`;
  throw new TidemarkError("unavailable", "POSTGRES_NOT_INSTALLED", message);
}
