import { startCluster } from "./cluster.ts";

/** Gives the tests a PostgreSQL server: TIDEMARK_TEST_DATABASE_URL (a superuser's URL), or a throw-away one. */
export default async function setup({ provide }) {
  const given = process.env.TIDEMARK_TEST_DATABASE_URL;
  // No test crashes this server, so it need not wait for the disk.
  const cluster = given ? undefined : await startCluster({ max_connections: 600, fsync: "off" });
  provide("serverUrl", given || cluster.url);
  return () => cluster?.destroy();
}
