import { hostname } from "node:os";
import type { Database } from "../../db/database.ts";
import type { Member } from "../../db/fence.ts";
import { throughOutage } from "../../db/outage.ts";
import type { NodeRole } from "../../db/schema/cluster.ts";
import { untilAborted } from "../../lib/abort.ts";
import type { Logger } from "../../lib/logger.ts";
import { packageVersion } from "../../lib/package.ts";
import { toStoredError } from "../../lib/stored-error.ts";
import { Dispatcher } from "../batch/dispatcher.ts";
import type { Config } from "../config.ts";
import { jobLauncher } from "../operations/job-launcher.ts";
import { declaredTriggerKeys, startScheduler } from "../scheduler/scheduler.ts";
import type { Registration } from "./heartbeat.ts";
import { Membership } from "./membership.ts";

export interface NodeOptions {
  database: Database;
  config: Config;
  role: NodeRole;
  logger: Logger;
}

/** One running Tidemark process. Whatever its role, it beats, and takes over from peers that die. */
export interface Node {
  /** Changes if the node is given up for dead and joins again. */
  readonly id: string;
  /** False while it drains or stops, and while it cannot reach the database. */
  readonly ready: boolean;
  /** Looks for work now. */
  wake(): void;
  /** Takes no new work, lets running work reach a commit within `worker.graceMs`, hands it over and leaves. */
  stop(): Promise<void>;
}

/** What runs under one member's id. It all ends when that member's signal aborts. */
interface Workers {
  member: Member;
  dispatcher: Dispatcher | undefined;
  scheduler: ReturnType<typeof startScheduler> | undefined;
}

/** An operator's drain has no deadline: the process is not about to be killed. */
const NO_DEADLINE_MS = 2 ** 31 - 1;

function registrationOf({ config, role }: NodeOptions): Registration {
  const { jobSlots, partitionSlots, taskSlots, heartbeatMs } = config.worker;
  const runsJobs = role !== "console";
  const schedules = role === "worker";
  return {
    host: hostname(),
    pid: process.pid,
    role,
    version: packageVersion,
    defines: {
      jobs: Object.fromEntries(runsJobs ? config.jobs.map(({ name, version }) => [name, version]) : []),
      tasks: schedules ? config.tasks.map(({ name }) => name) : [],
      triggers: schedules ? declaredTriggerKeys(config) : [],
    },
    slots: {
      jobs: schedules ? jobSlots : Number(runsJobs),
      partitions: runsJobs ? partitionSlots : 0,
      tasks: schedules ? taskSlots : 0,
    },
    beatIntervalMs: heartbeatMs,
  };
}

export async function startNode(options: NodeOptions): Promise<Node> {
  const { database, config, role, logger } = options;
  const registration = registrationOf(options);
  const { slots } = registration;
  let workers: Workers | undefined;
  let draining = false;
  let stopped: Promise<void> | undefined;

  function startWorkers(member: Member): Workers {
    if (draining || role === "console") return { member, dispatcher: undefined, scheduler: undefined };
    const engine = { database, member, logger, watchdog: membership.watchdogFor(member) };
    const dispatcher = new Dispatcher(engine, { jobs: config.jobs, slots, onlyReserved: role === "command" });
    if (role === "command") return { member, dispatcher, scheduler: undefined };
    const scheduler = throughOutage(member.signal, () =>
      startScheduler({ database, member, config, slots: slots.tasks, launcher: jobLauncher(config), logger }),
    );
    scheduler.catch((error: unknown) => {
      if (!member.signal.aborted) logger.error({ error: toStoredError(error) }, "The scheduler did not start");
    });
    return { member, dispatcher, scheduler };
  }

  async function drain(graceMs: number): Promise<void> {
    draining = true;
    await Promise.allSettled([
      workers?.dispatcher?.drain(),
      workers?.scheduler?.then((scheduler) => scheduler.drain(graceMs)),
    ]);
  }

  async function stop(): Promise<void> {
    const { graceMs } = config.worker;
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), graceMs);
    membership.announceDrain();
    await untilAborted(deadline.signal, drain(graceMs)).catch(() =>
      logger.warn({ graceMs }, "The grace period is over; what is still running is cut off and handed over"),
    );
    clearTimeout(timer);
    await membership.leave();
  }

  const membership: Membership = new Membership(
    { settings: database.settings, registration },
    {
      joined(member) {
        workers = startWorkers(member);
      },
      draining() {
        logger.info({}, "An operator is draining this node");
        void drain(NO_DEADLINE_MS);
      },
      expired: (executionId, message) => workers?.dispatcher?.expire(executionId, message),
    },
    logger,
  );

  try {
    await membership.joined;
    await workers?.scheduler;
  } catch (error) {
    await membership.leave();
    throw error;
  }
  return {
    get id(): string {
      return workers?.member.id ?? "";
    },
    get ready(): boolean {
      return membership.connected && !draining;
    },
    wake: () => workers?.dispatcher?.wake(),
    stop(): Promise<void> {
      stopped ??= stop();
      return stopped;
    },
  };
}
