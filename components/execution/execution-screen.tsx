"use client";

import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import type { ExecutionDetail } from "../../server/http/api-types.ts";
import { ExecutionButton } from "../actions/execution-actions.tsx";
import { Loaded } from "../api/loaded.tsx";
import { LIST_REFRESH_MS, RUNNING_REFRESH_MS, useResource } from "../api/resource.ts";
import { Heartbeat, StartedBy } from "../executions/columns.tsx";
import { instanceCrumbs } from "../instance/crumbs.ts";
import { ProgressPanel } from "../progress/progress-panel.tsx";
import { paths } from "../shell/paths.ts";
import { useSegment } from "../shell/route-params.ts";
import { Screen } from "../shell/screen.tsx";
import { useSource } from "../shell/session.tsx";
import { Callout } from "../status/callout.tsx";
import { DiagnosisNote } from "../status/diagnosis.tsx";
import { ErrorNote } from "../status/error-detail.tsx";
import { isRunning, RunStatus } from "../status/status.tsx";
import { Age, Duration, Timestamp } from "../time/time.tsx";
import { formatCount } from "../ui/format.ts";
import { CodeBlock, Disclosure, Fact, Facts, Heading } from "../ui/layout.tsx";
import { ExecutionLink, InstanceLink, InstanceName, NodeLink } from "../ui/links.tsx";
import { useTab } from "../ui/tab-state.ts";
import { Tabs } from "../ui/tabs.tsx";
import { Absent, Muted } from "../ui/text.tsx";
import { Parameters } from "./parameters.tsx";
import { Checkpoints, Events, Logs } from "./records.tsx";
import { Skips } from "./skips.tsx";
import { Steps } from "./steps.tsx";

const TABS = ["steps", "skips", "checkpoint", "logs", "events", "parameters"] as const;

function Vitals({ execution }: { execution: ExecutionDetail }): ReactNode {
  const { status, lastCommitAt, nodeId, startedAt, createdAt, durationMs, stopRequestedAt, exitCode } = execution;
  const { attached } = useSource();
  return (
    <Facts>
      <Fact label="Heartbeat">
        <Heartbeat execution={execution} />
      </Fact>
      <Fact label="Last commit">
        <Age at={lastCommitAt} absent="none" />
      </Fact>
      <Fact label="Node">{attached ? <Absent>not reported</Absent> : <NodeLink id={nodeId} />}</Fact>
      <Fact label={startedAt ? "Started" : "Created"}>
        <Timestamp at={startedAt ?? createdAt} />
      </Fact>
      <Fact label="Duration">
        <Duration ms={durationMs} />
      </Fact>
      <Fact label="Started by">
        <StartedBy execution={execution} />
      </Fact>
      {stopRequestedAt && (
        <Fact label="Stop requested">
          <Age at={stopRequestedAt} />
        </Fact>
      )}
      {!isRunning(status) && exitCode && exitCode !== status && <Fact label="Exit code">{exitCode}</Fact>}
    </Facts>
  );
}

/** Spring Batch stores a whole stack trace as the message, so all but its first line is folded. */
function ExitMessage({ message, explained }: { message: string; explained: string }): ReactNode {
  const [first = "", ...rest] = message.trim().split("\n");
  const folded = rest.length > 0 && (
    <Disclosure summary="Full exit message">
      <CodeBlock label="Exit message">{message}</CodeBlock>
    </Disclosure>
  );
  if (explained.includes(first.trim())) return folded;
  return (
    <Callout tone="info">
      <p>{first}</p>
      {folded}
    </Callout>
  );
}

