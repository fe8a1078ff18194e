import { type ReactNode, useState } from "react";
import { FieldRow, TextField } from "../ui/field.tsx";
import { fromWallTime, type Instant, toWallTime } from "./format.ts";

interface Range {
  from: string | undefined;
  to: string | undefined;
  fields: ReactNode;
}

/** Two times, typed in a zone. */
export function useRangeFields(initial: { from: Instant | null; to: Instant | null }, zone: string): Range {
  const [from, setFrom] = useState(initial.from === null ? "" : toWallTime(initial.from, zone));
  const [to, setTo] = useState(initial.to === null ? "" : toWallTime(initial.to, zone));
  return {
    from: fromWallTime(from, zone),
    to: fromWallTime(to, zone),
    fields: (
      <FieldRow>
        <TextField label={`From (${zone})`} type="datetime-local" step={1} value={from} onChange={setFrom} />
        <TextField label={`To (${zone})`} type="datetime-local" step={1} value={to} onChange={setTo} />
      </FieldRow>
    ),
  };
}
