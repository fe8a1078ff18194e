import { z } from "zod";
import { keyText } from "../../db/schema/scheduler-names.ts";
import type { Json, JsonObject } from "../../lib/json.ts";
import { MASK } from "../../lib/stored-error.ts";
import { isStorableText } from "../../lib/text.ts";
import { hasRole } from "../roles.ts";
import { describeMisfire } from "../scheduler/describe.ts";
import { type TriggerAction, triggerRefusal } from "../scheduler/rules.ts";
import { forecastLateness } from "../scheduler/time/misfire.ts";
import { javaTriggerRefusal } from "./attached/rules.ts";
import { diagnoseTrigger, type TriggerCase } from "./diagnose-trigger.ts";
import { definedJob } from "./execution-summary.ts";
import { loadNodes } from "./node-facts.ts";
import { allOf, type PageRequest, readCursor, toPage } from "./paging.ts";
import { availability, type Reader, type Source } from "./source.ts";
import {
  findTrigger,
  loadCalendars,
  loadTriggerFacts,
  positionOf,
  scheduleView,
  type TriggerFacts,
  targetOf,
  triggerMatches,
} from "./trigger-facts.ts";
import { annotatedFires } from "./upcoming.ts";
import type { Availability, Page, TriggerKey } from "./views/common.ts";
import type { TriggerDetail, TriggerSummary } from "./views/scheduler.ts";
import { counted, figure } from "./words.ts";

const RECENT_FIRES = 20;

/** A slot is overdue after as long as a step would be stalled. */
export async function toCases({ source, config }: Reader, triggers: TriggerFacts[]): Promise<TriggerCase[]> {
  if (triggers.length === 0) return [];
  const [nodes, calendars] = await Promise.all([loadNodes(source), loadCalendars(source)]);
  const { stallAfterMs: overdueAfterMs, successGraceMs } = config.monitoring;
  return triggers.map((facts) => ({
    ...facts,
    position: positionOf(facts, calendars),
    nodes,
    overdueAfterMs,
    successGraceMs,
  }));
}

/** Quartz fires a missed slot for the time of the misfire, and has no `everyMs`. */
const QUARTZ_MISFIRE_WORDS: Record<string, string> = {
  once: "Fires once, at once",
  smart: "Fires once; an endless simple trigger waits for its next slot, and a counted one starts again",
};

function misfireWords({ origin, definition: { misfire } }: TriggerFacts): string {
  return (origin === "attached" && QUARTZ_MISFIRE_WORDS[misfire]) || describeMisfire(misfire);
}

export function summarizeTrigger(reader: Reader, facts: TriggerCase): TriggerSummary {
  const { definition, pausedAt, origin } = facts;
  const undeclared = !facts.nodes.some(
    (node) => node.endedAt === null && node.defines?.triggers.includes(keyText(facts)),
  );
  const state = { ...facts, undeclared, paused: pausedAt !== null, retired: facts.retiredAt !== null };
  const check = (action: TriggerAction): Availability =>
    availability(
      reader,
      `trigger.${action}`,
      origin === "attached" ? javaTriggerRefusal(action, facts) : triggerRefusal(action, { ...state, origin }),
    );
  return {
    group: facts.group,
    name: facts.name,
    state: facts.state,
    target: targetOf(facts),
    description: definition.description ?? null,
    origin: origin === "attached" ? null : origin,
    schedule: scheduleView(facts),
    misfire: { policy: definition.misfire, words: misfireWords(facts) },
    calendar: facts.calendarName,
    priority: facts.priority,
    nextFireAt: facts.nextFireAt,
    previousFireAt: facts.previousFireAt,
    pause: facts.state.startsWith("PAUSED") ? { by: facts.pausedBy, at: pausedAt, reason: facts.pauseReason } : null,
    runningExecutionId: facts.runningExecutionId,
    fires: facts.fires,
    diagnosis: diagnoseTrigger(facts),
    actions: {
      fire: check("fire"),
      pause: check("pause"),
      resume: check("resume"),
      reset: check("reset"),
      backfill: check("backfill"),
      edit: check("edit"),
      delete: check("delete"),
    },
  };
}

