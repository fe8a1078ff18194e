// What deserves an alert now. It changes nothing, and knows nothing of what has been sent.
import { EVENT_GROUP_PREFIX, keyText } from "../../db/schema/scheduler-names.ts";
import type { AlertKind } from "../insight/config.ts";
import { instanceName, summarizeExecutions } from "../insight/execution-summary.ts";
import type { Situation } from "../insight/problems.ts";
import { targetOfRef, triggerTitle } from "../insight/refs.ts";
import { type Reader, wallTime } from "../insight/source.ts";
import type { Diagnosis } from "../insight/views/common.ts";
import type { Fire } from "../insight/views/scheduler.ts";
import type { Problem } from "../insight/views/system.ts";
import type { AlertContent } from "./queue.ts";

export interface Trouble extends AlertContent {
  topic: string;
  /** For something that happened once, such as a failure. A lasting state, such as a stall, has none. */
  eventKey?: string;
}

/** Failures and bad fires are found as events instead, so that a quick restart cannot hide one. */
const STATE_KINDS: Partial<Record<Diagnosis["code"], AlertKind>> = {
  blocked: "stalled",
  stalled: "stalled",
  "stuck-stopping": "stalled",
  unclaimed: "stalled",
  "no-scheduler": "stalled",
  "trigger-blocked": "stalled",
  "trigger-orphaned": "stalled",
  "trigger-overdue": "stalled",
  "waiting-for-operator": "waiting",
  "unknown-outcome": "waiting",
  "node-dead": "waiting",
  "takeover-blocked": "waiting",
  "trigger-error": "waiting",
  "trigger-paused": "waiting",
  "no-success": "no-success",
};

const FAILURES_SEARCHED = 1000;
const FAILURES_AT_ONCE = 100;

function fromProblem({ subject, title, diagnosis }: Problem, { executions }: Situation): Trouble[] {
  // A silent node is taken over in seconds, unless there is nobody to do it.
  const unwatched = diagnosis.code === "node-silent" && diagnosis.tone === "bad" && subject.kind === "execution";
  const kind = unwatched ? "waiting" : STATE_KINDS[diagnosis.code];
  if (kind === undefined) return [];
  const run = executions.find(({ id }) => subject.kind === "execution" && id === subject.id);
  const nodeId = subject.kind === "node" ? subject.id : (run?.nodeId ?? null);
  return [
    {
      kind,
      topic: `${kind} ${targetOfRef(subject)}`,
      title,
      summary: diagnosis.summary,
      next: diagnosis.next.text,
      subject,
      nodeId,
    },
  ];
}

function fromFire({ id, trigger, outcome, scheduledAt, message, nodeId }: Fire): Trouble {
  const kind = outcome === "failed" ? "failed" : "slot";
  return {
    kind,
    topic: `${outcome} ${trigger.group.startsWith(EVENT_GROUP_PREFIX) ? trigger.group : `trigger:${keyText(trigger)}`}`,
    eventKey: `fire:${id}`,
    title: triggerTitle(trigger),
    summary: `The slot of ${scheduledAt} ${outcome === "failed" ? "failed" : `was ${outcome}`}${message ? `: ${message}` : "."}`,
    next: outcome === "missed" ? "Backfill it if it has to run." : "Fix the cause, then run that fire again.",
    subject: { kind: "trigger", ...trigger },
    nodeId,
  };
}

/** The last day's failed executions, oldest first, less those already seen and those that alert as `waiting`. */
export async function failures(reader: Reader, unseen: (keys: string[]) => Promise<string[]>): Promise<Trouble[]> {
  const t = reader.source.tables;
  const rows = await reader.source.read<{ id: number; resumedAs: number | null }>`
    select job_execution_id as id, (
      select case when d.started_by in ('takeover', 'handover') then job_execution_id end
      from ${t.executions} n join ${t.executionDetails} d using (job_execution_id)
      where n.job_instance_id = e.job_instance_id and n.job_execution_id > e.job_execution_id
      order by job_execution_id limit 1) as resumed_as
    from (select * from ${t.executions} e where status = 'FAILED' order by job_execution_id desc limit ${FAILURES_SEARCHED}) e
    where end_time > ${wallTime(reader.source, reader.source.sql`now()`)} - interval '1 day' and not exists (
      select from ${t.executionDetails} d where d.job_execution_id = e.job_execution_id and wait_reason is not null)
    order by 1`;
  const keyOf = (id: number): string => `execution:${id}`;
  const keys = new Set(await unseen(rows.map(({ id }) => keyOf(id))));
  const fresh = new Map(rows.filter(({ id }) => keys.has(keyOf(id))).map(({ id, resumedAs }) => [id, resumedAs]));
  const runs = await summarizeExecutions(reader, [...fresh.keys()].slice(0, FAILURES_AT_ONCE));
  return runs.map((run): Trouble => {
    const { id, nodeId, diagnosis } = run;
    const about = {
      eventKey: keyOf(id),
      title: instanceName(run),
      subject: { kind: "execution", id },
      nodeId,
    } as const;
    const resumedAs = fresh.get(id);
    if (resumedAs) {
      const summary = `Execution ${id} was cut off on node ${nodeId}, and resumed by itself as execution ${resumedAs}.`;
      return { ...about, kind: "recovered", topic: `takeover ${keyOf(id)}`, summary, next: null };
    }
    const summary = diagnosis?.summary ?? `Execution ${id} failed: ${run.exitMessage ?? "no error was recorded"}`;
    return {
      ...about,
      kind: "failed",
      topic: `failed instance:${run.instanceId}`,
      summary,
      next: diagnosis?.next.text ?? null,
    };
  });
}

export function lastingTroubles(situation: Situation): Trouble[] {
  return [
    ...situation.problems.flatMap((problem) => fromProblem(problem, situation)),
    ...situation.troubledFires.map(fromFire),
  ];
}
