import type { ReactNode } from "react";
import type { Fire, Page } from "../../server/http/api-types.ts";
import { ActionButton } from "../actions/action-button.tsx";
import { ActionDialog } from "../actions/action-dialog.tsx";
import { request } from "../api/client.ts";
import { paths } from "../shell/paths.ts";
import { useSource } from "../shell/session.tsx";
import { errorLine } from "../status/error-detail.tsx";
import { type Column, DataTable, RowLink } from "../table/data-table.tsx";
import { Pager } from "../table/pager.tsx";
import { Duration, Timestamp } from "../time/time.tsx";
import { plural } from "../ui/format.ts";
import { Empty } from "../ui/layout.tsx";
import { NodeLink, triggerName } from "../ui/links.tsx";
import { Muted } from "../ui/text.tsx";
import { FireOutcome, JobOutcome } from "./trigger-table.tsx";

const CAUSES = {
  event: "A one-off event.",
  manual: "Fired by hand.",
  backfill: "Part of a backfill.",
  rerun: "Run again by hand.",
};

const RERUNNABLE = ["failed", "refused", "lost"];

function RerunButton({ id, target, outcome, actions: { rerun } }: Fire): ReactNode {
  const title = `Run fire ${id} again`;
  const dialog = (
    <ActionDialog
      title={title}
      reason="optional"
      notice={`Fire ${id} will run again.`}
      send={(body) => request("POST /fires/{id}/rerun", { params: { id }, body })}
    >
      <p>
        The {target.kind} {target.name} runs again, with the same slot and input. Effects outside the database may
        repeat.
      </p>
    </ActionDialog>
  );
  return (
    RERUNNABLE.includes(outcome) && (
      <ActionButton small aria-label={title} availability={rerun} dialog={dialog}>
        Run again
      </ActionButton>
    )
  );
}

function Detail({ missed, message, error, cause, attempt, outcome }: Fire): ReactNode {
  return (
    <div className="line-clamp-3">
      {missed && <b className="text-warn">{plural(missed.count, "slot")} missed. </b>}
      {error ? (
        <span title={errorLine(error)} className={outcome === "failed" ? "text-bad" : undefined}>
          {errorLine(error)}
        </span>
      ) : (
        message
      )}{" "}
      {cause !== "schedule" && <Muted>{CAUSES[cause]}</Muted>} {attempt > 1 && <Muted>Attempt {attempt}.</Muted>}
    </div>
  );
}

const TRIGGER_COLUMN: Column<Fire> = {
  header: "Trigger",
  phone: "title",
  fill: 14,
  cell: ({ trigger }) => <RowLink href={paths.trigger(trigger)}>{triggerName(trigger)}</RowLink>,
};

const COLUMNS: Column<Fire>[] = [
  { header: "Scheduled", phone: "title", cell: ({ scheduledAt }) => <Timestamp at={scheduledAt} /> },
  { header: "Fired", needs: "desktop", cell: ({ firedAt }) => <Timestamp at={firedAt} /> },
  { header: "Lag", align: "right", cell: ({ lagMs }) => <Duration ms={lagMs} /> },
  {
    header: "Node",
    cell: ({ nodeId }) => (
      <div className="max-w-28 truncate">
        <NodeLink id={nodeId} />
      </div>
    ),
  },
  { header: "Fire", phone: "detail", cell: FireOutcome },
  { header: "Job outcome", phone: "detail", cell: JobOutcome },
  { header: "Detail", phone: "detail", wrap: true, fill: 36, cell: Detail },
  { header: "Action", unlabelled: true, align: "right", phone: "end", cell: RerunButton },
];

export function FireTable({ page, named, empty }: { page: Page<Fire>; named?: boolean; empty: ReactNode }): ReactNode {
  if (useSource().attached) return <Empty>Quartz keeps no history of fires.</Empty>;
  return (
    <>
      <DataTable
        hold
        label="Fires"
        columns={named ? [TRIGGER_COLUMN, ...COLUMNS] : COLUMNS}
        rows={page.items}
        keyOf={({ id }) => id}
        empty={empty}
      />
      <Pager next={page.nextCursor} inPlace={!named} />
    </>
  );
}
