import { defineJob, tableWriter } from "tidemark";
import { z } from "zod";
import { strikeRecords } from "./records.ts";
import { createTables } from "./tables.ts";

interface Totals {
  years: number;
  costTotal: number;
  unknownSpeeds: number;
}

/** Loads one day's copy of the records into a typed table, and totals it by year. */
export const importStrikes = defineJob({
  name: "import-strikes",
  params: z.object({ day: z.iso.date() }),
  identity: ["day"],
  async run({ params: { day }, step, log }) {
    await step.transaction("prepare", async (transaction) => {
      await createTables(transaction);
      // A restart passes over this step and keeps its rows. Only a redo finds any to replace.
      await transaction.sql`delete from birdstrikes where import_day = ${day}`;
      await transaction.sql`delete from birdstrike_totals where import_day = ${day}`;
    });

    const load = await step.chunk("load", {
      size: 500,
      reader: strikeRecords,
      process: (strike) => ({ ...strike, import_day: day }),
      writer: tableWriter("birdstrikes"),
    });

    const totals = await step.transaction("totals", async ({ sql }) => {
      const [row] = await sql<[Totals]>`
        with years as (
          insert into birdstrike_totals
          select import_day, extract(year from flight_date), count(*), sum(cost_total)
          from birdstrikes where import_day = ${day} group by 1, 2
          returning cost_total)
        select count(*)::int as years, sum(cost_total)::int as "costTotal",
          (select count(*)::int from birdstrikes where import_day = ${day} and speed_knots is null) as "unknownSpeeds"
        from years`;
      return row;
    });

    const result = { loaded: load.written, ...totals };
    log.info("Imported the wildlife strike records", result);
    return result;
  },
});
