// Checked by `tsc`, never run: what must be inferred, and what must not compile.
import {
  arrayReader,
  type Client,
  defineConfig,
  defineJob,
  definePartitioned,
  type ItemCounts,
  type Steps,
} from "tidemark";
import { expectTypeOf } from "vitest";
import { z } from "zod";

declare const step: Steps;
declare const client: Client;
const reader = arrayReader([{ id: 1, name: "a" }]);

void step.chunk("from reader to writer", {
  size: 1,
  reader,
  writer: async (items) => expectTypeOf(items).toEqualTypeOf<{ id: number; name: string }[]>(),
});

void step.chunk("through process, which may filter and may be asynchronous", {
  size: 1,
  reader,
  process: async ({ name }) => (name ? name.length : null),
  writer: async (items) => expectTypeOf(items).toEqualTypeOf<number[]>(),
});

void step.chunk("through process and send, whose results are stored", {
  size: 1,
  reader,
  process: ({ id }) => ({ order: id }),
  send: { key: ({ order }) => order.toFixed(), run: async ({ order }, { key }) => ({ order, key, at: new Date() }) },
  writer: async (items) => expectTypeOf(items).toEqualTypeOf<{ order: number; key: string; at: string }[]>(),
});

const writesNames = async (_names: string[]): Promise<void> => {};
// @ts-expect-error The reader's items are not strings.
void step.chunk("mismatch", { size: 1, reader, writer: writesNames });
// @ts-expect-error Nor are the results of `process`.
void step.chunk("mismatch", { size: 1, reader, process: ({ id }) => id, writer: writesNames });
// @ts-expect-error The item has no such field.
void step.chunk("mismatch", { size: 1, reader, process: (item) => item.price });
// @ts-expect-error A forgotten `return`.
void step.chunk("undefined", { size: 1, reader, process: () => {} });
// @ts-expect-error A query that is not returned or awaited would never be sent.
void step.chunk("dropped", { size: 1, reader, writer: (_items, { sql }) => void sql`select 1` });
// @ts-expect-error There is no such option.
void step.chunk("unknown", { size: 1, reader, retries: 3 });

expectTypeOf(step.run("stored", async () => ({ at: new Date() }))).resolves.toEqualTypeOf<{ at: string }>();
expectTypeOf(step.tolerate(() => step.transaction("n", () => 1)))
  .resolves.toHaveProperty("value")
  .toEqualTypeOf<number | undefined>();

const byRegion = definePartitioned("by region", {
  size: 1,
  reader: (region: string) => arrayReader([region.length]),
  process: (length) => ({ length }),
  writer: async (items) => expectTypeOf(items).toEqualTypeOf<{ length: number }[]>(),
});
expectTypeOf(step.partition(byRegion, () => ["eu"])).resolves.toEqualTypeOf<ItemCounts>();
// @ts-expect-error Its values are strings.
void step.partition(byRegion, () => [1]);

const params = z.object({ day: z.iso.date().transform((day) => new Date(day)), limit: z.int().default(10) });
const job = defineJob({
  name: "typed",
  params,
  identity: ["day"],
  partitioned: [byRegion],
  async run(context) {
    expectTypeOf(context.params).toEqualTypeOf<{ day: Date; limit: number }>();
    return { at: context.params.day };
  },
});
// @ts-expect-error The identity names parameters.
defineJob({ name: "misspelt", params, identity: ["days"], run() {} });
// @ts-expect-error It is required with params.
defineJob({ name: "missing", params, run() {} });

const launched = await client.launch(job, { day: "2027-01-03" });
expectTypeOf((await client.wait(launched)).result).toEqualTypeOf<{ at: string } | undefined>();
void client.launch(defineJob({ name: "plain", run() {} }));
// @ts-expect-error A launch takes the schema's input.
void client.launch(job, { day: new Date() });
// @ts-expect-error This job needs parameters.
void client.launch(job);

defineConfig({ jobs: [job], triggers: [{ name: "nightly", job, cron: "30 2 * * *", params: ({ day }) => ({ day }) }] });
// @ts-expect-error So does a trigger.
defineConfig({ jobs: [job], triggers: [{ name: "nightly", job, cron: "30 2 * * *", params: () => ({ day: 1 }) }] });
