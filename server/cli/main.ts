import { setFlagsFromString } from "node:v8";
import { Command, Option } from "commander";
import { packageVersion } from "../../lib/package.ts";
import { isRecorded } from "../batch/step-errors.ts";
import { reportFailure } from "./failure.ts";
import { loadEnvironment } from "./find-project.ts";
import { LOG_LEVELS } from "./options.ts";

/** Each module adds the command of its name. A command loads only its own; help loads them all. */
const COMMANDS: Record<string, () => Promise<{ register(program: Command): void }>> = {
  init: () => import("./commands/init.ts"),
  start: () => import("./commands/start.ts"),
  attach: () => import("./commands/attach.ts"),
  run: () => import("./commands/run.ts"),
  executions: () => import("./commands/executions.ts"),
  jobs: () => import("./commands/jobs.ts"),
  triggers: () => import("./commands/triggers.ts"),
  cron: () => import("./commands/cron.ts"),
  nodes: () => import("./commands/nodes.ts"),
  problems: () => import("./commands/problems.ts"),
  audit: () => import("./commands/audit.ts"),
  users: () => import("./commands/users.ts"),
  tokens: () => import("./commands/tokens.ts"),
  api: () => import("./commands/api.ts"),
  purge: () => import("./commands/purge.ts"),
  doctor: () => import("./commands/doctor.ts"),
  migrate: () => import("./commands/migrate.ts"),
  db: () => import("./commands/db.ts"),
};

const program: Command = new Command("tidemark")
  .description("Restartable batch jobs and a clustered scheduler on PostgreSQL.")
  .version(packageVersion)
  .addOption(new Option("-c, --config <file>", "the config file (default: tidemark.config.ts)").env("TIDEMARK_CONFIG"))
  .option("--json", "print data as JSON")
  .option("--embedded", "allow the embedded database under NODE_ENV=production")
  .addOption(new Option("--log-level <level>", "the least level to log").choices(LOG_LEVELS).env("TIDEMARK_LOG_LEVEL"))
  .configureHelp({ showGlobalOptions: true })
  // Before the command's own options are read, since TIDEMARK_PORT and the like may be in the file.
  .hook("preSubcommand", () => loadEnvironment(program.opts().config));

// Rows that are read ahead live just long enough to reach the old generation, which V8 would let grow to four times
// its live size before collecting it. Twice costs a few percent of CPU, and keeps a long job's memory near its start.
setFlagsFromString("--heap-growing-percent=100");
// Seeing such rows survive, V8 would also allocate all later ones there, at a cost of a seventh of a copy's CPU time.
setFlagsFromString("--no-allocation-site-pretenuring");

// A reader that has gone, such as `head` or a closed terminal, must not end a job or skip its clean-up.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

// Node.js would print the whole error, row data included. Another node takes over from this one, as after any crash.
process.on("uncaughtException", (error, origin) => {
  if (origin === "unhandledRejection" && isRecorded(error)) return;
  reportFailure(new Error(`Ending on an ${origin}`, { cause: error }), { ...program.opts(), logLevel: "debug" });
  process.exit();
});

try {
  const named = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
  const modules = await Promise.all((named.length > 0 ? named : Object.entries(COMMANDS)).map(([, load]) => load()));
  for (const { register } of modules) register(program);
  await program.parseAsync();
} catch (error) {
  reportFailure(error, program.opts());
}

// The project's own code may have left a pool or a timer behind, which would keep the process alive.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
process.exit();
