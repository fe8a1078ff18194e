import { randomUUID } from "node:crypto";
import { type Bench, type Contender, figure, type Sample } from "../harness/suite.ts";
import { type Engine, resultOf } from "../harness/tidemark.ts";
import { CHUNK_CASES } from "./chunk-cases.ts";
import { seedSql } from "./shapes.ts";
import { chunkCase, load, STEP_CASES, stepCase, type Usage } from "./tidemark.config.ts";

const SHAPES = [
  { columns: 6, chars: 25, rows: 100_000 },
  { columns: 6, chars: 4000, rows: 10_000 },
  { columns: 60, chars: 25, rows: 15_000 },
  { columns: 60, chars: 1000, rows: 5000 },
];

export function perItem(unit: string, count: number, { ms, cpuUs }: Usage): Sample {
  return { [`${unit}s/s`]: count / (ms / 1000), [`Node CPU µs/${unit}`]: cpuUs / count };
}

export function eachOf<Case>(
  cases: Record<string, Case>,
  run: (name: string, value: Case) => Promise<Sample>,
): Record<string, Contender> {
  return Object.fromEntries(Object.entries(cases).map(([name, value]) => [name, () => run(name, value)]));
}

export async function timeChunkCases(bench: Bench, { database, client }: Engine): Promise<void> {
  const { sql } = database;
  for (const { rows: fullRows, ...shape } of SHAPES) {
    const all = bench.scaled(fullRows);
    async function seed(): Promise<void> {
      await sql.unsafe(seedSql(shape, all));
      await sql`vacuum freeze analyze source`;
      await resultOf(client, client.launch(load, { run: randomUUID() }));
    }
    let seeded: Promise<void> | undefined;
    const contenders = eachOf(CHUNK_CASES, async (name, { share = 1, inserts }) => {
      seeded ??= seed();
      await seeded;
      await sql`truncate target`;
      const rows = Math.ceil(all * share);
      const params = { run: randomUUID(), name, folder: bench.folder, rows, ...shape };
      const { read, ...usage } = await resultOf(client, client.launch(chunkCase, params));
      if (read !== rows) throw new Error(`${name} read ${read} rows, not ${rows}`);
      await database.expectRows("target", inserts ? rows : 0);
      return perItem("row", rows, usage);
    });
    await bench.compare(`Rows of ${shape.columns} columns, text of ${figure(shape.chars)} characters`, contenders, {
      runs: 1,
    });
  }
}

export function timeStepKinds(bench: Bench, { database, client }: Engine): Promise<void> {
  const count = bench.scaled(500);
  const contenders = eachOf(STEP_CASES, async (name) => {
    const launch = client.launch(stepCase, { run: randomUUID(), name, count });
    const usage = await resultOf(client, launch);
    const steps = `batch_step_execution where job_execution_id = ${(await launch).executionId} and step_name <> 'part'`;
    await database.expectRows(steps, count);
    return perItem("step", count, usage);
  });
  return bench.compare("Step kinds", contenders, { runs: 1 });
}
