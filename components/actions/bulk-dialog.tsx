import type { ReactNode } from "react";
import type { ExecutionSummary } from "../../server/http/api-types.ts";
import { type ResponseOf, request } from "../api/client.ts";
import { DIAGNOSIS_SIGNS, OK, RunStatus, Signed } from "../status/status.tsx";
import { InfoDialog, useDialogs } from "../ui/dialog.tsx";
import { plural } from "../ui/format.ts";
import { Fact, Facts } from "../ui/layout.tsx";
import { InstanceName } from "../ui/links.tsx";
import { ActionDialog } from "./action-dialog.tsx";
import { EXECUTION_VERBS } from "./execution-actions.tsx";

const SAMPLE = 5;

const WORDS = {
  stop: { effect: "Each ends after its current chunk, and what it has committed stays.", done: "Asked to stop" },
  restart: { effect: "Each goes on from its checkpoint, as a new execution.", done: "Restarted" },
};

type BulkAction = keyof typeof WORDS;

function Results({
  action,
  items,
}: {
  action: BulkAction;
  items: ResponseOf<"POST /executions/bulk">["items"];
}): ReactNode {
  const accepted = items.filter(({ result }) => result !== null).length;
  return (
    <InfoDialog title={`${WORDS[action].done}: ${accepted} of ${items.length}`}>
      <Facts layout="list">
        {items.map(({ id, result, refusal }) => (
          <Fact key={id} label={`Execution ${id}`}>
            {result ? (
              <Signed sign={OK}>
                {result.executionId === id ? `Now ${result.status}` : `Restarted as execution ${result.executionId}`}
              </Signed>
            ) : (
              <>
                <Signed sign={DIAGNOSIS_SIGNS.warn}>Refused.</Signed> {refusal?.message}
              </>
            )}
          </Fact>
        ))}
      </Facts>
    </InfoDialog>
  );
}

export function BulkDialog({
  action,
  executions,
  onDone,
}: {
  action: BulkAction;
  executions: ExecutionSummary[];
  onDone(): void;
}): ReactNode {
  const { open } = useDialogs();
  const count = executions.length;
  const refused = executions.filter(({ actions }) => !actions[action].allowed).length;
  const items = executions.map(({ id, status }) => ({ id, expected: status }));
  return (
    <ActionDialog
      title={`${EXECUTION_VERBS[action]} ${plural(count, "execution")}`}
      reason="optional"
      challenge={{ label: `Type the count, ${count}`, answer: String(count) }}
      send={({ reason, idempotencyKey }) =>
        request("POST /executions/bulk", { body: { action, items, reason, idempotencyKey } })
      }
      onDone={(result) => {
        onDone();
        open(<Results action={action} items={result.items} />);
      }}
    >
      <p>
        {WORDS[action].effect} {refused > 0 && <b className="text-warn">{refused} of them will be refused.</b>}
      </p>
      <ul className="border-t">
        {executions.slice(0, SAMPLE).map((execution) => (
          <li key={execution.id} className="flex h-8 items-center justify-between gap-3 border-b">
            <span className="truncate">
              <InstanceName {...execution} />
            </span>
            <RunStatus {...execution} />
          </li>
        ))}
        {count > SAMPLE && <li className="pt-1.5 text-muted">and {count - SAMPLE} more</li>}
      </ul>
    </ActionDialog>
  );
}
