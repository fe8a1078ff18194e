import { expect, test } from "vitest";
import { engineForFile } from "../../test/support/engine.ts";
import { catalogue, serveProducts } from "./api.js";
import config from "./tidemark.config.ts";

const engine = engineForFile();
const [syncProducts] = config.jobs;

test("a sync outlasts a busy API, resumes after an outage, and takes in changes the next day", async ({
  onTestFinished,
}) => {
  const products = catalogue();
  const statuses = [200, 429, 200, 503, 503, 503, 503];
  const asked = [];
  const statusFor = (cursor) => statuses[asked.push(cursor) - 1] ?? 200;
  const api = await serveProducts({ products, statusFor });
  onTestFinished(api.close);
  const sync = (day) => engine.run(syncProducts, { day, api: api.url });
  const stored = async () => (await engine.sql`select count(*)::int as count, sum(price) from products`)[0];

  const failed = await sync("2027-01-04");
  expect(failed).toMatchObject({ status: "FAILED", message: expect.stringContaining("503") });
  expect((await engine.steps(failed))[1]).toMatchObject({ total: 250, context: { position: "cursor SKU-0200" } });
  expect((await stored()).count).toBe(200);

  expect((await sync("2027-01-04")).result).toEqual({ synced: 250 });
  expect(asked.slice(statuses.length)).toEqual(["SKU-0200"]);
  expect(await stored()).toEqual({ count: 250, sum: "31500.00" });

  products[0].price = "2.50";
  await sync("2027-01-05");
  expect(await stored()).toEqual({ count: 250, sum: "31501.00" });
});
