"use client";

import { parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import type { SchedulerState } from "../../server/http/api-types.ts";
import { ActionButton } from "../actions/action-button.tsx";
import { ActionDialog } from "../actions/action-dialog.tsx";
import { request } from "../api/client.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { paths } from "../shell/paths.ts";
import { Screen } from "../shell/screen.tsx";
import { useSource } from "../shell/session.tsx";
import { Callout } from "../status/callout.tsx";
import { DiagnosisNote } from "../status/diagnosis.tsx";
import { NoRows } from "../table/no-rows.tsx";
import { Pager } from "../table/pager.tsx";
import { buttonClass } from "../ui/button.tsx";
import { ListHeading } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { SearchBox } from "../ui/search-box.tsx";
import { useTab } from "../ui/tab-state.ts";
import { Tabs } from "../ui/tabs.tsx";
import { Toggles, Toolbar } from "../ui/toolbar.tsx";
import { FireTable } from "./fires.tsx";
import { SchedulerTables } from "./scheduler-tables.tsx";
import { Timeline } from "./timeline.tsx";
import { TriggerForm } from "./trigger-form.tsx";
import { TriggerTable } from "./trigger-table.tsx";

const TABS = ["triggers", "timeline", "fires", "scheduler"] as const;
const STATES = ["WAITING", "BLOCKED", "PAUSED", "ERROR", "COMPLETE"] as const;
const OUTCOMES = ["succeeded", "failed", "retried", "refused", "missed", "lost"] as const;

function Triggers(): ReactNode {
  const { attached } = useSource();
  const [{ q, state, cursor }, setView] = useQueryStates({
    q: parseAsString,
    state: parseAsStringLiteral(STATES),
    cursor: parseAsString,
  });
  const triggers = useResource("GET /triggers", { query: { q, state, cursor } });
  const empty = (
    <NoRows what="triggers" filters={[q && `“${q}”`, state && `state ${state}`]} onClear={() => setView(null)}>
      {`There are no triggers.${attached ? "" : " Declare them in the config, or create one here."}`}
    </NoRows>
  );
  return (
    <>
      <Toolbar>
        <SearchBox
          narrow
          label="Search triggers"
          placeholder="Trigger, job or task"
          value={q ?? ""}
          onSearch={(text) => setView({ q: text || null, cursor: null })}
        />
        <Toggles
          all="Any state"
          values={STATES}
          value={state}
          onChange={(value) => setView({ state: value, cursor: null })}
        />
      </Toolbar>
      <Loaded from={triggers} rows={10}>
        {({ items, nextCursor }) => (
          <>
            <TriggerTable triggers={items} empty={empty} />
            <Pager next={nextCursor} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Fires(): ReactNode {
  const [view, setView] = useQueryStates({
    job: parseAsString,
    outcome: parseAsStringLiteral(OUTCOMES),
    cursor: parseAsString,
  });
  const fires = useResource("GET /fires", { query: view });
  const inForce = [view.job && `“${view.job}”`, view.outcome && `outcome ${view.outcome}`];
  return (
    <>
      <Toolbar>
        <SearchBox
          narrow
          label="Job or task"
          placeholder="Job or task, in full"
          value={view.job ?? ""}
          onSearch={(job) => setView({ job: job || null, cursor: null })}
        />
        <Toggles
          all="Any outcome"
          values={OUTCOMES}
          value={view.outcome}
          onChange={(outcome) => setView({ outcome, cursor: null })}
        />
      </Toolbar>
      <Loaded from={fires} rows={10}>
        {(page) => (
          <FireTable
            named
            page={page}
            empty={
              <NoRows what="fires" filters={inForce} onClear={() => setView(null)}>
                Nothing has fired yet.
              </NoRows>
            }
          />
        )}
      </Loaded>
    </>
  );
}

function PauseAllButton({ state: { pausedAll, actions } }: { state: SchedulerState }): ReactNode {
  const dialog = pausedAll ? (
    <ActionDialog
      title="Resume all scheduling"
      reason="optional"
      notice="Scheduling is resumed."
      send={(body) => request("POST /scheduler/resume", { body })}
    >
      <p>Each trigger's misfire policy decides what becomes of the slots that it missed.</p>
    </ActionDialog>
  ) : (
    <ActionDialog
      title="Pause all scheduling"
      reason="required"
      notice="Scheduling is paused."
      send={(body) => request("POST /scheduler/pause", { body })}
    >
      <p>No trigger fires on any node until someone resumes scheduling. Runs in progress go on.</p>
    </ActionDialog>
  );
  return (
    <ActionButton availability={pausedAll ? actions.resumeAll : actions.pauseAll} dialog={dialog}>
      {pausedAll ? "Resume all" : "Pause all"}
    </ActionButton>
  );
}

export function SchedulesScreen(): ReactNode {
  const { attached } = useSource();
  const [tab, setTab] = useTab(TABS);
  const scheduler = useResource("GET /scheduler", {});
  const state = scheduler.data;
  const views = {
    triggers: { label: "Triggers", content: <Triggers /> },
    timeline: { label: "Next 24 hours", content: <Timeline /> },
    fires: { label: "Fires", content: <Fires /> },
    scheduler: {
      label: "Scheduler",
      content: <Loaded from={scheduler}>{(loaded) => <SchedulerTables state={loaded} />}</Loaded>,
    },
  };
  return (
    <Screen section="Schedules">
      <div className="grid grid-cols-1 gap-2">
        <ListHeading title="Schedules">
          <Link href={paths.calendars()} className={buttonClass()}>
            Calendars
          </Link>
          {state && (
            <>
              <PauseAllButton state={state} />
              {!attached && (
                <ActionButton availability={state.actions.create} dialog={<TriggerForm />}>
                  Create trigger
                </ActionButton>
              )}
            </>
          )}
        </ListHeading>
        {state?.pausedAll && (
          <Callout tone="warn">
            <b>All scheduling is paused.</b>
          </Callout>
        )}
        {state?.diagnoses.map((diagnosis) => (
          <DiagnosisNote key={diagnosis.summary} diagnosis={diagnosis} />
        ))}
        <Tabs label="View" tabs={TABS.map((value) => ({ value, ...views[value] }))} value={tab} onChange={setTab}>
          {views[tab].content}
        </Tabs>
      </div>
    </Screen>
  );
}
