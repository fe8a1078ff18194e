import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Command } from "commander";
import { findBinaries } from "../../../db/embedded/binaries.ts";
import { Lease } from "../../../db/embedded/lease.ts";
import { findCluster, removeCluster } from "../../../db/embedded/place.ts";
import { type Cluster, readPostmaster } from "../../../db/embedded/postmaster.ts";
import { TidemarkError } from "../../../lib/errors.ts";
import { findProject } from "../find-project.ts";
import type { GlobalOptions } from "../options.ts";
import { printResult } from "../terminal/output.ts";

// These commands never load the config, so that they work while it is broken.
function embedded({ config }: GlobalOptions): { dir: string; cluster: Cluster } {
  const { dir } = findProject(config);
  const cluster = findCluster(dir);
  if (cluster) return { dir, cluster };
  const message = `The project in ${dir} has no embedded database. The first command that needs one creates it, unless DATABASE_URL is set.`;
  throw new TidemarkError("not-found", "NO_EMBEDDED_DATABASE", message);
}

function status(options: GlobalOptions): void {
  const { cluster } = embedded(options);
  const { folder } = cluster;
  const pid = readPostmaster(cluster)?.pid ?? null;
  const state = pid === null ? "is stopped" : `is running as process ${pid}`;
  printResult(options, { folder, running: pid !== null, pid }, `The embedded database in ${folder} ${state}.`);
}

async function psql(options: GlobalOptions, args: string[]): Promise<void> {
  const { dir } = embedded(options);
  const program = join(await findBinaries(), "psql");
  const lease = await Lease.take(dir);
  // In psql, Ctrl-C cancels a query.
  process.on("SIGINT", () => {});
  const child = spawn(program, ["--dbname", lease.url, ...args], { stdio: "inherit" });
  const [code] = await once(child, "exit").finally(() => lease.release());
  process.exitCode = code ?? 1;
}

/** Stops a server that a killed command left behind, by joining its users and leaving last. */
async function stopIfUnused(dir: string, cluster: Cluster): Promise<void> {
  if (!readPostmaster(cluster) || (await (await Lease.take(dir)).release())) return;
  const message = "Another command is using the embedded database. It stops when the last of them ends.";
  throw new TidemarkError("refused", "DATABASE_IN_USE", message);
}

async function stop(options: GlobalOptions): Promise<void> {
  const { dir, cluster } = embedded(options);
  await stopIfUnused(dir, cluster);
  status(options);
}

async function remove(options: GlobalOptions, confirmed: boolean): Promise<void> {
  const { dir, cluster } = embedded(options);
  if (!confirmed) {
    const message = `This would delete the database in ${cluster.folder}, with all history and every table that your jobs wrote there. Add --yes to do it.`;
    throw new TidemarkError("refused", "NOT_CONFIRMED", message);
  }
  await stopIfUnused(dir, cluster);
  removeCluster(dir, cluster);
  printResult(options, { deleted: cluster.folder }, `Deleted the embedded database in ${cluster.folder}.`);
}

export function register(program: Command): void {
  const db = program.command("db").description("look into or delete the embedded database");
  db.command("status")
    .description("say where it is, and whether it is running")
    .action(() => status(program.opts()));
  db.command("psql")
    .description("open psql on it")
    .argument("[arguments...]", "for psql, after --")
    .action((args: string[]) => psql(program.opts(), args));
  db.command("stop")
    .description("stop a server that a killed command left running")
    .action(() => stop(program.opts()));
  db.command("delete")
    .description("delete it, with all its data")
    .option("--yes", "confirm", false)
    .action(({ yes }: { yes: boolean }) => remove(program.opts(), yes));
}
