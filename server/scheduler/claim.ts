// One claim: a transaction that locks due triggers, advances them, launches their jobs and records their tasks' fires.
import type { TransactionSql } from "postgres";
import type { FireCause } from "../../db/schema/scheduler.ts";
import { BACKFILL_GROUP, keyText, type TriggerKey } from "../../db/schema/scheduler-names.ts";
import { type Store, storeOn } from "../../db/store.ts";
import { codeOf, isTidemarkError, TidemarkError } from "../../lib/errors.ts";
import { toStoredError } from "../../lib/stored-error.ts";
import { type Advance, advance, type ClaimFacts } from "./advance.ts";
import type { Definitions } from "./definitions.ts";
import type { SchedulerNode } from "./scheduler-node.ts";
import { lockDue, type Offer, type Outlook, readClaimStart, readOutlook } from "./store/due.ts";
import { type HistoryEntry, lockSlot, missedFields, recordHistory } from "./store/history.ts";
import { deleteOneShots, type Move, moveTriggers, noteOnTrigger } from "./store/moves.ts";
import { causeOf, inputOf, isEventGroup, isOneShotGroup, type Payload, parsePayload } from "./store/payload.ts";
import { beginFires, type Fire, newEntryId } from "./store/running-fires.ts";
import { preferIndexes } from "./store/sql.ts";
import { pauseFailing, restate } from "./store/states.ts";
import { NO_TIME, readCalendars, readParts, type TriggerParts, type TriggerRow } from "./store/stored-trigger.ts";
import { deleteTriggers } from "./store/write-triggers.ts";
import { isRepeatable } from "./task.ts";
import { DEADLOCK } from "./transaction.ts";
import { paramsFor, slotAt } from "./trigger-options.ts";

/** A slot that fires. `group` and `name` are those of the trigger that it is filed under. */
interface Occurrence extends TriggerKey {
  row: TriggerRow;
  payload: Payload;
  cause: FireCause;
  scheduledAt: number;
  lagMs: number;
  /** Undefined for a one-shot trigger. */
  step?: Advance & { parts: TriggerParts };
}

/** An event's id and time may be used again for other work, and a retry goes on with a slot that it already has. */
function mayRepeatSlot({ cause, group, payload }: Occurrence): boolean {
  return (cause === "backfill" || cause === "rerun") && !payload.attempts && !isEventGroup(group);
}

const SLOT_REFUSALS = {
  succeeded: { code: "SLOT_COMPLETE", message: "This slot has already run and succeeded." },
  "in-progress": { code: "SLOT_IN_PROGRESS", message: "This slot is already running, or waits for a retry." },
  purged: {
    code: "SLOT_PURGED",
    message: "Retention has removed this slot's history, so it may have succeeded. If it did not, run this fire again.",
  },
};

const SAME_PARAMS_ADVICE = "For each slot to be an instance, make the trigger's params from its day or scheduledAt.";

export class Claim {
  /** The task fires that the caller runs, once the transaction is known to have committed. */
  readonly fires: Fire[] = [];
  /** What ended within the claim: launches, refusals and missed slots. */
  readonly history: HistoryEntry[] = [];
  /** How many triggers it dealt with. */
  taken = 0;

  readonly #node: SchedulerNode;
  readonly #definitions: Definitions;
  readonly #moves: Move[] = [];
  readonly #spent: TriggerRow[] = [];
  readonly #finishedBackfills: TriggerKey[] = [];
  #now = 0;

  constructor(node: SchedulerNode, definitions: Definitions) {
    this.#node = node;
    this.#definitions = definitions;
  }

