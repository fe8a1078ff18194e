import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { arch, cpus, totalmem } from "node:os";
import { Command, InvalidArgumentError } from "commander";
import postgres, { type Sql } from "postgres";
import { packagePath } from "../../lib/package.ts";
import { startCluster } from "../../test/support/cluster.ts";
import { type Comparison, compare, formatComparison } from "./comparison.ts";
import type { BenchDatabase, Suite } from "./suite.ts";

const SUFFIX = ".bench.ts";

// A WAL large enough that no checkpoint falls inside one contender's run.
const SERVER_SETTINGS = {
  fsync: "on",
  synchronous_commit: "on",
  shared_buffers: "1GB",
  max_wal_size: "8GB",
  checkpoint_timeout: "1h",
  max_connections: 400,
};

interface Options {
  quick: boolean;
  json: boolean;
  list: boolean;
  runs?: number;
  match?: string;
  flushMs?: number;
}

function positive(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Expected a positive number.");
}

function connect(url: string): Sql {
  return postgres(url, { onnotice: () => {} });
}

async function createDatabase(admin: Sql, serverUrl: string, name: string): Promise<BenchDatabase> {
  await admin.unsafe(`create database ${name}`);
  const url = new URL(name, serverUrl).href;
  const sql = connect(url);
  return {
    url,
    sql,
    async expectRows(table: string, expected: number): Promise<void> {
      const [{ count }] = await sql.unsafe<[{ count: number }]>(`select count(*)::int from ${table}`);
      if (count !== expected) throw new Error(`${table} holds ${count} rows, not ${expected}`);
    },
    async drop(): Promise<void> {
      await sql.end();
      await admin.unsafe(`drop database if exists ${name} with (force)`);
    },
  };
}

async function runSuite(suite: Suite, options: Options): Promise<{ postgres: string; comparisons: Comparison[] }> {
  const { quick, match, flushMs } = options;
  const slowDisk = flushMs ? { commit_delay: Math.round(flushMs * 1000), commit_siblings: 0 } : undefined;
  const cluster = await startCluster({ ...SERVER_SETTINGS, ...slowDisk });
  const folder = mkdtempSync("/var/tmp/tidemark-bench-");
  const admin = connect(cluster.url);
  const databases: BenchDatabase[] = [];
  const comparisons: Comparison[] = [];
  let created = 0;
  try {
    const [{ server_version }] = await admin<[{ server_version: string }]>`show server_version`;
    await suite.run({
      quick,
      cluster,
      folder,
      async createDatabase() {
        const database = await createDatabase(admin, cluster.url, `bench_${++created}`);
        databases.push(database);
        return database;
      },
      async compare(title, contenders, { runs = 5 } = {}) {
        if (match && !title.includes(match)) return;
        const comparison = await compare(title, contenders, options.runs ?? (quick ? 1 : runs));
        comparisons.push(comparison);
        say(formatComparison(comparison));
      },
    });
    return { postgres: server_version, comparisons };
  } finally {
    await Promise.all([admin, ...databases.map(({ sql }) => sql)].map((sql) => sql.end({ timeout: 0 })));
    await cluster.destroy();
    rmSync(folder, { recursive: true });
  }
}

const command = new Command("npm run bench --")
  .description("Runs the suites in bench/ against the build, each on a PostgreSQL server of its own.")
  .argument("[suites...]", "the suites to run; without any, all but the optional ones")
  .option("--list", "list the suites", false)
  .option("--quick", "small sizes and one run, to check that a suite works", false)
  .option("--runs <n>", "runs for each contender", positive)
  .option("--match <text>", "only the comparisons with this text in their title")
  .option("--flush-ms <ms>", "emulate a disk that takes this long to flush a commit", positive)
  .option("--json", "print every run's figures as JSON, and the report on stderr", false)
  .parse();
const options = command.opts<Options>();
const say = options.json ? console.error : console.log;

const known = readdirSync(packagePath("bench"))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const unknown = command.args.find((name) => !known.includes(name));
if (unknown) command.error(`There is no suite "${unknown}". The suites are ${known.join(", ")}.`);

// Exiting, unlike dying of the signal, removes the cluster.
process.once("SIGINT", () => process.exit(130));

const memoryGb = Math.round(totalmem() / 2 ** 30);
const machine = { cores: cpus().length, cpu: cpus()[0]?.model, arch: arch(), memoryGb, node: process.version };
say(`${machine.cores} cores (${machine.cpu}, ${machine.arch}), ${memoryGb} GB, Node.js ${machine.node}`);
const suites: object[] = [];
for (const name of command.args.length > 0 ? command.args : known) {
  const { default: suite } = (await import(packagePath("bench", name + SUFFIX))) as { default: Suite };
  say(`\n${name}: ${suite.description}${suite.optional ? " (runs only when named)" : ""}`);
  if (options.list || (suite.optional && command.args.length === 0)) continue;
  suites.push({ name, ...(await runSuite(suite, options)) });
}
if (options.json) console.log(JSON.stringify({ machine, options, suites }, null, 2));
