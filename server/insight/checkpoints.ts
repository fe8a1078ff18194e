// What a restart would go on from.
import { sendsInDoubt } from "./execution-detail.ts";
import { loadExecution } from "./execution-facts.ts";
import { stateRefusal } from "./execution-summary.ts";
import { committedIn, progressOf, type StepHistory } from "./progress.ts";
import type { Reader, Source } from "./source.ts";
import { hasItems, type StepRow } from "./step-facts.ts";
import type { Checkpoint, RestartPreview } from "./views/batch.ts";
import { counted } from "./words.ts";

/** Characters of contexts in one answer. Past it, a step shows only its context's size. */
const MAX_CONTEXTS = 2_000_000;

function isSettled({ status }: StepRow): boolean {
  return status === "COMPLETED" || status === "ABANDONED";
}

function sentenceOf(history: StepHistory, { attached }: Source): string {
  const { row } = history;
  if (isSettled(row)) return row.rerun ? "A restart runs this step again." : "A restart passes over this step.";
  if (!hasItems(row)) return "A restart runs this step from its beginning.";
  if (row.partitions) {
    const open = counted(row.partitions.count - row.partitions.completed, "unfinished partition");
    return `A restart continues ${open}, each from its own checkpoint.`;
  }
  const committed = committedIn(history);
  if (committed === 0) return "Nothing is committed yet, so a restart begins at the first item.";
  if (attached && !row.context.position)
    return "Where a restart continues is up to the step's reader and this context.";
  return `A restart continues after ${row.context.position ?? counted(committed, "item")}.`;
}

/** The job's own context stands under this id, which no step has. */
const JOB_CONTEXT = -1;

export async function listCheckpoints(reader: Reader, id: number): Promise<Checkpoint[]> {
  const { source } = reader;
  const t = source.tables;
  const { steps, mask } = await loadExecution(reader, id);
  const stored = await source.read<{ id: number; text: string | null; size: number }>`
    select id, size, case when sum(size) over (order by size, id) <= ${MAX_CONTEXTS} then text end as text
    from (
      select step_execution_id as id, coalesce(serialized_context, short_context) as text
      from ${t.stepContexts} c where step_execution_id = any(${steps.map(({ row }) => row.id)}::bigint[])
      union all select ${JOB_CONTEXT}::bigint, coalesce(serialized_context, short_context)
      from ${t.jobContexts} c where job_execution_id = ${id}) c,
      octet_length(text) size`;
  const byStep = new Map(stored.map((context) => [context.id, context]));
  function checkpoint(stepId: number, step: string, sentence: string): Checkpoint {
    const { text, size = 0 } = byStep.get(stepId) ?? {};
    const decoded = text ? source.decodeContext(text) : undefined;
    return {
      stepId,
      step,
      sentence: decoded?.ok === false ? `${sentence} ${decoded.reason}` : sentence,
      context: decoded?.ok ? mask(decoded.value) : null,
      format: decoded?.format ?? (size > 0 ? "too long to show" : "none"),
      sizeBytes: size,
    };
  }
  return [
    ...steps.map((history) => checkpoint(history.row.id, history.row.name, sentenceOf(history, source))),
    ...(byStep.has(JOB_CONTEXT)
      ? [checkpoint(JOB_CONTEXT, "(job)", "A restart begins with a copy of the job's context.")]
      : []),
  ];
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
      return { step: history.row.name, sentence: sentenceOf(history, reader.source), committed, remaining };
    }),
    mayRepeat: [
      ...open.flatMap(({ row }) => (row.repeatable === false ? `Step "${row.name}", which is not idempotent.` : [])),
      ...(sends.length > 0 ? [`${counted(sends.length, "send")} that may already have arrived.`] : []),
    ],
  };
}
