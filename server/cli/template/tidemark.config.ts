import { fileURLToPath } from "node:url";
import { csvReader, defineConfig, defineJob, tableWriter } from "tidemark";
import { z } from "zod";

const ordersFile = fileURLToPath(new URL("data/sample-orders.csv", import.meta.url));

const importOrders = defineJob({
  name: "import-orders",
  params: z.object({ day: z.iso.date() }),
  // Each day is one instance. Running a day again resumes it if it failed, and is refused once it is complete.
  identity: ["day"],
  async run({ params, step }) {
    await step.transaction("prepare", async ({ sql }) => {
      await sql`
        create table if not exists sample_orders (
          day date, id integer, product text not null, amount numeric(10, 2) not null, primary key (day, id))`;
    });

    // Every 10 rows commit together with the position in the file, so a restart neither repeats nor misses one.
    const load = await step.chunk("load", {
      size: 10,
      reader: csvReader(ordersFile, { columns: { id: "integer", product: "text", amount: "decimal" } }),
      process: (order) => ({ ...order, day: params.day }),
      writer: tableWriter("sample_orders", { upsert: true }),
    });

    const total = await step.transaction("total", async ({ sql }) => {
      const [row] = await sql<[{ sum: string }]>`select sum(amount) from sample_orders where day = ${params.day}`;
      return row.sum;
    });
    return { loaded: load.written, total };
  },
});

// Without DATABASE_URL, Tidemark runs a private PostgreSQL server for this project.
export default defineConfig({
  jobs: [importOrders],
  triggers: [{ name: "nightly", job: importOrders, cron: "30 2 * * *", params: ({ day }) => ({ day }) }],
});
