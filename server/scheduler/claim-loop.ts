import { setTimeout as sleep } from "node:timers/promises";
import { throughOutage } from "../../db/outage.ts";
import { keyText, SCHEDULER_NAME } from "../../db/schema/scheduler-names.ts";
import { Alarm } from "../../lib/alarm.ts";
import { toStoredError } from "../../lib/stored-error.ts";
import { Claim } from "./claim.ts";
import { Definitions } from "./definitions.ts";
import { publishFires } from "./fire-meter.ts";
import type { SchedulerNode } from "./scheduler-node.ts";
import type { Offer, Outlook } from "./store/due.ts";
import type { HistoryEntry } from "./store/history.ts";
import type { Fire } from "./store/running-fires.ts";
import { TaskRunner } from "./task-runner.ts";
import { briefTransaction, isPassing } from "./transaction.ts";

/** The longest sleep, and so the longest that a trigger goes unnoticed when its notification does not arrive. */
const POLL_MS = 500;
/** A third of the default slots, which leaves room for two claims while the ends of a third are being stored. */
const MAX_FIRES = 333;
/** Each launch takes several statements and a savepoint, and PostgreSQL slows down past 64 savepoints. */
const MAX_LAUNCHES = 20;

/** Claims what is due, then sleeps until the next trigger is, or until something may have changed that. */
export class ClaimLoop {
  readonly runner: TaskRunner;
  readonly #node: SchedulerNode;
  readonly #definitions: Definitions;
  readonly #alarm = new Alarm();
  /** By the database's clock. Infinity while a claim is under way. */
  #wakesAt = Infinity;
  #wantsRoom = false;
  /** The slots that claims under way may fill. */
  #offered = 0;
  #extraClaim: Promise<void> | undefined;

  constructor(node: SchedulerNode) {
    this.#node = node;
    this.#definitions = new Definitions(node.config);
    this.runner = new TaskRunner(node, (dueAt) => {
      if (this.#wantsRoom || dueAt < this.#wakesAt) this.wake();
    });
  }

  readonly wake = (): void => this.#alarm.ring();

  /** Resolves once `stop` has aborted and the fires of the last claim have been started. */
  async run(stop: AbortSignal): Promise<void> {
    stop.addEventListener("abort", this.wake);
    // Grows while what is due is locked by others, or while claims fail.
    let patienceMs = 1;
    while (!stop.aborted) {
      this.#wakesAt = Infinity;
      const claim = new Claim(this.#node, this.#definitions);
      const outlook = await this.#attempt(claim, this.#offer());
      if (outlook?.behind && claim.taken > 0) {
        if (claim.fires.length === MAX_FIRES && !stop.aborted) this.#extraClaim ??= this.#claimExtra();
        patienceMs = 1;
        continue;
      }
      const stuck = outlook?.behind ?? true;
      patienceMs = stuck ? Math.min(2 * patienceMs, POLL_MS) : 1;
      const { now = Infinity, next = null, readAt = performance.now() } = outlook ?? {};
      const waitMs = Math.min(stuck ? patienceMs : POLL_MS, next === null ? Infinity : next - now);
      this.#wakesAt = now + waitMs;
      await this.#sleep(readAt + waitMs);
    }
    await this.#extraClaim;
  }

  /** One backend is the limit of a backlog of plain tasks, so a second claims beside it, as another node would. */
  async #claimExtra(): Promise<void> {
    const offer = this.#offer();
    await this.#attempt(new Claim(this.#node, this.#definitions), {
      ...offer,
      room: { run: offer.room.run, job: 0, transaction: 0 },
    });
    this.#extraClaim = undefined;
    this.wake();
  }

  async #sleep(until: number): Promise<void> {
    const leftMs = until - performance.now();
    // A timer counts whole milliseconds, and waking early would cost a claim that finds nothing.
    if (leftMs > 0) await this.#alarm.wait(Math.ceil(leftMs));
  }

  #offer(): Offer {
    const run = Math.min(MAX_FIRES, this.runner.freeSlots - this.#offered);
    const room = { job: MAX_LAUNCHES, run, transaction: Math.min(run, this.runner.freeTransactions) };
    this.#wantsRoom = room.transaction === 0;
    return { ...this.#definitions.targets, room };
  }

  /** Returns nothing if the claim failed. `readAt` is when the database's clock was read, by this node's. */
  async #attempt(claim: Claim, offer: Offer): Promise<(Outlook & { readAt: number }) | undefined> {
    const { member, database, logger } = this.#node;
    this.#offered += offer.room.run;
    try {
      const outlook = await briefTransaction(member, database, async (store) => ({
        ...(await claim.run(store, offer)),
        readAt: performance.now(),
      }));
      this.#start(claim.fires);
      this.#report(claim.history);
      return outlook;
    } catch (error) {
      if (member.signal.aborted) return undefined;
      if (!isPassing(error)) logger.error({ error: toStoredError(error) }, "A claim failed");
      if (await this.#hasCommitted(claim)) this.#start(claim.fires);
      return undefined;
    } finally {
      this.#offered -= offer.room.run;
    }
  }

  /** The transaction is over by now, so a claim whose answer was lost shows in its fired triggers or not at all. */
  async #hasCommitted({ fires: [first] }: Claim): Promise<boolean> {
    const { member, database, logger } = this.#node;
    const { sql, s } = database;
    while (first && !member.signal.aborted) {
      try {
        const rows = await throughOutage(
          member.signal,
          () =>
            sql`select from ${s}.qrtz_fired_triggers where sched_name = ${SCHEDULER_NAME} and entry_id = ${first.entryId}`,
        );
        return rows.length > 0;
      } catch (error) {
        if (!member.signal.aborted)
          logger.error({ error: toStoredError(error) }, "Could not learn whether a claim committed");
        await sleep(POLL_MS);
      }
    }
    return false;
  }

  #start(fires: readonly Fire[]): void {
    if (this.#node.member.signal.aborted) return;
    for (const fire of fires) this.runner.start(this.#definitions.task(fire.task), fire);
  }

  #report(history: readonly HistoryEntry[]): void {
    const { logger } = this.#node;
    publishFires(history);
    let misfired = 0;
    for (const entry of history) {
      const { jobName: job, outcome, executionId, error, missedCount: missed, missedReason: policy } = entry;
      const fields = { trigger: keyText(entry), job, scheduledAt: new Date(entry.scheduledAt) };
      if (outcome === "succeeded") logger.info({ ...fields, executionId }, "A trigger launched its job");
      else if (outcome === "missed")
        logger.warn({ ...fields, missed, policy }, "A trigger missed slots and was rescheduled");
      else logger[outcome === "refused" ? "warn" : "error"]({ ...fields, outcome, error }, "A slot did not run");
      if (outcome === "missed") misfired++;
    }
    if (misfired > 1) logger.warn({ triggers: misfired }, "Triggers misfired");
  }
}
