import type { Fire, TriggerDetail, TriggerSummary } from "../../insight/views/scheduler.ts";
import { describeDiagnosis } from "./diagnosis.ts";
import { count, duration, time, wallTime } from "./format.ts";
import { align, type Columns, facts } from "./table.ts";

export const TRIGGER_COLUMNS: Columns<TriggerSummary> = {
  NAME: (trigger) => trigger.name,
  GROUP: (trigger) => trigger.group,
  RUNS: (trigger) => trigger.target.name,
  STATE: (trigger) => trigger.state,
  "NEXT FIRE": (trigger) => time(trigger.nextFireAt),
  "LAST FIRE": ({ fires: [last] }) => last?.execution?.status ?? last?.outcome,
  SCHEDULE: (trigger) => trigger.schedule.words,
};

export const FIRE_COLUMNS: Columns<Fire> = {
  ID: (fire) => fire.id,
  TRIGGER: (fire) => fire.trigger.name,
  SLOT: (fire) => time(fire.scheduledAt),
  OUTCOME: ({ outcome, missed }) => (missed && missed.count > 1 ? `${outcome} x${count(missed.count)}` : outcome),
  LAG: (fire) => duration(fire.lagMs),
  EXECUTION: ({ execution }) => execution && `${execution.id} ${execution.status ?? ""}`,
  WHY: (fire) => fire.message ?? fire.error?.message,
};

export function describeTrigger(trigger: TriggerDetail, source?: string): string {
  const { group, name, schedule, pause, diagnosis, upcoming } = trigger;
  const summary = facts({
    Trigger: name,
    Group: group,
    Runs: `${trigger.target.kind} ${trigger.target.name}`,
    State: trigger.state,
    Schedule: schedule.words,
    Expression: schedule.expression,
    Calendar: trigger.calendar,
    Misfire: trigger.misfire.words,
    Defined: trigger.origin && (trigger.origin === "code" ? "in the config" : "at run time"),
    Paused: pause?.by && `${time(pause.at)} by ${pause.by}${pause.reason ? `: ${pause.reason}` : ""}`,
    "On resume": trigger.onResume?.words,
    "Last fire": time(trigger.previousFireAt),
  });
  const times = align(upcoming.map(({ at, note }) => [wallTime(at, schedule.zone ?? "UTC"), note ?? " "]));
  const sections = [
    summary,
    times && `Next fires:\n${times}`,
    diagnosis && describeDiagnosis(diagnosis, { kind: "trigger", group, name }, source),
  ];
  return sections.filter(Boolean).join("\n\n");
}
