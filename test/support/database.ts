import { afterAll, beforeAll } from "vitest";
import { databaseOptions, openDatabase } from "../../db/database.ts";
import { createEmptyDatabase } from "./server.ts";

/** A new, migrated database. `close` drops it. */
export async function createTestDatabase(options = {}) {
  const { url, drop } = await createEmptyDatabase();
  const database = await openDatabase({ ...databaseOptions.parse(options), url });
  const close = async () => {
    await database.close();
    await drop();
  };
  return { ...database, close };
}

/** One database for all the tests of a file. Its members can be used inside hooks and tests. */
export function databaseForFile(options = {}) {
  const database = {} as Awaited<ReturnType<typeof createTestDatabase>>;
  beforeAll(async () => {
    Object.assign(database, await createTestDatabase(options));
  });
  afterAll(() => database.close());
  return database;
}
