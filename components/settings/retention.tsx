import type { ReactNode } from "react";
import { ActionButton } from "../actions/action-button.tsx";
import { ActionDialog } from "../actions/action-dialog.tsx";
import { type ResponseOf, request } from "../api/client.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { type Column, DataTable } from "../table/data-table.tsx";
import { Timestamp } from "../time/time.tsx";
import { InfoDialog, useDialogs } from "../ui/dialog.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { Fact, Facts, Section } from "../ui/layout.tsx";
import { Count, Muted } from "../ui/text.tsx";

type Purged = ResponseOf<"GET /purge">["items"][number];

/** Counting reads the whole history, so it is done on arrival and not every few seconds. */
const ONCE = { everyMs: false } as const;

const KINDS: Record<string, string> = {
  logs: "Log lines",
  skips: "Skipped items",
  sends: "Records of sends",
  steps: "Steps",
  executions: "Earlier attempts",
  fires: "Fires",
  deadLetters: "Failed and lost fires",
  triggers: "Finished triggers",
  audit: "Audit entries",
  nodes: "Ended nodes",
  sessions: "Expired sessions",
  alerts: "Alerts",
  incidents: "Closed incidents",
};

function totalOf(items: Purged[]): number {
  return items.reduce((sum, { rows }) => sum + rows, 0);
}

function withRows(items: Purged[]): Purged[] {
  return items.filter(({ rows }) => rows > 0);
}

function nameOf({ kind }: Purged): string {
  return KINDS[kind] ?? kind;
}

const COLUMNS: Column<Purged>[] = [
  { header: "Kind", phone: "title", fill: 40, cell: nameOf },
  {
    header: "Cut-off",
    phone: "detail",
    cell: ({ before }) =>
      before ? (
        <>
          <Muted>before</Muted> <Timestamp at={before} />
        </>
      ) : (
        <Muted>kept for good</Muted>
      ),
  },
  { header: "To delete", align: "right", phone: "title", cell: ({ rows }) => <Count value={rows} /> },
];

function Due({ items }: { items: Purged[] }): ReactNode {
  return (
    <DataTable
      label="History to delete"
      columns={COLUMNS}
      rows={items}
      keyOf={({ kind }) => kind}
      empty="Nothing is past its retention."
    />
  );
}

/** A worker may have purged some of the preview's rows in the meantime. */
function Deleted({ items }: { items: Purged[] }): ReactNode {
  return (
    <InfoDialog title={`Deleted ${plural(totalOf(items), "row")}`}>
      {items.length === 0 ? (
        <p>They had already been purged.</p>
      ) : (
        <Facts layout="list">
          {items.map((item) => (
            <Fact key={item.kind} label={nameOf(item)}>
              {formatCount(item.rows)}
            </Fact>
          ))}
        </Facts>
      )}
    </InfoDialog>
  );
}

function PurgeDialog(): ReactNode {
  const { open } = useDialogs();
  const preview = useResource("GET /purge", {}, ONCE);
  const count = totalOf(preview.data?.items ?? []);
  return (
    <ActionDialog
      danger
      title="Purge old history"
      confirm={`Delete ${plural(count, "row")}`}
      ready={count > 0}
      reason="optional"
      challenge={count > 0 ? { label: `Type the count, ${count}`, answer: String(count) } : undefined}
      send={(body) => request("POST /purge", { body })}
      onDone={({ items }) => open(<Deleted items={withRows(items)} />)}
    >
      <p>
        This <b>cannot be undone</b>. Unfinished instances stay whole, and a finished one keeps its last execution, so
        it still refuses a second launch.
      </p>
      <Loaded from={preview} rows={3}>
        {({ items }) => <Due items={withRows(items)} />}
      </Loaded>
    </ActionDialog>
  );
}

export function Retention(): ReactNode {
  const preview = useResource("GET /purge", {}, ONCE);
  return (
    <div className="max-w-3xl">
      <Section
        title="History"
        note="ages are set in the config"
        actions={
          <ActionButton small dialog={<PurgeDialog />}>
            Purge now
          </ActionButton>
        }
      >
        <Loaded from={preview} rows={Object.keys(KINDS).length}>
          {({ items }) => <Due items={items} />}
        </Loaded>
      </Section>
    </div>
  );
}
