import { type ReactNode, useState } from "react";
import type { ExecutionSummary } from "../../server/http/api-types.ts";
import { ActionButton } from "../actions/action-button.tsx";
import { BulkDialog } from "../actions/bulk-dialog.tsx";
import { EXECUTION_VERBS } from "../actions/execution-actions.tsx";
import { isSuperseded } from "../status/status.tsx";
import { DataTable } from "../table/data-table.tsx";
import { Button } from "../ui/button.tsx";
import { pickColumns } from "./columns.tsx";

const COLUMNS = pickColumns(
  "status",
  "name",
  "id",
  "attempt",
  "progress",
  "skips",
  "heartbeat",
  "lastCommit",
  "node",
  "started",
  "duration",
  "startedBy",
  "action",
);

function SelectionBar({ selected, onClear }: { selected: ExecutionSummary[]; onClear(): void }): ReactNode {
  return (
    <section
      aria-label="Selection"
      className="overlay sticky bottom-4 z-10 mx-auto mt-3 flex w-fit flex-wrap items-center gap-2 py-2 pr-2 pl-3"
    >
      <b className="mr-2 max-md:basis-full">{selected.length} selected</b>
      {(["stop", "restart"] as const).map((action) => {
        const verdicts = selected.map(({ actions }) => actions[action]);
        return (
          <ActionButton
            key={action}
            availability={verdicts.find(({ allowed }) => allowed) ?? verdicts[0]}
            dialog={<BulkDialog action={action} executions={selected} onDone={onClear} />}
          >
            {EXECUTION_VERBS[action]} selected
          </ActionButton>
        );
      })}
      <Button look="quiet" onClick={onClear}>
        Clear
      </Button>
    </section>
  );
}

export function ExecutionsTable({ rows, empty }: { rows: ExecutionSummary[]; empty: ReactNode }): ReactNode {
  const [keys, setKeys] = useState(new Set<string>());
  return (
    <DataTable
      hold
      label="Executions"
      columns={COLUMNS}
      rows={rows}
      keyOf={({ id }) => id}
      dim={isSuperseded}
      empty={empty}
      selection={{ keys, onChange: setKeys }}
      toolbar={(selected) =>
        selected.length > 0 && <SelectionBar selected={selected} onClear={() => setKeys(new Set())} />
      }
    />
  );
}
