import type { Fragment } from "postgres";
import type { JsonObject } from "../../lib/json.ts";
import { type ExecutionFacts, labelOf, loadExecutions } from "./execution-facts.ts";
import { definedJob, durationOf } from "./execution-summary.ts";
import { latestExecutionIds } from "./instances.ts";
import { jobNames } from "./job-names.ts";
import { loadLastSuccesses } from "./last-success.ts";
import { groupBy, median, sum } from "./lists.ts";
import { committedIn, skippedIn } from "./progress.ts";
import { scanCounts, scanLatestRuns } from "./scans.ts";
import { availability, notFound, type Reader, type Source } from "./source.ts";
import { loadTriggers, scheduleView } from "./trigger-facts.ts";
import type { JobDetail, JobSummary, Run } from "./views/batch.ts";

const RUNS = 20;
const GRID_INSTANCES = 25;
const GRID_STEPS = 100;
const MAX_TRIGGERS = 2000;

function countsOfRuns(source: Source, ids: number[]): Fragment {
  if (!source.indexed) return scanCounts(source, ids);
  return source.sql`
    select id as job_execution_id, counts.* from unnest(${ids}::bigint[]) id, lateral (
      select sum(write_count + filter_count + skips) as items, sum(skips) as skipped
      from ${source.tables.steps} s, lateral (select read_skip_count + process_skip_count + write_skip_count as skips) k
      where s.job_execution_id = id) counts`;
}

/** The latest runs of each job, newest first. */
export async function loadRuns(source: Source, jobs: string[]): Promise<Map<string, Run[]>> {
  if (jobs.length === 0) return new Map();
  const { sql, tables: t } = source;
  const recent = source.indexed
    ? sql`select job, job_execution_id from unnest(${jobs}::text[]) job, lateral (
        select job_execution_id from ${t.jobExecutions} j where job_name = job order by 1 desc limit ${RUNS}) j`
    : scanLatestRuns(source, jobs, RUNS);
  const rows = await source.read<
    Pick<ExecutionFacts, "id" | "job" | "instanceId" | "status" | "startedAt" | "endedAt" | "now">
  >`
    select job, e.job_execution_id as id, e.job_instance_id as instance_id, coalesce(e.status, 'UNKNOWN') as status,
      e.start_time as started_at, e.end_time as ended_at, now()
    from (${recent}) recent join ${t.executions} e using (job_execution_id) order by e.job_execution_id desc`;
  const counts = await source.read<{ jobExecutionId: number; items: number | null; skipped: number | null }>`
    ${countsOfRuns(
      source,
      rows.map(({ id }) => id),
    )}`;
  const countsById = new Map(counts.map((row) => [row.jobExecutionId, row]));
  const toRun = (row: (typeof rows)[number]): Run => {
    const { id, instanceId, status, startedAt } = row;
    const own = countsById.get(id);
    return {
      id,
      instanceId,
      status,
      startedAt,
      durationMs: durationOf(row, row.now),
      items: own?.items ?? 0,
      skipped: own?.skipped ?? 0,
    };
  };
  const byJob = groupBy(rows, ({ job }) => job);
  return new Map(jobs.map((name) => [name, (byJob.get(name) ?? []).map(toRun)]));
}

/** Of the runs that completed. */
export function medianOf(runs: Run[], field: "durationMs" | "items"): number | null {
  return median(runs.flatMap((run) => (run.status === "COMPLETED" ? (run[field] ?? []) : [])));
}

