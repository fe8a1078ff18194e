"use client";

import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import type { NodeView, Takeover } from "../../server/http/api-types.ts";
import { ActionButton } from "../actions/action-button.tsx";
import { ActionDialog } from "../actions/action-dialog.tsx";
import { request } from "../api/client.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { useSnapshot } from "../api/snapshot.ts";
import { paths } from "../shell/paths.ts";
import { Screen } from "../shell/screen.tsx";
import { useSource } from "../shell/session.tsx";
import { Callout } from "../status/callout.tsx";
import { DiagnosisNote } from "../status/diagnosis.tsx";
import { NODE_SIGNS, Signed } from "../status/status.tsx";
import { type Column, DataTable, RowLink } from "../table/data-table.tsx";
import { formatDuration, formatSpan, SECOND_MS, toMs } from "../time/format.ts";
import { Age, Duration, Timestamp } from "../time/time.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { Fact, Facts, ListHeading, Section } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { CommaList, NodeLink } from "../ui/links.tsx";
import { Absent, Count, Muted, Quantity } from "../ui/text.tsx";

const CAUSES = { killed: "Its connection closed", silent: "It fell silent" };

function DrainButton({ node: { id, executions, actions } }: { node: NodeView }): ReactNode {
  const dialog = (
    <ActionDialog
      title={`Drain node ${id}`}
      reason="optional"
      notice={`Node ${id} is draining.`}
      send={(body) => request("POST /nodes/{id}/drain", { params: { id }, body })}
    >
      <p>
        It takes no new work until its process is started again, and hands over what it has after the current chunk. It
        holds {plural(executions.length, "execution")} now.
      </p>
    </ActionDialog>
  );
  return (
    <ActionButton small aria-label={`Drain node ${id}`} availability={actions.drain} dialog={dialog}>
      Drain
    </ActionButton>
  );
}

function Uptime({ node: { startedAt, endedAt } }: { node: NodeView }): ReactNode {
  const { nowMs } = useSnapshot();
  return startedAt ? <Quantity>{formatSpan(toMs(endedAt ?? nowMs) - toMs(startedAt))}</Quantity> : <Absent />;
}

function Skew({ clockSkewMs }: NodeView): ReactNode {
  if (clockSkewMs === null) return <Absent />;
  const text = `${clockSkewMs < 0 ? "−" : "+"}${formatDuration(Math.abs(clockSkewMs))}`;
  return Math.abs(clockSkewMs) < SECOND_MS ? <Quantity>{text}</Quantity> : <span className="text-warn">{text}</span>;
}

function slotColumn(header: string, kind: keyof NonNullable<NodeView["slots"]>): Column<NodeView> {
  return {
    header,
    align: "right",
    needs: kind === "jobs" ? undefined : "desktop",
    cell: ({ slots, endedAt }) =>
      slots && !endedAt ? (
        <>
          <Count value={slots[kind].used} />
          <Muted> / {formatCount(slots[kind].total)}</Muted>
        </>
      ) : (
        <Absent />
      ),
  };
}

function WorkHeld({ executions }: NodeView): ReactNode {
  return (
    <CommaList
      items={executions.map(({ id, job }) => ({
        key: id,
        node: (
          <Link href={paths.execution(id)}>
            {job} <Muted>{id}</Muted>
          </Link>
        ),
      }))}
    />
  );
}

const COLUMNS: Column<NodeView>[] = [
  { header: "State", phone: "title", cell: ({ state }) => <Signed sign={NODE_SIGNS[state]}>{state}</Signed> },
  {
    header: "Node",
    phone: "title",
    fill: 20,
    cell: ({ id }) => (
      <code title={id}>
        <RowLink href={paths.nodes(id)}>{id}</RowLink>
      </code>
    ),
  },
  { header: "Role", needs: "laptop", cell: ({ role }) => role ?? <Absent /> },
  { header: "Version", needs: "laptop", cell: ({ version }) => version ?? <Absent /> },
  { header: "Uptime", align: "right", cell: (node) => <Uptime node={node} /> },
  { header: "Heartbeat", align: "right", phone: "labelled", cell: ({ heartbeatAt }) => <Age at={heartbeatAt} /> },
  { header: "Clock skew", align: "right", cell: Skew },
  slotColumn("Job slots", "jobs"),
  slotColumn("Partitions", "partitions"),
  slotColumn("Tasks", "tasks"),
  { header: "Work held", fill: 22, cell: WorkHeld },
  {
    header: "Action",
    unlabelled: true,
    align: "right",
    phone: "end",
    cell: (node) => node.endedAt === null && <DrainButton node={node} />,
  },
];

