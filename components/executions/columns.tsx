// The columns that lists of executions choose from.

import type { ReactNode } from "react";
import type { ExecutionSummary } from "../../server/http/api-types.ts";
import { ExecutionButton } from "../actions/execution-actions.tsx";
import { ProgressCell } from "../progress/progress-bar.tsx";
import { stepOrdinal } from "../progress/progress-panel.tsx";
import { formatTimeLeft } from "../progress/words.ts";
import { paths } from "../shell/paths.ts";
import { useSource } from "../shell/session.tsx";
import { DIAGNOSIS_SIGNS, Glyph, isRunning, RunStatus } from "../status/status.tsx";
import { TONE_TEXT } from "../status/tone.ts";
import { type Column, RowLink } from "../table/data-table.tsx";
import { Age, Duration, Timestamp } from "../time/time.tsx";
import { formatRate } from "../ui/format.ts";
import { Link } from "../ui/link.tsx";
import { InstanceName, NodeLink, TriggerLink } from "../ui/links.tsx";
import { Absent, Count, Muted } from "../ui/text.tsx";

/** A run that says STARTED and is not moving must not look like one that is. */
function StatusCell({ execution }: { execution: ExecutionSummary }): ReactNode {
  const { diagnosis, status } = execution;
  return (
    <div className="max-md:min-w-22">
      <RunStatus {...execution} />
      {isRunning(status) && diagnosis && diagnosis.tone !== "info" && (
        <span role="img" aria-label={diagnosis.summary} title={diagnosis.summary} className="ml-1.5">
          <Glyph sign={DIAGNOSIS_SIGNS.warn} className="align-[-1px]" />
        </span>
      )}
    </div>
  );
}

export function StartedBy({ execution: { trigger, startedBy } }: { execution: ExecutionSummary }): ReactNode {
  return trigger ? <TriggerLink trigger={trigger} /> : (startedBy ?? <Absent />);
}

export function Heartbeat({ execution: { status, heartbeatAt, nodeId } }: { execution: ExecutionSummary }): ReactNode {
  const { attached } = useSource();
  const unclaimed = status === "STARTING" && nodeId === null;
  return <Age at={heartbeatAt} absent={isRunning(status) && (attached || !unclaimed) ? "not reported" : undefined} />;
}

/** On a stall, the time left gives way to the diagnosis. */
function Pace({ execution }: { execution: ExecutionSummary }): ReactNode {
  const { diagnosis, progress, currentStep } = execution;
  if (diagnosis && diagnosis.tone !== "info") {
    return (
      <span title={diagnosis.summary} className={TONE_TEXT[diagnosis.tone]}>
        {diagnosis.summary}
      </span>
    );
  }
  const parts = [
    stepOrdinal(execution) ?? (progress ? undefined : currentStep?.name),
    typeof progress?.ratePerSecond === "number" && formatRate(progress.ratePerSecond),
    typeof progress?.etaMs === "number" && formatTimeLeft(progress.etaMs),
  ];
  return parts.filter(Boolean).join(" · ") || <Absent />;
}

function RowAction({ execution }: { execution: ExecutionSummary }): ReactNode {
  const { status, attempt, attempts } = execution;
  if (isRunning(status)) return <ExecutionButton small execution={execution} action="stop" />;
  const resumable = (status === "FAILED" || status === "STOPPED") && attempt === attempts;
  return resumable && <ExecutionButton small execution={execution} action="restart" />;
}

export const executionColumns = {
  status: { header: "Status", phone: "title", cell: (row) => <StatusCell execution={row} /> },
  name: {
    header: "Job and parameters",
    phone: "title",
    fill: 34,
    cell: (row) => (
      <span title={`${row.job} ${row.label}`}>
        <RowLink href={paths.execution(row.id)}>
          <InstanceName {...row} />
        </RowLink>
      </span>
    ),
  },
  id: { header: "Id", needs: "laptop", align: "right", cell: (row) => <code className="text-muted">{row.id}</code> },
  attempt: {
    header: "Attempt",
    needs: "desktop",
    align: "right",
    cell: ({ instanceId, attempt, attempts }) => (
      <Link
        href={paths.instance(instanceId)}
        className="link inline-block min-w-6 leading-6"
        aria-label={`Attempt ${attempt} of instance ${instanceId}`}
      >
        {attempts === 1 ? (
          <Muted>1</Muted>
        ) : (
          <>
            {attempt}
            <Muted> of {attempts}</Muted>
          </>
        )}
      </Link>
    ),
  },
  progress: { header: "Progress", phone: "detail", cell: (row) => <ProgressCell {...row} /> },
  pace: { header: "Pace", fill: 24, cell: (row) => <Pace execution={row} /> },
  // A completed run's status already counts its skips.
  skips: {
    header: "Skips",
    align: "right",
    onlyFor: ({ status, skipped }) => skipped > 0 && status !== "COMPLETED",
    cell: (row) => <Count value={row.skipped} warn />,
  },
  heartbeat: { header: "Heartbeat", align: "right", cell: (row) => <Heartbeat execution={row} /> },
  lastCommit: { header: "Last commit", align: "right", phone: "end", cell: (row) => <Age at={row.lastCommitAt} /> },
  node: {
    header: "Node",
    needs: "monitor",
    cell: (row) => (
      <div className="max-w-28 truncate">
        <NodeLink id={row.nodeId} />
      </div>
    ),
  },
  started: { header: "Started", needs: "laptop", cell: (row) => <Timestamp at={row.startedAt} /> },
  duration: { header: "Duration", needs: "laptop", align: "right", cell: (row) => <Duration ms={row.durationMs} /> },
  startedBy: {
    header: "Started by",
    needs: "monitor",
    cell: (row) => (
      <div title={row.startedBy ?? undefined} className="max-w-24 truncate">
        <StartedBy execution={row} />
      </div>
    ),
  },
  action: { header: "Action", unlabelled: true, align: "right", cell: (row) => <RowAction execution={row} /> },
} satisfies Record<string, Column<ExecutionSummary>>;

export function pickColumns(...names: (keyof typeof executionColumns)[]): Column<ExecutionSummary>[] {
  return names.map((name) => executionColumns[name]);
}
