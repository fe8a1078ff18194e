import { fileURLToPath } from "node:url";
import { arrayReader, defineConfig, defineJob, definePartitioned, defineTask, type Steps, tableReader } from "tidemark";
import { z } from "zod";
import { CHUNK_CASES, type Row } from "./chunk-cases.ts";

export const CONFIG = { config: fileURLToPath(import.meta.url) };

export interface Usage {
  ms: number;
  cpuUs: number;
}

function usageSoFar(): Usage {
  const { user, system } = process.cpuUsage();
  return { ms: performance.now(), cpuUs: user + system };
}

export function since(before: Usage, now = usageSoFar()): Usage {
  return { ms: now.ms - before.ms, cpuUs: now.cpuUs - before.cpuUs };
}

export const usage = defineJob({
  name: "usage",
  params: z.object({ run: z.string() }),
  identity: ["run"],
  run: async () => usageSoFar(),
});

let loaded: Row[] = [];

/** Keeps `source` in the node's memory, for the cases that follow. */
export const load = defineJob({
  name: "load",
  params: z.object({ run: z.string() }),
  identity: ["run"],
  run({ step }) {
    loaded = [];
    const reader = tableReader<Row>("source", { key: "id" });
    return step.chunk("load", { size: 1000, reader, writer: async (rows) => loaded.push(...rows) });
  },
});

export const chunkCase = defineJob({
  name: "chunk-case",
  params: z.object({
    run: z.string(),
    name: z.string(),
    folder: z.string(),
    rows: z.int(),
    columns: z.int(),
    chars: z.int(),
  }),
  identity: ["run"],
  async run({ params: { name, folder, rows, ...shape }, step }) {
    const items = loaded.slice(0, rows);
    const before = usageSoFar();
    const counts = await CHUNK_CASES[name]?.run({ step, shape, folder, items });
    return { ...since(before), read: counts?.read };
  },
});

const oneItem = { size: 1, writer: async (): Promise<void> => {} };
const part = definePartitioned("part", { ...oneItem, reader: (value: number) => arrayReader([value]) });

function inTurn(
  runStep: (step: Steps, name: string) => Promise<unknown>,
): (step: Steps, count: number) => Promise<void> {
  return async (step, count) => {
    for (let index = 0; index < count; index++) await runStep(step, `step-${index}`);
  };
}

export const STEP_CASES: Record<string, (step: Steps, count: number) => Promise<unknown>> = {
  "step.transaction": inTurn((step, name) => step.transaction(name, ({ sql }) => sql`select`.then(() => 1))),
  "step.run": inTurn((step, name) => step.run(name, () => 1)),
  "step.run, idempotent": inTurn((step, name) => step.run(name, () => 1, { idempotent: true })),
  "step.tolerate, failing": inTurn((step, name) =>
    step.tolerate(() => step.run(name, () => Promise.reject(new Error("Expected.")))),
  ),
  "step.chunk, one item": inTurn((step, name) => step.chunk(name, { ...oneItem, reader: arrayReader([1]) })),
  "step.partition, one item each": (step, count) => step.partition(part, () => [...Array(count).keys()]),
};

export const stepCase = defineJob({
  name: "step-case",
  params: z.object({ run: z.string(), name: z.string(), count: z.int() }),
  identity: ["run"],
  partitioned: [part],
  async run({ params: { name, count }, step }) {
    const before = usageSoFar();
    await STEP_CASES[name]?.(step, count);
    return since(before);
  },
});

const nothing = defineJob({
  name: "nothing",
  params: z.object({ trigger: z.string(), slot: z.string() }),
  identity: ["trigger", "slot"],
  run: async () => {},
});

export default defineConfig({
  jobs: [usage, load, chunkCase, stepCase, nothing],
  tasks: [
    defineTask({ name: "run", run: () => {} }),
    defineTask({ name: "transaction", transaction: ({ sql }) => sql`select` }),
  ],
  calendars: { closed: { annual: ["12-25"], daily: { from: "22:00", to: "23:00" } } },
});
