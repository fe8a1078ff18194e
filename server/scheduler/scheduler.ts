import { throughOutage } from "../../db/outage.ts";
import { untilAborted } from "../../lib/abort.ts";
import { ClaimLoop } from "./claim-loop.ts";
import { findTask } from "./config.ts";
import type { SchedulerNode } from "./scheduler-node.ts";
import { prepareData } from "./task.ts";
import { Upkeep } from "./upkeep.ts";

export { declaredTriggerKeys } from "./config.ts";
export type { JobLauncher, LaunchRequest, SchedulerNode } from "./scheduler-node.ts";

export interface Scheduler {
  /**
   * Takes nothing new, and waits up to `graceMs` for running tasks. Those that are left are aborted, and what has not
   * ended shortly after is for `settleFires` once the node has left.
   */
  drain(graceMs: number): Promise<void>;
}

/** How long aborted tasks have to unwind and to be recorded. */
const UNWIND_MS = 1000;

/** Stores the config's triggers and starts firing. It stops, and aborts its tasks, when the member's signal aborts. */
export async function startScheduler(node: SchedulerNode): Promise<Scheduler> {
  const { database, member, config } = node;
  for (const { task, data } of config.triggers) if (task !== undefined) await prepareData(findTask(config, task), data);
  const loop = new ClaimLoop(node);
  const upkeep = new Upkeep(node, loop.wake);
  await throughOutage(member.signal, () => upkeep.sync());

  const stop = new AbortController();
  const listeners = [database.notifications.on("triggers", loop.wake), database.notifications.on("ended", upkeep.wake)];
  const halt = (): void => {
    stop.abort();
    for (const unlisten of listeners) unlisten();
  };
  const die = (): void => {
    halt();
    loop.runner.abortAll();
  };
  if (member.signal.aborted) die();
  else member.signal.addEventListener("abort", die, { once: true });
  const loops = Promise.all([loop.run(stop.signal), upkeep.run(stop.signal)]);

  async function endsWithin(ms: number): Promise<boolean> {
    const ended = loops.then(() => loop.runner.idle()).then(() => true);
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<boolean>((resolve) => {
      timer = setTimeout(resolve, ms, false);
    });
    return untilAborted(member.signal, Promise.race([ended, late]))
      .catch(() => true)
      .finally(() => clearTimeout(timer));
  }

  return {
    async drain(graceMs: number): Promise<void> {
      halt();
      if (await endsWithin(graceMs)) return;
      loop.runner.abortAll();
      await endsWithin(UNWIND_MS);
    },
  };
}