const TAKEOVER_COLUMNS: Column<Takeover>[] = [
  { header: "Node", phone: "title", fill: 24, cell: ({ nodeId }) => <NodeLink id={nodeId} /> },
  {
    header: "Cause",
    phone: "detail",
    wrap: true,
    cell: ({ cause, problem }) => (
      <>
        {CAUSES[cause]}. {problem && <span className="text-bad">{problem}</span>}
      </>
    ),
  },
  { header: "Last heartbeat", cell: ({ lastHeartbeatAt }) => <Timestamp at={lastHeartbeatAt} /> },
  { header: "Declared dead", phone: "detail", cell: ({ declaredDeadAt }) => <Timestamp at={declaredDeadAt} /> },
  {
    header: "Took",
    align: "right",
    phone: "end",
    cell: ({ tookMs }) =>
      tookMs === null ? <span className="text-warn">not finished</span> : <Duration ms={tookMs} />,
  },
];

function NodeDetail({ id, node }: { id: string; node: NodeView | undefined }): ReactNode {
  return (
    <Section title={id} actions={<Link href={paths.executions({ q: `node:"${id}"` })}>Its executions</Link>}>
      {node ? (
        <Facts layout="list">
          <Fact label="Host and process">
            {node.host ?? <Absent />} {node.pid !== null && <Muted>pid {node.pid}</Muted>}
          </Fact>
          <Fact label="Started">
            <Timestamp at={node.startedAt} />
          </Fact>
          {node.endedAt && (
            <Fact label="Ended">
              <Timestamp at={node.endedAt} />
            </Fact>
          )}
          <Fact label="Heartbeat every">
            <Duration ms={node.heartbeatIntervalMs} />
          </Fact>
          <Fact label="Work held">
            <WorkHeld {...node} />
          </Fact>
          <Fact label="Defines">
            <CommaList items={node.jobs.map((job) => ({ key: job, node: <Link href={paths.job(job)}>{job}</Link> }))} />
          </Fact>
        </Facts>
      ) : (
        <Callout tone="info">This node is not among those alive or lately ended.</Callout>
      )}
    </Section>
  );
}

export function NodesScreen(): ReactNode {
  const [chosen] = useQueryState("node");
  const nodes = useResource("GET /nodes", {});
  const { attached } = useSource();
  return (
    <Screen section="Nodes" crumbs={[{ label: "Nodes", href: paths.nodes() }, ...(chosen ? [{ label: chosen }] : [])]}>
      <ListHeading title="Nodes" />
      <Loaded from={nodes}>
        {({ items, takeovers }) => (
          <>
            {items.map(
              ({ id, diagnosis }) =>
                diagnosis && (
                  <DiagnosisNote key={id} diagnosis={{ ...diagnosis, next: { ...diagnosis.next, link: null } }} />
                ),
            )}
            {chosen && <NodeDetail id={chosen} node={items.find(({ id }) => id === chosen)} />}
            <Section title="Cluster" note={`${items.filter(({ state }) => state === "alive").length} alive`}>
              <DataTable
                hold
                label="Nodes"
                columns={COLUMNS}
                rows={items}
                keyOf={({ id }) => id}
                dim={({ endedAt, diagnosis }) => endedAt !== null && !diagnosis}
                empty={attached ? "No node has checked in. Only a clustered Quartz does." : "No node has started."}
              />
            </Section>
            <Section title="Takeovers">
              <DataTable
                label="Takeovers"
                columns={TAKEOVER_COLUMNS}
                rows={takeovers}
                keyOf={({ nodeId }) => nodeId}
                empty={attached ? "Quartz keeps no history of takeovers." : "No node has had to be taken over."}
              />
            </Section>
          </>
        )}
      </Loaded>
    </Screen>
  );
}
