"use client";

import { ArrowDownUp, CalendarRange, X } from "lucide-react";
import { parseAsIsoDateTime, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import type { Status } from "../../server/http/api-types.ts";
import type { ResponseOf } from "../api/client.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { FirstRun } from "../overview/first-run.tsx";
import { Screen } from "../shell/screen.tsx";
import { useBatchZone } from "../shell/session.tsx";
import { NoRows } from "../table/no-rows.tsx";
import { Pager } from "../table/pager.tsx";
import { formatInstant, toMs } from "../time/format.ts";
import { Button } from "../ui/button.tsx";
import { useDialogs } from "../ui/dialog.tsx";
import { formatCount } from "../ui/format.ts";
import { ListHeading } from "../ui/layout.tsx";
import { SearchBox } from "../ui/search-box.tsx";
import { type Tab, Tabs } from "../ui/tabs.tsx";
import { ExecutionsTable } from "./executions-table.tsx";
import { RangeDialog, type TimeRange } from "./range-dialog.tsx";
import { suggestTerms, vocabularyOf } from "./suggestions.ts";

const TABS: Record<string, Status[]> = {
  Running: ["STARTING", "STARTED", "STOPPING"],
  Failed: ["FAILED"],
  Stopped: ["STOPPED"],
  Completed: ["COMPLETED"],
  Abandoned: ["ABANDONED"],
  Unknown: ["UNKNOWN"],
};

const VIEW = {
  q: parseAsString.withDefault(""),
  status: parseAsStringLiteral(["all", ...Object.keys(TABS).map((label) => label.toLowerCase())]).withDefault("all"),
  job: parseAsString,
  from: parseAsIsoDateTime,
  to: parseAsIsoDateTime,
  order: parseAsStringLiteral(["newest", "oldest"]).withDefault("newest"),
  cursor: parseAsString,
};

function tabsOf(counts: ResponseOf<"GET /executions/counts"> | undefined, chosen: string): Tab<string>[] {
  const total = (parts: { count: number; capped: boolean }[]): string =>
    formatCount(parts.reduce((sum, { count }) => sum + count, 0)) + (parts.some(({ capped }) => capped) ? "+" : "");
  const tabs = Object.entries(TABS).map(([label, statuses]) => ({
    value: label.toLowerCase(),
    label,
    count: counts && total(statuses.map((status) => counts.byStatus[status])),
  }));
  // Only an attached Java source has UNKNOWN executions.
  const shown = tabs.filter(({ value }) => value !== "unknown" || value === chosen || counts?.byStatus.UNKNOWN.count);
  return [{ value: "all", label: "All", count: counts && total([counts.all]) }, ...shown];
}

function rangeWords({ from, to }: TimeRange, zone: string): string | undefined {
  const [since, until] = [from, to].map((at) => at && formatInstant(at, zone, "yyyy-MM-dd HH:mm"));
  if (since && until) return `${since} to ${until}`;
  return since ? `since ${since}` : until ? `before ${until}` : undefined;
}

export function ExecutionsScreen(): ReactNode {
  const zone = useBatchZone();
  const { open } = useDialogs();
  const [view, setView] = useQueryStates(VIEW);
  const change = (changes: Partial<typeof view>): void => void setView({ ...changes, cursor: null });
  const { q, job, order } = view;
  const range = { from: view.from?.toISOString() ?? null, to: view.to?.toISOString() ?? null };
  const filters = { q, job, ...range };
  const status = view.status === "all" ? undefined : view.status;
  const list = useResource("GET /executions", { query: { ...filters, status, order, cursor: view.cursor } });
  const counts = useResource("GET /executions/counts", { query: filters });
  const jobs = useResource("GET /jobs", {}, { everyMs: false });
  const vocabulary = vocabularyOf(jobs.data?.items.map(({ name }) => name) ?? [], list.data?.items ?? []);
  const period = rangeWords(range, zone);
  const inForce = [
    q && `“${q}”`,
    job && `job ${job}`,
    status && `status ${status}`,
    period,
    view.cursor && "this page",
  ];

  function askRange(): void {
    const setRange = ({ from, to }: TimeRange): void =>
      change({ from: from ? new Date(from) : null, to: to ? new Date(to) : null });
    open(<RangeDialog range={range} nowMs={toMs(list.data?.now ?? Date.now())} onChange={setRange} />);
  }

  return (
    <Screen section="Executions">
      <div className="grid grid-cols-1 gap-2">
        <ListHeading title="Executions">
          <SearchBox
            label="Search executions"
            placeholder="job:name status:failed param.day:2026-10-31"
            value={q}
            onSearch={(text) => change({ q: text })}
            suggest={(text) => suggestTerms(text, vocabulary)}
          />
          {job && (
            <Button aria-label={`Remove the filter job ${job}`} onClick={() => change({ job: null })}>
              <span className="max-w-48 truncate">job {job}</span> <X />
            </Button>
          )}
          <Button onClick={askRange}>
            <CalendarRange /> {period ?? "Any time"}
          </Button>
          <Button onClick={() => change({ order: order === "newest" ? "oldest" : "newest" })}>
            <ArrowDownUp /> {order === "newest" ? "Newest first" : "Oldest first"}
          </Button>
        </ListHeading>
        <Tabs
          label="Status"
          tabs={tabsOf(counts.data, view.status)}
          value={view.status}
          onChange={(value) => change({ status: value })}
        >
          <Loaded from={list} rows={20}>
            {({ items, nextCursor }) => (
              <>
                <ExecutionsTable
                  key={list.url}
                  rows={items}
                  empty={
                    <NoRows what="executions" filters={inForce} onClear={() => setView(null)}>
                      <FirstRun />
                    </NoRows>
                  }
                />
                <Pager next={nextCursor} />
              </>
            )}
          </Loaded>
        </Tabs>
      </div>
    </Screen>
  );
}
