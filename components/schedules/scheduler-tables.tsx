import type { ReactNode } from "react";
import type { SchedulerState } from "../../server/http/api-types.ts";
import { DIAGNOSIS_SIGNS, OK, Signed, TRIGGER_SIGNS } from "../status/status.tsx";
import { type Column, DataTable } from "../table/data-table.tsx";
import { Age, Duration, Timestamp } from "../time/time.tsx";
import { Columns, Fact, Facts, Section } from "../ui/layout.tsx";
import { CommaList, NodeLink, TriggerLink } from "../ui/links.tsx";

const FIRED_COLUMNS: Column<SchedulerState["firedTriggers"][number]>[] = [
  {
    header: "State",
    phone: "title",
    cell: ({ state, leftover }) => (
      <Signed sign={leftover ? DIAGNOSIS_SIGNS.bad : TRIGGER_SIGNS.BLOCKED}>
        {state}
        {leftover && " · its node is gone"}
      </Signed>
    ),
  },
  { header: "Trigger", phone: "title", fill: 30, cell: ({ trigger }) => <TriggerLink trigger={trigger} /> },
  { header: "Node", phone: "detail", cell: ({ nodeId }) => <NodeLink id={nodeId} /> },
  { header: "Scheduled", cell: ({ scheduledAt }) => <Timestamp at={scheduledAt} /> },
  { header: "Fired", align: "right", phone: "end", cell: ({ firedAt }) => <Age at={firedAt} /> },
  { header: "Entry", fill: 20, cell: ({ entryId }) => <code>{entryId}</code> },
];

const CHECK_IN_COLUMNS: Column<SchedulerState["checkIns"][number]>[] = [
  {
    header: "State",
    phone: "title",
    cell: ({ stale }) => <Signed sign={stale ? DIAGNOSIS_SIGNS.warn : OK}>{stale ? "stale" : "fresh"}</Signed>,
  },
  { header: "Node", phone: "title", fill: 50, cell: ({ nodeId }) => <NodeLink id={nodeId} /> },
  { header: "Checked in", align: "right", phone: "labelled", cell: ({ at }) => <Age at={at} /> },
  { header: "Interval", align: "right", phone: "labelled", cell: ({ intervalMs }) => <Duration ms={intervalMs} /> },
];

function Names({ names }: { names: string[] }): ReactNode {
  return <CommaList items={names.map((name) => ({ key: name, node: <code>{name}</code> }))} />;
}

/** Quartz's working tables, as they stand. */
export function SchedulerTables({ state }: { state: SchedulerState }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-6 pt-3">
      <Section title="Fired triggers" note="fires in progress">
        <DataTable
          hold
          label="Fired triggers"
          columns={FIRED_COLUMNS}
          rows={state.firedTriggers}
          keyOf={({ entryId }) => entryId}
          empty="No fire is in progress."
        />
      </Section>
      <Columns>
        <Section title="Check-ins">
          <DataTable
            label="Check-ins"
            columns={CHECK_IN_COLUMNS}
            rows={state.checkIns}
            keyOf={({ nodeId }) => nodeId}
            empty="No scheduler has checked in."
          />
        </Section>
        <Section title="Locks and pauses">
          <Facts layout="list">
            <Fact label="Lock rows">
              <Names names={state.locks} />
            </Fact>
            <Fact label="Paused groups">
              <Names names={state.pausedGroups} />
            </Fact>
          </Facts>
        </Section>
      </Columns>
    </div>
  );
}
