// What Tidemark records beside a step, worked out from what Spring Batch left in its rows and contexts.

import type { StepKind } from "../../../db/schema/batch.ts";
import type { JsonObject } from "../../../lib/json.ts";
import { storableText } from "../../../lib/text.ts";
import { groupBy, latest, sum } from "../lists.ts";
import { committedBy } from "../progress.ts";
import { maskByName } from "../secrets.ts";
import { isRunning, type PartitionTotals, type StepRow } from "../step-facts.ts";
import { figure } from "../words.ts";

/** A tasklet may count items of its own accord, and is then shown like a chunk step. */
function kindOf(row: StepRow, context: JsonObject): StepKind | null {
  const types = JSON.stringify([context["batch.stepType"], context["batch.taskletType"]]);
  if ("SimpleStepExecutionSplitter.GRID_SIZE" in context || types.includes("PartitionStep")) return "partition";
  if (types.includes("ChunkOriented") || row.read + committedBy(row) > 0) return "chunk";
  return "batch.taskletType" in context ? "transaction" : null;
}

/** The keys under which Spring Batch's own readers keep their place. At the end, the count includes the empty read. */
function positionOf({ status }: StepRow, context: JsonObject): string | undefined {
  if (status === "COMPLETED") return undefined;
  const ending = (suffix: string): unknown[] =>
    Object.entries(context).flatMap(([key, value]) => (key.endsWith(suffix) ? [value] : []));
  const [after] = ending(".start.after");
  if (after) return storableText(JSON.stringify(maskByName(after)), 200);
  const [count, ...others] = ending(".read.count");
  return typeof count === "number" && count > 0 && others.length === 0 ? `item ${figure(count)}` : undefined;
}

/** The manager's own counters repeat these once it ends, and are zero until then. */
function totalsOf(workers: StepRow[]): PartitionTotals {
  const completed = workers.filter(({ status }) => status === "COMPLETED");
  return {
    read: sum(workers, (row) => row.read),
    written: sum(workers, (row) => row.written),
    filtered: sum(workers, (row) => row.filtered),
    readSkips: sum(workers, (row) => row.readSkips),
    processSkips: sum(workers, (row) => row.processSkips),
    writeSkips: sum(workers, (row) => row.writeSkips),
    commits: sum(workers, (row) => row.commits),
    rollbacks: sum(workers, (row) => row.rollbacks),
    retries: null,
    count: workers.length,
    completed: completed.length,
    running: workers.filter(isRunning).length,
    failed: workers.filter(({ status }) => status === "FAILED").length,
    completedItems: null,
    measured: 0,
    measuredItems: 0,
    estimated: false,
    lastCommitAt: latest(workers.map((row) => row.lastCommitAt)),
  };
}

/** A partition is named `<worker step>:<partition>`, and starts while its manager runs. */
function managerOf(row: StepRow, managers: StepRow[]): StepRow | undefined {
  if (!row.name.includes(":")) return undefined;
  const open = managers.filter(
    ({ id, endedAt }) => id < row.id && (endedAt === null || endedAt >= (row.startedAt ?? "")),
  );
  const worker = row.name.slice(0, row.name.indexOf(":"));
  return open.findLast(({ name }) => name.startsWith(worker)) ?? open.at(-1);
}

export function describeJavaSteps(stored: StepRow[]): StepRow[] {
  const rows = stored.map((row): StepRow => {
    const context = (typeof row.context === "object" ? row.context : {}) as JsonObject;
    const own = Object.entries(context).filter(([key]) => !key.startsWith("batch."));
    const value = own.length > 0 ? Object.fromEntries(own) : row.name;
    return {
      ...row,
      kind: kindOf(row, context),
      context: { position: positionOf(row, context), value },
    };
  });
  const managers = groupBy(
    rows.filter(({ kind }) => kind === "partition"),
    ({ executionId }) => executionId,
  );
  for (const row of rows) {
    if (row.kind !== "partition") row.parentId = managerOf(row, managers.get(row.executionId) ?? [])?.id ?? null;
  }
  const workers = groupBy(rows, ({ parentId }) => parentId);
  return rows.map((row) => {
    const own = workers.get(row.id);
    return own ? { ...row, partitions: totalsOf(own) } : row;
  });
}
