import { fileURLToPath } from "node:url";
import { csvReader, csvWriter, defineConfig, defineJob, tableReader, tableWriter } from "tidemark";
import { z } from "zod";

export const CONFIG = { config: fileURLToPath(import.meta.url) };

type Row = { name: string; quantity: number };

const columns = {
  id: "integer",
  name: { type: "text", required: true },
  quantity: { type: "integer", required: true },
  price: "decimal",
  active: "boolean",
  created_at: "timestamp",
} as const;

const CHECK_VIOLATION = "23514";

/** Copies `source`, or a CSV `file` of it, into `target`, or into the CSV file `to`. */
export const copy = defineJob({
  name: "copy",
  params: z.object({
    run: z.string(),
    size: z.int(),
    file: z.string().optional(),
    to: z.string().optional(),
    upsert: z.boolean().default(false),
    skipLimit: z.int().optional(),
    flush: z.literal("step").optional(),
  }),
  identity: ["run"],
  async run({ params: { size, file, to, upsert, skipLimit, flush }, step }) {
    const startedAt = performance.now();
    const cpuBefore = process.cpuUsage();
    await step.chunk("copy", {
      size,
      flush,
      reader: file === undefined ? tableReader<Row>("source", { key: "id" }) : csvReader(file, { columns }),
      process: (row: Row) => ({ ...row, name: row.name.toUpperCase(), quantity: row.quantity + 1 }),
      writer: to === undefined ? tableWriter("target", { upsert }) : csvWriter(to),
      skip: skipLimit === undefined ? undefined : { when: [CHECK_VIOLATION], limit: skipLimit },
    });
    const { user, system } = process.cpuUsage(cpuBefore);
    return { stepMs: performance.now() - startedAt, cpuUs: user + system, peakKb: process.resourceUsage().maxRSS };
  },
});

/** The least that a job can do: one step that commits. */
export const firstCommit = defineJob({
  name: "first-commit",
  params: z.object({ run: z.string() }),
  identity: ["run"],
  async run({ step }) {
    await step.transaction("commit", async ({ sql }) => void (await sql`select pg_current_xact_id()`));
  },
});

export default defineConfig({ jobs: [copy, firstCommit] });
