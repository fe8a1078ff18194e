import {
  abandonJavaExecution,
  recoverJavaExecution,
  restartJavaExecution,
  stopJavaExecution,
} from "../../operations/attached-executions.ts";
import { fireJavaTrigger, pauseJavaTrigger, resumeJavaTrigger } from "../../operations/attached-triggers.ts";
import { actOnExecutions } from "../../operations/bulk.ts";
import type { endpoints } from "../endpoints/index.ts";
import { asItems, type Handlers } from "./handler.ts";

/** The actions on an attached source. It refuses every other. */
export const attachedHandlers: Partial<Handlers<typeof endpoints>> = {
  "POST /executions/bulk": (call, { body }) =>
    asItems(actOnExecutions(call, body, { stop: stopJavaExecution, restart: restartJavaExecution })),
  "POST /executions/{id}/stop": (call, { params, body }) => stopJavaExecution(call, { ...body, ...params }),
  "POST /executions/{id}/recover": (call, { params, body }) => recoverJavaExecution(call, { ...body, ...params }),
  "POST /executions/{id}/abandon": (call, { params, body }) => abandonJavaExecution(call, { ...body, ...params }),
  "POST /triggers/{group}/{name}/pause": (call, { params, body }) => pauseJavaTrigger(call, { ...body, ...params }),
  "POST /triggers/{group}/{name}/resume": (call, { params, body }) => resumeJavaTrigger(call, { ...body, ...params }),
  "POST /triggers/{group}/{name}/fire": (call, { params, body }) => fireJavaTrigger(call, { ...body, ...params }),
};
