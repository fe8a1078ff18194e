import { defineConfig, defineJob, defineReader, type Reader, tableWriter } from "tidemark";
import { z } from "zod";

const Product = z.object({ sku: z.string(), name: z.string(), price: z.string(), updatedAt: z.iso.datetime() });
const Page = z.object({ products: z.array(Product), next: z.string().nullable(), total: z.int() });

/** The API may answer if it is asked again. */
class ApiBusy extends Error {}

function products(api: string): Reader<z.infer<typeof Product>> {
  return defineReader({
    name: "products",
    // The first page's cursor is empty, and null follows the last page.
    start: { cursor: "" as string | null },
    describe: ({ cursor }) => (cursor === null ? "the last page" : `cursor ${cursor}`),
    async *read({ checkpoint: { cursor }, size, signal }) {
      while (cursor !== null) {
        const query = new URLSearchParams({ cursor, limit: String(size) });
        const response = await fetch(`${api}/products?${query}`, { signal });
        if (!response.ok) {
          const Failure = response.status === 429 || response.status >= 500 ? ApiBusy : Error;
          throw new Failure(`The API answered ${response.status}.`);
        }
        const page = Page.parse(await response.json());
        cursor = page.next;
        yield { items: page.products, checkpoint: { cursor }, total: page.total };
      }
    },
  });
}

export const syncProducts = defineJob({
  name: "sync-products",
  params: z.object({ day: z.iso.date(), api: z.url().default("http://127.0.0.1:4010") }),
  identity: ["day"],
  async run({ params, step }) {
    await step.transaction("prepare", async ({ sql }) => {
      await sql`create table if not exists products (
        sku text primary key, name text not null, price numeric not null, updated_at timestamptz not null)`;
    });
    const { written } = await step.chunk("sync", {
      size: 100,
      reader: products(params.api),
      process: ({ updatedAt, ...product }) => ({ ...product, updated_at: updatedAt }),
      writer: tableWriter("products", { upsert: true }),
      retry: { when: [ApiBusy, "ECONNRESET", "ECONNREFUSED"], limit: 3 },
    });
    return { synced: written };
  },
});

export default defineConfig({ jobs: [syncProducts] });
