import type { ReactNode } from "react";
import type { ExecutionDetail, ExecutionSummary } from "../../server/http/api-types.ts";
import { request } from "../api/client.ts";
import { Loaded } from "../api/loaded.tsx";
import { RUNNING_REFRESH_MS, useResource } from "../api/resource.ts";
import { paths } from "../shell/paths.ts";
import { useNavigation } from "../shell/source.ts";
import { Callout } from "../status/callout.tsx";
import { RunStatus } from "../status/status.tsx";
import { Age } from "../time/time.tsx";
import { plural } from "../ui/format.ts";
import { Fact, Facts } from "../ui/layout.tsx";
import { InstanceName } from "../ui/links.tsx";
import { ActionButton } from "./action-button.tsx";
import { ActionDialog } from "./action-dialog.tsx";

export const EXECUTION_VERBS = { stop: "Stop", recover: "Recover", restart: "Restart", abandon: "Abandon" };
type ExecutionAction = keyof typeof EXECUTION_VERBS;

function whatStays({ progress }: ExecutionDetail): string {
  if (!progress?.committed) return "Whatever it has committed stays.";
  return `Its ${plural(progress.committed, "committed item stays", "committed items stay")}.`;
}

/** Recovering from a live node is a different thing, which only an admin may do. */
function needsForce({ actions }: ExecutionSummary): boolean {
  return !actions.recover.allowed && actions.forceRecover.allowed;
}

function availabilityOf(execution: ExecutionSummary, action: ExecutionAction): ExecutionSummary["actions"]["stop"] {
  return execution.actions[action === "recover" && needsForce(execution) ? "forceRecover" : action];
}

function RestartPlan({ id }: { id: number }): ReactNode {
  const preview = useResource("GET /executions/{id}/restart-preview", { params: { id } });
  return (
    <Loaded from={preview} rows={2}>
      {({ passesOver, reruns, resumes, mayRepeat }) => (
        <>
          <Facts layout="list">
            <Fact label="Passes over">{passesOver.join(", ") || "No step"}</Fact>
            {reruns.length > 0 && <Fact label="Runs again">{reruns.join(", ")}</Fact>}
            {resumes.map(({ step, sentence, remaining }) => (
              <Fact key={step} label={step}>
                {sentence}{" "}
                {remaining !== null && <b className="whitespace-nowrap">{plural(remaining, "item")} left.</b>}
              </Fact>
            ))}
          </Facts>
          {mayRepeat.length > 0 && (
            <Callout tone="warn">
              <b>This may happen a second time</b>
              {mayRepeat.map((effect) => (
                <p key={effect}>{effect}</p>
              ))}
            </Callout>
          )}
        </>
      )}
    </Loaded>
  );
}

function Consequences({ action, execution }: { action: ExecutionAction; execution: ExecutionDetail }): ReactNode {
  switch (action) {
    case "stop":
      return <p>It ends after the current chunk, and can be restarted from there. {whatStays(execution)}</p>;
    case "restart":
      return <RestartPlan id={execution.id} />;
    case "recover":
      return (
        <>
          <Facts layout="list">
            <Fact label="Owner">
              <code>{execution.nodeId ?? "none"}</code>
            </Fact>
            <Fact label="Last heartbeat">
              <Age at={execution.heartbeatAt} absent="not reported" />
            </Fact>
          </Facts>
          <p>
            This marks the run FAILED, so that it can restart. {whatStays(execution)} Effects outside the database may
            repeat on the restart.
          </p>
          {needsForce(execution) && (
            <Callout tone="warn">Its node is alive. It will be fenced, and commit nothing more for this run.</Callout>
          )}
        </>
      );
    case "abandon":
      return (
        <p>
          Instance {execution.instanceId} can <b>never restart</b>. {whatStays(execution)} This is not an unlock: to
          free a stuck run, recover it.
        </p>
      );
  }
}

export function ExecutionDialog({
  action,
  id,
  seen,
}: {
  action: ExecutionAction;
  id: number;
  seen: string | undefined;
}): ReactNode {
  const router = useNavigation();
  const resource = useResource("GET /executions/{id}", { params: { id } }, { everyMs: RUNNING_REFRESH_MS });
  const execution = resource.data;
  const force = action === "recover" && execution && needsForce(execution);
  return (
    <ActionDialog
      title={`${EXECUTION_VERBS[action]} execution ${id}`}
      danger={action === "abandon" || force}
      status={{ seen, now: execution?.status }}
      availability={execution && availabilityOf(execution, action)}
      ready={execution !== undefined}
      reason={action === "recover" || action === "abandon" ? "required" : "optional"}
      challenge={
        action === "abandon" && execution
          ? { label: `Type the job's name, ${execution.job}`, answer: execution.job }
          : undefined
      }
      send={(body) =>
        request(`POST /executions/{id}/${action}`, { params: { id }, body: { ...body, ...(force && { force }) } })
      }
      notice={({ executionId, status }) =>
        action === "restart" ? `Restarted as execution ${executionId}.` : `Execution ${id} is now ${status}.`
      }
      onDone={({ executionId }) => {
        if (executionId !== id && window.location.pathname === paths.execution(id))
          router.push(paths.execution(executionId));
      }}
    >
      <Loaded from={resource} rows={3}>
        {(loaded) => (
          <>
            <p className="flex flex-wrap justify-between gap-x-4">
              <b>
                <InstanceName {...loaded} />
              </b>
              <RunStatus {...loaded} />
            </p>
            <Consequences action={action} execution={loaded} />
          </>
        )}
      </Loaded>
    </ActionDialog>
  );
}

/** The action that the diagnosis suggests stands out, except in a table's row. */
export function ExecutionButton({
  execution,
  action,
  small,
}: {
  execution: ExecutionSummary;
  action: ExecutionAction;
  small?: boolean;
}): ReactNode {
  const { id, status, diagnosis } = execution;
  const suggested = diagnosis?.next.action === action || (action === "restart" && status === "STOPPED");
  return (
    <ActionButton
      small={small}
      look={suggested && !small ? "primary" : "plain"}
      aria-label={small ? `${EXECUTION_VERBS[action]} execution ${id}` : undefined}
      availability={availabilityOf(execution, action)}
      dialog={<ExecutionDialog action={action} id={id} seen={status} />}
    >
      {EXECUTION_VERBS[action]}
    </ActionButton>
  );
}
