// What a restart would go on from.
import { sendsInDoubt } from "./execution-detail.ts";
import { loadExecution } from "./execution-facts.ts";
import { stateRefusal } from "./execution-summary.ts";
import { committedIn, progressOf, type StepHistory } from "./progress.ts";
import type { Reader } from "./source.ts";
import { hasItems, type StepRow } from "./step-facts.ts";
import type { Checkpoint, RestartPreview } from "./views/batch.ts";
import { counted } from "./words.ts";

/** Characters of contexts in one answer. Past it, a step shows only its context's size. */
const MAX_CONTEXTS = 2_000_000;

function isSettled({ status }: StepRow): boolean {
  return status === "COMPLETED" || status === "ABANDONED";
}

function sentenceOf(history: StepHistory): string {
  const { row } = history;
  if (isSettled(row)) return row.rerun ? "A restart runs this step again." : "A restart passes over this step.";
  if (!hasItems(row)) return "A restart runs this step from its beginning.";
  if (row.partitions) {
    const open = counted(row.partitions.count - row.partitions.completed, "unfinished partition");
    return `A restart continues ${open}, each from its own checkpoint.`;
  }
  const committed = committedIn(history);
  if (committed === 0) return "Nothing is committed yet, so a restart begins at the first item.";
  return `A restart continues after ${row.context.position ?? counted(committed, "item")}.`;
}

export async function listCheckpoints(reader: Reader, id: number): Promise<Checkpoint[]> {
  const { source } = reader;
  const { steps } = await loadExecution(reader, id);
  const stored = await source.read<{ id: number; text: string | null; size: number }>`
    select id, size, case when sum(size) over (order by size, id) <= ${MAX_CONTEXTS} then text end as text
    from (select step_execution_id as id, coalesce(serialized_context, short_context) as text
        from ${source.tables.stepContexts} c where step_execution_id = any(${steps.map(({ row }) => row.id)}::bigint[])) c,
      octet_length(text) size`;
  const byStep = new Map(stored.map((context) => [context.id, context]));
  return steps.map((history) => {
    const { text, size = 0 } = byStep.get(history.row.id) ?? {};
    const decoded = text ? source.decodeContext(text) : undefined;
    return {
      stepId: history.row.id,
      step: history.row.name,
      sentence: sentenceOf(history),
      context: decoded?.ok ? decoded.value : null,
      format: decoded?.format ?? (size > 0 ? "too long to show" : "none"),
      sizeBytes: size,
    };
  });
}

export async function previewRestart(reader: Reader, id: number): Promise<RestartPreview> {
  const facts = await loadExecution(reader, id);
  const sends = await sendsInDoubt(reader, facts);
  const settled = facts.steps.map(({ row }) => row).filter(isSettled);
  const open = facts.steps.filter(({ row }) => !isSettled(row));
  return {
    refusal: reader.source.refuses("execution.restart") ?? stateRefusal(reader, facts, "restart") ?? null,
    passesOver: settled.flatMap((row) => (row.rerun ? [] : row.name)),
    reruns: settled.flatMap((row) => (row.rerun ? row.name : [])),
    resumes: open.map((history) => {
      const progress = progressOf(history, facts.now, reader.config.monitoring.stallAfterMs);
      const { committed = null, remaining = null } = progress ?? {};
      return { step: history.row.name, sentence: sentenceOf(history), committed, remaining };
    }),
    mayRepeat: [
      ...open.flatMap(({ row }) => (row.repeatable === false ? `Step "${row.name}", which is not idempotent.` : [])),
      ...(sends.length > 0 ? [`${counted(sends.length, "send")} that may already have arrived.`] : []),
    ],
  };
}
