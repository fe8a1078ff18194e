// Writes the dumps in this folder anew. See README.md.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { delimiter } from "node:path";
import postgres from "postgres";
import { buildPeers, commandLine, jdbcUrl, Peer, runTool } from "../../../bench/peers/peer.ts";

const serverUrl = process.argv[2];
if (!serverUrl) throw new Error("Give the URL of a PostgreSQL server on which databases may be created.");

const ZONE = "Europe/Berlin";

const PARAMETERS = {
  4: {
    "param.window": "window-C",
    "param.run.id(long)": 7,
    "param.rate(double)": "0.25",
    "param.at(date)": "2026/10/31",
    "param.-traceId": "t-1",
  },
  5: {
    "param.window": "window-C",
    "param.run.id": "7,java.lang.Long",
    "param.rate": "0.25,java.lang.Double",
    "param.at": "2026-10-31T02:00:00.123Z,java.util.Date",
    "param.day": "2026-10-31,java.time.LocalDate",
    "param.from": "2026-10-31T02:00:00,java.time.LocalDateTime",
    "param.dryRun": "true,java.lang.Boolean",
    "param.traceId": "t-1,java.lang.String,false",
  },
};

function launches(parameters) {
  const copy = { job: "copyWindow", items: 100, chunk: 20 };
  return [
    { ...copy, "param.window": "window-A", failProcess: 63 },
    { ...copy, "param.window": "window-A" },
    { ...copy, "param.window": "window-B", failProcess: 63 },
    { ...copy, ...parameters },
    { job: "partitioned" },
    { job: "samples" },
  ];
}

async function dump(file, tables, write) {
  const admin = postgres(serverUrl, { max: 1 });
  const name = `dump_${process.pid}`;
  const url = Object.assign(new URL(serverUrl), { pathname: name }).href;
  await admin`create database ${admin(name)}`;
  try {
    await write(url);
    const options = ["--no-owner", "--no-privileges", "--column-inserts", `--table=${tables}`];
    const script = execFileSync("pg_dump", [...options, url], { encoding: "utf8" })
      // Without session settings and a schema name, a dump loads through any driver and into any schema.
      .replace(/^(--|\\|SET |SELECT pg_catalog\.set_config).*\n/gm, "")
      .replace(/\bpublic\.(?=batch_|qrtz_)/g, "")
      .replace(/;\n{3,}/g, ";\n\n");
    writeFileSync(new URL(file, import.meta.url), `${script.trim()}\n`);
  } finally {
    await admin`drop database ${admin(name)} with (force)`;
    await admin.end();
  }
}

async function withPeer(url, work) {
  const peer = new Peer(url, { zone: ZONE });
  await work(peer).finally(() => peer.kill());
}

await buildPeers();

for (const [major, batch, spring] of [
  [4, "4.3.10", "5.3.31"],
  [5, "5.2.6", "6.2.17"],
]) {
  await runTool("mvn", ["-Polder", `-Dbatch.version=${batch}`, `-Dspring.version=${spring}`, "clean", "package"]);
  const classPath = ["target/older/peers.jar", "target/older/dependency/*"].join(delimiter);
  const commands = launches(PARAMETERS[major]).map((launch) => commandLine("batch.launch", launch));
  const args = [`-Duser.timezone=${ZONE}`, "-cp", classPath, "tidemark.peers.OlderHistory", ...commands];
  await dump(`spring-batch-${batch}.sql`, "batch_*", (url) => runTool("java", args, { JDBC_URL: jdbcUrl(url) }));
}

await dump("spring-batch-6.0.6.sql", "batch_*", (url) =>
  withPeer(url, async (peer) => {
    await peer.call("batch.schema");
    const sql = postgres(url, { max: 1 });
    await sql`create table output (step text, item int)`.finally(() => sql.end());
    for (const launch of launches(PARAMETERS[5])) await peer.call("batch.launch", launch);
    await peer.call("batch.launch", { job: "samples", "param.format": "json", json: true });
  }),
);

await dump("quartz-2.5.2.sql", "qrtz_*", (url) =>
  withPeer(url, async (peer) => {
    await peer.call("quartz.schema");
    await peer.call("quartz.sample", {
      scheduler: "billing",
      node: "node-a",
      "org.quartz.jobStore.useProperties": true,
    });
    await peer.call("quartz.sample", { scheduler: "orders", node: "node-a" });
    await peer.call("quartz.hold", { scheduler: "orders", node: "node-a" });
    await peer.next("fired", { job: "hold" });
  }),
);
