import { setTimeout as sleep } from "node:timers/promises";
import { recordAudit, SYSTEM_ACTOR } from "../../db/audit.ts";
import { notify } from "../../db/notifications.ts";
import { keyText } from "../../db/schema/scheduler-names.ts";
import type { Store } from "../../db/store.ts";
import { Alarm } from "../../lib/alarm.ts";
import { codeOf } from "../../lib/errors.ts";
import { toStoredError } from "../../lib/stored-error.ts";
import { syncDeclared, workerRoll } from "./declared.ts";
import type { SchedulerNode } from "./scheduler-node.ts";
import { preferIndexes } from "./store/sql.ts";
import { freeUnheld, pauseFailing } from "./store/states.ts";
import { briefTransaction, isPassing, STALL_MS } from "./transaction.ts";

const UPKEEP_MS = 1000;
/** Every execution's end wakes it, on every node, though most hold no trigger. */
const REST_MS = 25;
const MAX_SYNC_MS = 3_600_000;

/** Frees the triggers whose job has ended, repairs orphans, and follows workers as they come and go. */
export class Upkeep {
  readonly #node: SchedulerNode;
  readonly #onFreed: () => void;
  readonly #alarm = new Alarm();
  #roll: string | undefined;
  /** Doubles with each stall in a row, so that a change to very many triggers gets the time that it needs. */
  #syncLimitMs = STALL_MS;

  constructor(node: SchedulerNode, onFreed: () => void) {
    this.#node = node;
    this.#onFreed = onFreed;
  }

  readonly wake = (): void => this.#alarm.ring();

  async sync(): Promise<void> {
    const { member, database } = this.#node;
    const syncIfChanged = async (store: Store): Promise<string> => {
      const roll = await workerRoll(store);
      if (roll !== this.#roll) await syncDeclared(store, this.#node, this.#roll === undefined);
      return roll;
    };
    try {
      this.#roll = await briefTransaction(member, database, syncIfChanged, this.#syncLimitMs);
      this.#syncLimitMs = STALL_MS;
    } catch (error) {
      if (codeOf(error) === "ETIMEDOUT") this.#syncLimitMs = Math.min(2 * this.#syncLimitMs, MAX_SYNC_MS);
      throw error;
    }
  }

  async run(stop: AbortSignal): Promise<void> {
    const { member, database, logger } = this.#node;
    const report = (error: unknown): void => {
      if (!isPassing(error) && !stop.aborted)
        logger.error({ error: toStoredError(error) }, "The scheduler's upkeep failed");
    };
    stop.addEventListener("abort", this.wake);
    while (!stop.aborted) {
      const freed = await briefTransaction(member, database, (store) => this.#free(store)).catch(report);
      if (freed) this.#onFreed();
      await this.sync().catch(report);
      if (!freed) await sleep(REST_MS);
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
