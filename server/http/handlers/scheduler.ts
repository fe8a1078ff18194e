import { listCalendars } from "../../insight/calendars.ts";
import { listFires } from "../../insight/fires.ts";
import { showScheduler } from "../../insight/scheduler-state.ts";
import { checkTrigger, withStoredSecrets } from "../../insight/trigger-drafts.ts";
import { listTriggers, showTrigger } from "../../insight/triggers.ts";
import { showTimeline } from "../../insight/upcoming.ts";
import { backfillTrigger, fireTrigger, rerunFire } from "../../operations/fires.ts";
import { describeBackfill, describeFireNow } from "../../operations/launch-previews.ts";
import {
  createTrigger,
  deleteTrigger,
  editTrigger,
  pauseAll,
  pauseGroup,
  pauseTrigger,
  resetTrigger,
  resumeAll,
  resumeGroup,
  resumeTrigger,
} from "../../operations/triggers.ts";
import type { schedulerEndpoints } from "../endpoints/scheduler.ts";
import type { Handlers } from "./handler.ts";

export const schedulerHandlers: Handlers<typeof schedulerEndpoints> = {
  "GET /triggers": (call, { query }) => listTriggers(call, query),
  "POST /triggers": (call, { body }) => createTrigger(call, body),
  "POST /triggers/preview": (call, { body }) => checkTrigger(call, body.trigger),
  "GET /triggers/{group}/{name}": (call, { params }) => showTrigger(call, params),
  "PUT /triggers/{group}/{name}": async (call, { params, body }) =>
    editTrigger(call, { ...body, trigger: await withStoredSecrets(call.source, { ...body.trigger, ...params }) }),
  "DELETE /triggers/{group}/{name}": (call, { params, body }) => deleteTrigger(call, { ...body, ...params }),
  "POST /triggers/{group}/{name}/pause": (call, { params, body }) => pauseTrigger(call, { ...body, ...params }),
  "POST /triggers/{group}/{name}/resume": (call, { params, body }) => resumeTrigger(call, { ...body, ...params }),
  "POST /triggers/{group}/{name}/reset": (call, { params, body }) => resetTrigger(call, { ...body, ...params }),
  "GET /triggers/{group}/{name}/fire-preview": (call, { params }) => describeFireNow(call, params),
  "POST /triggers/{group}/{name}/fire": (call, { params, body }) => fireTrigger(call, { ...body, ...params }),
  "GET /triggers/{group}/{name}/backfill-preview": (call, { params, query }) =>
    describeBackfill(call, { ...query, ...params }),
  "POST /triggers/{group}/{name}/backfill": async (call, { params, body }) => ({
    count: (await backfillTrigger(call, { ...body, ...params })).slots,
  }),
  "GET /fires": (call, { query }) => listFires(call, query),
  "POST /fires/{id}/rerun": (call, { params, body }) => rerunFire(call, { ...body, ...params }),
  "GET /timeline": async ({ source }) => ({ lanes: await showTimeline(source) }),
  "GET /calendars": (call, { query }) => listCalendars(call, query),
  "GET /scheduler": showScheduler,
  "POST /scheduler/pause": (call, { body: { group, ...request } }) =>
    group === undefined ? pauseAll(call, request) : pauseGroup(call, { ...request, group }),
  "POST /scheduler/resume": (call, { body: { group, ...request } }) =>
    group === undefined ? resumeAll(call, request) : resumeGroup(call, { ...request, group }),
};