async function summarizeJobs(reader: Reader, names: string[]): Promise<JobSummary[]> {
  const { source } = reader;
  const { sql } = source;
  const [runsByJob, successByJob, triggers] = await Promise.all([
    loadRuns(source, names),
    loadLastSuccesses(source, names),
    loadTriggers(source, {
      where: sql`d.job_name = any(${names}::text[]) and q.job_group = 'JOB' and d.retired_at is null`,
      limit: MAX_TRIGGERS,
    }),
  ]);
  const triggersByJob = groupBy(triggers, ({ jobName }) => jobName);
  return names.map((name) => {
    const runs = runsByJob.get(name) ?? [];
    const own = triggersByJob.get(name) ?? [];
    const defined = definedJob(reader, name) !== undefined;
    const unknown = defined
      ? undefined
      : { code: "UNKNOWN_JOB", message: "This server's config does not define the job." };
    const nextFires = own.flatMap(({ state, nextFireAt }) =>
      state === "WAITING" || state === "BLOCKED" ? (nextFireAt ?? []) : [],
    );
    return {
      name,
      defined,
      runs,
      lastSuccessAt: successByJob.get(name) ?? null,
      medianDurationMs: medianOf(runs, "durationMs"),
      medianItems: medianOf(runs, "items"),
      triggers: own.map((facts) => ({
        group: facts.group,
        name: facts.name,
        state: facts.state,
        words: scheduleView(facts).words,
      })),
      nextFireAt: nextFires.sort()[0] ?? null,
      actions: {
        launch: availability(reader, "job.launch", unknown),
        schedule: availability(reader, "trigger.create", unknown),
      },
    };
  });
}

export async function listJobs(reader: Reader): Promise<JobSummary[]> {
  return summarizeJobs(reader, await jobNames(reader));
}

function gridRow(facts: ExecutionFacts, columns: JobDetail["steps"]): JobDetail["grid"][number] {
  const byName = new Map(facts.steps.map((history) => [history.row.name, history]));
  return {
    instanceId: facts.instanceId,
    label: labelOf(facts.params),
    executionId: facts.id,
    status: facts.status,
    attempts: facts.attempts,
    startedAt: facts.startedAt,
    durationMs: durationOf(facts, facts.now),
    items: sum(facts.steps, committedIn),
    cells: columns.map(({ name }) => {
      const history = byName.get(name);
      if (!history) return null;
      const { row, chain } = history;
      const durationMs = durationOf(row, facts.now) === null ? null : sum(chain, (link) => durationOf(link, facts.now));
      return {
        executionId: row.executionId,
        status: row.status,
        starts: row.starts,
        durationMs,
        skipped: skippedIn(history),
      };
    }),
  };
}

export async function showJob(reader: Reader, name: string): Promise<JobDetail> {
  const job = definedJob(reader, name);
  const latest = await latestExecutionIds(reader.source, { job: name, limit: GRID_INSTANCES });
  const [[summary], instances] = await Promise.all([
    summarizeJobs(reader, [name]),
    loadExecutions(reader, latest.items),
  ]);
  if (!summary || (!job && instances.length === 0)) throw notFound("job", name);
  const rows = instances.flatMap(({ steps }) => steps.map(({ row }) => row));
  const steps = Array.from(
    groupBy(rows, (row) => row.name),
    ([stepName, [newest]]) => ({
      name: stepName,
      kind: newest?.kind ?? null,
      policy: newest?.policy ?? null,
    }),
  ).slice(0, GRID_STEPS);
  return {
    ...summary,
    definition: job
      ? {
          version: job.version,
          paramsSchema: job.params ? withoutSecretDefaults(job.paramsJsonSchema as JsonObject, job.secret) : null,
          identity: job.identity,
          secret: job.secret,
          restartable: job.restartable,
          concurrency: job.concurrency ?? null,
          hasNext: job.next !== undefined,
        }
      : null,
    steps,
    grid: instances.map((facts) => gridRow(facts, steps)),
  };
}

/** A secret's default, examples or allowed values would give it away, so only its type is kept. */
function withoutSecretDefaults(schema: JsonObject, secret: string[]): JsonObject {
  const properties = Object.entries((schema.properties ?? {}) as Record<string, JsonObject>).map(([name, property]) => [
    name,
    secret.includes(name) ? { type: property.type ?? "string", description: property.description } : property,
  ]);
  return { ...schema, properties: Object.fromEntries(properties) };
}
