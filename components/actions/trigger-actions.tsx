import type { ReactNode } from "react";
import type { TriggerDetail, TriggerKey, TriggerSummary } from "../../server/http/api-types.ts";
import { request } from "../api/client.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { paths } from "../shell/paths.ts";
import { useNavigation } from "../shell/source.ts";
import { Callout } from "../status/callout.tsx";
import { Signed, TRIGGER_SIGNS } from "../status/status.tsx";
import { formatCount } from "../ui/format.ts";
import { Fact, Facts } from "../ui/layout.tsx";
import { triggerName } from "../ui/links.tsx";
import { ActionButton } from "./action-button.tsx";
import { ActionDialog } from "./action-dialog.tsx";
import { LaunchForecast } from "./launch.tsx";
import { toText } from "./param-schema.ts";

export const TRIGGER_ACTIONS = {
  fire: { button: "Fire now", verb: "Fire", done: "Fired" },
  pause: { button: "Pause", verb: "Pause", done: "Paused" },
  resume: { button: "Resume", verb: "Resume", done: "Resumed" },
  reset: { button: "Reset", verb: "Reset", done: "Reset" },
  delete: { button: "Delete", verb: "Delete", done: "Deleted" },
};
type TriggerAction = keyof typeof TRIGGER_ACTIONS;

export function keyOf({ group, name }: TriggerKey): TriggerKey {
  return { group, name };
}

function FirePlan({ trigger }: { trigger: TriggerDetail }): ReactNode {
  const preview = useResource("GET /triggers/{group}/{name}/fire-preview", { params: keyOf(trigger) });
  const { target, runningExecutionId } = trigger;
  return (
    <Loaded from={preview} rows={3}>
      {(slot) => (
        <>
          <Facts layout="list">
            <Fact label={target.kind === "job" ? "Job" : "Task"}>{target.name}</Fact>
            {Object.entries(slot.params ?? {}).map(([name, value]) => (
              <Fact key={name} label={name}>
                <code>{toText(value)}</code>
              </Fact>
            ))}
            {target.kind === "job" && (
              <Fact label="Run in progress">
                {runningExecutionId === null ? "None" : `Execution ${runningExecutionId}`}
              </Fact>
            )}
          </Facts>
          <LaunchForecast preview={slot} />
          <p>This is one extra fire. The schedule does not change.</p>
        </>
      )}
    </Loaded>
  );
}

function Consequences({ action, trigger }: { action: TriggerAction; trigger: TriggerDetail }): ReactNode {
  const { onResume, misfire, diagnosis } = trigger;
  switch (action) {
    case "fire":
      return <FirePlan trigger={trigger} />;
    case "pause":
      return <p>It will not fire until someone resumes it, even after a deploy. A run in progress goes on.</p>;
    case "resume":
      return (
        <Facts layout="list">
          <Fact label="Fires missed">{formatCount(onResume?.missed ?? 0)}</Fact>
          <Fact label="On resume">{onResume?.words ?? misfire.words}</Fact>
        </Facts>
      );
    case "reset":
      return (
        <>
          {diagnosis && <Callout tone={diagnosis.tone}>{diagnosis.summary}</Callout>}
          <p>It can fire again. For slots that it has missed: {misfire.words}</p>
        </>
      );
    case "delete":
      return <p>It will never fire again, and this cannot be undone. A run in progress goes on.</p>;
  }
}

export function TriggerDialog({
  action,
  trigger,
  seen,
}: {
  action: TriggerAction;
  trigger: TriggerKey;
  seen: string | undefined;
}): ReactNode {
  const router = useNavigation();
  const params = keyOf(trigger);
  const resource = useResource("GET /triggers/{group}/{name}", { params });
  const { verb, done } = TRIGGER_ACTIONS[action];
  const deleting = action === "delete";
  return (
    <ActionDialog
      title={`${verb} trigger ${triggerName(trigger)}`}
      danger={deleting}
      status={{ seen, now: resource.data?.state }}
      availability={resource.data?.actions[action]}
      ready={resource.data !== undefined}
      reason={action === "pause" ? "required" : "optional"}
      challenge={deleting ? { label: `Type the trigger's name, ${trigger.name}`, answer: trigger.name } : undefined}
      send={(body) =>
        request(deleting ? "DELETE /triggers/{group}/{name}" : `POST /triggers/{group}/{name}/${action}`, {
          params,
          body,
        })
      }
      notice={`${done} trigger ${triggerName(trigger)}.`}
      onDone={() => deleting && router.replace(paths.schedules())}
    >
      <Loaded from={resource} rows={3}>
        {(loaded) => (
          <>
            <p className="flex flex-wrap justify-between gap-x-4">
              <b>{loaded.schedule.words}</b>
              <Signed sign={TRIGGER_SIGNS[loaded.state]}>{loaded.state}</Signed>
            </p>
            <Consequences action={action} trigger={loaded} />
          </>
        )}
      </Loaded>
    </ActionDialog>
  );
}

export function TriggerButton({
  trigger,
  action,
  small,
}: {
  trigger: TriggerSummary;
  action: TriggerAction;
  small?: boolean;
}): ReactNode {
  const { button } = TRIGGER_ACTIONS[action];
  return (
    <ActionButton
      small={small}
      look={!small && trigger.diagnosis?.next.action === action ? "primary" : "plain"}
      className={small ? "min-w-16" : undefined}
      aria-label={small ? `${button}: ${triggerName(trigger)}` : undefined}
      availability={trigger.actions[action]}
      dialog={<TriggerDialog action={action} trigger={trigger} seen={trigger.state} />}
    >
      {button}
    </ActionButton>
  );
}

export function PauseOrResume({ trigger, small }: { trigger: TriggerSummary; small?: boolean }): ReactNode {
  return (
    <TriggerButton trigger={trigger} small={small} action={trigger.state.startsWith("PAUSED") ? "resume" : "pause"} />
  );
}
