import { parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import type { LogLine } from "../../server/http/api-types.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { AuditTable } from "../audit/audit-table.tsx";
import { type Column, DataTable } from "../table/data-table.tsx";
import { Pager, useCursor } from "../table/pager.tsx";
import { Timestamp } from "../time/time.tsx";
import { plural } from "../ui/format.ts";
import { Empty, JsonBlock } from "../ui/layout.tsx";
import { Absent, Muted } from "../ui/text.tsx";
import { Toggle, Toolbar } from "../ui/toolbar.tsx";

export function Checkpoints({ id }: { id: number }): ReactNode {
  const checkpoints = useResource("GET /executions/{id}/checkpoints", { params: { id } });
  return (
    <Loaded from={checkpoints}>
      {({ items }) =>
        items.length === 0 ? (
          <Empty>No step has stored a checkpoint.</Empty>
        ) : (
          items.map(({ stepId, step, sentence, context, format, sizeBytes }) => (
            <div key={stepId} className="grid grid-cols-1 gap-x-8 gap-y-2 border-b py-3 lg:grid-cols-2">
              <div className="wrap-anywhere">
                <h2 className="font-semibold">{step}</h2>
                <p>{sentence}</p>
                <Muted>
                  Stored as {format}, {plural(sizeBytes, "byte")}
                  {context === null && ", which cannot be decoded"}.
                </Muted>
              </div>
              {context !== null && <JsonBlock label={`Stored context of ${step}`} value={context} />}
            </div>
          ))
        )
      }
    </Loaded>
  );
}

const LEVELS = ["debug", "info", "warn", "error"] as const;
const LEVEL_LOOKS = { debug: "text-muted", info: "text-muted", warn: "text-warn", error: "text-bad" };
const LEVEL_FILTERS = { debug: "All", info: "Info and above", warn: "Warnings and errors", error: "Errors" };

const LOG_COLUMNS: Column<LogLine>[] = [
  { header: "Time", phone: "title", cell: ({ at }) => <Timestamp at={at} /> },
  { header: "Level", phone: "title", cell: ({ level }) => <span className={LEVEL_LOOKS[level]}>{level}</span> },
  { header: "Step", fill: 12, cell: ({ step }) => step ?? <Absent /> },
  {
    header: "Message",
    phone: "detail",
    wrap: true,
    fill: 72,
    cell: ({ message, fields }) => (
      <code className="whitespace-pre-wrap">
        {message} {fields && Object.keys(fields).length > 0 && <Muted>{JSON.stringify(fields)}</Muted>}
      </code>
    ),
  },
];

export function Logs({ id }: { id: number }): ReactNode {
  const [view, setView] = useQueryStates({
    level: parseAsStringLiteral(LEVELS).withDefault("debug"),
    cursor: parseAsString,
  });
  const logs = useResource("GET /executions/{id}/logs", { params: { id }, query: view });
  return (
    <>
      <Toolbar>
        {LEVELS.map((level) => (
          <Toggle key={level} on={level === view.level} onPress={() => setView({ level, cursor: null })}>
            {LEVEL_FILTERS[level]}
          </Toggle>
        ))}
      </Toolbar>
      <Loaded from={logs}>
        {({ items, nextCursor }) => (
          <>
            <DataTable
              hold
              label="Log lines"
              columns={LOG_COLUMNS}
              rows={items}
              keyOf={(line) => line.id}
              empty={
                view.level === "debug" ? "The job has logged nothing." : "The job has logged nothing at this level."
              }
            />
            <Pager next={nextCursor} />
          </>
        )}
      </Loaded>
    </>
  );
}

export function Events({ id }: { id: number }): ReactNode {
  const events = useResource("GET /executions/{id}/events", { params: { id }, query: { cursor: useCursor() } });
  return (
    <Loaded from={events}>{(page) => <AuditTable page={page} empty="No action or recovery has touched it." />}</Loaded>
  );
}
