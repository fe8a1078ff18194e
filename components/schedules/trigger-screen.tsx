"use client";

import type { ReactNode } from "react";
import type { Fire, TriggerDetail } from "../../server/http/api-types.ts";
import { ActionButton } from "../actions/action-button.tsx";
import { BackfillDialog } from "../actions/backfill-dialog.tsx";
import { PauseOrResume, TriggerButton } from "../actions/trigger-actions.tsx";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { useSnapshot } from "../api/snapshot.ts";
import { Chart } from "../charts/chart.tsx";
import { paths } from "../shell/paths.ts";
import { usePreferences } from "../shell/preferences.tsx";
import { useSegment } from "../shell/route-params.ts";
import { Screen } from "../shell/screen.tsx";
import { Callout } from "../status/callout.tsx";
import { DiagnosisNote } from "../status/diagnosis.tsx";
import { useCursor } from "../table/pager.tsx";
import { formatInstant, toMs } from "../time/format.ts";
import { Age, Timestamp } from "../time/time.tsx";
import { Columns, Fact, Facts, Heading, Section } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { ExecutionLink, TargetLink, triggerName } from "../ui/links.tsx";
import { Muted } from "../ui/text.tsx";
import { FireTable } from "./fires.tsx";
import { TriggerForm } from "./trigger-form.tsx";
import { TriggerState } from "./trigger-table.tsx";
import { UpcomingFires } from "./upcoming.tsx";

const FIRES_PER_PAGE = 20;
const ORIGINS = { code: "The config", runtime: "An operator, at run time", backfill: "A backfill" };

function Actions({ trigger }: { trigger: TriggerDetail }): ReactNode {
  const { nowMs } = useSnapshot();
  return (
    <>
      <TriggerButton trigger={trigger} action="fire" />
      <PauseOrResume trigger={trigger} />
      <ActionButton availability={trigger.actions.backfill} dialog={<BackfillDialog trigger={trigger} nowMs={nowMs} />}>
        Backfill
      </ActionButton>
      <ActionButton availability={trigger.actions.edit} dialog={<TriggerForm existing={trigger} />}>
        Edit
      </ActionButton>
      <TriggerButton trigger={trigger} action="reset" />
      <TriggerButton trigger={trigger} action="delete" />
    </>
  );
}

function Definition({ trigger }: { trigger: TriggerDetail }): ReactNode {
  const { target, schedule, misfire, calendar, priority, origin, pause, definition, runningExecutionId } = trigger;
  const input = definition?.params ?? definition?.data;
  return (
    <Facts layout="list">
      <Fact label="Runs">
        <TargetLink target={target} />{" "}
        {input !== undefined && <code className="text-muted">{JSON.stringify(input)}</code>}
      </Fact>
      <Fact label="Schedule">
        <span className="mr-2">{schedule.words}</span>{" "}
        {schedule.expression && <code className="inline-block text-muted">{schedule.expression}</code>}
      </Fact>
      {schedule.zone && <Fact label="Time zone">{schedule.zone}</Fact>}
      {pause && (
        <Fact label="Paused">
          <b>{pause.reason}</b>{" "}
          <Muted>
            {pause.by && `by ${pause.by}, `}
            <Age at={pause.at} />
          </Muted>
        </Fact>
      )}
      {runningExecutionId !== null && (
        <Fact label="In progress">
          <ExecutionLink id={runningExecutionId} />
        </Fact>
      )}
      <Fact label="Previous fire">
        <Timestamp at={trigger.previousFireAt} absent="none" />
      </Fact>
      <Fact label="Next fire">
        <Timestamp at={trigger.nextFireAt} absent="none" />
      </Fact>
      <Fact label="On a misfire">
        <span className="mr-2">{misfire.words}</span> <code className="text-muted">{misfire.policy}</code>
      </Fact>
      {definition?.overlap && <Fact label="On an overlap">{definition.overlap}</Fact>}
      {calendar && (
        <Fact label="Calendar">
          <Link href={paths.calendars()}>{calendar}</Link>
        </Fact>
      )}
      {priority !== null && <Fact label="Priority">{priority}</Fact>}
      {origin && <Fact label="Made by">{ORIGINS[origin]}</Fact>}
    </Facts>
  );
}

/** A backfill is late on purpose, so only the schedule's own fires are drawn. */
function LagChart({ fires }: { fires: Fire[] }): ReactNode {
  const { zone } = usePreferences();
  const points = fires
    .filter(({ cause, attempt }) => cause === "schedule" && attempt === 1)
    .toSorted((a, b) => toMs(a.scheduledAt) - toMs(b.scheduledAt))
    .map(({ scheduledAt, lagMs }) => ({
      x: toMs(scheduledAt),
      label: formatInstant(scheduledAt, zone),
      values: [lagMs],
    }));
  return (
    <Chart
      title="Lag"
      note="from the slot to the fire"
      per="Slot"
      kind="line"
      points={points}
      series={[{ name: "Lag", tone: "muted" }]}
      unit="duration"
      empty="The schedule has not fired yet."
    />
  );
}

export function TriggerScreen(): ReactNode {
  const key = { group: useSegment("group"), name: useSegment("name") };
  const resource = useResource("GET /triggers/{group}/{name}", { params: key });
  const fires = useResource("GET /fires", { query: { ...key, limit: FIRES_PER_PAGE, cursor: useCursor() } });
  const onlyHistory = resource.error?.status === 404 && Boolean(fires.data?.items.length);
  const title = triggerName(key);
  return (
    <Screen section="Schedules" crumbs={[{ label: "Schedules", href: paths.schedules() }, { label: title }]}>
      {(!resource.data || resource.error?.status === 404) && <Heading title={title} />}
      {onlyHistory ? (
        <Callout tone="info">This was a one-off event, or a trigger that has been deleted. Its fires remain.</Callout>
      ) : (
        <Loaded from={resource} rows={10}>
          {(trigger) => (
            <>
              <Heading title={title} actions={<Actions trigger={trigger} />}>
                <b role="status" aria-label="State">
                  <TriggerState trigger={trigger} />
                </b>
              </Heading>
              {trigger.description && <p className="wrap-anywhere -mt-3 text-muted">{trigger.description}</p>}
              {trigger.diagnosis && <DiagnosisNote diagnosis={trigger.diagnosis} />}
              <Columns>
                <Section title="Definition">
                  <Definition trigger={trigger} />
                </Section>
                <Section title="Next fires" note={trigger.pause && "once it is resumed"}>
                  <UpcomingFires fires={trigger.upcoming} zone={trigger.schedule.zone} />
                </Section>
              </Columns>
            </>
          )}
        </Loaded>
      )}
      <Loaded from={fires}>
        {(page) => (
          <>
            <Section title="Recent fires">
              <FireTable page={page} empty="It has not fired yet." />
            </Section>
            {resource.data && page.items.length > 1 && <LagChart fires={page.items} />}
          </>
        )}
      </Loaded>
    </Screen>
  );
}
