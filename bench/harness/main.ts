import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { arch, cpus, totalmem } from "node:os";
import { Command, InvalidArgumentError } from "commander";
import postgres, { type Sql } from "postgres";
import { packagePath } from "../../lib/package.ts";
import { startCluster } from "../../test/support/cluster.ts";
import { type Comparison, compare } from "./comparison.ts";
import { startDelay } from "./delay.ts";
import { formatComparison, formatTable } from "./report.ts";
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
  json?: string;
  scale: number;
  only?: RegExp;
  delayMs?: number;
  list: boolean;
  runs?: number;
  match?: RegExp;
  flushMs?: number;
}

function positive(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Expected a positive number.");
}

function connect(url: string): Sql {
  return postgres(url, { onnotice: () => {}, connection: { "pg_stat_statements.track": "none" } });
}

function pattern(text: string): RegExp {
  return new RegExp(text);
}

async function createDatabase(
  admin: Sql,
  serverUrl: string,
  contenderUrl: string,
  name: string,
): Promise<BenchDatabase> {
  await admin.unsafe(`create database ${name}`);
  const sql = connect(new URL(name, serverUrl).href);
  return {
    url: new URL(name, contenderUrl).href,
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

interface SuiteResult {
  postgres: string;
  /** What `--delay-ms` was measured to add to a round trip. */
  addedRoundTripMs?: number;
  comparisons: Comparison[];
}

async function runSuite(suite: Suite, options: Options): Promise<SuiteResult> {
  const { quick, match, only, scale, flushMs = 0, delayMs = 0 } = options;
  const slowDisk = flushMs ? { commit_delay: Math.round(flushMs * 1000), commit_siblings: 0 } : undefined;
  const cluster = await startCluster({ ...SERVER_SETTINGS, ...slowDisk, ...suite.settings });
  const delay = delayMs ? await startDelay(cluster.url, delayMs) : undefined;
  if (delay) console.log(`  The delay adds ${delay.addedMs.toFixed(2)} ms to a round trip.`);
  const folder = mkdtempSync("/var/tmp/tidemark-bench-");
  const admin = connect(cluster.url);
  const databases: BenchDatabase[] = [];
  const comparisons: Comparison[] = [];
  let created = 0;
  try {
    const [{ server_version }] = await admin<[{ server_version: string }]>`show server_version`;
    await suite.run({
      quick,
      flushMs,
      delayMs,
      scaled: (count) => Math.ceil(count * scale),
      cluster,
      folder,
      async createDatabase() {
        const database = await createDatabase(admin, cluster.url, (delay ?? cluster).url, `bench_${++created}`);
        databases.push(database);
        return database;
      },
      async compare(title, contenders, { runs = 3, targets } = {}) {
        if (match?.test(title) === false) return;
        const chosen = Object.entries(contenders).filter(([name]) => only?.test(name) ?? true);
        if (chosen.length === 0) return;
        const comparison = await compare(title, chosen, options.runs ?? (quick && !targets ? 1 : runs), targets);
        comparisons.push(comparison);
        console.log(formatComparison(comparison));
      },
    });
    return { postgres: server_version, addedRoundTripMs: delay?.addedMs, comparisons };
  } finally {
    await Promise.all([admin, ...databases.map(({ sql }) => sql)].map((sql) => sql.end({ timeout: 0 })));
    await delay?.close();
    await cluster.destroy();
    rmSync(folder, { recursive: true });
  }
}

const command = new Command("npm run bench --")
  .description("Runs the suites in bench/ against the build, each on a PostgreSQL server of its own.")
  .argument("[suites...]", "the suites to run; without any, those of the table")
  .option("--list", "list the suites", false)
  .option("--quick", "only the table's main rows; small sizes and one run in other suites", false)
  .option("--scale <factor>", "multiply the sizes in the table and in the wide suite", positive, 1)
  .option("--runs <n>", "runs for each contender", positive)
  .option("--match <regexp>", "only the comparisons whose title matches", pattern)
  .option("--only <regexp>", "only the contenders whose name matches", pattern)
  .option("--flush-ms <ms>", "emulate a disk that takes this long to flush a commit", positive)
  .option("--delay-ms <ms>", "emulate a network with a round trip this long", positive)
  .option("--json <file>", "also write every run's figures to this file")
  .parse();
const options = command.opts<Options>();

const known = readdirSync(packagePath("bench"))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const unknown = command.args.find((name) => !known.includes(name));
if (unknown) command.error(`There is no suite "${unknown}". The suites are ${known.join(", ")}.`);

// Each running node adds an exit listener.
process.setMaxListeners(0);
// Exiting, unlike dying of the signal, removes the cluster and ends the nodes.
process.once("SIGINT", () => process.exit(130));
process.once("SIGTERM", () => process.exit(143));

const memoryGb = Math.round(totalmem() / 2 ** 30);
const machine = { cores: cpus().length, cpu: cpus()[0]?.model, arch: arch(), memoryGb, node: process.version };
console.log(`${machine.cores} cores (${machine.cpu}, ${machine.arch}), ${memoryGb} GB, Node.js ${machine.node}`);
const suites: (SuiteResult & { name: string })[] = [];
for (const name of command.args.length > 0 ? command.args : known) {
  const { default: suite } = (await import(packagePath("bench", name + SUFFIX))) as { default: Suite };
  if (suite.optional && command.args.length === 0 && !options.list) continue;
  console.log(`\n${name}: ${suite.description}${suite.optional ? " (runs only when named)" : ""}`);
  if (options.list) continue;
  suites.push({ name, ...(await runSuite(suite, options)) });
  // After each suite, so that a later failure loses nothing.
  const settings = { ...options, match: options.match?.source, only: options.only?.source };
  if (options.json) writeFileSync(options.json, `${JSON.stringify({ machine, options: settings, suites }, null, 2)}\n`);
}
console.log(formatTable(suites.flatMap(({ comparisons }) => comparisons)));
