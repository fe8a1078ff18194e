import { setTimeout as sleep } from "node:timers/promises";
import { defineJob } from "tidemark";
import { z } from "zod";
import { strikeRecords } from "./records.ts";
import { createTables } from "./tables.ts";

/**
 * Slow enough to watch, stop or kill: about four minutes. Its writer adds to counters, so a chunk that was
 * written twice or not at all would show, yet they always sum to 10,000.
 */
export const rankSpecies = defineJob({
  name: "rank-species",
  params: z.object({
    day: z.iso.date(),
    delayMs: z.int().min(0).max(60_000).default(25).describe("The wait for each record, as for a remote call"),
  }),
  identity: ["day"],
  async run({ params: { day, delayMs }, step }) {
    await step.transaction("prepare", async (transaction) => {
      await createTables(transaction);
      await transaction.sql`delete from species_totals where import_day = ${day}`;
    });

    await step.chunk("count", {
      size: 25,
      reader: strikeRecords,
      process: ({ species }) => (delayMs > 0 ? sleep(delayMs, species) : species),
      writer: (names, { sql }) => sql`
        insert into species_totals
        select ${day}::date, species, count(*) from unnest(${names}::text[]) species group by species
        on conflict (import_day, species) do update set strikes = species_totals.strikes + excluded.strikes`,
    });

    return step.transaction("rank", async ({ sql }) => {
      const top = await sql<{ species: string; strikes: number }[]>`
        select species, strikes from species_totals where import_day = ${day} order by strikes desc limit 3`;
      return { top: [...top] };
    });
  },
});
