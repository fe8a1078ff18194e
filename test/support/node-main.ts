// The program that process.ts runs: a worker node with no HTTP server, which tells its parent when it has joined.
import { databaseOptions, openDatabase } from "../../db/database.ts";
import { silentLogger } from "../../lib/logger.ts";
import { startNode } from "../../server/cluster/node.ts";

const { configFile, url, database: overrides, worker } = JSON.parse(process.argv[2]);
const { default: loaded } = await import(configFile);
const config = { ...loaded, worker: { ...loaded.worker, ...worker } };
const tell = (level) => (fields, message) => process.send({ event: "log", level, message, ...fields });
const logger = { ...silentLogger, warn: tell("warn"), error: tell("error") };

const database = await openDatabase({ ...databaseOptions.parse({ ...config.database, ...overrides }), url });
const node = await startNode({ database, config, role: "worker", logger });
process.on("disconnect", () => process.exit(1));
process.once("SIGTERM", async () => {
  await node.stop();
  await database.close();
  process.exit(0);
});
process.send({ event: "joined", id: node.id });
