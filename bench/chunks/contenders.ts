import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { promisify } from "node:util";
import { findBinaries } from "../../db/embedded/binaries.ts";
import { packagePath } from "../../lib/package.ts";
import { type BenchDatabase, type Contender, seconds } from "../harness/suite.ts";
import { checkTarget, resetTarget, TRANSFORMED } from "./rows.ts";

const run = promisify(execFile);

export const CONFIG = packagePath("bench/chunks/tidemark.config.ts");

/** Runs a job with the built `tidemark run`, and returns its result. */
export async function runJob<Result>({ url }: BenchDatabase, job: string, params: string[] = []): Promise<Result> {
  const command = ["run", job, `run=${randomUUID()}`, ...params, "--json"];
  const config = ["--config", CONFIG];
  const env = { ...process.env, DATABASE_URL: url };
  const { stdout } = await run(process.execPath, [packagePath("bin/tidemark.js"), ...command, ...config], { env });
  return (JSON.parse(stdout) as { result: Result }).result;
}

/** One chunk step in a new process, timed from the step's start to its completion. `file` is read instead of `source`. */
export function tidemark(database: BenchDatabase, rows: number, size: number, file?: string): Contender {
  return async () => {
    await resetTarget(database);
    const params = [`size=${size}`, ...(file === undefined ? [] : [`file=${file}`])];
    const { stepMs, cpuUs, peakKb } = await runJob<Record<"stepMs" | "cpuUs" | "peakKb", number>>(
      database,
      "copy",
      params,
    );
    await checkTarget(database, rows);
    return { "rows/s": rows / (stepMs / 1000), "peak MB": (peakKb * 1024) / 1e6, "Node CPU µs/row": cpuUs / rows };
  };
}

/** The limit for table to table: one statement, one commit, and no row leaves the server. */
export function insertSelect(database: BenchDatabase, rows: number): Contender {
  return async () => {
    await resetTarget(database);
    const took = await seconds(() => database.sql.unsafe(`insert into target select ${TRANSFORMED} from source`));
    await checkTarget(database, rows);
    return { "rows/s": rows / took };
  };
}

/** The limit for CSV to table: one commit, and no transform. */
export function psqlCopy(database: BenchDatabase, rows: number, file: string): Contender {
  return async () => {
    await resetTarget(database);
    const psql = join(await findBinaries(), "psql");
    const copy = `\\copy target from '${file}' (format csv, header)`;
    const took = await seconds(() => run(psql, ["--no-psqlrc", "--command", copy, database.url]));
    await checkTarget(database, rows, "*");
    return { "rows/s": rows / took };
  };
}
