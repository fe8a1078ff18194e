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

/** Yearly triggers that were last due a minute ago, and have not fired for it. */
function cronBacklog(count: number): TriggerOptions[] {
  const due = new Date(Date.now() - 60_000);
  const cron = `0 ${due.getUTCMinutes()} ${due.getUTCHours()} ${due.getUTCDate()} ${due.getUTCMonth() + 1} ?`;
  const options = { task: nothing, cron, start: new Date(due.getTime() - 60_000), misfire: "catch-up" } as const;
  return Array.from({ length: count }, (_, index) => ({ name: `trigger-${index}`, ...options }));
}

export default defineConfig({
  tasks: [nothing, measure, hold],
  triggers: cronBacklog(Number(process.env.CRON_TRIGGERS ?? 0)),
});
