import { once } from "node:events";
import { defineConfig, defineTask, type TriggerOptions } from "tidemark";
import { z } from "zod";

export const nothing = defineTask({ name: "nothing", run: () => {} });

const latenessMs: number[] = [];

/** Logs how late each fire of a row began, once the whole row has. */
export const measure = defineTask({
  name: "measure",
  data: z.object({ of: z.int() }),
  run({ data, scheduledAt, log }) {
    latenessMs.push(performance.timeOrigin + performance.now() - scheduledAt.getTime());
    if (latenessMs.length === data.of) log.info("measured", { latenessMs: latenessMs.splice(0).join() });
  },
});

/** Runs until its node dies. The attempt after that ends at once. */
export const hold = defineTask({
  name: "hold",
  idempotent: true,
  async run({ attempt, log, signal }) {
    log.info("started");
    if (attempt === 1) await once(signal, "abort");
  },
});

function yearlyTriggers(count: number): TriggerOptions[] {
  return Array.from({ length: count }, (_, index) => ({
    name: `trigger-${index}`,
    task: nothing,
    cron: "0 0 0 1 1 ?",
  }));
}

export default defineConfig({
  tasks: [nothing, measure, hold],
  triggers: yearlyTriggers(Number(process.env.CRON_TRIGGERS ?? 0)),
});
