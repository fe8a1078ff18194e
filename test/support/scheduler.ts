import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { databaseOptions, openDatabase } from "../../db/database.ts";
import { silentLogger } from "../../lib/logger.ts";
import { startNode } from "../../server/cluster/node.ts";
import { defineConfig } from "../../server/config.ts";
import { jobLauncher } from "../../server/operations/job-launcher.ts";
import { declaredTriggerKeys, startScheduler } from "../../server/scheduler/scheduler.ts";
import { settleFires } from "../../server/scheduler/takeover.ts";
import { createEmptyDatabase } from "./server.ts";

/** Polls `read` until the assertion holds. Use it for state in the database, which has no event to wait on. */
export const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 15 });

/** A logger that keeps its lines. */
export function recordingLogger() {
  const lines = [];
  const write = (level) => (fields, message) => lines.push({ level, message, ...fields });
  return { lines, debug: write("debug"), info: write("info"), warn: write("warn"), error: write("error") };
}

async function openCluster(url, settings) {
  // A schema for each test is quicker than a database, and shows that the schema's name is quoted everywhere.
  const schema = `Test "${randomUUID().slice(0, 8)}'`;
  const open = (overrides = {}) =>
    openDatabase({ ...databaseOptions.parse({ schema, ...settings }), url, ...overrides });
  const database = await open();
  const { sql, s } = database;
  const stops = [];
  onTestFinished(async () => {
    for (const stop of stops.reverse()) await stop();
    await database.close();
  });
  const contextFor = (options) => ({
    database,
    config: defineConfig(options),
    actor: { name: "tester", role: "admin" },
  });

  /** A scheduler without a heartbeat, whose death the test decides. Its jobs are queued and never run. */
  async function start(options = {}, { slots = 1000, logger = silentLogger, connection = undefined } = {}) {
    const context = contextFor(options);
    const { config } = context;
    const own = connection ? await open(connection) : database;
    const life = new AbortController();
    const member = { id: randomUUID(), signal: life.signal };
    const jobs = Object.fromEntries(config.jobs.map(({ name }) => [name, "1"]));
    const defines = { jobs, tasks: config.tasks.map(({ name }) => name), triggers: declaredTriggerKeys(config) };
    await sql`
      insert into ${s}.tidemark_node (id, host, pid, role, version, defines, slots, beat_interval_ms)
      values (${member.id}, 'test', 0, 'worker', '0', ${defines}, '{}', 500)`;
    const scheduler = await startScheduler({
      database: own,
      member,
      config,
      slots,
      launcher: jobLauncher(config),
      logger,
    });
    /** Marks the node ended and settles its fires, without telling the node. */
    const giveUp = async (cause = "silent") => {
      await sql`update ${s}.tidemark_node set ended_at = now(), settled_at = now(), end_cause = ${cause} where id = ${member.id}`;
      return database.transaction((session) => settleFires(session, member.id));
    };
    const stop = async (graceMs = 30_000) => {
      await scheduler.drain(graceMs);
      await giveUp("left");
      life.abort();
    };
    stops.push(async () => {
      life.abort();
      if (connection) await own.close();
    });
    return { ...context, id: member.id, drain: scheduler.drain, stop, giveUp, abort: () => life.abort() };
  }

  /** A whole worker node, which also runs jobs. */
  async function startWorker(options) {
    const context = contextFor(options);
    const node = await startNode({ ...context, role: "worker", logger: silentLogger });
    stops.push(() => node.stop());
    return { ...context, node };
  }

  const history = async (name?) => [
    ...(await sql`
      select id::int, trigger_group as "group", trigger_name as name, cause, outcome, attempt, node_id as node, error, input,
        (extract(epoch from scheduled_at) * 1000)::float8 as slot, lag_ms::float8 as "lagMs", duration_ms as "durationMs",
        job_execution_id::int as "executionId", missed_count::int as missed, missed_reason as reason,
        (extract(epoch from missed_until) * 1000)::float8 as "missedUntil"
      from ${s}.tidemark_fire ${name ? sql`where trigger_name = ${name}` : sql``} order by id`),
  ];
  const trigger = async (name) => {
    const [row] = await sql`
      select trigger_state as state, next_fire_time::float8 as next, prev_fire_time::float8 as previous,
        misfire_instr as instruction, paused_by as "pausedBy", pause_reason as "pauseReason", error, retired_at is not null as retired
      from ${s}.qrtz_triggers left join ${s}.tidemark_trigger using (trigger_group, trigger_name) where trigger_name = ${name}`;
    return row;
  };
  return {
    url,
    database,
    sql,
    s,
    start,
    startWorker,
    contextFor,
    history,
    trigger,
    outcomes: async (name?) => (await history(name)).map(({ outcome }) => outcome),
    state: async (name) => (await trigger(name))?.state,
    count: async (table) => (await sql`select count(*)::int as n from ${s}.${sql.identifier(table)}`)[0].n,
    /** Makes it look as if no node had run since `next`. */
    rewind: (name, next) =>
      sql`update ${s}.qrtz_triggers set next_fire_time = ${next}, start_time = least(start_time, ${next}) where trigger_name = ${name}`,
  };
}

/** Returns the function that gives a test its own empty installation. */
export function clustersForFile() {
  let server: Awaited<ReturnType<typeof createEmptyDatabase>>;
  beforeAll(async () => {
    server = await createEmptyDatabase();
  });
  afterAll(() => server.drop());
  return (settings = {}) => openCluster(server.url, settings);
}
