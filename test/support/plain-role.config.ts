import { arrayReader, defineConfig, defineJob } from "tidemark";

const count = defineJob({
  name: "count",
  async run({ step, log }) {
    log.info("Counting");
    return (await step.chunk("count", { size: 2, reader: arrayReader([1, 2, 3]), writer: async () => {} })).written;
  },
});

export default defineConfig({
  database: { schema: "Batch's" },
  jobs: [count],
  triggers: [{ name: "once", job: count, at: "2024-01-01" }],
  retention: { executionsMs: 0, intervalMs: 100 },
});
