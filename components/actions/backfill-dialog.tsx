import type { ReactNode } from "react";
import type { SlotPreview, TriggerKey } from "../../server/http/api-types.ts";
import { request } from "../api/client.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { usePreferences } from "../shell/preferences.tsx";
import { type Column, DataTable } from "../table/data-table.tsx";
import { DAY_MS } from "../time/format.ts";
import { useRangeFields } from "../time/range-fields.tsx";
import { Timestamp } from "../time/time.tsx";
import { plural } from "../ui/format.ts";
import { Scroller } from "../ui/layout.tsx";
import { triggerName } from "../ui/links.tsx";
import { ActionDialog } from "./action-dialog.tsx";
import { wouldRun } from "./launch.tsx";
import { keyOf } from "./trigger-actions.tsx";

const COLUMNS: Column<SlotPreview>[] = [
  { header: "Slot", phone: "title", cell: (slot) => <Timestamp at={slot.scheduledAt} /> },
  {
    header: "What it will do",
    phone: "detail",
    wrap: true,
    cell: (slot) => <span className={wouldRun(slot) ? undefined : "text-warn"}>{slot.message}</span>,
  },
];

export function BackfillDialog({ trigger, nowMs }: { trigger: TriggerKey; nowMs: number }): ReactNode {
  const params = keyOf(trigger);
  const { from = "", to = "", fields } = useRangeFields({ from: nowMs - DAY_MS, to: nowMs }, usePreferences().zone);
  const enabled = from !== "" && to !== "";
  const preview = useResource(
    "GET /triggers/{group}/{name}/backfill-preview",
    { params, query: { from, to } },
    { enabled, everyMs: false },
  );
  const count = enabled && !preview.outdated ? (preview.data?.count ?? 0) : 0;
  return (
    <ActionDialog
      wide
      title={`Backfill trigger ${triggerName(trigger)}`}
      confirm={count > 0 ? `Backfill ${plural(count, "fire")}` : "Backfill"}
      ready={count > 0}
      reason="optional"
      challenge={{ label: count > 0 ? `Type the count, ${count}` : "Type the count", answer: String(count) }}
      send={(body) => request("POST /triggers/{group}/{name}/backfill", { params, body: { ...body, from, to } })}
      notice={(result) => `Queued ${plural(result.count, "fire")}.`}
    >
      {fields}
      {enabled && (
        <Loaded from={preview} rows={3}>
          {({ items, count: slots }) => (
            <Scroller label="Slots in the range" className="max-h-64">
              <DataTable
                label="Slots"
                columns={COLUMNS}
                rows={items}
                keyOf={(slot) => slot.scheduledAt}
                empty="The schedule has no slot in this range."
              />
              {slots > items.length && (
                <p className="pt-1.5 text-muted">and {plural(slots - items.length, "more slot")}</p>
              )}
            </Scroller>
          )}
        </Loaded>
      )}
    </ActionDialog>
  );
}
