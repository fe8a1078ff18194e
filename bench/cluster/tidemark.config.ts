import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { arrayReader, defineConfig, defineJob, definePartitioned, tableWriter } from "tidemark";
import { z } from "zod";

export const CONFIG = { config: fileURLToPath(import.meta.url) };

function numbers(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

/** Runs until it is interrupted. Each chunk notes its process and time, and keeps its transaction open for 20 ms. */
export const endless = defineJob({
  name: "endless",
  run: ({ step }) =>
    step.chunk("load", {
      size: 1,
      reader: arrayReader(numbers(100_000)),
      async writer([n = 0], { sql }): Promise<void> {
        await sql`insert into chunks values (${n}, ${process.pid}, clock_timestamp())`;
        await sleep(20);
      },
    }),
});

const reader = (rows: number): ReturnType<typeof arrayReader<number>> => arrayReader(numbers(rows));

const cpu = definePartitioned("cpu", {
  size: 100,
  reader,
  process(n): { digest: string } {
    let digest = String(n);
    for (let round = 0; round < 200; round++) digest = createHash("md5").update(digest).digest("hex");
    return { digest };
  },
  writer: tableWriter("digests"),
});

const io = definePartitioned("io", {
  size: 25,
  reader,
  process: (n) => sleep(10, { digest: String(n) }),
  writer: tableWriter("digests"),
});

export const spread = defineJob({
  name: "spread",
  params: z.object({ bound: z.enum(["cpu", "io"]), partitions: z.int(), rows: z.int() }),
  identity: ["bound", "partitions", "rows"],
  partitioned: [cpu, io],
  run: ({ step, params }) =>
    step.partition({ cpu, io }[params.bound], () => Array(params.partitions).fill(params.rows)),
});

export default defineConfig({ jobs: [endless, spread] });
