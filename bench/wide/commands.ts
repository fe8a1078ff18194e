import { type Bench, seconds } from "../harness/suite.ts";
import { type Engine, runCommand } from "../harness/tidemark.ts";
import { eachOf } from "./steps.ts";
import { CONFIG } from "./tidemark.config.ts";

/** In this order: some need what an earlier one made. */
const COMMANDS = [
  "--version",
  "cron @daily",
  "migrate",
  "doctor",
  "run usage run=first",
  "jobs launch usage run=second",
  "jobs list",
  "jobs show usage",
  "executions list",
  "executions show 1",
  "executions logs 1",
  "executions skips 1",
  "triggers list",
  "triggers show yearly",
  "triggers fires",
  "triggers pause yearly",
  "triggers resume yearly",
  "triggers fire yearly",
  "triggers backfill yearly --from 2024-01-01 --to 2025-12-31",
  "triggers delete yearly",
  "problems",
  "nodes list",
  "audit",
  "users list",
  "users link",
  "tokens create bench",
  "tokens list",
  "tokens revoke bench",
  "api GET /overview",
];

/** Has the process print its CPU time as it exits. */
const REPORT_CPU = 'process.on("exit",()=>{const u=process.cpuUsage();console.error("cpuUs="+(u.user+u.system))})';
const env = { NODE_OPTIONS: `--import data:text/javascript,${encodeURIComponent(REPORT_CPU)}` };

export async function timeCommands(bench: Bench, { database, client }: Engine): Promise<void> {
  await client.createTrigger({ name: "yearly", task: "run", cron: "@yearly" });
  const contenders = eachOf(Object.fromEntries(COMMANDS.map((line) => [line, line.split(" ")])), async (_, args) => {
    const command = runCommand(database, { ...CONFIG, env }, args);
    const took = await seconds(() => command);
    return { ms: took * 1000, "Node CPU ms": Number(/cpuUs=(\d+)/.exec((await command).stderr)?.[1]) / 1000 };
  });
  await bench.compare("Commands, from start to exit", contenders, { runs: 1 });
}
