import { once } from "node:events";
import { createServer } from "node:http";

/** Where the test config's jobs ask whether to go on. A gate is open unless a test has set it, for one arrival. */
export async function startGate() {
  const set = new Map();
  const server = createServer((request, response) => {
    const name = decodeURIComponent(request.url.slice(1));
    const arrive = set.get(name) ?? (() => response.end());
    set.delete(name);
    arrive(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    fail(name, message = "The upstream service is down") {
      set.set(name, (response) => response.writeHead(500).end(message));
    },
    hold(name) {
      const reached = new Promise((resolve) => set.set(name, resolve));
      return { reached, release: async () => void (await reached).end() };
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
