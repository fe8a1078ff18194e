import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** One connection through the proxy. */
export interface Link {
  client: Socket;
  server: Socket;
  /** While set, bytes vanish in both directions, and a close on one side does not reach the other. */
  dropping: boolean;
}

/** A TCP proxy on loopback, in front of a test's own PostgreSQL, that can fail as networks do. */
export async function startProxy(databaseUrl: string) {
  const target = new URL(databaseUrl);
  const links = new Set<Link>();
  let cut = false;
  /** Sees what a client sends. If it returns true, the bytes are not passed on. */
  let intercept: ((bytes: Buffer, link: Link) => boolean) | undefined;

  const sever = (link: Link) => {
    link.client.destroy();
    link.server.destroy();
    links.delete(link);
  };
  const listener = createServer({ noDelay: true }, (client) => {
    const link = {
      client,
      server: connect({ host: target.hostname, port: Number(target.port), noDelay: true }),
      dropping: cut,
    };
    links.add(link);
    client.on("data", (bytes: Buffer) => link.dropping || intercept?.(bytes, link) || link.server.write(bytes));
    link.server.on("data", (bytes) => link.dropping || client.write(bytes));
    for (const socket of [client, link.server]) {
      socket.on("error", () => {}).on("close", () => link.dropping || sever(link));
    }
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const url = new URL(databaseUrl);
  url.port = String((listener.address() as AddressInfo).port);

  return {
    url: url.href,
    intercept(handler: typeof intercept) {
      intercept = handler;
    },
    cut() {
      cut = true;
      for (const link of links) link.dropping = true;
    },
    /** Closes each client at its next message, which reaches the server only after `delayMs`. */
    delayThenReset(delayMs: number) {
      const victims = new Set(links);
      intercept = (bytes, link) => {
        if (!victims.delete(link)) return false;
        link.dropping = true;
        link.client.destroy();
        setTimeout(() => link.server.end(bytes), delayMs).unref();
        return true;
      };
    },
    /** Connections that lost bytes are reset, as they would be once packets flow again. */
    restore() {
      cut = false;
      for (const link of links) if (link.dropping) sever(link);
    },
    async close() {
      for (const link of links) sever(link);
      await once(listener.close(), "close");
    },
  };
}
