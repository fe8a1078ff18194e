"use client";

import type { ReactNode } from "react";
import type { Settings } from "../../server/http/api-types.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { Screen } from "../shell/screen.tsx";
import { useSession } from "../shell/session.tsx";
import { Callout } from "../status/callout.tsx";
import { DIAGNOSIS_SIGNS, OK, Signed } from "../status/status.tsx";
import { type Column, DataTable } from "../table/data-table.tsx";
import { Timestamp } from "../time/time.tsx";
import { Columns, Fact, Facts, ListHeading, Section } from "../ui/layout.tsx";
import { useTab } from "../ui/tab-state.ts";
import { Tabs } from "../ui/tabs.tsx";
import { Clipped, Count } from "../ui/text.tsx";
import { Access } from "./access.tsx";
import { Retention } from "./retention.tsx";

const TABS = ["access", "alerts", "retention", "system"] as const;

const CHANNEL_COLUMNS: Column<Settings["alertChannels"][number]>[] = [
  { header: "Channel", phone: "title", fill: 25, cell: ({ name }) => name },
  { header: "Kind", phone: "title", fill: 15, cell: ({ kind }) => kind },
  { header: "Sent on", phone: "detail", wrap: true, cell: ({ on }) => on.join(", ") },
];

const DELIVERY_COLUMNS: Column<Settings["alerts"][number]>[] = [
  {
    header: "Delivery",
    phone: "title",
    cell: ({ deliveredAt }) => (
      <Signed sign={deliveredAt ? OK : DIAGNOSIS_SIGNS.warn}>{deliveredAt ? "delivered" : "pending"}</Signed>
    ),
  },
  { header: "Alert", phone: "title", fill: 35, cell: ({ title }) => <Clipped>{title}</Clipped> },
  { header: "Kind", phone: "detail", cell: ({ kind }) => kind },
  { header: "Channel", cell: ({ channel }) => channel },
  { header: "Time", phone: "end", cell: ({ at }) => <Timestamp at={at} /> },
  { header: "Attempts", align: "right", cell: ({ attempts }) => <Count value={attempts} /> },
  {
    header: "Last error",
    phone: "detail",
    fill: 25,
    cell: ({ lastError }) => lastError && <Clipped>{lastError}</Clipped>,
  },
];

const OPTION_COLUMNS: Column<Settings["options"][number]>[] = [
  { header: "Option", phone: "detail", cell: ({ name }) => <code>{name}</code> },
  { header: "Value", phone: "end", wrap: true, align: "right", cell: ({ value }) => <code>{value}</code> },
];

function Alerts({ settings: { alertChannels, alerts } }: { settings: Settings }): ReactNode {
  return (
    <>
      <Section title="Channels" note="set under alerts in the config">
        <DataTable
          label="Alert channels"
          columns={CHANNEL_COLUMNS}
          rows={alertChannels}
          keyOf={({ name }) => name}
          empty="There are no channels, so nobody is told when a job fails."
        />
      </Section>
      <Section title="Latest deliveries">
        <DataTable
          label="Alert deliveries"
          columns={DELIVERY_COLUMNS}
          rows={alerts}
          keyOf={({ id, channel }) => `${id} ${channel}`}
          empty="No alert has been sent."
        />
      </Section>
    </>
  );
}

function System({ settings: { database, options } }: { settings: Settings }): ReactNode {
  const { serverVersion, schema, schemaVersion, missingIndexes } = database;
  return (
    <Columns>
      <Section title="Database">
        <Facts layout="list">
          <Fact label="PostgreSQL">{serverVersion}</Fact>
          <Fact label="Schema">
            <code>{schema}</code>
          </Fact>
          <Fact label="Schema version">{schemaVersion}</Fact>
          <Fact label="Indexes">
            {missingIndexes.length === 0 ? (
              <Signed sign={OK}>none missing</Signed>
            ) : (
              <>
                <Signed sign={DIAGNOSIS_SIGNS.warn}>missing:</Signed> <code>{missingIndexes.join(", ")}</code>
              </>
            )}
          </Fact>
        </Facts>
      </Section>
      <Section title="Options" note="from the config, with defaults">
        <DataTable
          label="Options"
          columns={OPTION_COLUMNS}
          rows={options}
          keyOf={({ name }) => name}
          empty="There are no options."
        />
      </Section>
    </Columns>
  );
}

function FromSettings({ view: View }: { view(props: { settings: Settings }): ReactNode }): ReactNode {
  return <Loaded from={useResource("GET /settings", {})}>{(settings) => <View settings={settings} />}</Loaded>;
}

const VIEWS = {
  access: { label: "Access", content: <Access /> },
  alerts: { label: "Alerts", content: <FromSettings view={Alerts} /> },
  retention: { label: "Retention", content: <Retention /> },
  system: { label: "System", content: <FromSettings view={System} /> },
};

function AdminTabs(): ReactNode {
  const [tab, setTab] = useTab(TABS);
  return (
    <Tabs label="Settings" tabs={TABS.map((value) => ({ value, ...VIEWS[value] }))} value={tab} onChange={setTab}>
      <div className="grid grid-cols-1 gap-6 pt-3">{VIEWS[tab].content}</div>
    </Tabs>
  );
}

export function SettingsScreen(): ReactNode {
  const { me } = useSession();
  return (
    <Screen section="Settings">
      <div className="grid grid-cols-1 gap-2">
        <ListHeading title="Settings" />
        {me &&
          (me.role === "admin" ? (
            <AdminTabs />
          ) : (
            <Callout tone="info">Settings are for admins, and you have the {me.role} role.</Callout>
          ))}
      </div>
    </Screen>
  );
}
