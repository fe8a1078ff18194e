// A stand-in for someone else's API: 250 made-up products, in pages that follow a cursor.
import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

export function catalogue() {
  return Array.from({ length: 250 }, (_, index) => ({
    sku: `SKU-${String(index + 1).padStart(4, "0")}`,
    name: `Product ${index + 1}`,
    price: `${index + 1}.50`,
    updatedAt: "2027-01-03T12:00:00Z",
  }));
}

/** `statusFor` is told each request's cursor, and may answer with an error status. */
export async function serveProducts({ port = 0, products = catalogue(), statusFor = (_cursor) => 200 } = {}) {
  const server = createServer((request, response) => {
    const query = new URL(request.url, "http://localhost").searchParams;
    const cursor = query.get("cursor") ?? "";
    const status = statusFor(cursor);
    if (status !== 200) return response.writeHead(status).end();
    const rest = products.filter(({ sku }) => sku > cursor);
    const page = rest.slice(0, Number(query.get("limit") ?? 100));
    const next = page.length < rest.length ? page.at(-1).sku : null;
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ products: page, next, total: products.length }));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log(`Serving products at ${(await serveProducts({ port: 4010 })).url}`);
}