  async run(store: Store<TransactionSql>, offer: Offer): Promise<Outlook> {
    // A query is sent when it is first awaited, so `execute` is what keeps these in order.
    const [, locked, { now, pausedGroups, busyTasks }] = await Promise.all([
      preferIndexes(store).execute(),
      lockDue(store, offer).execute(),
      readClaimStart(store),
    ]);
    const rows = locked.filter(({ kind, jobName }) => kind === "JOB" || !busyTasks.includes(jobName));
    this.taken = rows.length;
    this.#now = now;
    rows.sort((a, b) => a.next - b.next || b.priority - a.priority);
    const scheduled = rows.filter(({ group }) => !isOneShotGroup(group));
    const [parts, calendars] = await Promise.all([
      scheduled.length > 0 ? readParts(store, scheduled) : [],
      readCalendars(
        store,
        scheduled.map(({ calendarName }) => calendarName),
      ),
    ]);
    const partsOf = new Map(scheduled.map((row, index) => [row, parts[index]]));
    const facts = { now, calendars, thresholdMs: this.#node.config.misfireThresholdMs };

    for (const row of rows) {
      // Pausing a group does not visit its delayed events, which can be millions. Each is set aside when it is due.
      if (pausedGroups.includes(row.group)) {
        this.#moves.push({ tid: row.tid, state: "PAUSED" });
        continue;
      }
      let occurrence: Occurrence | undefined;
      try {
        occurrence = this.#occurrenceOf(row, partsOf.get(row), facts);
      } catch (error) {
        await this.#setAside(store, row, error);
      }
      if (!occurrence) continue;
      if (row.kind === "JOB") await this.#launch(store, occurrence);
      else if (!mayRepeatSlot(occurrence) || !(await this.#refuseRepeat(store, occurrence))) this.#fire(occurrence);
    }
    return this.#write(store, offer);
  }

  #occurrenceOf(row: TriggerRow, parts: TriggerParts | undefined, facts: ClaimFacts): Occurrence | undefined {
    const payload = parsePayload(row.jobData);
    const { group, name } = payload.of ?? row;
    const cause = causeOf(payload, row.group);
    if (!parts) {
      this.#spent.push(row);
      const lagMs = Math.max(0, facts.now - row.next);
      return { group, name, row, payload, cause, scheduledAt: payload.scheduledAt ?? row.next, lagMs };
    }
    // An operator has restarted the instance of its last run.
    if (parts.instanceRuns && parts.overlap !== "allow") {
      this.#moves.push({ tid: row.tid, state: "BLOCKED" });
      return undefined;
    }
    const step = { ...advance(row, parts, facts), parts };
    const { slot, missed, move } = step;
    this.#moves.push(move);
    if (row.group === BACKFILL_GROUP && move.state === "COMPLETE") this.#finishedBackfills.push(row);
    if (missed)
      this.history.push({
        group,
        name,
        kind: row.kind,
        jobName: row.jobName,
        firedAt: facts.now,
        ...missedFields(missed),
      });
    if (slot === undefined) return undefined;
    const lagMs = cause === "backfill" ? 0 : Math.max(0, facts.now - slot);
    this.#node.logger.debug(
      { trigger: keyText(row), job: row.jobName, policy: step.policy, scheduledAt: slot, lagMs },
      "Firing",
    );
    return { group, name, row, payload, cause, scheduledAt: slot, lagMs, step };
  }

  /** A damaged trigger leaves the queue, so that it never holds up the others. */
  async #setAside(store: Store, row: TriggerRow, thrown: unknown): Promise<void> {
    const { group, name, next: scheduledAt } = row;
    const error = toStoredError(thrown);
    this.#node.logger.error({ trigger: keyText(row), error }, "A trigger cannot be read and will not fire");
    if (isOneShotGroup(group)) {
      this.#spent.push(row);
      this.#record(
        { group, name, row, payload: {}, cause: causeOf({}, group), scheduledAt, lagMs: 0 },
        { outcome: "failed", error },
      );
    } else {
      this.#moves.push({ tid: row.tid, state: "ERROR" });
      await noteOnTrigger(store, row, { error });
    }
  }

  #record(occurrence: Occurrence, end: Pick<HistoryEntry, "outcome" | "error" | "executionId">): void {
    const { group, name, row, payload, cause, scheduledAt, lagMs } = occurrence;
    const input = end.error && JSON.stringify(inputOf(payload));
    this.history.push({
      group,
      name,
      kind: row.kind,
      jobName: row.jobName,
      cause,
      scheduledAt,
      firedAt: this.#now,
      lagMs,
      input,
      ...end,
    });
  }

  /** Makes the trigger wait for the run that it has just begun, if its `overlap` says so. */
  #hold({ step }: Occurrence): boolean {
    if (!step || step.parts.overlap === "allow" || step.move.state === "COMPLETE") return false;
    step.move.state = "BLOCKED";
    return true;
  }

  #paramsOf(occurrence: Occurrence): unknown {
    const { params, paramsInCode, zone = "UTC" } = occurrence.payload;
    const given = paramsInCode ? this.#definitions.params.get(keyText(occurrence)) : params;
    if (paramsInCode && !given) {
      throw new TidemarkError(
        "refused",
        "TRIGGER_RETIRED",
        "The trigger's params were in a config that no longer declares it.",
      );
    }
    return paramsFor(given, slotAt(occurrence.scheduledAt, zone));
  }

  /** The savepoint keeps a refusal from undoing the trigger's advance. */
  async #launch(store: Store<TransactionSql>, occurrence: Occurrence): Promise<void> {
    const { row, scheduledAt } = occurrence;
    let executionId: number;
    try {
      const params = this.#paramsOf(occurrence);
      const request = {
        jobName: row.jobName,
        params,
        scheduledAt: new Date(scheduledAt),
        startedBy: `trigger:${keyText(occurrence)}`,
      };
      ({ executionId } = await store.sql.savepoint((sql) => this.#node.launcher(storeOn(sql, store.schema), request)));
    } catch (error) {
      // If the connection is what was lost, the claim's next statement fails too.
      if (codeOf(error) === DEADLOCK) throw error;
      const stored = toStoredError(error);
      if (stored.code === "INSTANCE_COMPLETE" && occurrence.cause === "schedule" && occurrence.row.previous !== NO_TIME)
        stored.message += ` ${SAME_PARAMS_ADVICE}`;
      this.#record(occurrence, { outcome: isTidemarkError(error) ? "refused" : "failed", error: stored });
      return;
    }
    this.#record(occurrence, { outcome: "succeeded", executionId });
    if (this.#hold(occurrence)) await noteOnTrigger(store, row, { executionId });
  }

  /** A task has no instance that would refuse a second run, so the history is asked. Returns whether it refused. */
  async #refuseRepeat(store: Store, occurrence: Occurrence): Promise<boolean> {
    const { group, name, scheduledAt } = occurrence;
    const begun = this.fires.some(
      (fire) => fire.scheduledAt === scheduledAt && fire.name === name && fire.group === group,
    );
    const standing = begun ? "in-progress" : await lockSlot(store, occurrence, scheduledAt);
    // Whoever runs one fire again has been shown why it was refused.
    if (standing === "open" || (standing === "purged" && occurrence.cause === "rerun")) return false;
    this.#record(occurrence, { outcome: "refused", error: { name: "TidemarkError", ...SLOT_REFUSALS[standing] } });
    return true;
  }

  #fire(occurrence: Occurrence): void {
    const { group, name, row, payload, cause, scheduledAt, lagMs, step } = occurrence;
    const task = this.#definitions.task(row.jobName);
    const direct = this.#hold(occurrence) && step?.parts.overlap === "wait" && !task.exclusive;
    const unwaited = isEventGroup(group) || step?.parts.overlap === "allow";
    this.fires.push({
      entryId: newEntryId(payload),
      group,
      name,
      task: task.name,
      cause,
      scheduledAt,
      firedAt: this.#now,
      lagMs,
      priority: row.priority,
      exclusive: task.exclusive,
      repeatable: isRepeatable(task),
      payload,
      release: direct ? "direct" : unwaited ? "none" : "checked",
    });
  }

  async #write(store: Store, offer: Offer): Promise<Outlook> {
    const { fires, history } = this;
    const nodeId = this.#node.member.id;
    const [, , , , outlook] = await Promise.all([
      this.#moves.length > 0 && moveTriggers(store, this.#moves).execute(),
      this.#spent.length > 0 && deleteOneShots(store, this.#spent).execute(),
      fires.length > 0 && beginFires(store, nodeId, fires).execute(),
      history.length > 0 && recordHistory(store, nodeId, history).execute(),
      readOutlook(store, offer),
    ]);
    if (this.#finishedBackfills.length > 0) await deleteTriggers(store, this.#finishedBackfills);
    const tasks = fires.filter(({ exclusive }) => exclusive).map(({ task }) => task);
    if (tasks.length > 0) await restate(store, { tasks }, true);
    const failing = history.filter(({ error }) => error).map(({ jobName }) => jobName);
    if (failing.length > 0) await pauseFailing(store, failing);
    return outlook;
  }
}
