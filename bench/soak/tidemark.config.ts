import { arrayReader, defineConfig, defineJob, defineTask, tableWriter } from "tidemark";
import { z } from "zod";

/** Short, so that the history reaches its steady size early in the soak. */
const KEEP_MS = 15_000;

const tick = defineTask({ name: "tick", run: () => {} });

const count = defineTask({
  name: "count",
  transaction: ({ sql }) => sql`update counter set n = n + 1`,
});

const load = defineJob({
  name: "load",
  async run({ step, log }): Promise<void> {
    const { written } = await step.chunk("load", {
      size: 200,
      reader: arrayReader(Array.from({ length: 1000 }, (_, id) => id)),
      process: (id) => ({ id: z.int().min(1).parse(id) }),
      skip: { when: [z.ZodError] },
      writer: tableWriter("items", { upsert: true }),
    });
    log.info("Loaded", { written });
  },
});

export default defineConfig({
  jobs: [load],
  tasks: [tick, count],
  triggers: [
    ...Array.from({ length: 100 }, (_, n) => ({ name: `tick-${n}`, task: n % 10 ? tick : count, everyMs: 1000 })),
    { name: "load", job: load, everyMs: 1000 },
  ],
  retention: { executionsMs: KEEP_MS, firesMs: KEEP_MS, auditMs: KEEP_MS, intervalMs: 2000 },
});
