import { once } from "node:events";
import type { Command } from "commander";
import type { Database } from "../../../db/database.ts";
import { startAlerts } from "../../alerts/alerts.ts";
import { type Node, startNode } from "../../cluster/node.ts";
import { serve } from "../../http/serve.ts";
import { keepPurging } from "../../retention/retention.ts";
import { loadProject, type Project, withDatabase } from "../project.ts";
import { announce, pagesOf, type ServerOptions, serverLogger, withServerFlags } from "../serving.ts";
import { stopSignal } from "../signals.ts";

interface StartOptions extends ServerOptions {
  worker: boolean;
}

async function runNode(
  { config }: Project,
  database: Database,
  options: StartOptions,
  stop: AbortSignal,
): Promise<void> {
  const { host, port } = options;
  const logger = await serverLogger(options);
  let node: Node | undefined;
  const isReady = (): boolean => !stop.aborted && node?.ready === true;
  const pages = pagesOf(options);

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
      await announce(database, server, options, node.id);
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
  withServerFlags(program.command("start"))
    .description("run a node: the scheduler, a worker, the API and the console")
    .option("--no-worker", "run no jobs and fire no triggers")
    .action(async (_, command: Command) => {
      const options = command.optsWithGlobals<StartOptions>();
      const project = await loadProject(options, { needsConfig: options.worker });
      const stop = stopSignal();
      await withDatabase(project, (database) => runNode(project, database, options, stop));
    });
}
