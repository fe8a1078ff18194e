import { arrayReader, csvWriter, defineConfig, defineJob, definePartitioned, tableWriter } from "tidemark";
import { z } from "zod";
import { note, trap } from "./traps.ts";

const range = (from, count) => Array.from({ length: count }, (_, index) => from + index);

async function insert(ids, { sql }) {
  await sql`insert into imported select unnest(${ids}::int[])`;
  await trap(`written ${ids[0]}`, sql);
}

const importRows = ({ step }) => step.chunk("load", { size: 10, reader: arrayReader(range(1, 100)), writer: insert });
const importJob = (name, options = {}) => defineJob({ name, run: importRows, ...options });

const slices = definePartitioned("slices", { size: 5, reader: (from) => arrayReader(range(from, 25)), writer: insert });

const effect = async (point, key) => {
  await note("effect", { point, key });
  await trap(point);
};
const switches = { params: z.object({ idempotent: z.boolean() }), identity: [] };

export default defineConfig({
  jobs: [
    importJob("import", { version: process.env.IMPORT_VERSION ?? 1 }),
    defineJob({
      name: "unflushed",
      run: ({ step }) =>
        step.chunk("load", { size: 10, reader: arrayReader(range(1, 100)), writer: insert, flush: "step" }),
    }),
    defineJob({
      name: "limited",
      run: ({ step }) =>
        step.chunk("load", { size: 10, reader: arrayReader(range(1, 100)), writer: insert, startLimit: 1 }),
    }),
    defineJob({
      name: "concurrent",
      run: ({ step }) =>
        step.chunk("load", {
          size: 10,
          reader: arrayReader(range(1, 100)),
          process: (id) => trap(`process ${id}`).then(() => id),
          concurrency: 4,
          writer: insert,
        }),
    }),
    importJob("manual", { recovery: "manual" }),
    importJob("once", { restartable: false }),
    importJob("timed", { timeoutMs: 2000 }),
    defineJob({
      name: "pipelined",
      run: ({ step }) =>
        step.chunk("load", {
          size: 3,
          reader: arrayReader(range(1, 100)),
          process: (id) => ({ id }),
          writer: tableWriter("imported"),
        }),
    }),
    defineJob({ name: "other", run: ({ step }) => step.transaction("hold", () => trap("other")) }),
    defineJob({
      name: "partitioned",
      partitioned: [slices],
      run: ({ step }) => step.partition(slices, () => [1, 26, 51, 76]),
    }),
    defineJob({
      name: "effect",
      ...switches,
      run: ({ step, params }) => step.run("mail", ({ key }) => effect("mail", key), params),
    }),
    defineJob({
      name: "sends",
      ...switches,
      run: ({ step, params }) =>
        step.chunk("pay", {
          size: 3,
          reader: arrayReader(range(1, 6)),
          send: { key: String, run: (id, { key }) => effect(`send ${id}`, key), ...params },
        }),
    }),
    defineJob({
      name: "scan",
      run: ({ step }) =>
        step.chunk("load", {
          size: 6,
          reader: arrayReader([1, -2, 3, 4, -5, 6]),
          async writer(ids, { sql }) {
            await sql`insert into imported select unnest(${ids}::int[])`;
            await trap(`scanned ${ids.at(-1)}`);
          },
          skip: { when: ["23514"], limit: 2 },
        }),
    }),
    defineJob({
      name: "export",
      params: z.object({ path: z.string() }),
      identity: [],
      run: ({ step, params }) =>
        step.chunk("export", {
          size: 10,
          reader: arrayReader(range(1, 100)),
          process: (id) => trap(`export ${id}`).then(() => ({ id })),
          writer: csvWriter(params.path),
        }),
    }),
  ],
});
