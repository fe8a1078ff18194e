"use client";

import type { ReactNode } from "react";
import type { ResponseOf } from "../api/client.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { Chart } from "../charts/chart.tsx";
import { pickColumns } from "../executions/columns.tsx";
import { paths } from "../shell/paths.ts";
import { Screen } from "../shell/screen.tsx";
import { useBatchZone, useSource } from "../shell/session.tsx";
import { DIAGNOSIS_SIGNS, OK, Signed } from "../status/status.tsx";
import { type Column, DataTable, RowLink } from "../table/data-table.tsx";
import { formatDuration, formatInstant, HOUR_MS, MINUTE_MS, toMs } from "../time/format.ts";
import { Age, Timestamp } from "../time/time.tsx";
import { plural } from "../ui/format.ts";
import { Columns, Fact, Facts, Heading, Section } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { TargetLink, triggerName } from "../ui/links.tsx";
import { Absent } from "../ui/text.tsx";
import { FirstRun } from "./first-run.tsx";
import { Problems } from "./problems.tsx";

type Overview = ResponseOf<"GET /overview">;

const SLOW_DATABASE_MS = 1000;
const RUNNING_COLUMNS = pickColumns(
  "status",
  "name",
  "progress",
  "pace",
  "heartbeat",
  "lastCommit",
  "duration",
  "action",
);

const UPCOMING_COLUMNS: Column<Overview["upcoming"][number]>[] = [
  {
    header: "Trigger",
    phone: "title",
    fill: 32,
    cell: ({ trigger }) => <RowLink href={paths.trigger(trigger)}>{triggerName(trigger)}</RowLink>,
  },
  { header: "Runs", phone: "detail", fill: 32, cell: ({ target }) => <TargetLink target={target} /> },
  { header: "At", cell: ({ at }) => <Timestamp at={at} /> },
  { header: "Due", align: "right", phone: "end", cell: ({ at }) => <Age at={at} /> },
];

function Reading({ well, children }: { well: boolean; children: ReactNode }): ReactNode {
  return <Signed sign={well ? OK : DIAGNOSIS_SIGNS.warn}>{children}</Signed>;
}

function Health({ health }: { health: Overview["health"] }): ReactNode {
  const { databaseMs, nodesAlive, nodesSilent, workers, fireLagMs, schedulingPaused } = health;
  const { scheduler, attached } = useSource();
  // A Quartz scheduler that is not clustered never checks in.
  const lacksWorker = workers === 0 && !attached;
  return (
    <Facts>
      <Fact label="Database">
        <Reading well={databaseMs < SLOW_DATABASE_MS}>{formatDuration(Math.ceil(databaseMs))}</Reading>
      </Fact>
      {scheduler && (
        <>
          <Fact label="Nodes">
            <Reading well={nodesSilent === 0 && !lacksWorker}>
              <Link href={paths.nodes()}>
                {nodesAlive} alive{nodesSilent > 0 && `, ${nodesSilent} silent`}
                {lacksWorker && ", no worker"}
              </Link>
            </Reading>
          </Fact>
          <Fact label="Fire lag">
            {fireLagMs === null ? (
              <Absent />
            ) : (
              <Reading well={fireLagMs < MINUTE_MS}>{formatDuration(fireLagMs)}</Reading>
            )}
          </Fact>
        </>
      )}
      {schedulingPaused && (
        <Fact label="Scheduling">
          <Reading well={false}>
            <Link href={paths.schedules()}>paused</Link>
          </Reading>
        </Fact>
      )}
    </Facts>
  );
}

function Outcomes({ hours }: { hours: Overview["hours"] }): ReactNode {
  const zone = useBatchZone();
  const points = hours.map(({ from, completed, failed, stopped, running }) => ({
    x: toMs(from),
    label: formatInstant(from, zone, "yyyy-MM-dd HH:mm"),
    tick: formatInstant(from, zone, "HH:mm"),
    values: [completed, stopped, running, failed],
    href: paths.executions({
      from: new Date(toMs(from)).toISOString(),
      to: new Date(toMs(from) + HOUR_MS).toISOString(),
    }),
  }));
  const total = points.flatMap(({ values }) => values).reduce((sum, count) => sum + count, 0);
  return (
    <Chart
      title="Last 24 hours"
      note={plural(total, "execution")}
      per="Hour"
      kind="bars"
      points={total > 0 ? points : []}
      series={[
        { name: "Completed", tone: "ok" },
        { name: "Stopped", tone: "muted" },
        { name: "Running", tone: "active" },
        { name: "Failed", tone: "bad" },
      ]}
      unit="count"
      empty="Nothing ran in the last 24 hours."
    />
  );
}

export function OverviewScreen(): ReactNode {
  const { batch, scheduler } = useSource();
  const overview = useResource("GET /overview", {});
  return (
    <Screen section="Overview">
      <Heading title="Overview" actions={overview.data && <Health health={overview.data.health} />} />
      <Loaded from={overview} rows={12}>
        {({ problems, running, upcoming, hours, hasExecutions }) => (
          <>
            <Section title="Problems" note={problems.length || undefined}>
              <Problems problems={problems} />
            </Section>
            {batch && (
              <Section title="Running" note={running.length || undefined}>
                <div className="xl:[--bar-width:9rem]">
                  <DataTable
                    hold
                    label="Running executions"
                    columns={RUNNING_COLUMNS}
                    rows={running}
                    keyOf={({ id }) => id}
                    empty={hasExecutions ? "Nothing is running." : <FirstRun />}
                  />
                </div>
              </Section>
            )}
            <Columns>
              {scheduler && (
                <Section title="Next fires">
                  <DataTable
                    label="Next fires"
                    columns={UPCOMING_COLUMNS}
                    rows={upcoming}
                    keyOf={({ trigger, at }) => paths.trigger(trigger) + at}
                    empty="No trigger is due."
                  />
                </Section>
              )}
              {batch && <Outcomes hours={hours} />}
            </Columns>
          </>
        )}
      </Loaded>
    </Screen>
  );
}
