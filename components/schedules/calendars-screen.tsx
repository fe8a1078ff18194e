"use client";

import clsx from "clsx";
import { eachDayOfInterval, eachWeekOfInterval, endOfMonth, endOfWeek, format } from "date-fns";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { parseAsInteger, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import type { CalendarView } from "../../server/http/api-types.ts";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { paths } from "../shell/paths.ts";
import { Screen } from "../shell/screen.tsx";
import { Button } from "../ui/button.tsx";
import { plural } from "../ui/format.ts";
import { Empty, Fact, Facts, ListHeading, Section } from "../ui/layout.tsx";
import { CommaList, TriggerLink } from "../ui/links.tsx";

const FROM_MONDAY = { weekStartsOn: 1 } as const;
const WEEKDAYS = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"];

function Month({ first, excluded }: { first: Date; excluded: Set<string> }): ReactNode {
  const weeks = eachWeekOfInterval({ start: first, end: endOfMonth(first) }, FROM_MONDAY);
  return (
    <table className="h-fit w-full table-fixed text-center text-label">
      <caption className="pb-1 text-left font-semibold">{format(first, "MMMM")}</caption>
      <thead>
        <tr className="h-5 border-b text-muted *:font-normal">
          {WEEKDAYS.map((day) => (
            <th key={day} scope="col">
              {day}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {weeks.map((start) => (
          <tr key={start.getTime()} className="h-5.5">
            {eachDayOfInterval({ start, end: endOfWeek(start, FROM_MONDAY) }).map((day) => {
              const inMonth = day.getMonth() === first.getMonth();
              const out = inMonth && excluded.has(format(day, "yyyy-MM-dd"));
              return (
                <td key={day.getTime()} className={clsx(out ? "bg-rule font-semibold line-through" : "text-muted")}>
                  {inMonth && day.getDate()}
                  {out && <span className="sr-only"> excluded</span>}
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Calendar({
  calendar: { name, words, excludedDays, triggers },
  year,
}: {
  calendar: CalendarView;
  year: number;
}): ReactNode {
  const excluded = new Set(excludedDays);
  return (
    <Section title={name} note={words}>
      <div className="py-2">
        <Facts>
          <Fact label="In all">
            {plural(excluded.size, "whole day")} in {year}
          </Fact>
          <Fact label="Used by">
            <CommaList
              items={triggers.map((trigger) => ({
                key: paths.trigger(trigger),
                node: <TriggerLink trigger={trigger} />,
              }))}
            />
          </Fact>
        </Facts>
      </div>
      <div className="grid grid-cols-2 gap-x-6 gap-y-3 lg:grid-cols-4 xl:grid-cols-6">
        {Array.from({ length: 12 }, (_, month) => new Date(year, month)).map((first) => (
          <Month key={first.getMonth()} first={first} excluded={excluded} />
        ))}
      </div>
    </Section>
  );
}

export function CalendarsScreen(): ReactNode {
  const [wanted, setYear] = useQueryState("year", parseAsInteger);
  const calendars = useResource("GET /calendars", { query: { year: wanted } }, { everyMs: false });
  const shown = wanted ?? calendars.data?.year;
  return (
    <Screen section="Schedules" crumbs={[{ label: "Schedules", href: paths.schedules() }, { label: "Calendars" }]}>
      <ListHeading title="Calendars">
        {shown !== undefined && (
          <>
            <Button aria-label="Previous year" onClick={() => setYear(shown - 1)}>
              <ChevronLeft />
            </Button>
            <b className="px-1 text-center">{shown}</b>
            <Button aria-label="Next year" onClick={() => setYear(shown + 1)}>
              <ChevronRight />
            </Button>
          </>
        )}
      </ListHeading>
      <Loaded from={calendars}>
        {({ items, year }) =>
          items.length > 0 ? (
            items.map((calendar) => <Calendar key={calendar.name} calendar={calendar} year={year} />)
          ) : (
            <Empty>
              There are no calendars. A calendar keeps triggers from firing on holidays; declare one under{" "}
              <code>calendars</code> in the config.
            </Empty>
          )
        }
      </Loaded>
    </Screen>
  );
}
