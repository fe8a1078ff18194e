import clsx from "clsx";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import type { Counters, ExecutionDetail, Step } from "../../server/http/api-types.ts";
import { useSnapshot } from "../api/snapshot.ts";
import { Chart, type Point } from "../charts/chart.tsx";
import { ProgressCell } from "../progress/progress-bar.tsx";
import { paths } from "../shell/paths.ts";
import { usePreferences } from "../shell/preferences.tsx";
import { useSource } from "../shell/session.tsx";
import { ErrorNote } from "../status/error-detail.tsx";
import { isRunning, RunStatus, signOf } from "../status/status.tsx";
import { TONE_FILL } from "../status/tone.ts";
import { type Column, DataTable } from "../table/data-table.tsx";
import { formatDuration, formatInstant, isZoneless, toMs } from "../time/format.ts";
import { Duration } from "../time/time.tsx";
import { formatCount } from "../ui/format.ts";
import { Columns } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { ExecutionLink } from "../ui/links.tsx";
import { Absent, Count, Muted } from "../ui/text.tsx";
import { Partitions } from "./partitions.tsx";

function counter(header: string, name: keyof Counters): Column<Step> {
  return { header, align: "right", phone: "labelled", cell: ({ counters }) => <Count value={counters[name]} /> };
}

function SkipCounts({ counters: { readSkips, processSkips, writeSkips } }: Step): ReactNode {
  const phases = Object.entries({ read: readSkips, process: processSkips, write: writeSkips }).flatMap(
    ([phase, count]) => (count > 0 ? `${formatCount(count)} in ${phase}` : []),
  );
  return (
    <span className="whitespace-normal">
      <Count value={readSkips + processSkips + writeSkips} warn />{" "}
      {phases.length > 0 && (
        <span className="text-label text-muted md:block md:whitespace-nowrap">{phases.join(", ")}</span>
      )}
    </span>
  );
}

/** Where the step lies in its execution's time. */
function Span({ step, execution }: { step: Step; execution: ExecutionDetail }): ReactNode {
  const { nowMs } = useSnapshot();
  if (step.executionId !== execution.id)
    return (
      <Muted>
        done in <ExecutionLink id={step.executionId} />
      </Muted>
    );
  if (!step.startedAt || !execution.startedAt || (!execution.endedAt && isZoneless(step.startedAt))) return <Absent />;
  const originMs = toMs(execution.startedAt);
  const share = (at: string | null): number =>
    (100 * (toMs(at ?? execution.endedAt ?? nowMs) - originMs)) /
    Math.max(1, toMs(execution.endedAt ?? nowMs) - originMs);
  const left = Math.min(98, Math.max(0, share(step.startedAt)));
  return (
    <div
      role="img"
      aria-label={`Began ${formatDuration(toMs(step.startedAt) - originMs)} in`}
      className="relative h-4 min-w-28 border-x max-md:hidden"
    >
      <div
        className={clsx("absolute top-1.25 h-1.5 min-w-0.5 bg-current", TONE_FILL[signOf(step).tone])}
        style={{ left: `${left}%`, width: `${Math.min(100, share(step.endedAt)) - left}%` }}
      />
    </div>
  );
}

function columnsOf(execution: ExecutionDetail, chosen: Step | undefined): Column<Step>[] {
  return [
    { header: "Status", phone: "title", cell: ({ status }) => <RunStatus status={status} /> },
    {
      header: "Step",
      phone: "title",
      fill: 20,
      cell: (step) => (
        <>
          <Link
            data-row-link
            scroll={false}
            title={step.name}
            href={paths.execution(execution.id, { step: step.name })}
            className={clsx("link", step === chosen && "font-semibold")}
          >
            {step.name}
          </Link>{" "}
          <Muted>
            {isRunning(step.status) && step.kind === "chunk" && step.phase ? `in ${step.phase}` : step.kind}
          </Muted>
        </>
      ),
    },
    { header: "Progress", needs: "laptop", cell: (step) => <ProgressCell {...step} /> },
    counter("Read", "read"),
    counter("Written", "written"),
    counter("Filtered", "filtered"),
    { header: "Skips", align: "right", phone: "labelled", cell: SkipCounts },
    counter("Retries", "retries"),
    counter("Commits", "commits"),
    counter("Rollbacks", "rollbacks"),
    { header: "Duration", align: "right", phone: "labelled", cell: ({ durationMs }) => <Duration ms={durationMs} /> },
    {
      header: "Timeline",
      needs: "laptop",
      phone: "detail",
      cell: (step) => <Span step={step} execution={execution} />,
    },
  ];
}

function StepCharts({ step }: { step: Step }): ReactNode {
  const { zone } = usePreferences();
  const { nowMs } = useSnapshot();
  const tone = isRunning(step.status) ? "active" : "muted";
  const last = step.samples.at(-1);
  const endMs = toMs(step.endedAt ?? nowMs);
  // The line runs on to the present, so that a stall shows as the flat stretch that it is.
  const tail =
    last && endMs > toMs(last.at)
      ? [{ at: endMs, committed: step.progress?.committed ?? last.committed, chunkMs: null }]
      : [];
  const samples = [...new Map([...step.samples, ...tail].map((sample) => [toMs(sample.at), sample]))];
  const pointsOf = (field: "committed" | "chunkMs"): Point[] =>
    samples.map(([x, sample]) => ({ x, label: formatInstant(x, zone), values: [sample[field]] }));
  const shared = { note: step.name, per: "Time", empty: "No chunk has committed yet." };
  return (
    <Columns>
      <Chart
        {...shared}
        title="Committed items"
        kind="steps"
        points={pointsOf("committed")}
        series={[{ name: "Committed", tone }]}
        unit="count"
      />
      <Chart
        {...shared}
        title="Chunk duration"
        kind="line"
        points={pointsOf("chunkMs")}
        series={[{ name: "Per chunk", tone }]}
        unit="duration"
      />
    </Columns>
  );
}

/** The steps, and below them the one that the URL names or that the header's bar stands for. */
export function Steps({ execution }: { execution: ExecutionDetail }): ReactNode {
  const { attached } = useSource();
  const [wanted] = useQueryState("step");
  const { id, steps, progress, failedAt } = execution;
  const chosen = steps.find(({ name }) => name === (wanted ?? progress?.step));
  return (
    <div className="grid grid-cols-1 gap-6">
      <DataTable
        label="Steps"
        columns={columnsOf(execution, chosen)}
        rows={steps}
        keyOf={(step) => step.id}
        dim={(step) => step.executionId !== id}
        empty="No step has started."
      />
      {chosen?.error && chosen.name !== failedAt?.step && <ErrorNote error={chosen.error} />}
      {chosen?.partitions && <Partitions id={id} step={chosen} />}
      {chosen?.progress && !chosen.partitions && !attached && <StepCharts step={chosen} />}
    </div>
  );
}
