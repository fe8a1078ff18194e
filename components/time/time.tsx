import type { ReactNode } from "react";
import { useSnapshot } from "../api/snapshot.ts";
import { usePreferences } from "../shell/preferences.tsx";
import { Hint } from "../ui/hint.tsx";
import { Absent, Quantity } from "../ui/text.tsx";
import { formatAge, formatDuration, formatInstant, type Instant, isZoneless } from "./format.ts";

interface TimeProps {
  at: Instant | null | undefined;
  /** What stands in for a missing time. */
  absent?: string;
}

/** One form of a time, with the other form and the offset on hover or focus. */
function Moment({ at, absent, form }: TimeProps & { form: "age" | "timestamp" }): ReactNode {
  const { zone } = usePreferences();
  const { nowMs } = useSnapshot();
  if (at === null || at === undefined) return <Absent>{absent}</Absent>;
  if (isZoneless(at))
    return (
      <span title="As stored" className="whitespace-nowrap">
        {formatInstant(at, zone)}
      </span>
    );
  const age = formatAge(at, nowMs);
  return (
    <Hint text={() => `${formatInstant(at, zone, "yyyy-MM-dd HH:mm:ss.SSS xxx")} · ${age}`}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must reach the hint */}
      <time tabIndex={0} dateTime={new Date(at).toISOString()} className="whitespace-nowrap">
        {form === "age" ? age : formatInstant(at, zone)}
      </time>
    </Hint>
  );
}

/** For live things: "3 s ago", "in 5 min". */
export function Age(props: TimeProps): ReactNode {
  return <Moment {...props} form="age" />;
}

/** For history, in the display zone. */
export function Timestamp(props: TimeProps): ReactNode {
  return <Moment {...props} form="timestamp" />;
}

export function Duration({ ms }: { ms: number | null | undefined }): ReactNode {
  return ms === null || ms === undefined ? <Absent /> : <Quantity>{formatDuration(ms)}</Quantity>;
}
