import type { ReactNode } from "react";
import type { Fire, TriggerSummary } from "../../server/http/api-types.ts";
import { PauseOrResume, TriggerButton } from "../actions/trigger-actions.tsx";
import { paths } from "../shell/paths.ts";
import { usePreferences } from "../shell/preferences.tsx";
import { DIAGNOSIS_SIGNS, FIRE_SIGNS, RunStatus, type Sign, Signed, signOf, TRIGGER_SIGNS } from "../status/status.tsx";
import { Strip } from "../status/strip.tsx";
import { type Column, DataTable, RowLink } from "../table/data-table.tsx";
import { formatInstant } from "../time/format.ts";
import { Age } from "../time/time.tsx";
import { plural } from "../ui/format.ts";
import { Link } from "../ui/link.tsx";
import { TargetLink, triggerName } from "../ui/links.tsx";
import { Absent, Clipped } from "../ui/text.tsx";

type Brief = TriggerSummary["fires"][number];

const OVERDUE_CODES: string[] = ["trigger-overdue", "no-scheduler"];

export function TriggerState({
  trigger: { state, diagnosis, runningExecutionId },
}: {
  trigger: TriggerSummary;
}): ReactNode {
  const word = <span className="text-label tracking-wide">{state}</span>;
  if (diagnosis?.code === "trigger-orphaned") return <Signed sign={DIAGNOSIS_SIGNS.bad}>{word} · orphaned</Signed>;
  if (diagnosis && OVERDUE_CODES.includes(diagnosis.code))
    return <Signed sign={DIAGNOSIS_SIGNS.warn}>{word} · overdue</Signed>;
  return (
    <Signed sign={TRIGGER_SIGNS[state]}>
      {state === "BLOCKED" && runningExecutionId !== null ? (
        <Link href={paths.execution(runningExecutionId)} title={`Behind execution ${runningExecutionId}`}>
          {word}
        </Link>
      ) : (
        word
      )}
    </Signed>
  );
}

export function FireOutcome({ outcome, execution }: Pick<Fire, "outcome" | "execution">): ReactNode {
  return <Signed sign={FIRE_SIGNS[outcome]}>{outcome === "succeeded" && execution ? "launched" : outcome}</Signed>;
}

/** Retention may have removed the execution, which leaves its id and no status. */
export function JobOutcome({ execution }: Pick<Fire, "execution">): ReactNode {
  if (!execution?.status)
    return execution ? (
      <Absent>removed</Absent>
    ) : (
      <span className="max-md:hidden">
        <Absent />
      </span>
    );
  return (
    <Link href={paths.execution(execution.id)} title={`Execution ${execution.id}`}>
      <RunStatus status={execution.status} />
    </Link>
  );
}

function toneOf({ outcome, execution }: Brief): Sign["tone"] {
  return (execution?.status && outcome === "succeeded" ? signOf({ status: execution.status }) : FIRE_SIGNS[outcome])
    .tone;
}

/** Trouble is taller as well as coloured. */
function FireTicks({ trigger }: { trigger: TriggerSummary }): ReactNode {
  const { zone } = usePreferences();
  const strokes = trigger.fires.map((fire) => {
    const tone = toneOf(fire);
    return {
      key: fire.id,
      tone,
      height: tone === "bad" || tone === "warn" ? 1 : 0.5,
      title: `${formatInstant(fire.scheduledAt, zone)}: ${fire.execution?.status ?? fire.outcome}`,
      href: fire.execution ? paths.execution(fire.execution.id) : paths.trigger(trigger),
    };
  });
  const troubled = strokes.filter(({ height }) => height === 1).length;
  return <Strip thin strokes={strokes} summary={`${plural(strokes.length, "fire")}, ${troubled} with trouble`} />;
}

/** Quartz keeps none, and its triggers are those with no origin. */
function hasHistory({ origin }: TriggerSummary): boolean {
  return origin !== null;
}

const COLUMNS: Column<TriggerSummary>[] = [
  { header: "State", phone: "title", cell: (trigger) => <TriggerState trigger={trigger} /> },
  {
    header: "Trigger",
    phone: "title",
    fill: 14,
    cell: (trigger) => (
      <span title={triggerName(trigger)}>
        <RowLink href={paths.trigger(trigger)}>{triggerName(trigger)}</RowLink>
      </span>
    ),
  },
  { header: "Runs", needs: "laptop", fill: 12, cell: ({ target }) => <TargetLink target={target} /> },
  {
    header: "Schedule",
    phone: "detail",
    fill: 25,
    cell: ({ schedule: { words, expression, zone } }) => (
      <div className="max-md:max-w-56 md:py-1">
        <Clipped>{words}</Clipped>
        <Clipped className="font-mono text-label text-muted max-md:hidden">
          {[expression, zone].filter(Boolean).join(" · ")}
        </Clipped>
      </div>
    ),
  },
  {
    header: "Next fire",
    align: "right",
    phone: "end",
    cell: ({ nextFireAt, state }) => <Age at={state.startsWith("PAUSED") ? null : nextFireAt} />,
  },
  { header: "Last 20 fires", onlyFor: hasHistory, needs: "laptop", cell: (trigger) => <FireTicks trigger={trigger} /> },
  {
    header: "Last fire",
    onlyFor: hasHistory,
    phone: "title",
    cell: ({ fires: [last] }) => (
      <span className={!last || last.execution ? "max-md:hidden" : undefined}>
        {last ? <FireOutcome {...last} /> : <Absent />}
      </span>
    ),
  },
  {
    header: "Job outcome",
    onlyFor: hasHistory,
    phone: "title",
    cell: ({ fires: [last] }) => <JobOutcome execution={last?.execution ?? null} />,
  },
  {
    header: "Previous fire",
    align: "right",
    onlyFor: (trigger) => !hasHistory(trigger),
    cell: ({ previousFireAt }) => <Age at={previousFireAt} />,
  },
  { header: "Misfire", needs: "desktop", cell: ({ misfire }) => <span title={misfire.words}>{misfire.policy}</span> },
  {
    header: "Actions",
    unlabelled: true,
    align: "right",
    cell: (trigger) => (
      <div className="flex justify-end gap-1.5">
        <TriggerButton small trigger={trigger} action="fire" />
        <PauseOrResume small trigger={trigger} />
      </div>
    ),
  },
];

export function TriggerTable({ triggers, empty }: { triggers: TriggerSummary[]; empty: ReactNode }): ReactNode {
  return <DataTable hold label="Triggers" columns={COLUMNS} rows={triggers} keyOf={paths.trigger} empty={empty} />;
}
