import type { ReactNode } from "react";
import type { AuditEntryView, Page } from "../../server/http/api-types.ts";
import { pathOf } from "../shell/paths.ts";
import { FIRE_SIGNS, OK, type Sign, Signed, signOf } from "../status/status.tsx";
import { type Column, DataTable, RowLink } from "../table/data-table.tsx";
import { Pager } from "../table/pager.tsx";
import { Timestamp } from "../time/time.tsx";
import { Absent, Muted } from "../ui/text.tsx";

const SIGNS: Record<AuditEntryView["outcome"], Sign> = {
  done: OK,
  refused: FIRE_SIGNS.refused,
  unconfirmed: signOf({ status: "UNKNOWN" }),
};

function Why({ reason, outcome, result }: AuditEntryView): ReactNode {
  const refusal = outcome === "refused" ? (result as { message?: string } | null)?.message : undefined;
  return (
    (reason || refusal) && (
      <div className="md:min-w-48">
        {reason} {refusal && <Muted>{refusal}</Muted>}
      </div>
    )
  );
}

function Change({ stateBefore, stateAfter }: AuditEntryView): ReactNode {
  if (stateBefore === null && stateAfter === null) return <Absent />;
  return (
    <span className="text-label">
      {stateBefore}{" "}
      {stateAfter !== stateBefore && (
        <>
          <Muted>to</Muted> {stateAfter ?? "none"}
        </>
      )}
    </span>
  );
}

const COLUMNS: Column<AuditEntryView>[] = [
  { header: "Time", phone: "detail", cell: ({ at }) => <Timestamp at={at} /> },
  {
    header: "Actor",
    phone: "detail",
    fill: 12,
    cell: ({ actor }) => (
      <span title={actor} className="block truncate max-md:max-w-24">
        {actor}
      </span>
    ),
  },
  { header: "Action", phone: "title", cell: ({ action }) => <code>{action}</code> },
  {
    header: "Target",
    phone: "title",
    fill: 20,
    cell: ({ target, ref }) => (
      <code title={target}>{ref ? <RowLink href={pathOf(ref)}>{target}</RowLink> : target}</code>
    ),
  },
  {
    header: "Outcome",
    phone: "end",
    cell: ({ outcome }) => <Signed sign={SIGNS[outcome]}>{outcome}</Signed>,
  },
  { header: "State", needs: "laptop", cell: Change },
  { header: "Reason", phone: "detail", wrap: true, cell: Why },
];

export function AuditTable({ page, empty }: { page: Page<AuditEntryView>; empty: ReactNode }): ReactNode {
  return (
    <>
      <DataTable hold label="Audit entries" columns={COLUMNS} rows={page.items} keyOf={({ id }) => id} empty={empty} />
      <Pager next={page.nextCursor} />
    </>
  );
}