export async function listTriggers(
  reader: Reader,
  request: PageRequest & { [Filter in "q" | "state" | "group" | "job"]?: string | undefined },
): Promise<Page<TriggerSummary>> {
  const { source } = reader;
  const { sql } = source;
  const { q, state, group, job } = request;
  const key = z.string().refine(isStorableText);
  const after = readCursor(request, z.tuple([key, key]));
  const where = allOf(source, [
    q && triggerMatches(source, q),
    state && sql`q.trigger_state = ${state}`,
    group && sql`d.trigger_group = ${group}`,
    job && sql`d.job_name = ${job}`,
    after && sql`(d.trigger_group, d.trigger_name) > (${after[0]}, ${after[1]})`,
  ]);
  const rows = await loadTriggerFacts(source, { where, limit: request.limit + 1 }, RECENT_FIRES);
  const page = toPage(rows, request, (row) => [row.group, row.name]);
  return { ...page, items: (await toCases(reader, page.items)).map((facts) => summarizeTrigger(reader, facts)) };
}

/** A trigger's stored `params` or `data`, secrets included. */
export async function loadTriggerInput(
  source: Source,
  { group, name }: TriggerKey,
): Promise<{ params?: JsonObject; data?: Json }> {
  const t = source.tables;
  const [row] = await source.read<{ ofTrigger: Buffer | null; ofTarget: Buffer | null }>`
    select q.job_data as of_trigger, j.job_data as of_target from ${t.triggers} q join ${t.targets} j using (job_group, job_name)
    where trigger_group = ${group} and trigger_name = ${name}`;
  return source.decodeJobData(row?.ofTrigger ?? null, row?.ofTarget ?? null);
}

/** Without the job's definition there is no telling which are secret, so all are masked. */
export function maskParams(reader: Reader, jobName: string, params: JsonObject): JsonObject {
  const secret = definedJob(reader, jobName)?.secret;
  return Object.fromEntries(
    Object.entries(params).map(([name, value]) => [name, secret?.includes(name) === false ? value : MASK]),
  );
}

function onResume(
  { config, source }: Reader,
  { state, position, now, definition, opaque }: TriggerCase,
): TriggerDetail["onResume"] {
  if (!state.startsWith("PAUSED") || opaque) return null;
  const { misfire: policy, maxLatenessMs = null } = definition;
  const rules = { policy, maxLatenessMs, thresholdMs: config.misfireThresholdMs };
  const { missed, fires } = forecastLateness(position, rules, Date.parse(now));
  const effect = `${figure(fires)} will fire at once and ${figure(missed)} will be ${source.attached ? "dropped" : "recorded as missed"}`;
  const words = `${counted(missed + fires, "slot")} came due during the pause${missed + fires > 0 ? `: ${effect}` : ""}.`;
  return { missed, fires, words };
}

export async function showTrigger(reader: Reader, key: TriggerKey): Promise<TriggerDetail> {
  const { source } = reader;
  const [found, { params, data }] = await Promise.all([
    findTrigger(source, key, RECENT_FIRES),
    loadTriggerInput(source, key),
  ]);
  const [facts] = (await toCases(reader, [found])) as [TriggerCase];
  return {
    ...summarizeTrigger(reader, facts),
    definition: {
      ...facts.definition,
      params: params && maskParams(reader, facts.jobName, params),
      data: hasRole(reader.actor, "operator") ? data : undefined,
    },
    upcoming:
      facts.origin === "backfill" || facts.state === "ERROR"
        ? []
        : annotatedFires(facts.position, Date.parse(facts.now)),
    onResume: onResume(reader, facts),
  };
}
