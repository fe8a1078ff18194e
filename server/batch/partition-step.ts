import { batchAsMember } from "../../db/fence.ts";
import { notify } from "../../db/notifications.ts";
import { throughOutage } from "../../db/outage.ts";
import type { ItemCounts, StepContext } from "../../db/schema/batch.ts";
import type { Query, Store } from "../../db/store.ts";
import { Alarm } from "../../lib/alarm.ts";
import { TidemarkError } from "../../lib/errors.ts";
import { type Json, toStored } from "../../lib/json.ts";
import { fromStoredError } from "../../lib/stored-error.ts";
import { policyOf } from "./chunk-step.ts";
import { closeSteps, endStepSessions } from "./interrupt.ts";
import type { PartitionedDefinition } from "./job.ts";
import { partitionName } from "./partition-names.ts";
import { Stopped } from "./run-control.ts";
import type { RunningStep } from "./running-step.ts";
import { asOutOfStep } from "./step-fence.ts";
import { inInstance, insertSteps, NO_ITEMS, type StoredStep, selectSteps, toStoredSteps } from "./step-rows.ts";

const MAX_PARTITIONS = 10_000;
const POLL_MS = 250;

async function planValues(step: RunningStep, plan: () => unknown): Promise<Json[]> {
  let values = await plan();
  if (typeof values === "function") {
    const found: PromiseLike<unknown> = values({ sql: step.run.engine.database.work.sql });
    values = await found.then(undefined, (error: unknown) => Promise.reject(asOutOfStep(error)));
  }
  if (Array.isArray(values) && values.length <= MAX_PARTITIONS) {
    return toStored(values, `The values of step "${step.fence.name}"`) as Json[];
  }
  const message = `step.partition needs an array of at most 10,000 values. Make each partition cover more.`;
  throw new TidemarkError("invalid", "INVALID_PARTITIONS", message);
}

/** The newest row of each partition of the stored plan, in whichever execution. */
async function latestPartitions({ run, fence, signal }: RunningStep): Promise<StoredStep[]> {
  const { database } = run.engine;
  const { sql } = database;
  const rows = await throughOutage(signal, () =>
    selectSteps(
      database,
      sql`${inInstance(database, run.execution.instanceId)} and step.step_execution_id > ${fence.context.plannedBy ?? fence.id}
        and starts_with(step_name, ${partitionName(fence.name)})`,
    ),
  );
  return toStoredSteps(rows);
}

/** Stores the values if this is the first start, and in the same commit queues each partition that is not complete. */
async function queuePartitions(step: RunningStep, definition: PartitionedDefinition, values: Json[]): Promise<void> {
  const { fence, run } = step;
  const earlier = new Map((await latestPartitions(step)).map((row) => [row.name, row]));
  // Rows newer than this step's own were queued by a commit whose answer was lost.
  if ([...earlier.values()].some(({ id }) => id > fence.id)) return;
  const unfinished = values.flatMap((value, index) => {
    const name = partitionName(fence.name, index);
    const { status, context, total } = earlier.get(name) ?? {};
    return status === "COMPLETED"
      ? []
      : [{ name, context: context ?? ({ kind: "chunk", value } satisfies StepContext), total }];
  });
  const placement = {
    executionId: run.execution.id,
    owner: { parentId: fence.id, resumes: 0 },
    repeatable: true,
    rerun: definition.settings.rerun,
    policy: policyOf(definition.settings),
  };
  await fence.commit({ context: { plannedBy: fence.id, ...fence.context, values } }, (store) => [
    insertSteps(store, unfinished, placement),
    notify(store, "work"),
  ]);
}

function isChildOf({ sql, s }: Store, parentId: number): Query {
  return sql`step_execution_id in (select step_execution_id from ${s}.tidemark_step where parent_id = ${parentId})`;
}

/** Partitions that wait are ended. Running ones learn of it at their next commit; their version stays. */
function stopPartitions(store: Store, parentId: number): Query[] {
  const { sql, s } = store;
  const children = isChildOf(store, parentId);
  return [
    closeSteps(store, sql`${children} and status = 'STARTING'`, "STOPPED", ""),
    sql`update ${s}.batch_step_execution set status = 'STOPPING' where ${children} and status = 'STARTED'`,
    notify(store, "work"),
  ];
}

async function waitForPartitions({ run, fence, signal }: RunningStep): Promise<void> {
  const { database, member } = run.engine;
  const { sql, s } = database;
  const alarm = new Alarm();
  const stopListening = database.notifications.on("ended", alarm.ring);
  run.control.stopSignal.addEventListener("abort", alarm.ring);
  try {
    for (;;) {
      const results = await throughOutage(signal, () =>
        batchAsMember(database, { nodeId: member.id }, [
          ...(run.control.stopCause ? stopPartitions(database, fence.id) : []),
          sql`
            select from ${s}.batch_step_execution
            where ${isChildOf(database, fence.id)} and status in ('STARTING', 'STARTED', 'STOPPING') limit 1`,
        ]),
      );
      if (results.at(-1)?.length === 0) return;
      await alarm.wait(POLL_MS);
    }
  } finally {
    stopListening();
    run.control.stopSignal.removeEventListener("abort", alarm.ring);
  }
}

function totalOf(step: RunningStep, partitions: StoredStep[]): ItemCounts {
  const failed = partitions.filter(({ status }) => status === "FAILED");
  const [first] = failed;
  if (first) {
    const where = first.error?.at ?? `step "${first.name}"`;
    const message = `${failed.length} of ${partitions.length} partitions failed, the first in ${where}.`;
    throw new TidemarkError("failed", "PARTITION_FAILED", message, {
      cause: first.error && fromStoredError(first.error),
    });
  }
  if (partitions.some(({ status }) => status !== "COMPLETED")) {
    // A partition can see an operator's stop before this node does.
    if (!step.run.control.stopCause) step.run.control.stop("operator");
    throw new Stopped();
  }
  const total = { ...NO_ITEMS };
  for (const { context } of partitions) {
    for (const key of ["read", "written", "filtered", "skipped"] as const) total[key] += context.counts?.[key] ?? 0;
  }
  return total;
}

export async function runPartitioned(
  step: RunningStep,
  definition: PartitionedDefinition,
  plan: () => unknown,
): Promise<void> {
  const { fence, run } = step;
  // On a timeout the partitions are still running, and must not outlive this step.
  step.beforeEnd = (store) => [
    endStepSessions(store, isChildOf(store, fence.id)),
    store.sql`select from ${store.s}.batch_job_execution where job_execution_id = ${run.execution.id} for update`,
    closeSteps(store, isChildOf(store, fence.id), "FAILED", `Step "${fence.name}" ended.`),
  ];
  await step.untilCompleted(async () => {
    await queuePartitions(step, definition, fence.context.values ?? (await planValues(step, plan)));
    await waitForPartitions(step);
    await step.complete({ ...fence.context, result: { ...totalOf(step, await latestPartitions(step)) } });
  });
}
