import { z } from "zod";
import { parseOptions } from "../lib/options.ts";
import type { Client, ConnectOptions } from "./client.ts";
import { type Config, defineConfig, isConfig } from "./config.ts";

const connectOptions = z.strictObject({
  database: z.custom<ConnectOptions["database"]>().optional(),
  config: z.custom<Config>(isConfig, "expected what defineConfig returned").optional(),
});

/** Connects an application to Tidemark's database, creating or migrating the tables if need be. */
export async function connect(options: ConnectOptions = {}): Promise<Client> {
  const { config = defineConfig({}), database = config.database } = parseOptions(connectOptions, options, "connect");
  // Every config file imports this package, and most never call `connect`.
  const [{ acquireDatabase }, { Client }] = await Promise.all([import("../db/locate.ts"), import("./client.ts")]);
  const settings = typeof database === "string" ? { url: database } : database;
  return new Client(await acquireDatabase(settings, { projectDir: process.cwd() }), config);
}
