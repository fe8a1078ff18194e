import { defineConfig, defineTask } from "tidemark";
import { note, trap } from "./traps.ts";

// SKEW_MS sets this process's clock wrong.
const now = Date.now;
Date.now = () => now() + Number(process.env.SKEW_MS ?? 0);

const tick = defineTask({
  name: "tick",
  async transaction({ scheduledAt, sql }) {
    await sql`insert into ticks values (${scheduledAt})`;
    await trap("tick");
  },
});

const effect = (name, idempotent) =>
  defineTask({ name, idempotent, run: ({ key }) => note("effect", { name, key }).then(() => trap(name)) });

export const tasks = { tick, safe: effect("safe", true), unsafe: effect("unsafe", false) };

export default defineConfig({
  tasks: Object.values(tasks),
  triggers: process.env.TRIGGER ? [{ name: "ticks", task: tick, ...JSON.parse(process.env.TRIGGER) }] : [],
  misfireThresholdMs: Number(process.env.MISFIRE_THRESHOLD_MS ?? 60_000),
});
