import { recordAudit, SYSTEM_ACTOR } from "../../db/audit.ts";
import { asMember } from "../../db/fence.ts";
import { notify } from "../../db/notifications.ts";
import { keyText } from "../../db/schema/scheduler-names.ts";
import type { Store } from "../../db/store.ts";
import { Alarm } from "../../lib/alarm.ts";
import { toStoredError } from "../../lib/stored-error.ts";
import { syncDeclared, workerRoll } from "./declared.ts";
import type { SchedulerNode } from "./scheduler-node.ts";
import { preferIndexes } from "./store/sql.ts";
import { freeUnheld, pauseFailing } from "./store/states.ts";
import { briefTransaction, isPassing } from "./transaction.ts";

const UPKEEP_MS = 1000;

/** Frees the triggers whose job has ended, repairs orphans, and follows workers as they come and go. */
export class Upkeep {
  readonly #node: SchedulerNode;
  readonly #onFreed: () => void;
  readonly #alarm = new Alarm();
  #roll: string | undefined;

  constructor(node: SchedulerNode, onFreed: () => void) {
    this.#node = node;
    this.#onFreed = onFreed;
  }

  readonly wake = (): void => this.#alarm.ring();

  async sync(): Promise<void> {
    const { member, database } = this.#node;
    const roll = await workerRoll(database);
    if (roll === this.#roll) return;
    await asMember(database, { nodeId: member.id }, (store) =>
      syncDeclared(store, this.#node, this.#roll === undefined),
    );
    this.#roll = roll;
  }

  async run(stop: AbortSignal): Promise<void> {
    const { member, database, logger } = this.#node;
    const report = (error: unknown): void => {
      if (!isPassing(error) && !stop.aborted)
        logger.error({ error: toStoredError(error) }, "The scheduler's upkeep failed");
    };
    stop.addEventListener("abort", this.wake);
    while (!stop.aborted) {
      if (await briefTransaction(member, database, (store) => this.#free(store)).catch(report)) this.#onFreed();
      await this.sync().catch(report);
      await this.#alarm.wait(UPKEEP_MS);
    }
  }

  async #free(store: Store): Promise<boolean> {
    const { config, logger } = this.#node;
    const [, freed] = await Promise.all([preferIndexes(store).execute(), freeUnheld(store)]);
    // In the transaction that frees a trigger, so that it cannot fire between its last failure and its pause.
    if (config.jobs.length > 0)
      await pauseFailing(
        store,
        config.jobs.map(({ name }) => name),
      );
    for (const trigger of freed.filter(({ orphaned }) => orphaned)) {
      const reason = "No run accounted for its state.";
      logger.warn({ trigger: keyText(trigger), state: trigger.state }, "Freed a trigger that no run held");
      const target = `trigger:${keyText(trigger)}`;
      await recordAudit(store, {
        actor: SYSTEM_ACTOR,
        action: "trigger.repair",
        target,
        reason,
        stateAfter: trigger.state,
      });
    }
    if (freed.length > 0) await notify(store, "triggers");
    return freed.length > 0;
  }
}
