import { csvReader, defineConfig, defineJob, jsonLinesReader, tableWriter } from "tidemark";
import { z } from "zod";

const columns = {
  id: "integer",
  name: "text",
  quantity: "integer",
  amount: "decimal",
  paid: "boolean",
  at: "timestamp",
} as const;

const importFile = defineJob({
  name: "import-file",
  params: z.object({ file: z.string() }),
  identity: ["file"],
  async run({ params: { file }, step }) {
    const reader = file.endsWith(".jsonl") ? jsonLinesReader<object>(file) : csvReader(file, { columns });
    // The step alone is timed: the start of the process would flatter the larger file.
    const start = performance.now();
    await step.chunk<object>("load", { size: 1000, reader, writer: tableWriter("imported") });
    const seconds = (performance.now() - start) / 1000;
    return { seconds, peakMb: process.resourceUsage().maxRSS / 1024 };
  },
});

export default defineConfig({ jobs: [importFile] });
