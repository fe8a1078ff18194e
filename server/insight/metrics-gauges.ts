import { keyText } from "../../db/schema/scheduler-names.ts";
import { RUNNING } from "./execution-search.ts";
import { jobNames } from "./job-names.ts";
import { loadLastSuccesses } from "./last-success.ts";
import { groupBy, latest, sum } from "./lists.ts";
import { nodeState } from "./node-facts.ts";
import { loadDelays } from "./overview.ts";
import { readSituation, type Situation } from "./problems.ts";
import { databaseTime, type Reader } from "./source.ts";
import { isRunning } from "./step-facts.ts";
import type { ExecutionSummary } from "./views/batch.ts";
import { DIAGNOSIS_CODES } from "./views/common.ts";
import { TriggerState } from "./views/scheduler.ts";
import { iso } from "./words.ts";

export const GAUGES = {
  database_up: "Whether this scrape could read the database",
  executions_running: "Executions that have not ended",
  last_success_timestamp_seconds: "When the job last completed",
  last_commit_timestamp_seconds: "When a running step last committed",
  step_committed_items: "Items that a running step has committed over its instance's attempts",
  step_backlog_items: "Items that a running step has left",
  step_items_per_second: "A running step's rate",
  step_estimated_finish_timestamp_seconds: "When a running step should end",
  problems: "Open problems, by diagnosis",
  nodes: "Nodes that have not been taken over or left, by state",
  triggers: "Triggers that have a schedule, by state",
  trigger_next_fire_timestamp_seconds: "When a trigger in the config is next due",
  fire_delay_seconds: "How long the oldest due trigger or delayed event of a job or task has waited",
};

export type Reading = [name: keyof typeof GAUGES, labels: Record<string, string>, value: number];

type StepLabel = (job: string, step: string) => string;

function timestamp(name: Reading[0], labels: Reading[1], time: string | null): Reading[] {
  // A time in an unknown zone is no point in time.
  return !time?.endsWith("Z") ? [] : [[name, labels, Date.parse(time) / 1000]];
}

/** Executions that run the same step share its series: amounts add up, and the latest time counts. */
function stepReadings(executions: ExecutionSummary[], now: string, stepLabel: StepLabel): Reading[] {
  const steps = executions
    .filter(isRunning)
    .flatMap(({ job, progress, lastCommitAt }) =>
      progress ? { ...progress, lastCommitAt, labels: { job_name: job, step: stepLabel(job, progress.step) } } : [],
    );
  return [...groupBy(steps, ({ labels }) => JSON.stringify(labels)).values()].flatMap((same) => {
    const labels = same[0]?.labels ?? {};
    const added = (name: Reading[0], field: "committed" | "remaining" | "ratePerSecond"): Reading[] =>
      same.some((step) => step[field] !== null) ? [[name, labels, sum(same, (step) => step[field])]] : [];
    const finishes = same.map(({ etaMs }) => (etaMs === null ? null : iso(Date.parse(now) + etaMs)));
    return [
      ...added("step_committed_items", "committed"),
      ...added("step_backlog_items", "remaining"),
      ...added("step_items_per_second", "ratePerSecond"),
      ...timestamp("last_commit_timestamp_seconds", labels, latest(same.map(({ lastCommitAt }) => lastCommitAt))),
      ...timestamp("step_estimated_finish_timestamp_seconds", labels, latest(finishes)),
    ];
  });
}

function clusterReadings({ problems, nodes, triggers }: Situation): Reading[] {
  return [
    ...DIAGNOSIS_CODES.map(
      (code): Reading => ["problems", { code }, problems.filter(({ diagnosis }) => diagnosis.code === code).length],
    ),
    ...["alive", "draining", "silent", "dead"].map(
      (state): Reading => ["nodes", { state }, nodes.filter((node) => nodeState(node) === state).length],
    ),
    ...triggers.flatMap((trigger) =>
      trigger.origin === "code"
        ? timestamp("trigger_next_fire_timestamp_seconds", { trigger: keyText(trigger) }, trigger.nextFireAt)
        : [],
    ),
  ];
}

export async function readGauges(reader: Reader, stepLabel: StepLabel): Promise<Reading[]> {
  const { source, config } = reader;
  const t = source.tables;
  const jobs = source.attached ? await jobNames(reader) : config.jobs.map(({ name }) => name);
  const [now, situation, running, successes, states, delays] = await Promise.all([
    databaseTime(source),
    readSituation(reader),
    source.read<{ job: string; status: string; count: number }>`
      select job_name as job, status, count(*) from ${t.executions} e join ${t.jobExecutions} j using (job_execution_id)
      where status in ('STARTING', 'STARTED', 'STOPPING') group by 1, 2`,
    loadLastSuccesses(source, jobs),
    source.read<{ state: string; count: number }>`
      select trigger_state as state, count(*)
      from ${t.triggerDetails} d join ${t.triggers} q using (trigger_group, trigger_name) group by 1`,
    loadDelays(source),
  ]);
  return [
    // Zeroes first, so that a series does not vanish when its count does.
    ...jobs.flatMap((job) => RUNNING.map((status): Reading => ["executions_running", { job_name: job, status }, 0])),
    ...running.map(({ job, status, count }): Reading => ["executions_running", { job_name: job, status }, count]),
    ...TriggerState.options.map(
      (state): Reading => ["triggers", { state }, states.find((row) => row.state === state)?.count ?? 0],
    ),
    ...[...successes].flatMap(([job, at]) => timestamp("last_success_timestamp_seconds", { job_name: job }, at)),
    ...delays.map(
      ({ jobGroup, jobName, delayMs }): Reading => [
        "fire_delay_seconds",
        { kind: jobGroup.toLowerCase(), target: jobName },
        delayMs / 1000,
      ],
    ),
    ...stepReadings(situation.executions, now, stepLabel),
    ...clusterReadings(situation),
  ];
}
