import { once } from "node:events";
import { type Command, Option } from "commander";
import type { Database } from "../../../db/database.ts";
import { startAlerts } from "../../alerts/alerts.ts";
import { type Node, startNode } from "../../cluster/node.ts";
import { type HttpServer, serve } from "../../http/serve.ts";
import { listUsers } from "../../insight/access.ts";
import { keepPurging } from "../../retention/retention.ts";
import { type GlobalOptions, hostOption, portOption } from "../options.ts";
import { loadProject, type Project, withDatabase } from "../project.ts";
import { stopSignal } from "../signals.ts";
import { jsonLogger, textLogger } from "../terminal/logger.ts";
import { print } from "../terminal/output.ts";

interface StartOptions extends GlobalOptions {
  host: string;
  port: number;
  console: boolean;
  worker: boolean;
  dev?: boolean;
}

/** In production the output goes to a log store, which is no place for an admin's link once people can log in. */
async function wantsLoginLink(database: Database, options: StartOptions): Promise<boolean> {
  if (!options.console) return false;
  return process.env.NODE_ENV !== "production" || process.stdout.isTTY || (await listUsers(database)).length === 0;
}

async function announce(database: Database, server: HttpServer, node: Node, options: StartOptions): Promise<void> {
  const loginLink = (await wantsLoginLink(database, options)) ? await server.loginLink() : null;
  if (options.json) print(JSON.stringify({ nodeId: node.id, url: server.url, loginLink }));
  else if (loginLink)
    print(`Tidemark is running. Open the console with this link, which works once:\n\n  ${loginLink}\n`);
  else print(`Tidemark is running at ${server.url}`);
}

async function runNode(
  { config }: Project,
  database: Database,
  options: StartOptions,
  stop: AbortSignal,
): Promise<void> {
  const { host, port, logLevel = "info" } = options;
  const logger = process.stderr.isTTY && !options.json ? textLogger(logLevel) : await jsonLogger(logLevel);
  let node: Node | undefined;
  const isReady = (): boolean => !stop.aborted && node?.ready === true;
  const pages = options.console ? (options.dev ? "dev" : "built") : "none";

  // The port is taken first, so that a node that cannot serve never joins the cluster, and is given up last,
  // so that probes and the console get their answers throughout the drain.
  const server = await serve({ database, config, logger, host, port, pages, isReady });
  try {
    if (stop.aborted) return;
    node = await startNode({ database, config, logger, role: options.worker ? "worker" : "console" });
    const alerts = startAlerts({ database, config, logger });
    // A console may run without the project's config, and so without its ages.
    if (options.worker) void keepPurging(database, config.retention, logger, stop);
    try {
      await announce(database, server, node, options);
      if (!stop.aborted) await once(stop, "abort");
      logger.info({ nodeId: node.id, graceMs: config.worker.graceMs }, "Stopping once running work has committed");
    } finally {
      await Promise.all([node.stop(), alerts.stop()]);
    }
  } finally {
    await server.close();
  }
}

export function register(program: Command): void {
  program
    .command("start")
    .description("run a node: the scheduler, a worker, the API and the console")
    .addOption(portOption())
    .addOption(hostOption())
    .option("--no-console", "serve the API, metrics and health checks, but no pages")
    .option("--no-worker", "run no jobs and fire no triggers")
    .addOption(new Option("--dev", "compile the console's pages on demand, in a checkout").hideHelp())
    .action(async (_, command: Command) => {
      const options = command.optsWithGlobals<StartOptions>();
      const project = await loadProject(options, { runsJobs: options.worker });
      const stop = stopSignal();
      await withDatabase(project, (database) => runNode(project, database, options, stop));
    });
}
