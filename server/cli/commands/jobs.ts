import type { Command } from "commander";
import { apiAction } from "../local-api.ts";
import { type LaunchOptions, launchCommand, parseAssignments } from "../options.ts";
import { type SourceChoice, sourceOption } from "../source-choice.ts";
import { describeQueued } from "../terminal/execution.ts";
import { count, duration, time } from "../terminal/format.ts";
import { printResult } from "../terminal/output.ts";
import { facts, printList, table } from "../terminal/table.ts";

export function register(program: Command): void {
  const jobs = program.command("jobs").description("list and inspect jobs, and launch them on a worker");

  apiAction<SourceChoice>(
    jobs.command("list").description("list jobs with their latest run").addOption(sourceOption()),
    async (api, options) =>
      printList(options, await api.call("GET /jobs", { query: { source: options.source } }), {
        JOB: (job) => job.name,
        "LAST RUN": (job) => job.runs[0]?.status,
        "LAST SUCCESS": (job) => time(job.lastSuccessAt),
        "USUALLY TAKES": (job) => duration(job.medianDurationMs),
        "NEXT FIRE": (job) => time(job.nextFireAt),
      }),
  );

  apiAction<SourceChoice, [string]>(
    jobs
      .command("show")
      .description("show a job's definition and latest instances")
      .argument("<job>")
      .addOption(sourceOption()),
    async (api, options, name) => {
      const job = await api.call("GET /jobs/{name}", { params: { name }, query: { source: options.source } });
      const { definition, steps, triggers, grid } = job;
      const summary = facts({
        Job: name,
        Version: definition?.version,
        Parameters: Object.keys(definition?.paramsSchema?.properties ?? {}).join(", "),
        Identity: definition?.identity.join(", "),
        Steps: steps.map((step) => step.name).join(", "),
        Triggers: triggers.map((trigger) => `${trigger.name} (${trigger.words})`).join(", "),
      });
      const instances = table(grid, {
        INSTANCE: (row) => row.label || `#${row.instanceId}`,
        EXECUTION: (row) => row.executionId,
        STATUS: (row) => row.status,
        ATTEMPTS: (row) => row.attempts,
        ITEMS: (row) => count(row.items),
        STARTED: (row) => time(row.startedAt),
      });
      printResult(options, job, grid.length > 0 ? `${summary}\n\n${instances}` : summary);
    },
  );

  apiAction<LaunchOptions & { dryRun?: boolean }, [string, string[]]>(
    launchCommand(jobs, "launch")
      .description("queue a job for a worker, and return at once")
      .option("--dry-run", "only say what the launch would do"),
    async (api, { json, next, redo, dryRun }, name, assignments) => {
      const request = { params: { name }, body: { textParams: parseAssignments(assignments), next, redo } };
      if (dryRun) {
        const preview = await api.call("POST /jobs/{name}/launch-preview", request);
        return printResult({ json }, preview, preview.message);
      }
      const launched = await api.call("POST /jobs/{name}/launch", request);
      printResult({ json }, launched, describeQueued(launched.executionId, await api.hasWorker(name)));
    },
  );
}
