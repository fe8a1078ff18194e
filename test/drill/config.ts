// The drill's workload. No target table has a key, so that a row that is written twice shows.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  BadRecordError,
  csvReader,
  csvWriter,
  defineConfig,
  defineJob,
  definePartitioned,
  defineTask,
  tableReader,
  tableWriter,
} from "tidemark";
import { z } from "zod";

export const TICK_MS = 100;
export const LAUNCH_MS = 1000;

const insertSlowly = async (rows, { sql }) => {
  await sql`insert into copied ${sql(rows)}`;
  // Faults then often land inside an open transaction.
  await sleep(10);
};

const copy = definePartitioned("copy", {
  size: 25,
  reader: ({ round, rest }) =>
    tableReader("imported_keyed", { key: "id", where: ({ sql }) => sql`round = ${round} and n % 6 = ${rest}` }),
  process: ({ round, n, amount }) => ({ round, n, amount }),
  writer: insertSlowly,
});

const round = defineJob({
  name: "round",
  params: z.object({ round: z.int(), folder: z.string() }),
  identity: ["round"],
  partitioned: [copy],
  async run({ step, params: { round, folder } }) {
    const imported = await step.chunk("import", {
      size: 10,
      reader: csvReader(join(folder, "input.csv"), { columns: { n: "integer", amount: "integer" } }),
      process: (row) => (row.n % 17 === 0 ? null : { round, ...row }),
      writer: tableWriter("imported"),
      skip: { when: [BadRecordError, "23514"], limit: 100 },
    });
    await step.transaction(
      "key",
      ({ sql }) =>
        sql`insert into imported_keyed (round, n, amount) select * from imported where round = ${round} order by n`,
    );
    const [copied, exported] = await Promise.all([
      step.partition(copy, () => [0, 1, 2, 3, 4, 5].map((rest) => ({ round, rest }))),
      step.chunk("export", {
        size: 40,
        reader: tableReader("imported_keyed", { key: "id", where: { round } }),
        process: ({ n, amount }) => ({ n, amount }),
        writer: csvWriter(join(folder, `export-${round}.csv`)),
      }),
    ]);
    return { imported, copied, exported };
  },
});

const launched = defineJob({
  name: "launched",
  params: z.object({ scheduledAt: z.string() }),
  identity: ["scheduledAt"],
  run: ({ step, params }) =>
    step.transaction("note", ({ sql }) => sql`insert into slots values ('job', ${params.scheduledAt})`),
});

const task = (name, exclusive) =>
  defineTask({
    name,
    exclusive,
    async transaction({ scheduledAt, sql }) {
      await sql`insert into slots values (${name}, ${scheduledAt})`;
      await sleep(5);
    },
  });
const tasks = [task("task", false), task("exclusive", true)];

export default defineConfig({
  jobs: [round, launched],
  tasks,
  triggers: [
    { name: "job", job: launched, everyMs: LAUNCH_MS, misfire: "catch-up", overlap: "allow" },
    ...tasks.map((one) => ({ name: one.name, task: one, everyMs: TICK_MS, misfire: "catch-up" })),
  ],
});
