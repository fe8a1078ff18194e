import { launch, planLaunch } from "../batch/launch.ts";
import { type Config, findJob } from "../config.ts";
import type { JobLauncher } from "../scheduler/scheduler.ts";

/** Lets a trigger launch its job in the transaction that advances the trigger. */
export function jobLauncher(config: Config): JobLauncher {
  return async (store, { jobName, params, scheduledAt, startedBy }) => {
    const plan = await planLaunch(findJob(config, jobName), params, scheduledAt);
    return launch(store, plan, { startedBy });
  };
}
