import { BadRecordError, csvReader, csvWriter, defineConfig, defineJob, tableReader, tableWriter } from "tidemark";
import { z } from "zod";

const TABLES = `
  create table if not exists ledger (
    reference text primary key, booked_on date not null, amount numeric(14, 2) not null);
  create table if not exists bank_lines (
    id bigint generated always as identity primary key,
    day date not null, booked_on date not null, reference text not null, text text, amount numeric(14, 2) not null);
  create table if not exists exceptions (
    day date, reference text, problem text not null, bank_amount numeric, ledger_amount numeric, text text,
    primary key (day, reference))`;

export const reconcile = defineJob({
  name: "reconcile",
  params: z.object({ day: z.iso.date(), inbox: z.string().default("inbox"), outbox: z.string().default("outbox") }),
  identity: ["day"],
  async run({ params: { day, inbox, outbox }, step }) {
    await step.transaction("prepare", async ({ sql }) => {
      await sql.unsafe(TABLES);
      // A redo starts the day afresh.
      await sql`delete from bank_lines where day = ${day}`;
      await sql`delete from exceptions where day = ${day}`;
    });

    await step.chunk("load-ledger", {
      size: 1000,
      reader: csvReader(`${inbox}/ledger.csv`),
      writer: tableWriter("ledger", { upsert: true }),
    });

    const statement = await step.chunk("load-statement", {
      size: 1000,
      reader: csvReader(`${inbox}/bank-${day}.csv`, {
        decimal: ",",
        dateFormat: "DD.MM.YYYY",
        columns: {
          booked_on: { type: "date", header: "Booking date", required: true },
          reference: { type: "text", required: true },
          text: "text",
          amount: { type: "decimal", required: true },
        },
      }),
      process: (line) => ({ ...line, day }),
      writer: tableWriter("bank_lines"),
      skip: { when: [BadRecordError], limit: 5 },
    });

    await step.transaction("match", async ({ sql }) => {
      await sql`
        insert into exceptions (day, reference, problem, bank_amount, ledger_amount, text)
        select ${day}::date, reference,
          case when bank.amount is null then 'not paid'
               when booked.amount is null then 'not in the ledger'
               when bank.payments > 1 then 'paid more than once'
               else 'amounts differ' end,
          bank.amount, booked.amount, bank.text
        from (select reference, sum(amount) as amount, count(*) as payments, string_agg(text, ' / ' order by id) as text
              from bank_lines where day = ${day} group by reference) as bank
          full join (select reference, amount from ledger where booked_on = ${day}) as booked using (reference)
        where bank.amount is distinct from booked.amount`;
    });

    const columns = ["reference", "problem", "bank_amount", "ledger_amount", "text"];
    const report = await step.chunk("export", {
      size: 1000,
      reader: tableReader("exceptions", { key: ["day", "reference"], where: { day }, columns }),
      writer: csvWriter(`${outbox}/exceptions-${day}.csv`, { columns }),
    });

    return { lines: statement.written, unreadable: statement.skipped, exceptions: report.written };
  },
});

export default defineConfig({ jobs: [reconcile] });
