// What the commands that serve the console have in common.
import { type Command, Option } from "commander";
import type { Database } from "../../db/database.ts";
import type { Logger } from "../../lib/logger.ts";
import type { HttpServer, ServeOptions } from "../http/serve.ts";
import { listUsers } from "../insight/access.ts";
import { type GlobalOptions, hostOption, portOption } from "./options.ts";
import { jsonLogger, textLogger } from "./terminal/logger.ts";
import { print } from "./terminal/output.ts";

export interface ServerOptions extends GlobalOptions {
  host: string;
  port: number;
  console: boolean;
  dev?: boolean;
}

export function withServerFlags(command: Command): Command {
  return command
    .addOption(portOption())
    .addOption(hostOption())
    .option("--no-console", "serve the API, metrics and health checks, but no pages")
    .addOption(new Option("--dev", "compile the console's pages on demand, in a checkout").hideHelp());
}

export function pagesOf(options: ServerOptions): ServeOptions["pages"] {
  return options.console ? (options.dev ? "dev" : "built") : "none";
}

export async function serverLogger({ logLevel = "info", json }: GlobalOptions): Promise<Logger> {
  return process.stderr.isTTY && !json ? textLogger(logLevel) : jsonLogger(logLevel);
}

/** In production the output goes to a log store, which is no place for an admin's link once people can log in. */
async function wantsLoginLink(database: Database, options: ServerOptions): Promise<boolean> {
  if (!options.console) return false;
  return process.env.NODE_ENV !== "production" || process.stdout.isTTY || (await listUsers(database)).length === 0;
}

export async function announce(
  database: Database,
  server: HttpServer,
  options: ServerOptions,
  nodeId?: string,
): Promise<void> {
  const loginLink = (await wantsLoginLink(database, options)) ? await server.loginLink() : null;
  if (options.json) print(JSON.stringify({ nodeId, url: server.url, loginLink }));
  else if (loginLink)
    print(`Tidemark is running. Open the console with this link, which works once:\n\n  ${loginLink}\n`);
  else print(`Tidemark is running at ${server.url}`);
}
