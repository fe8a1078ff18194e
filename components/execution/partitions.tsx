import clsx from "clsx";
import type { ReactNode } from "react";
import type { Partition, Step } from "../../server/http/api-types.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { ProgressCell } from "../progress/progress-bar.tsx";
import { formatCommitted } from "../progress/words.ts";
import { errorLine } from "../status/error-detail.tsx";
import { RunStatus, signOf } from "../status/status.tsx";
import { TONE_FILL } from "../status/tone.ts";
import { type Column, DataTable } from "../table/data-table.tsx";
import { Age, Duration } from "../time/time.tsx";
import { formatCount, formatRate } from "../ui/format.ts";
import { Section } from "../ui/layout.tsx";
import { NodeLink } from "../ui/links.tsx";
import { Absent, Clipped, Quantity } from "../ui/text.tsx";

const LISTED_IN_FULL = 50;
const SLOWEST = 10;

const COLUMNS: Column<Partition>[] = [
  { header: "Status", phone: "title", cell: ({ status }) => <RunStatus status={status} /> },
  { header: "Partition", align: "right", cell: ({ index }) => <code>{index}</code> },
  {
    header: "Range",
    phone: "title",
    fill: 36,
    cell: ({ value }) => <Clipped className="font-mono text-label">{JSON.stringify(value)}</Clipped>,
  },
  { header: "Progress", phone: "detail", cell: (partition) => <ProgressCell {...partition} /> },
  {
    header: "Rate",
    align: "right",
    phone: "end",
    cell: ({ progress }) =>
      progress?.ratePerSecond ? <Quantity>{formatRate(progress.ratePerSecond)}</Quantity> : <Absent />,
  },
  { header: "Last commit", align: "right", cell: ({ lastCommitAt }) => <Age at={lastCommitAt} /> },
  { header: "Duration", align: "right", cell: ({ durationMs }) => <Duration ms={durationMs} /> },
  { header: "Node", cell: ({ nodeId }) => <NodeLink id={nodeId} /> },
  {
    header: "Error",
    onlyFor: ({ error }) => error !== null,
    fill: 24,
    phone: "detail",
    cell: ({ error }) => error && <Clipped className="text-bad">{errorLine(error)}</Clipped>,
  },
];

/** A cell for each partition, in order, filled as far as it has committed. */
function HeatGrid({ partitions, summary }: { partitions: Partition[]; summary: string }): ReactNode {
  return (
    <div role="img" aria-label={summary} className="flex flex-wrap gap-0.5 border-b py-2">
      {partitions
        .toSorted((a, b) => a.index - b.index)
        .map(({ id, index, status, progress }) => (
          <span
            key={id}
            title={`Partition ${index}: ${status}${progress ? `, ${formatCommitted(progress)}` : ""}`}
            className={clsx(
              "flex size-3.5 items-end bg-rule",
              TONE_FILL[signOf({ status }).tone],
              status !== "STARTING" && "border border-current",
            )}
          >
            <span
              className={clsx("w-full", status === "FAILED" ? "hatched" : "bg-current")}
              style={{ height: `${status === "COMPLETED" || status === "FAILED" ? 100 : (progress?.percent ?? 0)}%` }}
            />
          </span>
        ))}
    </div>
  );
}

/** One that waits for a slot is not slow, and would push those at work out of the list. */
function waitingLast(partitions: Partition[]): Partition[] {
  return partitions.toSorted((a, b) => Number(a.status === "STARTING") - Number(b.status === "STARTING"));
}

export function Partitions({ id, step }: { id: number; step: Step }): ReactNode {
  const partitions = useResource("GET /executions/{id}/partitions", { params: { id }, query: { step: step.name } });
  const { total = 0, completed = 0, running = 0, failed = 0 } = step.partitions ?? {};
  const summary = `${formatCount(completed)} of ${formatCount(total)} completed, ${running} running, ${failed} failed`;
  const many = total > LISTED_IN_FULL;
  return (
    <Section title="Partitions" note={`${summary}; ${many ? `the ${SLOWEST} slowest are listed` : "slowest first"}`}>
      <Loaded from={partitions}>
        {({ items }) => (
          <>
            {many && <HeatGrid partitions={items} summary={summary} />}
            <DataTable
              hold
              label="Partitions"
              columns={COLUMNS}
              rows={waitingLast(items).slice(0, many ? SLOWEST : undefined)}
              keyOf={({ index }) => index}
              empty="The step has no partitions."
            />
          </>
        )}
      </Loaded>
    </Section>
  );
}
