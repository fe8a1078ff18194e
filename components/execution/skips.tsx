import { parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import type { Skip } from "../../server/http/api-types.ts";
import { urlOf } from "../api/client.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { useSource } from "../shell/session.tsx";
import { type Column, DataTable } from "../table/data-table.tsx";
import { Pager } from "../table/pager.tsx";
import { Timestamp } from "../time/time.tsx";
import { formatCount } from "../ui/format.ts";
import { Empty } from "../ui/layout.tsx";
import { Absent, Count, Muted } from "../ui/text.tsx";
import { ExportLink, Toggle, Toolbar } from "../ui/toolbar.tsx";

function kindOf({ errorName, errorCode }: Pick<Skip, "errorName" | "errorCode">): string {
  return errorCode ? `${errorName} ${errorCode}` : errorName;
}

const COLUMNS: Column<Skip>[] = [
  {
    header: "Error",
    fill: 32,
    phone: "title",
    wrap: true,
    cell: (skip) => (
      <div className="max-h-40 overflow-hidden md:min-w-56">
        <span className="text-warn">{kindOf(skip)}</span> {skip.errorMessage}
      </div>
    ),
  },
  {
    header: "Item",
    phone: "detail",
    wrap: true,
    cell: ({ item }) =>
      item === null ? (
        <Absent />
      ) : (
        <code title={item} className="line-clamp-3 md:min-w-56">
          {item}
        </code>
      ),
  },
  {
    header: "Record",
    align: "right",
    phone: "labelled",
    cell: ({ position, line }) => (
      <>
        {formatCount(position)}
        {line !== null && <Muted> line {formatCount(line)}</Muted>}
      </>
    ),
  },
  {
    header: "Step",
    cell: ({ step }) => (
      <div title={step} className="max-w-32 truncate">
        {step}
      </div>
    ),
  },
  { header: "Phase", phone: "labelled", cell: ({ phase }) => phase },
  { header: "Chunk", align: "right", cell: ({ chunk }) => <Count value={chunk} /> },
  { header: "Time", cell: ({ at }) => <Timestamp at={at} /> },
];

const VIEW = { errorName: parseAsString, errorCode: parseAsString, cursor: parseAsString };

export function Skips({ id }: { id: number }): ReactNode {
  const { attached } = useSource();
  const [view, setView] = useQueryStates(VIEW);
  const skips = useResource("GET /executions/{id}/skips", { params: { id }, query: view });
  return (
    <Loaded from={skips}>
      {({ items, nextCursor, steps, groups, groupsCapped, itemsHidden }) =>
        groups.length === 0 && items.length === 0 ? (
          <Empty>
            {attached
              ? "Spring Batch counts skips but does not keep the items. The counts are under Steps."
              : "No item was skipped."}
          </Empty>
        ) : (
          <>
            <Toolbar>
              <Toggle on={view.errorName === null} onPress={() => setView(null)}>
                All errors
              </Toggle>
              {groups.map(({ count, ...kind }) => (
                <Toggle
                  key={kindOf(kind)}
                  on={kind.errorName === view.errorName && kind.errorCode === view.errorCode}
                  onPress={() => setView({ ...kind, cursor: null })}
                >
                  {kindOf(kind)} · {formatCount(count)}
                  {groupsCapped && "+"}
                </Toggle>
              ))}
              <span className="wrap-anywhere ml-auto text-muted">
                {steps
                  .map(
                    ({ step, skipped, limit }) =>
                      `${step}: ${formatCount(skipped)}${limit === null ? "" : ` of ${formatCount(limit)} allowed`}`,
                  )
                  .join("; ")}
              </span>
              {itemsHidden ? (
                <Muted>· Items are hidden from viewers.</Muted>
              ) : (
                <ExportLink small href={urlOf("GET /executions/{id}/skips.csv", { params: { id } })} />
              )}
            </Toolbar>
            <DataTable
              label="Skipped items"
              columns={COLUMNS}
              rows={items}
              keyOf={({ executionId, step, position }) => `${executionId} ${step} ${position}`}
              empty="No skipped item has this error."
            />
            <Pager next={nextCursor} />
          </>
        )
      }
    </Loaded>
  );
}
