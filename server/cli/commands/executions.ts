import { type Command, Option } from "commander";
import { findJob } from "../../config.ts";
import type { LogLine } from "../../insight/views/batch.ts";
import { runAndReport } from "../foreground.ts";
import { apiAction, type LocalApi } from "../local-api.ts";
import { instant, limitOption, reasonOption, wholeNumber } from "../options.ts";
import { stopSignal } from "../signals.ts";
import { type SourceChoice, sourceOption } from "../source-choice.ts";
import { describeExecution, describeQueued, EXECUTION_COLUMNS } from "../terminal/execution.ts";
import { logLine } from "../terminal/logger.ts";
import { print, printJson, printResult } from "../terminal/output.ts";
import { printList } from "../terminal/table.ts";

type Id = [id: number];
type Reason = { reason?: string };
type Action = Reason & SourceChoice;

function onExecution(parent: Command, name: string, description: string): Command {
  return parent.command(name).description(description).argument("<id>", "the execution's id", wholeNumber(0));
}

function addViews(executions: Command): void {
  apiAction<SourceChoice & { job?: string; status?: string; from?: string; to?: string; limit: number }, [string[]]>(
    executions
      .command("list")
      .description("list executions, newest first")
      .argument("[terms...]", "search terms, such as param.day:2026-10-31 or instance:17")
      .option("--job <name>", "only this job's")
      .option("--status <statuses>", "such as FAILED,STOPPED or running")
      .option("--from <time>", "created at or after", instant)
      .option("--to <time>", "created before", instant)
      .addOption(limitOption(20))
      .addOption(sourceOption()),
    async (api, { json, source, job, status, from, to, limit }, terms) => {
      const query = { source, q: terms.join(" ") || undefined, job, status, from, to, limit };
      printList({ json }, await api.list("GET /executions", { query }), EXECUTION_COLUMNS);
    },
  );

  apiAction<SourceChoice, Id>(
    onExecution(executions, "show", "show an execution's steps, checkpoint and diagnosis").addOption(sourceOption()),
    async (api, options, id) => {
      const execution = await api.call("GET /executions/{id}", { params: { id }, query: { source: options.source } });
      printResult(options, execution, describeExecution(execution, execution.now, options.source));
    },
  );

  apiAction<{ level?: LogLine["level"]; limit: number }, Id>(
    onExecution(executions, "logs", "print an execution's latest log lines")
      .addOption(new Option("--level <level>", "this level and above").choices(["debug", "info", "warn", "error"]))
      .addOption(limitOption(200)),
    async (api, { json, level, limit }, id) => {
      const logs = await api.list("GET /executions/{id}/logs", { params: { id }, query: { level, limit } });
      if (json) return printJson(logs);
      for (const line of logs.items.toReversed()) {
        print(logLine(line.at, line.level, line.message, { step: line.step ?? undefined, ...line.fields }));
      }
    },
  );

  apiAction<{ csv?: boolean; limit: number }, Id>(
    onExecution(executions, "skips", "list the items that an execution's instance skipped")
      .option("--csv", "export them all")
      .addOption(limitOption(50)),
    async (api, { json, csv, limit }, id) => {
      if (csv) return api.export("GET /executions/{id}/skips.csv", { params: { id } });
      printList({ json }, await api.list("GET /executions/{id}/skips", { params: { id }, query: { limit } }), {
        STEP: (skip) => skip.step,
        RECORD: (skip) => skip.position,
        LINE: (skip) => skip.line,
        PHASE: (skip) => skip.phase,
        ERROR: (skip) => skip.errorMessage ?? skip.errorName,
        ITEM: (skip) => skip.item,
      });
    },
  );
}

/** A worker takes the restart if one is running. Otherwise nobody would, so it runs here. */
async function restart(
  api: LocalApi,
  options: Reason & { json?: boolean; here?: boolean; queue?: boolean },
  id: number,
): Promise<void> {
  const { project, database } = api;
  const { job: name } = await api.call("GET /executions/{id}", { params: { id } });
  const defined = project.config.jobs.some((job) => job.name === name);
  const hasWorker = await api.hasWorker(name);
  if (options.here || (defined && !options.queue && !hasWorker)) {
    const launch = { job: findJob(project.config, name), restartOf: id, reason: options.reason };
    return runAndReport(project, database, launch, stopSignal());
  }
  const queued = await api.call("POST /executions/{id}/restart", { params: { id }, body: { reason: options.reason } });
  printResult(options, queued, describeQueued(queued.executionId, hasWorker));
}

function addActions(executions: Command): void {
  apiAction<Action, Id>(
    onExecution(executions, "stop", "ask an execution to stop after its current chunk")
      .addOption(reasonOption())
      .addOption(sourceOption()),
    async (api, { json, source, reason }, id) => {
      const result = await api.call("POST /executions/{id}/stop", {
        params: { id },
        query: { source },
        body: { reason },
      });
      const words =
        result.status === "STOPPING" ? "is STOPPING: it stops after its current chunk" : `is ${result.status}`;
      printResult({ json }, result, `Execution ${id} ${words}.`);
    },
  );

  apiAction(
    onExecution(executions, "restart", "resume from the checkpoint: on a worker if one is running, else here")
      .addOption(reasonOption())
      .addOption(new Option("--here", "run it in this process, as `run` does").conflicts("queue"))
      .option("--queue", "leave it to a worker, even if none is running yet"),
    restart,
  );

  apiAction<Action & { force?: boolean }, Id>(
    onExecution(executions, "recover", "end an execution whose node is gone, so that it can restart")
      .addOption(reasonOption())
      .option("--force", "although its node is alive")
      .addOption(sourceOption()),
    async (api, { json, source, reason, force }, id) => {
      const result = await api.call("POST /executions/{id}/recover", {
        params: { id },
        query: { source },
        body: { reason, force },
      });
      const then = source === undefined ? `: tidemark executions restart ${id}` : " restart it where it was launched.";
      const next = `Check its effects outside the database, then${then}`;
      printResult({ json }, result, `Execution ${id} is ${result.status}. ${next}`);
    },
  );

  apiAction<Action, Id>(
    onExecution(executions, "abandon", "give an instance up: it can never run again")
      .addOption(reasonOption().makeOptionMandatory())
      .addOption(sourceOption()),
    async (api, { json, source, reason }, id) => {
      const result = await api.call("POST /executions/{id}/abandon", {
        params: { id },
        query: { source },
        body: { reason },
      });
      printResult(
        { json },
        result,
        `Execution ${id} is ${result.status}. Instance ${result.instanceId} cannot run again.`,
      );
    },
  );
}

export function register(program: Command): void {
  const executions = program.command("executions").description("list, inspect, stop and restart executions");
  addViews(executions);
  addActions(executions);
}
