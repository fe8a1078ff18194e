import { setTimeout as sleep } from "node:timers/promises";
import { defineJob, tableReader, tableWriter } from "tidemark";
import { z } from "zod";
import { createTables } from "./tables.ts";

/** Copies 100 rows, 20 to a chunk. With `failAt=63` it fails with 60 committed, and a restart copies the other 40. */
export const copyWindow = defineJob({
  name: "copyWindow",
  params: z.object({
    window: z.string().min(1).max(100),
    failAt: z.int().min(1).max(100).optional().describe("The row at which the window's first attempt fails"),
    delayMs: z.int().min(0).max(60_000).default(0).describe("The wait for each row"),
  }),
  // The two switches are left out, so they can change between attempts at the same window.
  identity: ["window"],
  async run({ params: { window, failAt, delayMs }, step }) {
    const attempt = await step.transaction(
      "prepare",
      async (transaction) => {
        await createTables(transaction);
        const [row] = await transaction.sql<[{ attempts: number }]>`
          insert into copy_attempts values (${window}, 1)
          on conflict (window_key) do update set attempts = copy_attempts.attempts + 1 returning attempts`;
        return row.attempts;
      },
      { rerun: true },
    );

    const { written } = await step.chunk("copyRows", {
      size: 20,
      reader: tableReader<{ id: number; payload: string }>("source_rows", { key: "id" }),
      async process(row) {
        if (delayMs > 0) await sleep(delayMs);
        if (row.id === failAt && attempt === 1) {
          throw new Error(`A simulated outage hit row ${row.id}. It is over now, so a restart will succeed.`);
        }
        return { ...row, window_key: window };
      },
      // A redo overwrites the window's rows.
      writer: tableWriter("copied_rows", { upsert: true }),
    });
    return { copied: written };
  },
});
