import type { ReactNode } from "react";
import type { UpcomingFire } from "../../server/http/api-types.ts";
import { usePreferences } from "../shell/preferences.tsx";
import { type Column, DataTable } from "../table/data-table.tsx";
import { formatInstant } from "../time/format.ts";
import { Age } from "../time/time.tsx";
import { Muted } from "../ui/text.tsx";

const NOTES = {
  gap: "moved by daylight saving",
  "repeated-hour": "in the repeated hour",
  excluded: "excluded by the calendar",
};

function WallTime({ at, zone }: { at: string; zone: string }): ReactNode {
  return (
    <>
      <span className="inline-block w-8 text-muted">{formatInstant(at, zone, "EEE")}</span> {formatInstant(at, zone)}
    </>
  );
}

/** The next fires in the trigger's zone and, where that differs, in the display zone. */
export function UpcomingFires({ fires, zone }: { fires: UpcomingFire[]; zone: string | null }): ReactNode {
  const display = usePreferences().zone;
  const columns: Column<UpcomingFire>[] = [
    ...[...new Set([zone ?? display, display])].map(
      (name, index): Column<UpcomingFire> => ({
        header: index === 0 ? name : `${name} (yours)`,
        phone: index === 0 ? "title" : "labelled",
        cell: ({ at }) => <WallTime at={at} zone={name} />,
      }),
    ),
    {
      header: "Due",
      align: "right",
      phone: "title",
      fill: 40,
      cell: ({ at, note }) =>
        note ? (
          <span title={NOTES[note]} className="text-warn">
            {NOTES[note]}
          </span>
        ) : (
          <Muted>
            <Age at={at} />
          </Muted>
        ),
    },
  ];
  return (
    <DataTable
      label="Next fires"
      columns={columns}
      rows={fires}
      keyOf={({ at }) => at}
      dim={({ note }) => note === "excluded"}
      empty="It has no fire to come."
    />
  );
}
