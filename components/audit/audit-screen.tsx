"use client";

import { parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { urlOf } from "../api/client.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { Screen } from "../shell/screen.tsx";
import { NoRows } from "../table/no-rows.tsx";
import { ListHeading } from "../ui/layout.tsx";
import type { Choice } from "../ui/picker.tsx";
import { SearchBox } from "../ui/search-box.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { ExportLink } from "../ui/toolbar.tsx";
import { AuditTable } from "./audit-table.tsx";

const FIELDS = { actor: "Actor", action: "Action", target: "Target" };

const TABS = [
  { value: "all", label: "All" },
  { value: "done", label: "Done" },
  { value: "refused", label: "Refused" },
  { value: "unconfirmed", label: "Unconfirmed" },
] as const;

const text = parseAsString.withDefault("");
const VIEW = {
  actor: text,
  action: text,
  target: text,
  outcome: parseAsStringLiteral(TABS.map(({ value }) => value)).withDefault("all"),
  cursor: text,
};

export function AuditScreen(): ReactNode {
  const [{ cursor, outcome, ...texts }, setView] = useQueryStates(VIEW);
  const filters = { ...texts, outcome: outcome === "all" ? undefined : outcome };
  const entries = useResource("GET /audit", { query: { ...filters, cursor } });
  const inForce = Object.entries(filters).map(([name, value]) => value && `${name} ${value}`);

  function suggest(field: keyof typeof FIELDS, typed: string): Choice[] {
    return [...new Set(entries.data?.items.map((entry) => entry[field]))]
      .filter((value) => value.includes(typed.trim()))
      .map((title) => ({ value: `${title} `, title }));
  }

  return (
    <Screen section="Audit">
      <div className="grid grid-cols-1 gap-2">
        <ListHeading title="Audit">
          {(Object.keys(FIELDS) as (keyof typeof FIELDS)[]).map((field, index) => (
            <SearchBox
              key={field}
              narrow
              secondary={index > 0}
              label={FIELDS[field]}
              placeholder={FIELDS[field]}
              value={texts[field]}
              onSearch={(value) => setView({ [field]: value, cursor: null })}
              suggest={(typed) => suggest(field, typed)}
            />
          ))}
          <ExportLink href={urlOf("GET /audit.csv", { query: filters })} />
        </ListHeading>
        <Tabs
          label="Outcome"
          tabs={TABS}
          value={outcome}
          onChange={(value) => setView({ outcome: value, cursor: null })}
        >
          <Loaded from={entries} rows={20}>
            {(page) => (
              <AuditTable
                page={page}
                empty={
                  <NoRows what="entries" filters={inForce} onClear={() => setView(null)}>
                    No action has been taken yet.
                  </NoRows>
                }
              />
            )}
          </Loaded>
        </Tabs>
      </div>
    </Screen>
  );
}
