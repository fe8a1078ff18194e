import type { ReactNode } from "react";
import { useBatchZone } from "../shell/session.tsx";
import { DAY_MS, HOUR_MS } from "../time/format.ts";
import { useRangeFields } from "../time/range-fields.tsx";
import { Button } from "../ui/button.tsx";
import { Dialog, DialogBody, DialogFooter, useDialogs } from "../ui/dialog.tsx";

export interface TimeRange {
  from: string | null;
  to: string | null;
}

const PRESETS = { "Last hour": HOUR_MS, "Last 24 hours": DAY_MS, "Last 7 days": 7 * DAY_MS };

export function RangeDialog({
  range,
  nowMs,
  onChange,
}: {
  range: TimeRange;
  nowMs: number;
  onChange(range: TimeRange): void;
}): ReactNode {
  const { close } = useDialogs();
  const { from = null, to = null, fields } = useRangeFields(range, useBatchZone());
  function choose(chosen: TimeRange): void {
    close();
    onChange(chosen);
  }
  return (
    <Dialog title="Executions created between">
      <DialogBody>
        <div className="flex flex-wrap gap-2">
          <Button onClick={() => choose({ from: null, to: null })}>Any time</Button>
          {Object.entries(PRESETS).map(([label, spanMs]) => (
            <Button key={label} onClick={() => choose({ from: new Date(nowMs - spanMs).toISOString(), to: null })}>
              {label}
            </Button>
          ))}
        </div>
        {fields}
      </DialogBody>
      <DialogFooter>
        <Button onClick={close}>Cancel</Button>
        <Button look="primary" onClick={() => choose({ from, to })}>
          Apply range
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
