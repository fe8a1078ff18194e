import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import postgres from "postgres";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { packagePath } from "../../lib/package.ts";
import { emptyFolder } from "../../test/support/folder.ts";
import { acquireDatabase, locateDatabase } from "../locate.ts";
import { isRoot } from "./account.ts";
import { findBinaries } from "./binaries.ts";
import { Lease } from "./lease.ts";
import { ensureCluster, findCluster, socketFolder } from "./place.ts";
import { dataFolder, readPostmaster } from "./postmaster.ts";

const NOBODY = 65534;

afterEach(() => vi.unstubAllEnvs());

async function holder(projectDir, uid = "") {
  const script = packagePath("test/support/lease-holder.ts");
  const child = spawn(process.execPath, ["--import", "tsx", script, projectDir, String(uid)], {
    detached: true,
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const next = async () => (await lines.next()).value;
  const order = (line) => {
    child.stdin.write(`${line}\n`);
    return next();
  };
  await next();
  return { child, next, take: () => order("take"), release: async () => (await order("release")) === "true" };
}

async function query(url, text) {
  const sql = postgres(url, { max: 1 });
  return [...(await sql.unsafe(text).finally(() => sql.end()))];
}

const serverOf = (projectDir) => readPostmaster(findCluster(projectDir));

test("data-outlives-shutdown: the last to leave stops the server, and the next finds the rows", async () => {
  const project = emptyFolder();
  const [first, second] = [await Lease.take(project), await Lease.take(project)];
  await query(first.url, "create table kept as select 7 as n");
  expect(await first.release()).toBe(false);
  expect(await query(second.url, "select n from kept")).toEqual([{ n: 7 }]);
  expect(await second.release()).toBe(true);
  expect(serverOf(project)).toBeUndefined();

  const later = await Lease.take(project);
  expect(await query(later.url, "select n from kept")).toEqual([{ n: 7 }]);
  await later.release();
});

test("commands that start together share one server, and one of those that leave together stops it", async () => {
  const project = emptyFolder();
  const holders = await Promise.all([1, 2, 3, 4].map(() => holder(project)));
  for (let round = 0; round < 3; round++) {
    const urls = await Promise.all(holders.map((each) => each.take()));
    expect(new Set(urls).size).toBe(1);
    const users = "select count(*)::int from pg_locks where locktype = 'advisory'";
    expect(await query(urls[0], users)).toEqual([{ count: 4 }]);
    const stopped = await Promise.all(holders.map((each) => each.release()));
    expect(stopped.filter(Boolean)).toHaveLength(1);
    expect(serverOf(project)).toBeUndefined();
  }
});

test("a command that arrives while the last one leaves gets a server that stays up", async () => {
  const project = emptyFolder();
  let leaving = await Lease.take(project);
  for (let round = 0; round < 10; round++) {
    const [arriving] = await Promise.all([Lease.take(project), leaving.release()]);
    expect(await query(arriving.url, "select 1 as up")).toEqual([{ up: 1 }]);
    leaving = arriving;
  }
  expect(await leaving.release()).toBe(true);
});

test("a server left by a killed command is adopted, and stopped by its adopter", async () => {
  const project = emptyFolder();
  const killed = await holder(project);
  await killed.take();
  const { pid } = serverOf(project);
  killed.child.kill("SIGKILL");
  await once(killed.child, "exit");

  const lease = await Lease.take(project);
  expect(serverOf(project).pid).toBe(pid);
  expect(await lease.release()).toBe(true);
});

test("a killed server is started again by its users, who are counted again", async () => {
  const project = emptyFolder();
  const lease = await Lease.take(project);
  await query(lease.url, "create table kept as select 7 as n");
  process.kill(serverOf(project).pid, "SIGKILL");
  const users = "select count(*)::int from pg_locks where locktype = 'advisory'";
  await expect.poll(() => query(lease.url, users), { timeout: 60_000 }).toEqual([{ count: 1 }]);
  expect(await query(lease.url, "select n from kept")).toEqual([{ n: 7 }]);
  expect(await lease.release()).toBe(true);
});

test.runIf(process.platform === "linux")(
  "a lock file whose pid has passed to another program neither blocks the start nor gets it signalled",
  async () => {
    const project = emptyFolder();
    const first = await Lease.take(project);
    const locks = [
      join(dataFolder(first.cluster), "postmaster.pid"),
      `${socketFolder(first.cluster)}/.s.PGSQL.5432.lock`,
    ];
    const texts = locks.map((file) => fs.readFileSync(file, "utf8"));
    await first.release();

    const { account } = first.cluster;
    const other = spawn("sleep", ["600"], { ...account, cwd: "/" });
    onTestFinished(() => void other.kill());
    for (const [index, file] of locks.entries()) {
      fs.writeFileSync(file, texts[index].replace(/^\d+/, other.pid));
      if (account) fs.chownSync(file, account.uid, account.gid);
    }
    expect(await (await Lease.take(project)).release()).toBe(true);
    expect(other.signalCode).toBeNull();
  },
);

test("Ctrl-C to the process group leaves the server to the command that is still finishing", async () => {
  const project = emptyFolder();
  const command = await holder(project);
  const url = await command.take();
  const before = serverOf(project);
  process.kill(-command.child.pid, "SIGINT");
  expect(await command.next()).toBe("interrupted");
  expect(await query(url, "select 1 as up")).toEqual([{ up: 1 }]);
  expect(serverOf(project)).toEqual(before);
  expect(await command.release()).toBe(true);
});

describe.each([
  ["a short path", "p"],
  ["a long path with spaces", `${"quarterly reports, 'final' ".repeat(6)}é`],
])("in %s", (_, name) => {
  test("an ordinary user keeps the data in the project, behind a private socket and no port", async () => {
    const parent = emptyFolder();
    const project = join(parent, name);
    fs.mkdirSync(project);
    if (isRoot()) for (const folder of [parent, project]) fs.chownSync(folder, NOBODY, NOBODY);
    const user = await holder(project, isRoot() ? NOBODY : "");
    const url = await user.take();

    const cluster = findCluster(project);
    expect(cluster.folder).toBe(fs.realpathSync(join(project, ".tidemark/postgres")));
    expect(cluster.folder.startsWith(fs.realpathSync(project))).toBe(true);
    for (const folder of [cluster.folder, socketFolder(cluster)]) expect(fs.statSync(folder).mode & 0o777).toBe(0o700);
    expect(await query(url, "show listen_addresses")).toEqual([{ listen_addresses: "" }]);
    expect(await user.release()).toBe(true);
  });

  test.runIf(isRoot())("a copy of root's project is refused the original's data, which follows a move", async () => {
    const parent = emptyFolder();
    const [original, moved, copy] = ["original", "moved", "copy"].map((name) => join(parent, name));
    const { folder } = await ensureCluster(original);
    fs.renameSync(original, moved);
    expect(findCluster(moved).folder).toBe(folder);

    fs.cpSync(moved, copy, { recursive: true });
    expect(() => findCluster(copy)).toThrow(`of the project in ${moved}. Remove the link`);
    fs.unlinkSync(join(copy, ".tidemark/postgres"));
    expect((await ensureCluster(copy)).folder).not.toBe(folder);
    expect(findCluster(moved).folder).toBe(folder);
  });

  test.runIf(isRoot())("root works in a 0700 folder, and another user cannot connect", async () => {
    const project = join(emptyFolder(), name);
    fs.mkdirSync(project, 0o700);
    const lease = await Lease.take(project);
    const psql = join(await findBinaries(), "psql");
    const connectAs = (uid) => promisify(execFile)(psql, [lease.url, "-Atc", "select 1"], { uid, gid: uid, cwd: "/" });
    expect((await connectAs(0)).stdout).toBe("1\n");
    await expect(connectAs(NOBODY)).rejects.toThrow("Permission denied");
    await lease.release();
  });
});

test("data of another major version is left alone, and the message names both versions", async () => {
  const project = emptyFolder();
  await (await Lease.take(project)).release();
  fs.writeFileSync(join(dataFolder(findCluster(project)), "PG_VERSION"), "11\n");
  await expect(Lease.take(project)).rejects.toThrow(/made by PostgreSQL 11 .* this machine has \d+\. Install it/);
});

test("without PostgreSQL the message gives the install command and DATABASE_URL, and nothing is created", async () => {
  const project = emptyFolder();
  vi.stubEnv("TIDEMARK_POSTGRES_BIN", project);
  await expect(Lease.take(project)).rejects.toThrow(/(install|add) postgresql.*DATABASE_URL/);
  expect(fs.readdirSync(project)).toEqual([]);
});

test("a server that cannot start gives PostgreSQL's own reason", async () => {
  const project = emptyFolder();
  await (await Lease.take(project)).release();
  fs.appendFileSync(join(dataFolder(findCluster(project)), "postgresql.conf"), "no_such_setting = 1\n");
  await expect(Lease.take(project)).rejects.toThrow(/did not start[\s\S]*no_such_setting/);
});

test("durable-by-default: production needs consent for the embedded database, which flushes every commit", async () => {
  const projectDir = emptyFolder();
  vi.stubEnv("DATABASE_URL", "");
  vi.stubEnv("NODE_ENV", "production");
  vi.stubEnv("PGPORT", "1");
  vi.stubEnv("PGSSLMODE", "require");
  await expect(acquireDatabase({}, { projectDir })).rejects.toThrow(/DATABASE_URL.*--embedded/);
  expect(fs.readdirSync(projectDir)).toEqual([]);

  const database = await acquireDatabase({}, { projectDir, allowEmbedded: true });
  const [row] = await database.sql`select current_setting('fsync') a, current_setting('synchronous_commit') b`;
  expect(row).toEqual({ a: "on", b: "on" });
  await database.close();
  expect(serverOf(projectDir)).toBeUndefined();
});

test("database.url wins over DATABASE_URL, and a malformed DATABASE_URL is not echoed", async () => {
  const where = { projectDir: emptyFolder() };
  vi.stubEnv("DATABASE_URL", "postgres://127.0.0.1/environment");
  expect((await locateDatabase({}, where)).settings.url).toBe("postgres://127.0.0.1/environment");
  const url = "postgres://127.0.0.1/config";
  expect((await locateDatabase({ url }, where)).settings.url).toBe(url);
  vi.stubEnv("DATABASE_URL", "user:hunter2@127.0.0.1");
  await expect(locateDatabase({}, where)).rejects.toThrow(/^DATABASE_URL: expected a URL(?!.*hunter2)/);
});
