// The job of takeover.test.ts: an export whose first owner freezes itself between two chunks' writes.
import { arrayReader, csvWriter, defineConfig, defineJob } from "tidemark";
import { z } from "zod";

const exportIds = defineJob({
  name: "export-ids",
  params: z.object({ path: z.string() }),
  identity: ["path"],
  async run({ params, step }) {
    const owner = process.env.OWNER;
    try {
      return await step.chunk("export", {
        size: 2,
        reader: arrayReader([1, 2, 3, 4, 5, 6]),
        async process(id) {
          if (id === 4 && owner === "zombie") {
            await new Promise((sent) => process.send?.({ event: "freezing" }, sent));
            process.kill(process.pid, "SIGSTOP");
          }
          if (id === 6 && owner === "successor") {
            process.send?.({ event: "holding" });
            await new Promise((released) => process.once("message", released));
          }
          return { id, owner };
        },
        writer: csvWriter(params.path),
      });
    } finally {
      process.send?.({ event: "left" });
    }
  },
});

export default defineConfig({ jobs: [exportIds] });
