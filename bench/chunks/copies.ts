import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { promisify } from "node:util";
import { findBinaries } from "../../db/embedded/binaries.ts";
import { fastestOf, rate, type Trial, warmed } from "../harness/contenders.ts";
import { type BenchDatabase, type Contender, figure, seconds } from "../harness/suite.ts";
import { type Engine, resultOf } from "../harness/tidemark.ts";
import type { Arguments, Peer } from "../peers/peer.ts";
import { DEFAULTS, type Sides, TUNED } from "../spring-batch/sides.ts";
import { checkTarget, resetTarget, TRANSFORMED } from "./rows.ts";
import { copy } from "./tidemark.config.ts";

/** One kind of copy. Both engines take the same arguments. */
export interface Work {
  rows: number;
  args: { size: number; file?: string; to?: string; upsert?: boolean; skipLimit?: number };
  prepare?(): Promise<unknown>;
  check?(): Promise<unknown>;
}

export function titleOf(name: string, { rows, args }: Work): string {
  return `${name}, chunk ${figure(args.size)}, ${figure(rows)} rows`;
}

function trial(database: BenchDatabase, work: Work, run: Trial["run"]): Trial {
  const { rows, prepare = () => resetTarget(database), check = () => checkTarget(database, rows) } = work;
  return { items: rows, prepare, run, check };
}

export function tidemarkCopy({ database, client }: Engine, work: Work, flush?: "step"): Trial {
  return trial(database, work, async () => {
    const { stepMs, cpuUs } = await resultOf(client, client.launch(copy, { run: randomUUID(), ...work.args, flush }));
    return { seconds: stepMs / 1000, "Node CPU µs/row": cpuUs / work.rows };
  });
}

export function springCopy(database: BenchDatabase, peer: Peer, work: Work, settings: Arguments = {}): Trial {
  return trial(database, work, async () => {
    const { stepMs } = await peer.call("batch.copy", { ...work.args, ...settings });
    return { seconds: Number(stepMs) / 1000 };
  });
}

/** Spring Batch at its best, Tidemark at its defaults and, unless `brief`, Spring Batch at its defaults. */
export function onBoth({ database, peer, engine }: Sides, work: Work, brief = false): Record<string, Contender> {
  const spring = (settings?: Arguments): Contender => rate("rows", springCopy(database, peer, work, settings));
  // Tidemark flushes an output file with each chunk, which takes forceSync here. Rewriting can lose on small chunks.
  const tuned = work.args.to
    ? warmed(spring({ cursor: true, forceSync: true }))
    : fastestOf(spring({ cursor: true }), spring({ cursor: true, rewrite: true }));
  return {
    [TUNED]: tuned,
    ...(!brief && { [DEFAULTS]: spring() }),
    Tidemark: warmed(rate("rows", tidemarkCopy(engine, work))),
  };
}

/** The limit for the work, in one statement and one commit. `\copy` does not transform the rows. */
export function bulkPath(database: BenchDatabase, work: Work): [name: string, contender: Contender] {
  const { rows, args } = work;
  const timed = (bulk: Work, run: () => PromiseLike<unknown>): Contender =>
    rate(
      "rows",
      trial(database, bulk, async () => ({ seconds: await seconds(run) })),
    );
  if (args.file === undefined) {
    return [
      "INSERT … SELECT",
      timed(work, () => database.sql.unsafe(`insert into target select ${TRANSFORMED} from source`)),
    ];
  }
  const command = ["--no-psqlrc", "--command", `\\copy target from '${args.file}' (format csv, header)`, database.url];
  const psql = async (): Promise<unknown> => promisify(execFile)(join(await findBinaries(), "psql"), command);
  return ["psql \\copy", timed({ ...work, check: () => checkTarget(database, rows, "*") }, psql)];
}
