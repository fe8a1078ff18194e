"use client";

import type { ReactNode } from "react";
import type { ExecutionSummary, JobDetail, Run } from "../../server/http/api-types.ts";
import { ActionButton } from "../actions/action-button.tsx";
import { LaunchButton } from "../actions/launch.tsx";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { Chart, type Point } from "../charts/chart.tsx";
import { executionColumns, pickColumns } from "../executions/columns.tsx";
import { TriggerForm } from "../schedules/trigger-form.tsx";
import { TriggerTable } from "../schedules/trigger-table.tsx";
import { paths } from "../shell/paths.ts";
import { useSegment } from "../shell/route-params.ts";
import { Screen } from "../shell/screen.tsx";
import { useSource } from "../shell/session.tsx";
import { RunStatus, signOf } from "../status/status.tsx";
import { type Column, DataTable, RowLink } from "../table/data-table.tsx";
import { Pager, useCursor } from "../table/pager.tsx";
import { formatDuration } from "../time/format.ts";
import { Age, Duration } from "../time/time.tsx";
import { formatCount } from "../ui/format.ts";
import { Columns, Fact, Facts, Heading, Section } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Count, Muted } from "../ui/text.tsx";
import { StepGrid } from "./step-grid.tsx";

const INSTANCES_PER_PAGE = 10;

const INSTANCE_COLUMNS: Column<ExecutionSummary>[] = [
  executionColumns.status,
  {
    header: "Instance",
    phone: "title",
    fill: 30,
    cell: ({ instanceId, label }) => (
      <RowLink href={paths.instance(instanceId)}>
        <code className="mr-1">{label}</code> <Muted>instance {instanceId}</Muted>
      </RowLink>
    ),
  },
  { header: "Attempts", align: "right", cell: ({ attempts }) => <Count value={attempts} /> },
  ...pickColumns("progress", "skips", "lastCommit", "started", "duration"),
  { ...executionColumns.startedBy, needs: "desktop" },
  executionColumns.action,
];

function Summary({ job: { lastSuccessAt, medianDurationMs, nextFireAt, definition } }: { job: JobDetail }): ReactNode {
  // Nothing in the tables says which Quartz trigger launches a Spring Batch job.
  const { attached } = useSource();
  return (
    <Facts>
      <Fact label="Last success">
        <Age at={lastSuccessAt} absent="none" />
      </Fact>
      <Fact label="Median duration">
        <Duration ms={medianDurationMs} />
      </Fact>
      {!attached && (
        <Fact label="Next fire">
          <Age at={nextFireAt} absent="none" />
        </Fact>
      )}
      {definition ? (
        <>
          <Fact label="Identity">
            {definition.identity.length > 0 ? <code>{definition.identity.join(", ")}</code> : "none"}
          </Fact>
          {definition.version && <Fact label="Version">{definition.version}</Fact>}
          <Fact label="Restartable">{definition.restartable ? "yes" : "no"}</Fact>
          {definition.concurrency !== null && <Fact label="At once">{definition.concurrency} at most</Fact>}
        </>
      ) : (
        <Fact label="Definition">{attached ? "in the Java application" : "not in this server's config"}</Fact>
      )}
    </Facts>
  );
}

function RunCharts({ job: { runs, medianDurationMs, medianItems } }: { job: JobDetail }): ReactNode {
  const pointsOf = (valueOfRun: (run: Run) => number | null): Point[] =>
    runs.toReversed().map((run) => ({
      x: run.id,
      label: `Execution ${run.id}, ${run.status}`,
      tick: String(run.id),
      values: [valueOfRun(run)],
      tone: signOf(run).tone,
      href: paths.execution(run.id),
    }));
  const shared = { kind: "bars", per: "Run", empty: "It has not run yet." } as const;
  return (
    <Columns>
      <Chart
        {...shared}
        title="Duration per run"
        note={medianDurationMs === null ? undefined : `median ${formatDuration(medianDurationMs)}`}
        points={pointsOf((run) => run.durationMs)}
        series={[{ name: "Duration", tone: "plain" }]}
        unit="duration"
        median={medianDurationMs}
      />
      <Chart
        {...shared}
        title="Items per run"
        note={medianItems === null ? undefined : `median ${formatCount(medianItems)}`}
        points={pointsOf((run) => run.items)}
        series={[{ name: "Items", tone: "plain" }]}
        unit="count"
        median={medianItems}
      />
    </Columns>
  );
}

function Lists({ name }: { name: string }): ReactNode {
  const { attached } = useSource();
  const instances = useResource("GET /instances", {
    query: { job: name, limit: INSTANCES_PER_PAGE, cursor: useCursor() },
  });
  const triggers = useResource("GET /triggers", { query: { job: name } }, { enabled: !attached });
  return (
    <>
      <Section title="Instances" actions={<Link href={paths.executions({ job: name })}>All executions</Link>}>
        <Loaded from={instances}>
          {({ items, nextCursor }) => (
            <>
              <DataTable
                hold
                label="Instances"
                columns={INSTANCE_COLUMNS}
                rows={items.map(({ latest }) => latest)}
                keyOf={({ instanceId }) => instanceId}
                empty="It has not run yet."
              />
              <Pager next={nextCursor} inPlace />
            </>
          )}
        </Loaded>
      </Section>
      {!attached && (
        <Section title="Triggers">
          <Loaded from={triggers} rows={1}>
            {({ items }) => <TriggerTable triggers={items} empty="No trigger launches it." />}
          </Loaded>
        </Section>
      )}
    </>
  );
}

export function JobScreen(): ReactNode {
  const { attached } = useSource();
  const name = useSegment("name");
  const resource = useResource("GET /jobs/{name}", { params: { name } });
  return (
    <Screen section="Jobs" crumbs={[{ label: "Jobs", href: paths.jobs() }, { label: name }]}>
      {!resource.data && <Heading title={name} />}
      <Loaded from={resource} rows={10}>
        {(job) => (
          <>
            <div className="grid grid-cols-1 gap-2">
              <Heading
                title={name}
                actions={
                  <>
                    {!attached && (
                      <ActionButton availability={job.actions.schedule} dialog={<TriggerForm job={name} />}>
                        Schedule
                      </ActionButton>
                    )}
                    <LaunchButton job={job} look="primary" />
                  </>
                }
              >
                {job.runs[0] && (
                  <b>
                    <RunStatus {...job.runs[0]} />
                  </b>
                )}
              </Heading>
              <Summary job={job} />
            </div>
            {job.grid.length > 0 && (
              <>
                <Section title="Steps by instance" note="newest on the right; a figure marks a step that was restarted">
                  <StepGrid job={job} />
                </Section>
                <RunCharts job={job} />
              </>
            )}
            <Lists name={name} />
          </>
        )}
      </Loaded>
    </Screen>
  );
}
