import { keyText } from "../../db/schema/scheduler-names.ts";
import type { SchedulerConfig } from "./config.ts";
import type { Offer } from "./store/due.ts";
import type { AnyTask } from "./task.ts";
import type { TriggerSettings } from "./trigger-options.ts";

/** A config, arranged for the claim loop. */
export class Definitions {
  /** The `params` of the declared triggers that have any, by key. */
  readonly params: ReadonlyMap<string, TriggerSettings["params"]>;
  readonly targets: Omit<Offer, "room">;
  readonly #tasks: ReadonlyMap<string, AnyTask>;

  constructor({ jobs, tasks, triggers }: SchedulerConfig) {
    this.params = new Map(triggers.filter(({ params }) => params).map((trigger) => [keyText(trigger), trigger.params]));
    this.#tasks = new Map(tasks.map((task) => [task.name, task]));
    this.targets = {
      kinds: [...jobs.map(() => "JOB" as const), ...tasks.map(() => "TASK" as const)],
      names: [...jobs, ...tasks].map(({ name }) => name),
      lanes: [...jobs.map(() => "job" as const), ...tasks.map((task) => (task.transaction ? "transaction" : "run"))],
      exclusive: [...jobs.map(() => false), ...tasks.map(({ exclusive }) => exclusive)],
      declared: [...this.params.keys()],
    };
  }

  /** A claim takes only the tasks that were offered. */
  task(name: string): AnyTask {
    return this.#tasks.get(name) as AnyTask;
  }
}
