import { csvReader, defineConfig, defineJob, tableReader, tableWriter } from "tidemark";
import { z } from "zod";

type Row = { name: string; quantity: number };

const columns = {
  id: "integer",
  name: { type: "text", required: true },
  quantity: { type: "integer", required: true },
  price: "decimal",
  active: "boolean",
  created_at: "timestamp",
} as const;

/** Copies `source`, or a CSV file of it, into `target`. */
const copy = defineJob({
  name: "copy",
  params: z.object({ run: z.string(), size: z.int(), file: z.string().optional() }),
  identity: ["run"],
  async run({ params: { size, file }, step }) {
    const startedAt = performance.now();
    await step.chunk<Row, Row>("copy", {
      size,
      reader: file === undefined ? tableReader<Row>("source", { key: "id" }) : csvReader(file, { columns }),
      process: (row) => ({ ...row, name: row.name.toUpperCase(), quantity: row.quantity + 1 }),
      writer: tableWriter("target"),
    });
    return { stepMs: performance.now() - startedAt, peakKb: process.resourceUsage().maxRSS };
  },
});

/** Reports how long after the process began its first step had committed. */
const firstCommit = defineJob({
  name: "first-commit",
  params: z.object({ run: z.string() }),
  identity: ["run"],
  async run({ step }) {
    await step.transaction("commit", async ({ sql }) => void (await sql`select pg_current_xact_id()`));
    return { sinceStartMs: performance.now() };
  },
});

export default defineConfig({ jobs: [copy, firstCommit] });
