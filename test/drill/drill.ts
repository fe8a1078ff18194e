import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { databaseOptions, openDatabase } from "../../db/database.ts";
import { throughOutage } from "../../db/outage.ts";
import { awaitOutcome } from "../../server/batch/outcome.ts";
import { launchJob, restartExecution } from "../../server/operations/executions.ts";
import { rerunFire } from "../../server/operations/fires.ts";
import { pauseTrigger } from "../../server/operations/triggers.ts";
import { startCluster } from "../support/cluster.ts";
import { startNodeProcess } from "../support/process.ts";
import { startProxy } from "../support/proxy.ts";
import config from "./config.ts";
import { checkSlots, differences, fingerprint, GOOD_ROWS, prepareWorkload, unfinished } from "./workload.ts";

/** How long anything may take before it counts as stuck. */
const PATIENCE_MS = 90_000;

/** A fault lasts up to 20 beats, so that some end just before a takeover and some well after it. */
const faultPlan = fc.record({
  kind: fc.constantFrom(
    ..."kill kill kill freeze freeze freeze cut cut delay delay delay terminate restart crash".split(" "),
  ),
  victim: fc.nat(2),
  beats: fc.integer({ min: 1, max: 20 }),
});

async function within(check) {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(25)) {
    if (await throughOutage(undefined, check)) return true;
  }
  return false;
}

/** A place in the cluster: a proxy, and the node process behind it, which is started again whenever it ends. */
async function startSeat(url, heartbeatMs, errors) {
  const proxy = await startProxy(url);
  const start = async () => {
    const node = await startNodeProcess({
      config: new URL("config.ts", import.meta.url),
      url: proxy.url,
      worker: { heartbeatMs, partitionSlots: 2 },
    });
    void node.exited.then(() => errors.push(...node.messages.filter(({ level }) => level === "error")));
    return node;
  };
  const seat = {
    proxy,
    node: await start(),
    async replace(ending) {
      await ending;
      seat.node = await start();
    },
  };
  return seat;
}

async function inject({ kind, beats }, seat, cluster, heartbeatMs) {
  const { node, proxy } = seat;
  const duration = () => sleep(beats * heartbeatMs);
  if (kind === "kill") await seat.replace(node.kill());
  if (kind === "terminate") await seat.replace(node.stop());
  if (kind === "freeze") await Promise.resolve(node.freeze()).then(duration).then(node.thaw);
  if (kind === "cut") await Promise.resolve(proxy.cut()).then(duration).then(proxy.restore);
  if (kind === "delay") await Promise.resolve(proxy.delayThenReset(beats)).then(() => sleep(heartbeatMs));
  if (kind === "restart") await cluster.stop().then(cluster.start);
  if (kind === "crash") await cluster.crash().then(cluster.start);
}

/** Runs the workload on three nodes under `faults` faults, and returns what differs from an undisturbed run. */
export async function runDrill({ faults, seed, heartbeatMs, onFault = (_number, _fault) => {} }) {
  const folder = mkdtempSync(join(tmpdir(), "tidemark-drill-"));
  const cluster = await startCluster();
  const database = await openDatabase({ ...databaseOptions.parse({}), url: cluster.url });
  const { sql } = database;
  const context = { database, config, actor: { name: "drill", role: "admin" } };
  const errors = [];
  const problems = [];
  let injecting = true;
  const tally = { faults: {}, rounds: 0, slots: 0, operatorActions: 0 };
  await prepareWorkload(sql, folder);
  const seats = await Promise.all([0, 1, 2].map(() => startSeat(cluster.url, heartbeatMs, errors)));

  /** An answer may be lost in an outage, which the idempotency key makes safe. */
  const act = (operation, request) =>
    throughOutage(undefined, () => operation(context, { ...request, idempotencyKey: JSON.stringify(request) }));

  /** Work that was cut off four times with no commit between waits for an operator, by design. The drill is one. */
  async function releaseWaiting() {
    const [executions, fires] = await throughOutage(undefined, () =>
      sql.batch([
        sql`
          select e.job_execution_id::int as id from batch_job_execution e
          where e.status = 'FAILED' and e.exit_message like '%resumed 3 times%' and not exists (
            select from batch_job_execution later where later.job_instance_id = e.job_instance_id and later.job_execution_id > e.job_execution_id)`,
        sql`select id::int from tidemark_fire where outcome = 'lost' and rerun_at is null`,
      ]),
    );
    tally.operatorActions += executions.length + fires.length;
    for (const { id } of fires) await act(rerunFire, { id, reason: "lost" });
    return Promise.all(executions.map(({ id }) => act(restartExecution, { id })));
  }

  async function runRound(round) {
    let next = await act(launchJob, { job: "round", params: { round, folder } });
    let outcome;
    while (next) {
      outcome = await awaitOutcome(database, next.executionId, { signal: AbortSignal.timeout(PATIENCE_MS) });
      next = (await releaseWaiting()).find(({ instanceId }) => instanceId === outcome.instanceId);
    }
    if (outcome.status !== "COMPLETED") problems.push(`Round ${round}: ${outcome.message}`);
    return throughOutage(undefined, () => fingerprint(sql, folder, round, outcome));
  }

  async function injectAll() {
    const commits = async () =>
      (await sql`select sum(commit_count) from batch_step_execution where step_name <> 'note'`)[0].sum;
    for (const [index, fault] of fc.sample(fc.noBias(faultPlan), { numRuns: faults, seed }).entries()) {
      if (!injecting) return;
      // Each fault hits work that is under way.
      const before = await throughOutage(undefined, commits);
      if (!(await within(async () => (await commits()) !== before))) throw new Error(`Stuck before fault ${index + 1}`);
      onFault(index + 1, fault);
      tally.faults[fault.kind] = (tally.faults[fault.kind] ?? 0) + 1;
      await inject(fault, seats[fault.victim], cluster, heartbeatMs);
    }
  }

  try {
    const undisturbed = await runRound(0);
    if (!undisturbed.copied?.startsWith(`${GOOD_ROWS} rows`)) problems.push(`Undisturbed round: ${undisturbed.copied}`);
    const rounds = async () => {
      while (injecting && problems.length === 0)
        problems.push(...differences(++tally.rounds, await runRound(tally.rounds), undisturbed));
    };
    const untilEitherEnds = (work) =>
      work
        .catch((error) => problems.push(error.name === "TimeoutError" ? `Stuck: round ${tally.rounds}` : error.message))
        .finally(() => {
          injecting = false;
        });
    await Promise.all([rounds(), injectAll()].map(untilEitherEnds));
    for (const { name } of config.triggers) await act(pauseTrigger, { name });
    await within(async () => (await unfinished(sql)).length + (await releaseWaiting()).length === 0);
    const checked = await checkSlots(sql);
    problems.push(...(await unfinished(sql)), ...checked.problems);
    const [{ takeovers }] =
      await sql`select count(*)::int as takeovers from tidemark_audit where action = 'node.takeover'`;
    return { ...tally, slots: checked.slots, takeovers, problems, errors };
  } finally {
    await Promise.all(seats.map(({ node, proxy }) => node.kill().then(proxy.close)));
    await database.close();
    await cluster.destroy();
    rmSync(folder, { recursive: true });
  }
}
