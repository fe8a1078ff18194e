import type { ReactNode } from "react";
import type { TimelineLane } from "../../server/http/api-types.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { useSnapshot } from "../api/snapshot.ts";
import { usePreferences } from "../shell/preferences.tsx";
import { DAY_MS, formatInstant, HOUR_MS, toMs } from "../time/format.ts";
import { Age } from "../time/time.tsx";
import { formatCount } from "../ui/format.ts";
import { Empty, Scroller } from "../ui/layout.tsx";
import { TargetLink, triggerName } from "../ui/links.tsx";

const TIMELINE_REFRESH_MS = 15_000;
/** Keeps a fire at the end of the range clear of the edge. */
const MARGIN_MS = HOUR_MS / 2;
const LABELLED_EVERY_HOURS = 3;

function share(spanMs: number): string {
  return `${(100 * Math.max(0, spanMs)) / (DAY_MS + MARGIN_MS)}%`;
}

function busiestOf(fires: TimelineLane["fires"]): string | undefined {
  const counts = new Map<string, number>();
  for (const name of fires.map(({ trigger }) => triggerName(trigger))) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}

/** Each fire is as long as its job usually takes. A trigger with too many to list goes on as hatching. */
function Lane({ lane: { fires, capped, medianDurationMs } }: { lane: TimelineLane }): ReactNode {
  const { nowMs } = useSnapshot();
  const { zone } = usePreferences();
  const busiest = busiestOf(fires);
  const last = fires.findLast(({ trigger }) => triggerName(trigger) === busiest);
  return (
    <>
      {fires.map(({ trigger, at }) => (
        <span
          key={`${triggerName(trigger)} ${at}`}
          title={`${triggerName(trigger)}: ${formatInstant(at, zone)}`}
          className="absolute top-2 z-10 h-4 min-w-0.5 bg-muted"
          style={{ left: share(toMs(at) - nowMs), width: share(medianDurationMs ?? 0) }}
        />
      ))}
      {capped && last && (
        <span
          title="More fires than are drawn"
          className="hatched absolute top-2 right-0 h-4 text-control"
          style={{ left: share(toMs(last.at) - nowMs) }}
        />
      )}
    </>
  );
}

function Lanes({ lanes }: { lanes: TimelineLane[] }): ReactNode {
  const { nowMs } = useSnapshot();
  const { zone } = usePreferences();
  const rules = Array.from({ length: 23 }, (_, hour) => (Math.ceil(nowMs / HOUR_MS) + hour) * HOUR_MS).filter(
    (at) => Number(formatInstant(at, zone, "H")) % LABELLED_EVERY_HOURS === 0,
  );
  return (
    <Scroller label="The next 24 hours">
      <table className="w-full min-w-3xl table-fixed whitespace-nowrap">
        <thead className="text-label text-muted">
          <tr className="h-7 border-b *:font-normal">
            <th scope="col" className="w-32 text-left md:w-48">
              Job or task
            </th>
            <th scope="col" className="w-12 text-right md:w-16">
              Fires
            </th>
            <th scope="col" className="w-20 pr-4 text-right md:w-24">
              First
            </th>
            <th scope="col" className="relative">
              <span className="sr-only">Times</span>
              {rules.map((at) => (
                <span
                  key={at}
                  aria-hidden
                  className="absolute inset-y-0 border-l pt-1.5 pl-1"
                  style={{ left: share(at - nowMs) }}
                >
                  {formatInstant(at, zone, "HH:mm")}
                </span>
              ))}
            </th>
          </tr>
        </thead>
        <tbody>
          {lanes.map((lane) => (
            <tr key={`${lane.target.kind} ${lane.target.name}`} className="h-8 border-b hover:bg-raised">
              <td className="truncate">
                <TargetLink target={lane.target} />
              </td>
              <td className="text-right">
                {formatCount(lane.fires.length)}
                {lane.capped && "+"}
              </td>
              <td className="pr-4 text-right">
                <Age at={lane.fires[0]?.at} />
              </td>
              <td className="relative overflow-hidden border-control border-l border-b-rule">
                {rules.map((at) => (
                  <span key={at} className="absolute inset-y-0 border-l" style={{ left: share(at - nowMs) }} />
                ))}
                <Lane lane={lane} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

export function Timeline(): ReactNode {
  const timeline = useResource("GET /timeline", {}, { everyMs: TIMELINE_REFRESH_MS });
  return (
    <Loaded from={timeline}>
      {({ lanes }) =>
        lanes.length > 0 ? <Lanes lanes={lanes} /> : <Empty>Nothing will fire in the next 24 hours.</Empty>
      }
    </Loaded>
  );
}
