"use client";

import { parseAsString, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import type { JobSummary } from "../../server/http/api-types.ts";
import { LaunchButton } from "../actions/launch.tsx";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { FirstRun } from "../overview/first-run.tsx";
import { paths } from "../shell/paths.ts";
import { Screen } from "../shell/screen.tsx";
import { RunStatus, signOf } from "../status/status.tsx";
import { Strip } from "../status/strip.tsx";
import { type Column, DataTable, RowLink } from "../table/data-table.tsx";
import { NoRows } from "../table/no-rows.tsx";
import { useSorting } from "../table/sorting.ts";
import { formatDuration } from "../time/format.ts";
import { Age, Duration } from "../time/time.tsx";
import { plural } from "../ui/format.ts";
import { ListHeading } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { SearchBox } from "../ui/search-box.tsx";
import { Absent, Muted } from "../ui/text.tsx";

const WORST_FIRST = ["bad", "warn", "active", "muted", "ok"];

function RunBars({ runs }: JobSummary): ReactNode {
  const longestMs = Math.max(1, ...runs.map(({ durationMs }) => durationMs ?? 0));
  const strokes = runs.map((run) => ({
    key: run.id,
    tone: signOf(run).tone,
    height: (run.durationMs ?? 0) / longestMs,
    title: `Execution ${run.id}: ${run.status}, ${formatDuration(run.durationMs ?? 0)}`,
    href: paths.execution(run.id),
  }));
  return (
    <Strip
      strokes={strokes}
      summary={`${plural(runs.length, "run")}, ${runs.filter(({ status }) => status === "FAILED").length} failed`}
    />
  );
}

function Schedule({ triggers: [first, ...others] }: JobSummary): ReactNode {
  if (!first) return <Absent />;
  return (
    <>
      {first.state.startsWith("PAUSED") && <Muted>paused: </Muted>}
      <Link href={paths.trigger(first)} title={first.words}>
        {first.words}
      </Link>
      {others.length > 0 && <Muted> and {others.length} more</Muted>}
    </>
  );
}

const COLUMNS: Column<JobSummary>[] = [
  {
    header: "Last status",
    phone: "title",
    sortBy: ({ runs: [last] }) => (last ? WORST_FIRST.indexOf(signOf(last).tone) : null),
    cell: ({ runs: [last] }) => (last ? <RunStatus {...last} /> : <Absent>never run</Absent>),
  },
  {
    header: "Job",
    phone: "title",
    fill: 22,
    sortBy: ({ name }) => name,
    cell: ({ name }) => (
      <span title={name}>
        <RowLink href={paths.job(name)}>{name}</RowLink>
      </span>
    ),
  },
  { header: "Last 20 runs", phone: "detail", cell: RunBars },
  {
    header: "Last success",
    align: "right",
    phone: "end",
    sortBy: ({ lastSuccessAt }) => lastSuccessAt,
    cell: ({ lastSuccessAt }) => <Age at={lastSuccessAt} />,
  },
  {
    header: "Median",
    align: "right",
    sortBy: ({ medianDurationMs }) => medianDurationMs,
    cell: ({ medianDurationMs }) => <Duration ms={medianDurationMs} />,
  },
  { header: "Schedule", fill: 24, cell: Schedule },
  {
    header: "Next fire",
    align: "right",
    sortBy: ({ nextFireAt }) => nextFireAt,
    cell: ({ nextFireAt }) => <Age at={nextFireAt} />,
  },
  { header: "Action", unlabelled: true, align: "right", cell: (job) => <LaunchButton small job={job} /> },
];

export function JobsScreen(): ReactNode {
  const [q, setQ] = useQueryState("q", parseAsString.withDefault(""));
  const sorting = useSorting("Job");
  const jobs = useResource("GET /jobs", {});
  return (
    <Screen section="Jobs">
      <div className="grid grid-cols-1 gap-2">
        <ListHeading title="Jobs">
          <SearchBox narrow label="Search jobs" placeholder="Job name" value={q} onSearch={setQ} />
        </ListHeading>
        <div className="border-control border-t">
          <Loaded from={jobs} rows={10}>
            {({ items }) => (
              <DataTable
                label="Jobs"
                columns={COLUMNS}
                rows={items.filter(({ name }) => name.toLowerCase().includes(q.toLowerCase()))}
                keyOf={({ name }) => name}
                sorting={sorting}
                empty={
                  <NoRows what="jobs" filters={[q && `“${q}”`]} onClear={() => setQ(null)}>
                    <FirstRun />
                  </NoRows>
                }
              />
            )}
          </Loaded>
        </div>
      </div>
    </Screen>
  );
}
