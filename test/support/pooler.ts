import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { freePort } from "./cluster.ts";

/** PgBouncer in transaction mode, on loopback, in front of a test's own PostgreSQL. */
export async function startPooler(databaseUrl: string, settings: Record<string, string | number> = {}) {
  const url = new URL(databaseUrl);
  const folder = mkdtempSync(join(tmpdir(), "tidemark-pooler-"));
  chmodSync(folder, 0o755);
  const port = await freePort();
  const all = {
    listen_addr: "127.0.0.1",
    listen_port: port,
    unix_socket_dir: "",
    auth_type: "any",
    pool_mode: "transaction",
    log_connections: 0,
    log_disconnections: 0,
    ...settings,
  };
  const file = join(folder, "pgbouncer.ini");
  const lines = Object.entries(all).map(([name, value]) => `${name} = ${value}`);
  const database = `* = host=${url.hostname} port=${url.port} user=${url.username}`;
  writeFileSync(file, ["[databases]", database, "[pgbouncer]", ...lines].join("\n"), { mode: 0o644 });

  // Debian puts it in /usr/sbin, and it refuses to run as root.
  const child = spawn("pgbouncer", [...(process.getuid?.() === 0 ? ["-u", "nobody"] : []), file], {
    env: { PATH: `${process.env.PATH}:/usr/sbin` },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "exit");
  await new Promise((resolve, reject) => {
    let log = "";
    createInterface({ input: child.stderr }).on("line", (line) => {
      log += `${line}\n`;
      if (line.includes("process up")) resolve(undefined);
    });
    exited.then(() => reject(new Error(`PgBouncer did not start:\n${log}`)), reject);
  });
  url.port = String(port);
  return {
    url: url.href,
    async close() {
      child.kill("SIGKILL");
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}
