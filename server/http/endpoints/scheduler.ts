import { z } from "zod";
import { pageOf, Time, TriggerKey } from "../../insight/views/common.ts";
import {
  CalendarView,
  Fire,
  FireOutcome,
  SchedulerState,
  SlotPreview,
  TimelineLane,
  TriggerDefinition,
  TriggerDetail,
  TriggerPreview,
  TriggerState,
  TriggerSummary,
} from "../../insight/views/scheduler.ts";
import { action, actionBody, byId, type Endpoints, fromSource, name, paged, source, time } from "./endpoint.ts";

const params = z.object({ group: name, name });
const changed = z.object({
  ...TriggerKey.shape,
  state: z.enum([...TriggerState.options, "NONE"]).describe("NONE once it is deleted"),
  nextFireAt: Time.nullable(),
});
const queued = z.object({ ...TriggerKey.shape, scheduledAt: Time });
const onTrigger = { role: "operator", params, query: source, body: actionBody, response: changed } as const;
const definitionBody = z.strictObject({ ...action, trigger: TriggerDefinition });
const bound = z.union([time, z.iso.date()]).describe("Included. A date is that whole day in the trigger's zone");
const range = { from: bound, to: bound };
const onScheduler = {
  role: "operator",
  query: source,
  body: z.strictObject({ ...action, group: name.optional() }),
  response: z.object({ triggers: z.int().describe("How many changed their state") }),
} as const;

export const schedulerEndpoints = {
  "GET /triggers": {
    summary: "List triggers by group and name",
    role: "viewer",
    query: z.strictObject({
      ...paged,
      q: name.optional().describe("Part of the trigger's, job's or task's name"),
      state: TriggerState.optional(),
      group: name.optional(),
      job: name.optional().describe("A job's or task's name"),
    }),
    response: pageOf(TriggerSummary),
  },
  "POST /triggers": { summary: "Create a trigger", role: "operator", body: definitionBody, response: changed },
  "POST /triggers/preview": {
    summary: "Check a trigger's definition and list its next fires",
    role: "operator",
    body: z.strictObject({ trigger: TriggerDefinition }),
    response: TriggerPreview,
  },
  "GET /triggers/{group}/{name}": {
    summary: "Show a trigger and its next fires",
    role: "viewer",
    params,
    query: source,
    response: TriggerDetail,
  },
  "PUT /triggers/{group}/{name}": { ...onTrigger, summary: "Replace a trigger made at run time", body: definitionBody },
  "DELETE /triggers/{group}/{name}": { ...onTrigger, summary: "Delete a trigger made at run time" },
  "POST /triggers/{group}/{name}/pause": { ...onTrigger, summary: "Pause a trigger" },
  "POST /triggers/{group}/{name}/resume": { ...onTrigger, summary: "Resume a trigger" },
  "POST /triggers/{group}/{name}/reset": { ...onTrigger, summary: "Free a trigger that is in ERROR or orphaned" },
  "GET /triggers/{group}/{name}/fire-preview": {
    summary: "Say what firing now would do",
    role: "operator",
    params,
    query: source,
    response: SlotPreview,
  },
  "POST /triggers/{group}/{name}/fire": { ...onTrigger, summary: "Fire a trigger now", response: queued },
  "GET /triggers/{group}/{name}/backfill-preview": {
    summary: "List the slots of a range, and what each would do",
    role: "operator",
    params,
    query: z.strictObject(range),
    response: z.object({ count: z.int(), items: z.array(SlotPreview).describe("The first 100") }),
  },
  "POST /triggers/{group}/{name}/backfill": {
    ...onTrigger,
    summary: "Fire each slot of a past range",
    body: z.strictObject({ ...action, ...range }),
    response: z.object({ count: z.int() }),
  },
  "GET /fires": {
    summary: "List fires that have ended, and misfires, newest first",
    role: "viewer",
    query: z.strictObject({
      ...paged,
      group: name.optional(),
      name: name.optional().describe("With `group`, one trigger's"),
      job: name.optional().describe("A job's or task's name"),
      outcome: FireOutcome.optional(),
    }),
    response: pageOf(Fire),
  },
  "POST /fires/{id}/rerun": {
    ...onTrigger,
    summary: "Run a failed, lost or refused fire again",
    params: byId,
    response: queued,
  },
  "GET /timeline": {
    shared: true,
    summary: "List the next 24 hours' fires, one lane for each job or task",
    role: "viewer",
    query: source,
    response: z.object({ lanes: z.array(TimelineLane) }),
  },
  "GET /calendars": {
    summary: "List calendars and their excluded days",
    role: "viewer",
    query: z.strictObject({ ...fromSource, year: z.coerce.number<number>().int().min(1970).max(2199).optional() }),
    response: z.object({ year: z.int(), items: z.array(CalendarView) }),
  },
  "GET /scheduler": {
    summary: "Show paused groups, lock rows, check-ins and fired triggers",
    role: "viewer",
    query: source,
    response: SchedulerState,
  },
  "POST /scheduler/pause": { ...onScheduler, summary: "Pause all scheduling, or one group" },
  "POST /scheduler/resume": { ...onScheduler, summary: "Resume all scheduling, or one group" },
} as const satisfies Endpoints;
