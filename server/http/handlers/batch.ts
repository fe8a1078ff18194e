import type { JsonObject } from "../../../lib/json.ts";
import { paramsFromText } from "../../batch/params.ts";
import { type Config, findJob } from "../../config.ts";
import { listAudit } from "../../insight/audit.ts";
import { listCheckpoints, previewRestart } from "../../insight/checkpoints.ts";
import { listPartitions, showExecution } from "../../insight/execution-detail.ts";
import { countExecutions, listExecutions } from "../../insight/execution-list.ts";
import { listInstances, showInstance } from "../../insight/instances.ts";
import { listJobs, showJob } from "../../insight/jobs.ts";
import { listLogs } from "../../insight/logs.ts";
import { exportSkips, listSkips } from "../../insight/skips.ts";
import { actOnExecutions } from "../../operations/bulk.ts";
import {
  abandonExecution,
  launchJob,
  recoverExecution,
  restartExecution,
  stopExecution,
} from "../../operations/executions.ts";
import { describeLaunch } from "../../operations/launch-previews.ts";
import type { batchEndpoints } from "../endpoints/batch.ts";
import { asItems, type Handlers } from "./handler.ts";

function paramsOf(
  config: Config,
  job: string,
  { params, textParams }: { params?: JsonObject | undefined; textParams?: Record<string, string> | undefined },
): JsonObject | undefined {
  return textParams ? { ...params, ...paramsFromText(findJob(config, job), textParams) } : params;
}

export const batchHandlers: Handlers<typeof batchEndpoints> = {
  "GET /jobs": (call) => asItems(listJobs(call)),
  "GET /jobs/{name}": (call, { params }) => showJob(call, params.name),
  "POST /jobs/{name}/launch-preview": (call, { params: { name: job }, body }) =>
    describeLaunch(call, { ...body, job, params: paramsOf(call.config, job, body) }),
  "POST /jobs/{name}/launch": (call, { params: { name: job }, body }) =>
    launchJob(call, { ...body, job, params: paramsOf(call.config, job, body) }),
  "GET /instances": (call, { query }) => listInstances(call, query),
  "GET /instances/{id}": (call, { params }) => showInstance(call, params.id),
  "GET /executions": (call, { query }) => listExecutions(call, query),
  "GET /executions/counts": (call, { query }) => countExecutions(call, query),
  "POST /executions/bulk": (call, { body }) => asItems(actOnExecutions(call, body)),
  "GET /executions/{id}": (call, { params }) => showExecution(call, params.id),
  "GET /executions/{id}/partitions": (call, { params, query }) => asItems(listPartitions(call, params.id, query.step)),
  "GET /executions/{id}/skips": (call, { params, query }) => listSkips(call, params.id, query),
  "GET /executions/{id}/skips.csv": (call, { params }) => exportSkips(call, params.id),
  "GET /executions/{id}/checkpoints": (call, { params }) => asItems(listCheckpoints(call, params.id)),
  "GET /executions/{id}/logs": (call, { params, query }) => listLogs(call, params.id, query),
  "GET /executions/{id}/events": (call, { params, query }) =>
    listAudit(call, { ...query, target: `execution:${params.id}` }),
  "GET /executions/{id}/restart-preview": (call, { params }) => previewRestart(call, params.id),
  "POST /executions/{id}/stop": (call, { params, body }) => stopExecution(call, { ...body, ...params }),
  "POST /executions/{id}/restart": (call, { params, body }) => restartExecution(call, { ...body, ...params }),
  "POST /executions/{id}/recover": (call, { params, body }) => recoverExecution(call, { ...body, ...params }),
  "POST /executions/{id}/abandon": (call, { params, body }) => abandonExecution(call, { ...body, ...params }),
};