/** Why it is not moving, or why it ended as it did. */
function Explanation({ execution }: { execution: ExecutionDetail }): ReactNode {
  const { id, diagnosis, error, failedAt, exitMessage, latestExecutionId, instanceStatus, sendsInDoubt } = execution;
  const chunk = typeof failedAt?.chunk === "number" && `chunk ${formatCount(failedAt.chunk)}`;
  const place = [error?.at ?? (failedAt && `step "${failedAt.step}"`), chunk].filter(Boolean).join(", ");
  const inDoubt = sendsInDoubt.map(({ step, key }) => (key === null ? step : `${step}: ${key}`));
  const evidence = [
    // A plain failure's evidence is its checkpoint, which stands just above.
    ...(diagnosis?.code === "failed" ? [] : (diagnosis?.evidence ?? [])),
    { label: "Where", value: place },
    { label: "Sends in doubt", value: [...new Set(inDoubt)].join(", ") },
  ].filter(({ value }) => value !== "");
  return (
    <>
      {latestExecutionId !== id && (
        <Callout tone="info">
          <p>
            This is an earlier attempt. The latest, <ExecutionLink id={latestExecutionId} />, is {instanceStatus}.
          </p>
        </Callout>
      )}
      {diagnosis && <DiagnosisNote diagnosis={diagnosis} error={error} evidence={evidence} />}
      {!diagnosis && error && <ErrorNote error={error} place={place} />}
      {!error && exitMessage && <ExitMessage message={exitMessage} explained={diagnosis?.summary ?? ""} />}
    </>
  );
}

function Records({ execution }: { execution: ExecutionDetail }): ReactNode {
  const [tab, setTab] = useTab(TABS);
  const { attached } = useSource();
  const { id, steps, skipped, params } = execution;
  const views = {
    steps: { label: "Steps", count: steps.length, content: <Steps execution={execution} /> },
    skips: { label: "Skips", count: formatCount(skipped), content: <Skips id={id} /> },
    checkpoint: { label: "Checkpoint", content: <Checkpoints id={id} /> },
    logs: { label: "Logs", content: <Logs id={id} /> },
    events: { label: "Events", content: <Events id={id} /> },
    parameters: { label: "Parameters", count: params.length, content: <Parameters params={params} /> },
  };
  return (
    <Tabs
      label="Records"
      tabs={TABS.filter((value) => !attached || value !== "logs" || value === tab).map((value) => ({
        value,
        ...views[value],
      }))}
      value={tab}
      onChange={setTab}
    >
      {views[tab].content}
    </Tabs>
  );
}

export function ExecutionScreen(): ReactNode {
  const id = useSegment("id");
  const [step] = useQueryState("step");
  const resource = useResource(
    "GET /executions/{id}",
    { params: { id: Number(id) } },
    { everyMs: ({ status }) => (isRunning(status) ? RUNNING_REFRESH_MS : LIST_REFRESH_MS) },
  );
  const { data } = resource;
  const crumbs = [
    ...(data ? instanceCrumbs({ ...data, id: data.instanceId }) : [{ label: "Executions", href: paths.executions() }]),
    { label: `execution ${id}`, href: paths.execution(Number(id)) },
    ...(step ? [{ label: step }] : []),
  ];
  return (
    <Screen section="Executions" crumbs={crumbs}>
      {!data && <Heading title={`Execution ${id}`} />}
      <Loaded from={resource} rows={10}>
        {(execution) => (
          <>
            <div className="grid grid-cols-1 gap-3">
              <Heading
                title={<InstanceName {...execution} />}
                actions={(["stop", "recover", "restart", "abandon"] as const).map((action) => (
                  <ExecutionButton key={action} execution={execution} action={action} />
                ))}
              >
                <b role="status" aria-label="Status">
                  <RunStatus {...execution} />
                </b>
                <Muted>
                  execution {execution.id}, attempt {execution.attempt} of <InstanceLink id={execution.instanceId} />
                </Muted>
              </Heading>
              <ProgressPanel execution={execution} restarts={execution.restartMarks} />
              <div className="border-t pt-2">
                <Vitals execution={execution} />
              </div>
            </div>
            <Explanation execution={execution} />
            <Records execution={execution} />
          </>
        )}
      </Loaded>
    </Screen>
  );
}
