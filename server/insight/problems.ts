// What needs someone. The overview and the alerts both read it here, so they say the same.

import { SYSTEM_ACTOR } from "../../db/audit.ts";
import { EVENT_GROUP_PREFIX, keyText } from "../../db/schema/scheduler-names.ts";
import { nodeFinding } from "./diagnose-node.ts";
import { type Finding, toDiagnosis } from "./diagnosis.ts";
import { instanceName, summarizeExecutions } from "./execution-summary.ts";
import { loadTroubledFires } from "./fires.ts";
import { loadLastSuccesses } from "./last-success.ts";
import { loadNodes, type NodeFacts } from "./node-facts.ts";
import { targetOfRef, triggerTitle } from "./refs.ts";
import { scanOpenIds } from "./scans.ts";
import type { Reader, Source } from "./source.ts";
import { epochNow, loadTriggerFacts } from "./trigger-facts.ts";
import { summarizeTrigger, toCases } from "./triggers.ts";
import type { ExecutionSummary } from "./views/batch.ts";
import type { Availability, Diagnosis, Ref } from "./views/common.ts";
import type { Fire, TriggerSummary } from "./views/scheduler.ts";
import type { Problem } from "./views/system.ts";
import { msBetween, roughly } from "./words.ts";

/** Of each kind, so that one reading costs the same however bad things are. */
const MAX_RUNNING = 200;
const MAX_OPEN = 50;
const MAX_TRIGGERS = 1000;
/** How far back among the failed executions to look for those that nobody has restarted or abandoned. */
const FAILURES_SEARCHED = 1000;

/** One reading of everything that may be wrong. */
export interface Situation {
  problems: Problem[];
  /** Those that are running, or have ended badly and are their instance's last word. */
  executions: ExecutionSummary[];
  triggers: TriggerSummary[];
  troubledFires: Fire[];
  nodes: NodeFacts[];
}

async function openExecutionIds(source: Source): Promise<number[]> {
  if (!source.indexed)
    return scanOpenIds(source, { running: MAX_RUNNING, open: MAX_OPEN, failures: FAILURES_SEARCHED });
  const { sql, tables: t } = source;
  const isLatest = sql`(select max(l.job_execution_id) from ${t.executions} l where l.job_instance_id = e.job_instance_id) = e.job_execution_id`;
  const rows = await source.read<{ id: number }>`
    (select job_execution_id as id from ${t.executions} e where status in ('STARTED', 'STOPPING') order by 1 limit ${MAX_RUNNING})
    union (select job_execution_id from ${t.executions} e where status = 'STARTING' order by 1 limit ${MAX_OPEN})
    union (select job_execution_id from ${t.executions} e where status = 'UNKNOWN' order by 1 desc limit ${MAX_OPEN})
    union (
      select job_execution_id from (
        select job_execution_id, job_instance_id from ${t.executions} e where status = 'FAILED' order by 1 desc limit ${FAILURES_SEARCHED}
      ) e where ${isLatest} limit ${MAX_OPEN})
    union (
      select job_execution_id from ${t.executionDetails} d join ${t.executions} e using (job_execution_id)
      where wait_reason is not null and status <> 'ABANDONED' and ${isLatest} order by 1 desc limit ${MAX_OPEN})
    order by 1 desc`;
  return rows.map(({ id }) => id);
}

/** Those in the config, and any other that is not simply waiting for a slot in the future. */
async function watchedTriggers(reader: Reader, troubled: Fire[]): Promise<TriggerSummary[]> {
  const { source, config } = reader;
  const where = source.sql`d.origin <> 'backfill' and d.retired_at is null and (
    d.origin = 'code' or q.trigger_state = 'ERROR' or d.paused_by = ${SYSTEM_ACTOR}
    or d.trigger_group || '/' || d.trigger_name = any(${troubled.map(({ trigger }) => keyText(trigger))}::text[])
    or q.trigger_state in ('WAITING', 'ACQUIRED', 'BLOCKED')
      and coalesce(q.next_fire_time, -1) < ${epochNow(source)} - ${Math.round(config.monitoring.stallAfterMs)}::bigint)`;
  const cases = await toCases(reader, await loadTriggerFacts(source, { where, limit: MAX_TRIGGERS }, 1));
  return cases.map((facts) => summarizeTrigger(reader, facts));
}

