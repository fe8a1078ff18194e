import type { ReactNode } from "react";
import type { Problem } from "../../server/http/api-types.ts";
import { ActionButton } from "../actions/action-button.tsx";
import { EXECUTION_VERBS, ExecutionDialog } from "../actions/execution-actions.tsx";
import { TRIGGER_ACTIONS, TriggerDialog } from "../actions/trigger-actions.tsx";
import { pathOf } from "../shell/paths.ts";
import { OpenLink } from "../status/diagnosis.tsx";
import { DIAGNOSIS_SIGNS, Glyph, OK, Signed } from "../status/status.tsx";
import { TONE_TEXT } from "../status/tone.ts";
import { type Column, DataTable, RowLink } from "../table/data-table.tsx";
import { Age } from "../time/time.tsx";

function suggestedAction({ subject, status, diagnosis }: Problem): { label: string; dialog: ReactNode } | undefined {
  const { action } = diagnosis.next;
  const seen = status ?? undefined;
  if (action === "resume" || action === "reset") {
    if (subject.kind !== "trigger") return undefined;
    return {
      label: TRIGGER_ACTIONS[action].button,
      dialog: <TriggerDialog action={action} trigger={subject} seen={seen} />,
    };
  }
  if (action === null || subject.kind !== "execution") return undefined;
  return { label: EXECUTION_VERBS[action], dialog: <ExecutionDialog action={action} id={subject.id} seen={seen} /> };
}

function NextStep({ problem }: { problem: Problem }): ReactNode {
  const action = suggestedAction(problem);
  if (!action) return <OpenLink to={problem.diagnosis.next.link ?? problem.subject} />;
  return (
    <ActionButton
      small
      aria-label={`${action.label} ${problem.title}`}
      availability={problem.availability}
      dialog={action.dialog}
    >
      {action.label}
    </ActionButton>
  );
}

const COLUMNS: Column<Problem>[] = [
  {
    header: "What",
    phone: "title",
    fill: 26,
    cell({ title, subject, diagnosis }) {
      const sign = DIAGNOSIS_SIGNS[diagnosis.tone];
      return (
        <b title={title} className={TONE_TEXT[sign.tone]}>
          <RowLink href={pathOf(subject)}>
            <Glyph sign={sign} className="mr-1.5 align-[-1px]" />
            {title}
          </RowLink>
        </b>
      );
    },
  },
  {
    header: "Diagnosis",
    phone: "detail",
    wrap: true,
    cell: ({ diagnosis }) => <p className="line-clamp-3 max-md:w-screen max-md:max-w-full">{diagnosis.summary}</p>,
  },
  { header: "Since", align: "right", phone: "detail", cell: ({ diagnosis }) => <Age at={diagnosis.since} /> },
  { header: "Next step", align: "right", phone: "end", cell: (problem) => <NextStep problem={problem} /> },
];

export function Problems({ problems }: { problems: Problem[] }): ReactNode {
  const none = (
    <p className="border-b py-1.5">
      <Signed sign={OK}>Nothing needs you.</Signed>
    </p>
  );
  return <DataTable hold label="Problems" columns={COLUMNS} rows={problems} keyOf={({ key }) => key} empty={none} />;
}
