"use client";

import type { ReactNode } from "react";
import type { ExecutionSummary, InstanceDetail } from "../../server/http/api-types.ts";
import { ExecutionButton } from "../actions/execution-actions.tsx";
import { Loaded } from "../api/loaded.tsx";
import { LIST_REFRESH_MS, RUNNING_REFRESH_MS, useResource } from "../api/resource.ts";
import { Parameters } from "../execution/parameters.tsx";
import { executionColumns, pickColumns } from "../executions/columns.tsx";
import { ProgressPanel } from "../progress/progress-panel.tsx";
import { paths } from "../shell/paths.ts";
import { useSegment } from "../shell/route-params.ts";
import { Screen } from "../shell/screen.tsx";
import { DiagnosisNote } from "../status/diagnosis.tsx";
import { isRunning, isSuperseded, RunStatus } from "../status/status.tsx";
import { type Column, DataTable, RowLink } from "../table/data-table.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { Columns, Fact, Facts, Heading, JsonBlock, Section } from "../ui/layout.tsx";
import { CommaList, InstanceLink, InstanceName } from "../ui/links.tsx";
import { Absent, Muted } from "../ui/text.tsx";
import { instanceCrumbs } from "./crumbs.ts";

function Range({ progress }: ExecutionSummary): ReactNode {
  if (!progress) return <Absent />;
  const { step, resumedAt, committed } = progress;
  return (
    <>
      {committed > resumedAt ? `${formatCount(resumedAt + 1)} to ${formatCount(committed)}` : "none"}{" "}
      <Muted>in {step}</Muted>
    </>
  );
}

const ATTEMPT_COLUMNS: Column<ExecutionSummary>[] = [
  executionColumns.status,
  {
    header: "Attempt",
    phone: "title",
    cell: ({ id, attempt }) => (
      <RowLink href={paths.execution(id)}>
        Attempt {attempt} <Muted>· execution {id}</Muted>
      </RowLink>
    ),
  },
  { header: "Items committed", phone: "detail", cell: Range },
  {
    header: "Error",
    phone: "detail",
    fill: 40,
    wrap: true,
    cell: ({ exitMessage }) =>
      exitMessage && (
        <p title={exitMessage} className="line-clamp-3">
          {exitMessage}
        </p>
      ),
  },
  { ...executionColumns.node, needs: "desktop" },
  ...pickColumns("started", "duration"),
  { ...executionColumns.startedBy, needs: "desktop" },
];

function Identity({ instance: { key, redo, redoneAs, result } }: { instance: InstanceDetail }): ReactNode {
  return (
    <Facts layout="list">
      <Fact label="Job key">
        <code>{key}</code>
      </Fact>
      {redo && (
        <Fact label={`Redo ${redo.number} of`}>
          <InstanceLink id={redo.of} />: {redo.reason}
        </Fact>
      )}
      {redoneAs.length > 0 && (
        <Fact label="Redone as">
          <CommaList items={redoneAs.map((id) => ({ key: id, node: <InstanceLink id={id} /> }))} />
        </Fact>
      )}
      <Fact label="Result">{result === null ? <Absent /> : <JsonBlock label="Result" value={result} />}</Fact>
    </Facts>
  );
}

export function InstanceScreen(): ReactNode {
  const id = useSegment("id");
  const resource = useResource(
    "GET /instances/{id}",
    { params: { id: Number(id) } },
    { everyMs: ({ latest }) => (isRunning(latest.status) ? RUNNING_REFRESH_MS : LIST_REFRESH_MS) },
  );
  return (
    <Screen section="Executions" crumbs={resource.data ? instanceCrumbs(resource.data) : [{ label: `instance ${id}` }]}>
      {!resource.data && <Heading title={`Instance ${id}`} />}
      <Loaded from={resource} rows={8}>
        {(instance) => {
          const { latest, executions, restartMarks } = instance;
          return (
            <>
              <div className="grid grid-cols-1 gap-3">
                <Heading
                  title={<InstanceName {...instance} />}
                  actions={(["restart", "abandon"] as const).map((action) => (
                    <ExecutionButton key={action} execution={latest} action={action} />
                  ))}
                >
                  <b role="status" aria-label="Status">
                    <RunStatus {...latest} />
                  </b>
                  <Muted>
                    instance {instance.id}, {plural(latest.attempts, "attempt")}
                  </Muted>
                </Heading>
                <ProgressPanel execution={latest} restarts={restartMarks} />
              </div>
              {latest.diagnosis && <DiagnosisNote diagnosis={latest.diagnosis} />}
              <Section title="Attempts">
                <DataTable
                  label="Attempts"
                  columns={ATTEMPT_COLUMNS}
                  rows={executions}
                  keyOf={(row) => row.id}
                  dim={isSuperseded}
                  empty="It has no attempts."
                />
              </Section>
              <Columns>
                <Section title="Parameters">
                  <Parameters params={latest.params} />
                </Section>
                <Section title="Record">
                  <Identity instance={instance} />
                </Section>
              </Columns>
            </>
          );
        }}
      </Loaded>
    </Screen>
  );
}