function problem(
  subject: Ref,
  title: string,
  diagnosis: Diagnosis | null,
  { status = null, actions = {} }: { status?: string | null; actions?: Record<string, Availability> } = {},
): Problem[] {
  if (diagnosis === null || diagnosis.tone === "info") return [];
  const availability = actions[diagnosis.next.action ?? ""] ?? null;
  return [{ key: `${diagnosis.code} ${targetOfRef(subject)}`, title, subject, status, diagnosis, availability }];
}

async function jobsWithoutSuccess({ source, config }: Reader): Promise<Problem[]> {
  const limits = config.monitoring.successWithinMs;
  if (Object.keys(limits).length === 0 || source.zone === null) return [];
  const t = source.tables;
  // A job that has never succeeded is late once the installation is older than its limit.
  const firstStarts = source.attached
    ? source.sql`select create_time from ${t.executions} e order by job_execution_id limit 1`
    : source.sql`select min(started_at) from ${t.nodes} n`;
  const [successes, [times]] = await Promise.all([
    loadLastSuccesses(source, Object.keys(limits)),
    source.read<{ firstStart: string | null; now: string }>`select (${firstStarts}) as first_start, now()`,
  ]);
  const { firstStart, now } = times as NonNullable<typeof times>;
  return Object.entries(limits).flatMap(([job, withinMs]) => {
    const at = successes.get(job) ?? null;
    if (msBetween(at ?? firstStart ?? now, now) <= withinMs) return [];
    const link = { kind: "job", name: job } as const;
    const last = at === null ? "No recent success" : `Last success ${roughly(msBetween(at, now))} ago`;
    const summary = `${last}; expected within ${roughly(withinMs)}.`;
    const next = "Check whatever launches it, and its latest runs.";
    return problem(link, job, toDiagnosis({ code: "no-success", tone: "bad", summary, since: at, next, link }));
  });
}

/** Delayed events have no trigger of their own to carry a diagnosis. */
function deadLetter({ trigger, target, outcome, firedAt, message }: Fire): Problem[] {
  if (!trigger.group.startsWith(EVENT_GROUP_PREFIX) || outcome === "missed") return [];
  const finding: Finding = {
    code: "fire-failed",
    tone: "bad",
    summary: `Delayed event "${trigger.name}" is ${outcome}${message ? `: ${message}` : "."}`,
    since: firedAt,
    next: "Look through the task's fires, and run those again that still matter.",
  };
  return problem({ kind: "trigger", ...trigger }, target.name, toDiagnosis(finding));
}

function worstFirst({ diagnosis: a }: Problem, { diagnosis: b }: Problem): number {
  return Number(b.tone === "bad") - Number(a.tone === "bad") || (b.since ?? "").localeCompare(a.since ?? "");
}

export async function readSituation(reader: Reader): Promise<Situation> {
  const { source } = reader;
  const troubledFires = await loadTroubledFires(reader);
  const [executions, triggers, nodes, lateJobs] = await Promise.all([
    openExecutionIds(source).then((ids) => summarizeExecutions(reader, ids)),
    watchedTriggers(reader, troubledFires),
    loadNodes(source),
    jobsWithoutSuccess(reader),
  ]);
  // With no scheduler alive every trigger is overdue, and that is one problem.
  const unscheduled = triggers.find(({ diagnosis }) => diagnosis?.code === "no-scheduler");
  const problems = [
    ...executions.flatMap((run) => problem({ kind: "execution", id: run.id }, instanceName(run), run.diagnosis, run)),
    ...problem({ kind: "node", id: null }, "Scheduling", unscheduled?.diagnosis ?? null),
    ...triggers.flatMap(({ group, name, diagnosis, state, actions }) =>
      diagnosis?.code === "no-scheduler"
        ? []
        : problem({ kind: "trigger", group, name }, triggerTitle({ group, name }), diagnosis, {
            status: state,
            actions,
          }),
    ),
    ...nodes.flatMap((node) => {
      const finding = nodeFinding(node, nodes);
      return problem({ kind: "node", id: node.id }, `Node ${node.id}`, finding ? toDiagnosis(finding) : null);
    }),
    ...troubledFires.flatMap(deadLetter),
    ...lateJobs,
  ];
  return { problems: problems.sort(worstFirst), executions, triggers, troubledFires, nodes };
}

export async function listProblems(reader: Reader): Promise<Problem[]> {
  return (await readSituation(reader)).problems;
}
